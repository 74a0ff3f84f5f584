package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/report"
)

type keepsJSON struct {
	Version int          `json:"version"`
	Keeps   []store.Keep `json:"keeps"`
}

func (a *app) keepCommand() *cobra.Command {
	var reason string
	var remove bool
	cmd := &cobra.Command{
		Use:   "keep [ID... --reason TEXT | --remove ID...]",
		Short: "Keep a resource from every delete, or list the keeps; writes nothing to AWS",
		RunE: func(cmd *cobra.Command, refs []string) error {
			q, err := a.request(cmd, refs)
			switch {
			case err != nil:
				return err
			case len(refs) == 0 && (remove || reason != ""):
				return usagef("keep needs the id, ARN or name of a resource")
			case remove && reason != "":
				return usagef("--remove takes no --reason")
			case remove:
				err = a.removeKeeps(cmd, q)
			case len(refs) > 0:
				err = a.addKeeps(cmd, q, strings.TrimSpace(reason))
			}
			if err != nil || len(refs) > 0 && a.flags.output == "text" {
				return err
			}
			return a.listKeeps(q.keeper)
		},
	}
	cmd.Flags().Var(&once{value: &reason}, "reason", "why it stays, as `TEXT` for whoever next tries to delete it")
	cmd.Flags().BoolVar(&remove, "remove", false, "remove the keep; needs no credentials")
	cmd.Flags().StringSliceVar(&a.flags.kinds, "kind", nil, "the `KIND` that an ambiguous name means")
	a.flags.addOutput(cmd, "json")
	return cmd
}

// addKeeps looks each resource up first: a keep for a mistyped id would keep nothing.
func (a *app) addKeeps(cmd *cobra.Command, q *request, reason string) error {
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
	var items []graph.Item
	for _, n := range selected.Sure {
		items = append(items, n.Item())
	}
	if err := q.keeper.Keep(cmd.Context(), items, reason); err != nil {
		return err
	}
	for _, item := range items {
		a.notef("Kept %s, in %s.", report.WithID(item.Title, item.ID), q.keeper[0])
	}
	return nil
}

func (a *app) removeKeeps(cmd *cobra.Command, q *request) error {
	keeps, err := q.keeper.stored()
	if err != nil {
		return err
	}
	var keys []graph.Key
	for _, ref := range q.Refs {
		found := a.findKeeps(keeps, ref)
		switch {
		case len(found) == 0:
			return usagef("no keep is stored for %s; unsnarl keep lists them. A keep tag or a config's rule is removed where it is set", ref)
		case len(found) > 1:
			return usagef("%s is ambiguous; give its id or ARN, or add --kind or --region. unsnarl keep lists them", ref)
		}
		keys = append(keys, found[0])
	}
	if err := q.keeper.Release(cmd.Context(), keys); err != nil {
		return err
	}
	for _, key := range keys {
		a.notef("Removed the keep of %s %s.", key.Kind, key.ID)
	}
	return nil
}

// findKeeps tries a ref as it was typed, and then as it may have been pasted.
func (a *app) findKeeps(keeps []store.Keep, ref string) []graph.Key {
	within := func(wanted []string, value string) bool { return len(wanted) == 0 || slices.Contains(wanted, value) }
	var found []graph.Key
	for _, form := range append([]string{ref}, names.ReadPasted(ref).Candidates...) {
		for _, k := range keeps {
			named := k.ID == form || k.ARN == form || k.Name == form
			placed := within(a.flags.regions, k.Region) || within(a.flags.regions, "all") || k.Region == graph.Global
			if named && placed && within(a.flags.kinds, k.Kind) && !slices.Contains(found, k.Key) {
				found = append(found, k.Key)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func (a *app) listKeeps(k keeper) error {
	keeps, err := k.stored()
	if err != nil {
		return err
	}
	if a.flags.output == "json" {
		return printJSON(a, keepsJSON{jsonVersion, keeps})
	}
	var p page
	if len(keeps) == 0 {
		p.linef("Nothing is kept in %s. unsnarl keep ID --reason TEXT adds a keep.", k[0])
	}
	for _, keep := range keeps {
		title := report.WithID(keep.Kind+" "+cmp.Or(keep.Name, keep.ID), keep.ID)
		p.linef("%-10s  %s %s  %s: %s", keep.Date, keep.Account, keep.Region, title, cmp.Or(keep.Reason, "no reason given"))
	}
	return a.print(&p)
}
