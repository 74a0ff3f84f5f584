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
	"unsnarl/graph/text"
	"unsnarl/tui"
)

// lastRun means the account's newest run that changed something and was not an undo. So a second "undo last" resumes the first.
const lastRun = "last"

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
	runs, err := undoableRuns(func(run store.PastRun) bool { return !run.Account.Demo })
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
		account, job, err := a.planUndo(ctx, l, args[0], args[1:])
		if err == nil {
			err = a.confirmAndRun(ctx, l, account, job)
		}
		if !errors.Is(err, errUndoneSince) {
			return err
		}
		a.sayf("Another undo has run since that review, so here is a new one.\n")
	}
}

func (a *app) planUndo(ctx context.Context, l *live, name string, only []string) (graph.Account, run.Job, error) {
	accounts, err := l.Accounts(ctx)
	if err != nil {
		return graph.Account{}, run.Job{}, err
	}
	// With several accounts, --confirm picks one.
	if i := slices.IndexFunc(accounts, func(account graph.Account) bool { return account.ID == a.flags.confirm }); i >= 0 {
		accounts = accounts[i : i+1]
	}
	runs, err := undoableRuns(func(run store.PastRun) bool { return !run.Account.Demo })
	if err != nil {
		return graph.Account{}, run.Job{}, err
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

// undoableRuns returns the journals for which wanted is true, oldest first.
func undoableRuns(wanted func(store.PastRun) bool) ([]store.PastRun, error) {
	runs, err := store.PastRuns()
	if err != nil {
		return nil, fmt.Errorf("reading the journal: %w", err)
	}
	return slices.DeleteFunc(runs, func(run store.PastRun) bool { return !wanted(run) }), nil
}

// findRun finds a run by name. An undo's name means the run that it undid, and "last" is searched for in accounts.
func findRun(runs []store.PastRun, name string, accounts []graph.Account) (store.PastRun, error) {
	var elsewhere []string
	for _, run := range slices.Backward(runs) {
		// A journal with no account id may be this account's.
		ours := run.Account.ID == "" || slices.ContainsFunc(accounts, func(a graph.Account) bool { return a.ID == run.Account.ID })
		changed := run.Undoes == "" && (run.ForUndo().Changed() || run.Problem != "")
		switch {
		case run.Name == name && run.Undoes != "":
			name = run.Undoes
		case run.Name == name, name == lastRun && changed && ours:
			return run, checkIntact(runs, run)
		case changed && !slices.Contains(elsewhere, run.Account.ID):
			elsewhere = append(elsewhere, run.Account.ID)
		}
	}
	switch {
	case name != lastRun:
		return store.PastRun{}, usagef("the journal has no run %q; unsnarl journal lists them", name)
	case len(elsewhere) > 0:
		return store.PastRun{}, usagef("there is no run to undo in this account; the journal has runs of account %s", text.List(elsewhere))
	}
	return store.PastRun{}, usagef("there is no run to undo in %s", store.JournalFolder())
}

// checkIntact refuses a run if a journal that its undo depends on is damaged, and so may lack a write.
func checkIntact(runs []store.PastRun, run store.PastRun) error {
	for _, part := range run.ForUndo().WithResumed(forUndo(runs)) {
		for _, other := range runs {
			if other.Problem != "" && (other.Name == part.Name || other.Undoes == part.Name) {
				return usagef("nothing was changed: the journal %s cannot be read whole: %s", other.Path, other.Problem)
			}
		}
	}
	return nil
}

func forUndo(runs []store.PastRun) []run.PastRun {
	all := make([]run.PastRun, len(runs))
	for i, run := range runs {
		all[i] = run.ForUndo()
	}
	return all
}

func (l *live) planUndo(ctx context.Context, runs []store.PastRun, r store.PastRun, only []string) (run.Job, error) {
	settings := l.settings
	keeps, err := l.keeper.Keeps()
	if err != nil {
		return run.Job{}, err
	}
	settings.Keeps = keeps
	redescribe := func(was *graph.Resource) *graph.Resource { return l.Redescribe(ctx, was) }
	var upgraded []run.PastRun
	for _, other := range runs {
		upgraded = append(upgraded, other.Upgraded(redescribe).ForUndo())
	}
	job, err := run.PlanUndo(ctx, l.Session, settings, r.Upgraded(redescribe).ForUndo(), upgraded, only...)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.undoneBefore[job.Plan] = undoneIn(runs, r.Account.ID)
	return job, err
}

// undoneIn counts the journal entries of an account's undos. A higher count later means that another undo has written since.
func undoneIn(runs []store.PastRun, account string) int {
	entries := 0
	for _, run := range runs {
		if run.Undoes != "" && run.Account.ID == account {
			entries += len(run.Entries)
		}
	}
	return entries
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

func (l *live) PastRuns(ctx context.Context) ([]tui.PastRun, error) {
	runs, err := l.ownRuns(ctx)
	var listed []tui.PastRun
	for _, run := range runs {
		if run.Undoes == "" && run.ForUndo().Changed() {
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
