package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// addBlockers adds --blockers, and with selectsByLog also --log as a selector.
func (f *flags) addBlockers(cmd *cobra.Command, selectsByLog bool) {
	addGroup(cmd.Flags(), selectGroup, func(set *pflag.FlagSet) {
		set.BoolVar(&f.blockers, "blockers", false, "instead, what holds the selection from outside, so that its own tool can finish")
		if selectsByLog {
			set.Var(&once{value: &f.log}, "log", "with --blockers, what a log `FILE` failed to delete; - for standard input")
		}
	})
}

// checkBlockers rejects the flags that cannot go with --blockers, or without it. It runs before any file is read.
func (a *app) checkBlockers() error {
	switch f := a.flags; {
	case f.log != "" && !f.blockers:
		return usagef("--log needs --blockers, which deletes what holds the log's resources and leaves those to their own tool; " +
			"unsnarl why --log explains the log")
	case f.blockers && f.reshapes():
		return usagef("--blockers deletes nothing that is selected, so it cannot go with --subtree, --with-used or --spare-newest")
	}
	return nil
}

// selectsNothing reports whether a command that makes a plan was given nothing to plan for.
func (q *request) selectsNothing() bool { return q.Empty() && q.log == nil }

// clues returns the errors of the log, if one was given.
func (q *request) clues() []clue.Clue {
	if q.log == nil {
		return nil
	}
	return q.log.Clues
}

// scanForBlockers scans the whole account, since only that shows whether an outsider is an orphan. It adds the region of any id
// in the log. A name is not followed to another region, where it may mean something else.
func (a *app) scanForBlockers(ctx context.Context, b backend, q *request) (*graph.Graph, error) {
	g, err := a.scan(ctx, b, q)
	if err != nil || len(a.flags.regions) > 0 {
		return g, err
	}
	ids := slices.DeleteFunc(slices.Clone(q.clues()), func(c clue.Clue) bool { return !c.Unique() })
	everywhere, added, err := a.widen(ctx, b, g, ids)
	if q.everywhere = everywhere; added && err == nil {
		return a.scan(ctx, b, q)
	}
	return g, err
}

// offerToClear ends the answer to a log with the command that clears its way, if another resource blocks what it failed to delete.
func (p *page) offerToClear(findings []diagnose.Finding, f flags) {
	if !slices.ContainsFunc(findings, diagnose.Finding.CanBeCleared) {
		return
	}
	command := "unsnarl delete --log " + text.Quote(f.log) + " --blockers"
	for _, profile := range f.profiles {
		command += " --profile " + text.Quote(profile)
	}
	for _, region := range f.regions {
		command += " --region " + text.Quote(region)
	}
	if f.demo {
		command += " --demo"
	}
	p.headf("To delete only what is in the way, and let your own tool finish:")
	p.linef("  %s", text.Clean(command+f.orgArguments()))
}

// blockersOf returns what --blockers makes of a selection, for a command that makes no plan.
func blockersOf(g *graph.Graph, selected query.Selected) ([]*graph.Node, error) {
	p, err := plan.Make(g, plan.Request{Blockers: true}.Of(selected))
	if err != nil {
		return nil, err
	}
	return plan.Touched(g, p), nil
}
