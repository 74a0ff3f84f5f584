package cli

import (
	"fmt"
	"slices"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/run"
	"unsnarl/graph/text"
)

// lastRun means the account's newest run that changed something and was not an undo. So a second "undo last" resumes the first.
const lastRun = "last"

// undoableRuns returns the journals for which wanted is true, oldest first.
func undoableRuns(wanted func(*store.Outline) bool) ([]*store.Outline, error) {
	runs, err := store.Outlines()
	if err != nil {
		return nil, fmt.Errorf("reading the journal: %w", err)
	}
	return slices.DeleteFunc(runs, func(run *store.Outline) bool { return !wanted(run) }), nil
}

func isReal(run *store.Outline) bool { return !run.Account.Demo }

// findRun finds a run by name. An undo's name means the run that it undid, and "last" is searched for in accounts.
func findRun(runs []*store.Outline, name string, accounts []graph.Account) (*store.Outline, error) {
	for _, run := range slices.Backward(runs) {
		// A journal with no account id may be this account's.
		ours := run.Account.ID == "" || slices.ContainsFunc(accounts, func(a graph.Account) bool { return a.ID == run.Account.ID })
		switch {
		case run.Name == name && run.Undoes != "":
			name = run.Undoes
		case run.Name == name, name == lastRun && ours && run.Undoes == "" && run.MayHaveChanged() && run.Whole().Changed():
			return run, checkIntact(runs, run)
		}
	}
	if name != lastRun {
		return nil, errNoRun(name)
	}
	var elsewhere []string
	for _, run := range slices.Backward(runs) {
		if run.Undoes == "" && !slices.Contains(elsewhere, run.Account.ID) && run.MayHaveChanged() && run.Whole().Changed() {
			elsewhere = append(elsewhere, run.Account.ID)
		}
	}
	if len(elsewhere) > 0 {
		return nil, usagef("there is no run to undo in this account; the journal has runs of account %s", text.List(elsewhere))
	}
	return nil, usagef("there is no run to undo in %s", store.JournalFolder())
}

// checkIntact refuses a run if a journal that its undo depends on is damaged, and so may lack a write.
func checkIntact(runs []*store.Outline, run *store.Outline) error {
	all := forUndo(runs, func(was *graph.Resource) *graph.Resource { return was })
	for _, part := range all[slices.Index(runs, run)].WithResumed(all) {
		for _, other := range runs {
			if (other.Name == part.Name || other.Undoes == part.Name) && other.Whole().Problem != "" {
				return usagef("nothing was changed: the journal %s cannot be read whole: %s", other.Path, other.Whole().Problem)
			}
		}
	}
	return nil
}

func forUndo(runs []*store.Outline, redescribe func(*graph.Resource) *graph.Resource) []run.PastRun {
	all := make([]run.PastRun, len(runs))
	for i, run := range runs {
		all[i] = run.ForUndo(redescribe)
	}
	return all
}
