package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/tui"
)

// lastRun stands for the newest run that changed something and was no undo. So a second "undo last" finishes the first.
const lastRun = "last"

func (a *app) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo RUN | undo last",
		Short: "Restore what a run deleted, or wake what it parked",
		Args:  cobra.MaximumNArgs(1),
		RunE:  a.undo,
	}
	a.flags.addOutput(cmd, "json")
	a.flags.addConfirm(cmd)
	return cmd
}

func (f *flags) addConfirm(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.confirm, "confirm", "", "do not ask, if the credentials are for this `ACCOUNT_ID`")
}

func (a *app) undo(cmd *cobra.Command, args []string) error {
	ctx := cmd.Context()
	q, err := a.query(cmd, nil)
	switch {
	case err != nil:
		return err
	case len(args) == 0:
		return usagef("name a run, or last; unsnarl journal lists them")
	case a.flags.demo:
		return usagef("the demo starts afresh each time, so it has no run to undo; open unsnarl --demo, delete something and press U")
	}
	runs, err := undoableRuns(func(run store.PastRun) bool { return !run.Account.Demo })
	if err != nil {
		return err
	}
	run, err := findRun(runs, args[0])
	if err != nil {
		return err
	}
	q.regions = run.Account.Regions
	l, err := a.openLive(ctx, q)
	if err != nil {
		return err
	}
	account, err := writable(ctx, l, run.Account.ID)
	if err != nil {
		return err
	}
	plan, err := l.planUndo(ctx, runs, run)
	if err != nil {
		return err
	}
	return a.confirmAndRun(ctx, l, account, plan)
}

// openLive opens an account for a command that writes.
func (a *app) openLive(ctx context.Context, q *query) (*live, error) {
	b, err := a.open(ctx, q)
	if err != nil {
		return nil, err
	}
	l, isLive := b.(*live)
	if !isLive {
		return nil, errSnapshot
	}
	return l, nil
}

// confirmAndRun has no plan command to point to, so without a terminal it prints the review itself.
func (a *app) confirmAndRun(ctx context.Context, l *live, account graph.Account, plan *graph.Plan) error {
	switch confirm := a.flags.confirm; {
	case confirm != "" && confirm != plan.Account:
		return usagef("nothing was changed: --confirm names account %s, and the plan is for account %s", confirm, plan.Account)
	case confirm == "" && !a.canAsk():
		var review page
		review.review(account, plan)
		a.sayf("%s", review.String())
		return usagef("nothing was changed, since there is no terminal to ask on; to go ahead, add --confirm %s", plan.Account)
	}
	return a.reviewAndRun(ctx, l, nil, account, plan)
}

// undoableRuns reads the journals that pass a test, oldest first.
func undoableRuns(wanted func(store.PastRun) bool) ([]store.PastRun, error) {
	runs, err := store.PastRuns()
	if err != nil {
		return nil, fmt.Errorf("reading the journal: %w", err)
	}
	return slices.DeleteFunc(runs, func(run store.PastRun) bool { return !wanted(run) }), nil
}

// findRun takes the name of an undo for the run that it undoes. A journal that cannot be read whole may lack a write, and is refused.
func findRun(runs []store.PastRun, name string) (store.PastRun, error) {
	for _, run := range slices.Backward(runs) {
		isLast := name == lastRun && run.Undoes == "" && (len(run.Entries) > 0 || run.Problem != "")
		if run.Name == name && run.Undoes != "" {
			name = run.Undoes
			continue
		}
		if run.Name != name && !isLast {
			continue
		}
		damaged := slices.IndexFunc(runs, func(r store.PastRun) bool { return r.Problem != "" && (r.Name == run.Name || r.Undoes == run.Name) })
		if damaged >= 0 {
			return run, usagef("nothing was changed: the journal %s cannot be read whole: %s", runs[damaged].Path, runs[damaged].Problem)
		}
		return run, nil
	}
	if name == lastRun {
		return store.PastRun{}, usagef("there is no run to undo in %s", store.JournalFolder())
	}
	return store.PastRun{}, usagef("the journal has no run %q; unsnarl journal lists them", name)
}

func (l *live) planUndo(ctx context.Context, runs []store.PastRun, run store.PastRun) (*graph.Plan, error) {
	var all []graph.PastRun
	for _, other := range runs {
		all = append(all, other.ForUndo())
	}
	settings := l.settings
	keeps, err := l.keeper.Keeps()
	if err != nil {
		return nil, err
	}
	settings.Keeps = keeps
	return graph.PlanUndo(ctx, l.Session, settings, run.ForUndo(), all)
}

// ownRuns reads the journals of the session's accounts. The demo's account lasts only as long as the process.
func (l *live) ownRuns(ctx context.Context) ([]store.PastRun, error) {
	accounts, err := l.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	started := map[string]bool{}
	for _, name := range l.names {
		started[name] = true
	}
	return undoableRuns(func(run store.PastRun) bool {
		return started[run.Name] || slices.ContainsFunc(accounts, func(a graph.Account) bool {
			return a.ID == run.Account.ID && !a.Demo && !run.Account.Demo
		})
	})
}

// PastRuns implements tui.Undoer.
func (l *live) PastRuns(ctx context.Context) ([]tui.PastRun, error) {
	runs, err := l.ownRuns(ctx)
	var listed []tui.PastRun
	for _, run := range runs {
		if run.Undoes == "" && len(run.Entries) > 0 {
			listed = append(listed, tui.PastRun{Name: run.Name, Time: run.Time, Summary: summary(run)})
		}
	}
	return listed, err
}

// RunOf implements tui.Undoer.
func (l *live) RunOf(plan *graph.Plan) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.names[plan]
}

// PlanUndo implements tui.Undoer.
func (l *live) PlanUndo(ctx context.Context, name string) (*graph.Plan, error) {
	runs, err := l.ownRuns(ctx)
	if err != nil {
		return nil, err
	}
	run, err := findRun(runs, name)
	if err != nil {
		return nil, err
	}
	return l.planUndo(ctx, runs, run)
}
