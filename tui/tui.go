// Package tui is the explorer: a tree of an account's resources that says why each is blocked, and reviews and runs the plans
// that delete them. It reaches the account only through a Backend, and only from Bubble Tea commands.
package tui

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph/run"
)

// Run shows the explorer until the operator quits, and returns the receipts of its runs.
// If the first scan fails, it returns that error. Cancelling the context stops runs cleanly, as SIGTERM does.
func Run(ctx context.Context, opts Options) ([]run.Receipt, error) {
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	m := newModel(work, opts)
	program := tea.NewProgram(m, tea.WithoutSignalHandler())

	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// nohup ignores SIGHUP, and signal.Notify would undo that.
	if !signal.Ignored(syscall.SIGHUP) {
		signal.Notify(signals, syscall.SIGHUP)
	}
	defer signal.Stop(signals)
	go func() {
		for count := 0; ; count++ {
			select {
			case <-signals:
				program.Send(signalMsg{again: count > 0})
			case <-work.Done():
				return
			}
		}
	}()
	defer context.AfterFunc(ctx, func() { program.Send(signalMsg{}) })()

	_, err := program.Run()
	abandon()
	if err != nil {
		return m.receipts(), fmt.Errorf("running the explorer: %w", err)
	}
	return m.receipts(), m.err
}
