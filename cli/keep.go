package cli

import (
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
)

// keepFlags are the flags of keep.
type keepFlags struct {
	reason, until  string
	remove, shared bool
}

func (a *app) keepCommand() *cobra.Command {
	var f keepFlags
	cmd := &cobra.Command{
		Use:   "keep [ID... --reason TEXT [--until DATE] | --remove ID...] [--shared]",
		Short: "Keep a resource from every delete, or list the keeps; only --shared writes to AWS",
		RunE:  func(cmd *cobra.Command, refs []string) error { return a.keep(cmd, refs, f) },
	}
	cmd.Flags().Var(&once{value: &f.reason}, "reason", "why it stays, as `TEXT` for whoever next tries to delete it")
	cmd.Flags().Var(&once{value: &f.until}, "until", "after this `DATE`, or period such as 90d, it is still kept, and listed as lapsed")
	cmd.Flags().BoolVar(&f.shared, "shared", false, "keep it for everyone, with the tag "+graph.KeepTag)
	cmd.Flags().BoolVar(&f.remove, "remove", false, "remove the keep; needs no credentials, unless it is --shared")
	cmd.Flags().StringSliceVar(&a.flags.kinds, "kind", nil, "the `KIND` that an ambiguous name means")
	a.flags.addIDs(cmd.Flags())
	a.flags.addTypes(cmd)
	a.flags.addTagging(cmd)
	a.flags.addOutput(cmd, "json")
	return cmd
}

func (a *app) keep(cmd *cobra.Command, refs []string, f keepFlags) error {
	q, err := a.request(cmd, refs)
	if err != nil {
		return err
	}
	named := q.Names()
	keep, err := f.read(named)
	switch {
	case err != nil:
		return err
	case !named && f.shared:
		return a.listSharedKeeps(cmd.Context(), q)
	case f.shared:
		if q.tagging = plan.ShareKeep(keep); f.remove {
			q.tagging = plan.ReleaseKeep()
		} else {
			q.allow = append(q.allow, graph.Likely) // what an address finds is kept too, as it is without --shared
		}
		return a.change(cmd.Context(), q)
	case f.remove && q.List != nil:
		return usagef("--remove takes --ids only with --shared; give the ids themselves")
	case f.remove:
		err = a.removeKeeps(cmd, q)
	case named:
		err = a.addKeeps(cmd, q, keep)
	}
	if err != nil || named && a.flags.output == "text" {
		return err
	}
	return a.listKeeps(q.keeper)
}

// read checks the flags, and returns the keep that they describe. named says whether the command names a resource.
func (f keepFlags) read(named bool) (graph.Keep, error) {
	keep := graph.Keep{Reason: strings.TrimSpace(f.reason)}
	switch describes := f.reason != "" || f.until != ""; {
	case !named && (f.remove || describes):
		return keep, usagef("keep needs the id, ARN or name of a resource")
	case f.remove && describes:
		return keep, usagef("--remove takes no --reason or --until")
	case f.until == "":
		return keep, nil
	}
	until, err := plan.LastDay(f.until, time.Now())
	if err != nil {
		return keep, usagef("--until %w", err)
	}
	keep.Until = until.Format(time.DateOnly)
	return keep, nil
}

// addKeeps looks each resource up first: a keep for a mistyped id would keep nothing.
func (a *app) addKeeps(cmd *cobra.Command, q *request, keep graph.Keep) error {
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	g, err := a.scanAround(cmd.Context(), b, q, q.Refs, func(*graph.Node) bool { return false })
	if err != nil {
		return err
	}
	selected, err := a.choose(g, q)
	if err != nil {
		return err
	}
	a.sayPassedOver(selected)
	var items []graph.Item
	for _, n := range selected.All() {
		items = append(items, n.Item())
	}
	if err := q.keeper.Keep(cmd.Context(), items, keep.Reason, keep.Until); err != nil {
		return err
	}
	term := strings.TrimSuffix(" "+keep.Term(time.Now()), " ")
	for _, n := range selected.All() {
		a.notef("Kept %s%s, in %s.", report.WithID(n.Title(), n.ID), term, q.keeper[0])
		for _, earlier := range n.Keeps() {
			switch {
			case earlier.Shared && earlier.Lapsed(time.Now()):
				a.sayf("Its keep for everyone is still lapsed. Add --shared to renew that.")
			case !earlier.Shared && earlier.Until != "" && keep.Until == "":
				a.notef("Its date, %s, is removed, so the keep has no end.", earlier.Until)
			}
		}
	}
	return nil
}

func (a *app) removeKeeps(cmd *cobra.Command, q *request) error {
	keeps, err := q.keeper.stored()
	if err != nil {
		return err
	}
	var removed []store.Keep
	var keys []graph.Key
	for _, ref := range q.Refs {
		found := a.findKeeps(keeps, ref, q.Kinds)
		switch {
		case len(found) == 0:
			return usagef("no keep is stored for %s; unsnarl keep lists them. --shared removes a keep tag; a rule is in the config", ref)
		case len(found) > 1:
			return usagef("%s is ambiguous; give its id or ARN, or add --kind or --region. unsnarl keep lists them", ref)
		}
		removed, keys = append(removed, found[0]), append(keys, found[0].Key)
	}
	if err := q.keeper.Release(cmd.Context(), keys); err != nil {
		return err
	}
	for _, keep := range removed {
		a.notef("Removed the keep of %s.", titleOfKeep(keep))
	}
	return nil
}

// findKeeps tries a ref as it was typed, and then as it may have been pasted.
func (a *app) findKeeps(keeps []store.Keep, ref string, kinds []string) []store.Keep {
	within := func(wanted []string, value string) bool { return len(wanted) == 0 || slices.Contains(wanted, value) }
	var found []store.Keep
	for _, form := range append([]string{ref}, names.ReadPasted(ref).Candidates...) {
		for _, k := range keeps {
			named := k.ID == form || k.ARN == form || k.Name == form || k.Kind == graph.Unsupported && strings.HasSuffix(k.ID, "/"+form)
			placed := within(a.flags.regions, k.Region) || within(a.flags.regions, "all") || k.Region == graph.Global
			repeated := slices.ContainsFunc(found, func(other store.Keep) bool { return other.Key == k.Key })
			if named && placed && within(kinds, k.Kind) && !repeated {
				found = append(found, k)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}
