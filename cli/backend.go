package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
	"unsnarl/graph/text"
	"unsnarl/tui"
)

// backend is where a command's resources come from: AWS, the demo or a snapshot.
type backend interface {
	tui.Backend
	ScanAround(ctx context.Context, around aws.Around) (graph.Inventory, bool, error)
	Accounts(ctx context.Context) ([]graph.Account, error)
	// Close waits until every run's journal is finished.
	Close() error
}

func (a *app) open(ctx context.Context, q *request) (backend, error) {
	f := a.flags
	if f.from != "" {
		if f.demo || f.org || len(f.profiles)+len(f.regions) > 0 {
			return nil, usagef("--from reads a snapshot, so it cannot go with --demo, --org, --profile or --region")
		}
		inv, err := readFile(a, "--from", f.from, a.readFrom)
		for i := range inv.Accounts {
			inv.Accounts[i].ReadOnly = errSnapshot.Error()
		}
		if err != nil {
			return nil, err
		}
		return snapshot{inv}, a.readStates(ctx, q, sync.OnceValues(func() (*aws.Session, error) { return a.session(ctx, q) }))
	}
	session, err := a.session(ctx, q)
	if err != nil {
		return nil, err
	}
	if err := a.readStates(ctx, q, func() (*aws.Session, error) { return session, nil }); err != nil {
		return nil, err
	}
	q.settings.MustVet = true
	b := &live{Session: session, settings: q.settings, keeper: q.keeper, names: map[*plan.Plan]string{},
		undoneBefore: map[*plan.Plan]int64{}, waiting: func() {}, noMetrics: q.noMetrics(), bills: &a.bills}
	a.closers = append(a.closers, b)
	return b, nil
}

func (a *app) session(ctx context.Context, q *request) (*aws.Session, error) {
	f := a.flags
	if f.orgRole != "" && !f.org {
		return nil, usagef("--org-role goes with --org")
	}
	opts := a.account
	opts.Profiles, opts.Regions, opts.Also, opts.Endpoint = f.profiles, f.regions, q.regions, f.endpoint
	opts.Org, opts.OrgRole, opts.AskCode = f.org, f.orgRole, a.codeAsker()
	opts.ReadOnly, opts.ReadOnlyAccounts = f.readOnly, q.config.readOnlyAccounts()
	opts.Unattended = f.confirm != ""
	opts.Generic = aws.Generic{Types: q.typesToList(), Deep: q.deep, Refs: q.Refs}
	if f.demo {
		opts.Config, opts.Demo, opts.Profiles = new(sim.Demo().Config()), true, nil
	}
	if f.debug != "" {
		log, err := os.OpenFile(f.debug, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return nil, usagef("--debug %s: %w", f.debug, withoutPath(err))
		}
		a.closers, opts.Debug = append(a.closers, log), log
	}
	return aws.Open(ctx, opts)
}

// signIn comes before a command's first wait, because a credential helper may prompt on the terminal, and progress would overwrite that.
// Only an organisation takes long enough to need progress of its own.
func (a *app) signIn(ctx context.Context, b backend) error {
	if !a.flags.org {
		_, err := b.Accounts(ctx)
		return err
	}
	reading, wait := a.startWait(ctx, "Signing in to each account")
	_, err := b.Accounts(reading)
	return wait.end(err)
}

// live is an account that can be changed.
type live struct {
	*aws.Session
	settings  graph.Settings
	keeper    keeper
	bills     *bills
	noMetrics bool
	waiting   func() // called when an undo must wait for another

	journals     sync.WaitGroup
	mu           sync.Mutex
	cancels      []context.CancelFunc
	failures     []error
	names        map[*plan.Plan]string // the names of the runs that this process started
	undoneBefore map[*plan.Plan]int64  // the value of undoneIn when each undo was planned
}

// Start opens a journal and runs the plan. Nothing runs if the journal cannot be opened.
func (l *live) Start(ctx context.Context, job run.Job) (*run.Run, error) {
	plan := job.Plan
	account, err := writable(ctx, l, plan.Account)
	if err != nil {
		return nil, err
	}
	runner := run.Runner{Cloud: l.Session, Settings: l.settings, Keeps: l.keeper.Keeps, NoMetrics: l.noMetrics}
	runner.Settings.Departed = store.Departed(time.Now().Add(-lingering))
	runner.Settings.Keeps, err = l.keeper.Keeps()
	if err != nil {
		return nil, err
	}
	if err := l.keeper.keepUntaggable(ctx, plan); err != nil {
		return nil, err
	}
	release, err := l.awaitTurn(ctx, job)
	if err != nil {
		return nil, err
	}
	journal, err := store.NewJournal(account, plan)
	if err != nil {
		return nil, errors.Join(fmt.Errorf("nothing was %s, because %w: %w", report.VerbOf(plan).Done, run.ErrJournal, err), release())
	}
	ctx, cancel := context.WithCancel(ctx)
	runner.Journal = journal
	run, err := runner.Start(ctx, job)
	if err != nil {
		cancel()
		return nil, errors.Join(err, journal.Discard(), release())
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.cancels, l.names[plan] = append(l.cancels, cancel), journal.Name()
	l.journals.Go(func() {
		err := errors.Join(journal.Finish(run.Wait()), release())
		l.mu.Lock()
		defer l.mu.Unlock()
		l.failures = append(l.failures, err)
	})
	return run, nil
}

func (l *live) Close() error {
	l.mu.Lock()
	for _, cancel := range l.cancels {
		cancel()
	}
	l.mu.Unlock()
	l.journals.Wait()
	return errors.Join(l.failures...)
}

// writable returns the account of an id if the credentials are for it and may write to it.
func writable(ctx context.Context, b backend, id string) (graph.Account, error) {
	accounts, err := b.Accounts(ctx)
	if err != nil {
		return graph.Account{}, err
	}
	var reached []string
	for _, account := range accounts {
		reached = append(reached, account.ID)
		if account.ID == id && account.ReadOnly != "" {
			return account, usagef("nothing was changed: %s", account.ReadOnly)
		} else if account.ID == id {
			return account, nil
		}
	}
	const wrong = "nothing was changed: that is for account %s, and the credentials are for account %s"
	return graph.Account{}, usagef(wrong, id, text.List(reached))
}
