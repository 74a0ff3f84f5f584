// Package tui is the explorer: a tree of an account's resources that says why
// each is blocked, and reviews and runs the plans that delete them. It reaches
// the account only through a Backend, and only from commands.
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

// Run shows the explorer on the terminal until the operator leaves, and returns
// the receipts of the runs that were made. If the first scan fails, it returns
// that error. Cancelling the context stops runs in good order, as SIGTERM does.
func Run(ctx context.Context, opts Options) ([]run.Receipt, error) {
	work, abandon := context.WithCancel(context.WithoutCancel(ctx))
	defer abandon()
	m := newModel(work, opts)
	program := tea.NewProgram(m, tea.WithoutSignalHandler())

	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	// Under nohup a hang-up is ignored, and asking to hear of it would undo that.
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
