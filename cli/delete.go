package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph"
)

func (a *app) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete SELECTION | delete --plan FILE",
		Short: "Review, confirm and delete in a safe order",
		RunE:  a.delete,
	}
	a.flags.addSelection(cmd)
	a.flags.addOutput(cmd, "json")
	cmd.Flags().Var(&once{value: &a.flags.plan}, "plan", "run the plan saved in `FILE`, or resume it")
	cmd.Flags().StringVar(&a.flags.confirm, "confirm", "", "do not ask, if the credentials are for this `ACCOUNT_ID`")
	return cmd
}

func (a *app) delete(cmd *cobra.Command, refs []string) error {
	ctx, f := cmd.Context(), a.flags
	q, err := a.query(cmd, refs)
	var saved store.SavedPlan
	switch {
	case err != nil:
		return err
	case f.from != "":
		return usagef("a snapshot can plan, and never delete; use plan --from, then delete --plan with credentials")
	case f.plan == "" && q.Empty():
		return errNoSelection
	case f.plan != "" && (!q.Empty() || f.subtree || len(q.allow) > 0 || q.snapshot != nil):
		return usagef("--plan runs exactly what was reviewed, so it takes no selection or consent; make a new plan instead")
	case f.plan != "":
		if saved, err = readFile(a, "--plan", f.plan, store.ReadPlan); err != nil {
			return err
		}
		q.regions = saved.Regions
	}
	if f.confirm == "" && !a.canAsk() {
		return usagef("there is no terminal to ask on; review with unsnarl plan, then add --confirm ACCOUNT_ID")
	}
	b, err := a.open(ctx, q)
	if err != nil {
		return err
	}
	if f.confirm != "" {
		if _, err := writable(ctx, b, f.confirm); err != nil {
			return err
		}
	}
	plan := saved.Plan
	var g *graph.Graph
	if plan == nil {
		if g, plan, err = a.makePlan(ctx, b, q); err != nil {
			return err
		}
	}
	account, err := writable(ctx, b, plan.Account)
	if err != nil {
		return err
	}
	if f.confirm != "" && f.confirm != plan.Account {
		return usagef("nothing was deleted: --confirm names account %s, and the plan is for account %s", f.confirm, plan.Account)
	}
	return a.reviewAndRun(ctx, b, g, account, plan)
}

type receiptJSON struct {
	Version int `json:"version"`
	graph.Receipt
}

// reviewAndRun takes a nil graph for a saved plan.
func (a *app) reviewAndRun(ctx context.Context, b backend, g *graph.Graph, account graph.Account, plan *graph.Plan) error {
	asJSON := a.flags.output == "json"
	var review page
	review.review(account, plan)
	if asJSON || a.flags.confirm == "" && !isTerminal(a.out) {
		a.sayf("%s", review.String())
	} else if err := a.print(&review); err != nil {
		return err
	}
	receipt := plan.Receipt()
	if plan.Runnable() {
		if a.flags.confirm == "" && !a.ask(g, plan) {
			a.sayf("Cancelled. Nothing was deleted.")
			return exitCode(exitIncomplete)
		}
		var err error
		if receipt, err = a.carryOut(ctx, b, plan); err != nil {
			return err
		}
	}
	var p page
	if asJSON {
		return cmp.Or(printJSON(a, receiptJSON{jsonVersion, receipt}), exitFor(receipt))
	} else if plan.Runnable() {
		p.receipt(receipt)
	}
	return cmp.Or(a.print(&p), exitFor(receipt))
}

func (a *app) canAsk() bool { return isTerminal(a.in) || a.usedStdin && isTerminal(a.errOut) }

func (a *app) ask(g *graph.Graph, plan *graph.Plan) bool {
	in := a.in
	if !isTerminal(in) {
		tty, err := os.Open("/dev/tty")
		if err != nil {
			return false
		}
		a.closers, in = append(a.closers, tty), tty
	}
	phrase := fmt.Sprintf("delete %d", plan.Size())
	if g != nil {
		phrase = g.Phrase(plan)
	}
	// What was typed during the scan answered nothing.
	dropTypeAhead(in.(*os.File))
	prompt := fmt.Sprintf("\nType %q to go on in account %s: ", phrase, plan.Account)
	if phrase == "" {
		prompt = fmt.Sprintf("\nDelete it from account %s? [y/N] ", plan.Account)
	}
	_, _ = fmt.Fprint(a.errOut, prompt) // unseen, it is answered no
	line, _ := bufio.NewReader(in).ReadString('\n')
	if line = strings.TrimSpace(line); phrase == "" {
		return strings.EqualFold(line, "y") || strings.EqualFold(line, "yes")
	}
	return line == phrase
}

// carryOut runs a confirmed plan. The first signal starts no new step; the second stops watching.
func (a *app) carryOut(ctx context.Context, b backend, plan *graph.Plan) (graph.Receipt, error) {
	signals := a.signals
	if signals == nil {
		signals = make(chan os.Signal, 2)
		signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
		defer signal.Stop(signals)
		// A reader that has gone away must not end the run half-way.
		signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	}
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	a.sayf("\nChecking the plan against the account...")
	var run *graph.Run
	started := make(chan error, 1)
	go func() {
		var err error
		run, err = b.Start(ctx, plan)
		started <- err
	}()
	var err error
	select {
	case err = <-started:
	case <-signals:
		abandon()
		if <-started != nil {
			a.sayf("Stopped. Nothing was deleted.")
			err = exitCode(exitIncomplete)
		}
	}
	if err != nil {
		return graph.Receipt{}, err
	}
	meter := a.newRunMeter(run)
	defer meter.close()
	for stops := 0; ; meter.update() {
		select {
		case <-run.Finished():
			return run.Wait(), nil
		case <-meter.tick.C:
		case <-signals:
			if stops++; stops > 1 {
				abandon()
			} else {
				run.Stop()
				meter.sayInFlight()
			}
		}
	}
}
