package cli

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/clue"
)

func (a *app) scanCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "scan --out FILE",
		Short: "Save a snapshot, to open later with --from",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if a.flags.out == "" {
				return usagef("scan needs --out FILE; - writes to standard output")
			}
			_, _, g, err := a.load(cmd, nil)
			if err != nil {
				return err
			}
			text, err := store.SnapshotJSON(g.Inventory)
			if err != nil {
				return err
			}
			if err := a.save(text); err != nil {
				return err
			}
			a.sayGaps(g.Inventory.Gaps)
			return incompleteIf(len(g.Inventory.Gaps) > 0)
		},
	}
	cmd.Flags().StringVar(&a.flags.out, "out", "", "write the snapshot to `FILE`")
	return cmd
}

// save writes the file that --out names.
func (a *app) save(text []byte) error {
	if a.flags.out == "-" {
		_, err := a.out.Write(text)
		return err
	}
	if err := store.WriteFile(a.flags.out, text); err != nil {
		return usagef("--out %s: %w", a.flags.out, withoutPath(err))
	}
	a.sayf("Saved %s.", graph.Clean(a.flags.out))
	return nil
}

// load reads a command's arguments and scans the whole account.
func (a *app) load(cmd *cobra.Command, refs []string) (*query, backend, *graph.Graph, error) {
	q, err := a.query(cmd, refs)
	if err != nil {
		return nil, nil, nil, err
	}
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return nil, nil, nil, err
	}
	g, err := a.scan(cmd.Context(), b, q)
	return q, b, g, err
}

func (a *app) scan(ctx context.Context, b backend, q *query) (*graph.Graph, error) {
	meter := a.newScanMeter()
	inv, err := b.Scan(ctx, meter.update)
	meter.finish(inv, err)
	if err != nil {
		return nil, err
	}
	return graph.Build(inv, q.settings), nil
}

// scanAround fetches only what can matter to the resources that refs name,
// and the whole account if the answer could depend on more.
func (a *app) scanAround(ctx context.Context, b backend, q *query, refs []string) (*graph.Graph, error) {
	inv, narrow, err := b.ScanAround(ctx, refs, nil)
	if err != nil {
		return nil, err
	}
	if narrow {
		g := graph.Build(inv, q.settings)
		if !slices.ContainsFunc(refs, func(ref string) bool { return slices.ContainsFunc(g.Find(ref), (*graph.Node).NeedsWholeAccount) }) {
			return g, nil
		}
	}
	return a.scan(ctx, b, q)
}

// choose answers the selection. A ref that a gap could hide is not called unknown.
func (a *app) choose(g *graph.Graph, q *query) (graph.Selected, error) {
	selected, err := g.Select(q.Selection)
	if !errors.Is(err, graph.ErrNotFound) {
		return selected, err
	}
	hiding := g.Inventory.Gaps
	for _, ref := range q.Refs {
		if kind := clue.KindOf(ref); kind != "" && len(g.Find(ref)) == 0 {
			hiding = slices.DeleteFunc(slices.Clone(hiding), func(gap graph.Gap) bool { return gap.Kind != kind })
			break
		}
	}
	if len(hiding) == 0 {
		return selected, err
	}
	a.sayf("unsnarl: %s, but a gap could hide it.", err)
	a.sayGaps(hiding)
	return selected, exitCode(exitIncomplete)
}

func (a *app) sayGaps(gaps []graph.Gap) {
	for _, gap := range gaps {
		a.sayf("Gap: %s", gap)
	}
}
