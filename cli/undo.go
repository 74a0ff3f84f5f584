package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
	"unsnarl/tui"
)

func (a *app) undoCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "undo RUN [ID...] | undo last [ID...]",
		Short: "Take back a delete, a park or a change of tags; with ids, only those and what they need",
		Args:  cobra.ArbitraryArgs,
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
	q, err := a.request(cmd, nil)
	switch {
	case err != nil:
		return err
	case len(args) == 0:
		return usagef("name a run, or last; unsnarl journal lists them")
	case a.flags.demo:
		return usagef("the demo starts afresh each time, so it has no run to undo; open unsnarl --demo, delete something and press U")
	}
	if err := rejectEmpty(cmd, args); err != nil {
		return err
	}
	runs, err := undoableRuns(isReal)
	if err != nil {
		return err
	}
	for _, run := range runs {
		if run.Name == args[0] || args[0] == lastRun {
			q.regions = run.Account.Regions
		}
	}
	l, err := a.openLive(ctx, q)
	if err != nil {
		return err
	}
	l.waiting = func() { a.sayf("Another undo is running in this account. Waiting for it to end...") }
	for {
		account, job, err := a.planUndo(ctx, l, runs, args[0], args[1:])
		if err == nil {
			err = a.confirmAndRun(ctx, l, account, job)
		}
		if !errors.Is(err, errUndoneSince) {
			return err
		}
		a.sayf("Another undo has run since that review, so here is a new one.\n")
		if runs, err = undoableRuns(isReal); err != nil {
			return err
		}
	}
}

func (a *app) planUndo(ctx context.Context, l *live, runs []*store.Outline, name string, only []string) (graph.Account, run.Job, error) {
	accounts, err := l.Accounts(ctx)
	if err != nil {
		return graph.Account{}, run.Job{}, err
	}
	// With several accounts, --confirm picks one.
	if i := slices.IndexFunc(accounts, func(account graph.Account) bool { return account.ID == a.flags.confirm }); i >= 0 {
		accounts = accounts[i : i+1]
	}
	r, err := findRun(runs, name, accounts)
	if err != nil {
		return graph.Account{}, run.Job{}, err
	}
	account, err := writable(ctx, l, r.Account.ID)
	if err != nil {
		return account, run.Job{}, err
	}
	reading, wait := a.startWait(ctx, "Planning")
	job, err := l.planUndo(reading, runs, r, only)
	return account, job, wait.end(err)
}

// openLive opens an account for a command that writes.
func (a *app) openLive(ctx context.Context, q *request) (*live, error) {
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

// confirmAndRun reviews, confirms and runs a job. Without a terminal or --confirm, it prints the review and fails.
func (a *app) confirmAndRun(ctx context.Context, l *live, account graph.Account, job run.Job) error {
	plan := job.Plan
	switch confirm := a.flags.confirm; {
	case confirm != "" && confirm != plan.Account:
		return usagef("nothing was changed: --confirm names account %s, and the plan is for account %s", confirm, plan.Account)
	case confirm == "" && !a.canAsk():
		var review page
		review.review(account, plan)
		a.sayf("%s", review.String())
		return usagef("nothing was changed, since there is no terminal to ask on; to go ahead, add --confirm %s", plan.Account)
	}
	return a.reviewAndRun(ctx, l, nil, account, job)
}

func (l *live) planUndo(ctx context.Context, runs []*store.Outline, r *store.Outline, only []string) (run.Job, error) {
	settings := l.settings
	keeps, err := l.keeper.Keeps()
	if err != nil {
		return run.Job{}, err
	}
	settings.Keeps = keeps
	all := forUndo(runs, func(was *graph.Resource) *graph.Resource { return l.Redescribe(ctx, was) })
	job, err := run.PlanUndo(ctx, l.Session, settings, all[slices.Index(runs, r)], all, only...)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.undoneBefore[job.Plan] = undoneIn(runs, r.Account.ID)
	return job, err
}

// undoneIn adds up the sizes of the journals of an account's undos. Another sum later means that another undo has written since.
func undoneIn(runs []*store.Outline, account string) int64 {
	var size int64
	for _, run := range runs {
		if run.Undoes != "" && run.Account.ID == account {
			size += run.Size
		}
	}
	return size
}

var errUndoneSince = errors.New("another undo has run since this one was reviewed; review it again")

// awaitTurn runs an account's undos one at a time, so that nothing is restored twice. On success, the caller must call release.
func (l *live) awaitTurn(ctx context.Context, job run.Job) (release func() error, err error) {
	plan := job.Plan
	if plan.Purpose() != graph.Restore {
		return func() error { return nil }, nil
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		select {
		case <-job.Stop:
			cancel()
		case <-ctx.Done():
		}
	}()
	release, err = store.TakeTurn(ctx, plan.Account, l.waiting)
	if err != nil {
		return nil, fmt.Errorf("waiting for the other undos: %w", err)
	}
	runs, err := l.ownRuns(ctx)
	l.mu.Lock()
	defer l.mu.Unlock()
	if err == nil && undoneIn(runs, plan.Account) != l.undoneBefore[plan] {
		err = errUndoneSince
	}
	if err != nil {
		return nil, errors.Join(err, release())
	}
	return release, nil
}

// ownRuns reads the journals of the session's accounts. The demo's account lasts only as long as the process.
func (l *live) ownRuns(ctx context.Context) ([]*store.Outline, error) {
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
	return undoableRuns(func(run *store.Outline) bool {
		return started[run.Name] || slices.ContainsFunc(accounts, func(a graph.Account) bool {
			return a.ID == run.Account.ID && !a.Demo && !run.Account.Demo
		})
	})
}

func (l *live) PastRuns(ctx context.Context) ([]tui.PastRun, error) {
	runs, err := l.ownRuns(ctx)
	store.FillForList(runs)
	var listed []tui.PastRun
	for _, run := range runs {
		if run.Undoes == "" && run.MayHaveChanged() {
			listed = append(listed, tui.PastRun{Name: run.Name, Time: run.Time, Title: run.Title, Summary: summary(run)})
		}
	}
	return listed, err
}

func (l *live) RunOf(plan *plan.Plan) string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.names[plan]
}

func (l *live) PlanUndo(ctx context.Context, name string) (run.Job, error) {
	runs, err := l.ownRuns(ctx)
	if err != nil {
		return run.Job{}, err
	}
	r, err := findRun(runs, name, nil)
	if err != nil {
		return run.Job{}, err
	}
	return l.planUndo(ctx, runs, r, nil)
}
