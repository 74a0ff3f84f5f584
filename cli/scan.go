package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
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
			a.bills.ignored = true
			_, _, g, err := a.load(cmd, nil)
			if err != nil {
				return err
			}
			a.sayUnseen(g)
			inv := g.Inventory // the graph's memory is free for the writing
			if err := a.save(func(w io.Writer) error { return store.WriteSnapshot(w, inv) }); err != nil {
				return err
			}
			return incompleteIf(len(inv.Gaps) > 0)
		},
	}
	cmd.Flags().StringVar(&a.flags.out, "out", "", "write the snapshot to `FILE`")
	a.flags.addActivity(cmd)
	a.flags.addTypes(cmd)
	return cmd
}

// save writes the file that --out names.
func (a *app) save(write func(io.Writer) error) error {
	if a.flags.out == "-" {
		return write(a.out)
	}
	if err := store.StreamFile(a.flags.out, write); err != nil {
		return usagef("--out %s: %w", a.flags.out, withoutPath(err))
	}
	a.sayf("Saved %s.", text.Clean(a.flags.out))
	return nil
}

// load reads a command's arguments, scans the whole account, and reads the metrics that the selection needs.
func (a *app) load(cmd *cobra.Command, refs []string) (*request, backend, *graph.Graph, error) {
	q, err := a.request(cmd, refs)
	if err != nil {
		return nil, nil, nil, err
	}
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return nil, nil, nil, err
	}
	g, err := a.scan(cmd.Context(), b, q)
	if err != nil {
		return nil, nil, nil, err
	}
	g, err = a.readFor(cmd.Context(), b, q, g)
	return q, b, g, err
}

// readFor reads the details and metrics that the selection needs, and a scan leaves out.
func (a *app) readFor(ctx context.Context, b backend, q *request, g *graph.Graph) (*graph.Graph, error) {
	reading, wait := a.startWait(ctx, "Looking closer")
	g = query.ReadFor(reading, g, a.reads(b, q), q.Selection)
	return g, wait.end(nil)
}

func (a *app) scan(ctx context.Context, b backend, q *request) (*graph.Graph, error) {
	if err := a.signIn(ctx, b); err != nil {
		return nil, err
	}
	reading, wait := a.startWait(ctx, "Scanning")
	inv, err := b.Scan(reading, wait.noteScan)
	if err = wait.end(err); err != nil {
		return nil, err
	}
	if a.status.width() == 0 && a.flags.from == "" {
		a.sayf("Scanned %s in %.1f s.", text.Count(len(inv.Resources), "resource"), time.Since(wait.Began).Seconds())
	}
	g := graph.Build(inv, q.settings)
	a.saySkippedStates(g)
	a.sayUnlisted(g, q)
	// Only a full scan can show that a keep rule matches nothing.
	for _, idle := range g.IdleKeeps() {
		a.notef("Note: %s", idle)
	}
	return g, nil
}

// scanAround makes a narrow look at the resources that refs name. It falls back to a full scan if wide is true of any of them.
func (a *app) scanAround(ctx context.Context, b backend, q *request, refs []string, wide func(*graph.Node) bool) (*graph.Graph, error) {
	// Only a whole listing shows that a row of a list has gone, or all that a generic resource names.
	if q.List != nil || q.listsTypes() || slices.Contains(q.allow, graph.Generic) {
		return a.scan(ctx, b, q)
	}
	var ids []string
	for _, ref := range refs {
		ids = append(ids, names.Unmistakable(ref))
	}
	kind := ""
	if len(q.Kinds) == 1 && len(q.clues()) == 0 {
		kind = q.Kinds[0]
	}
	if err := a.signIn(ctx, b); err != nil {
		return nil, err
	}
	reading, wait := a.startWait(ctx, "Looking for what depends on it")
	inv, narrow, err := b.ScanAround(reading, aws.Around{Refs: ids, Kind: kind, Uses: q.explains})
	if err = wait.end(err); err != nil {
		return nil, err
	}
	if narrow {
		g := graph.Build(inv, q.settings)
		unasked := func(n *graph.Node) bool { return !slices.Contains(ids, n.ID) && !slices.Contains(ids, n.ARN) }
		needsMore := func(ref string) bool {
			// A ref that looked like an id only after cleaning may be the name of a resource of any kind.
			found := g.Find(ref)
			// The look was for ids, so a resource that matched by name may have blockers that were not listed.
			byName := kind != "" && slices.ContainsFunc(found, unasked)
			return len(found) == 0 && names.KindOf(ref) == "" || byName || slices.ContainsFunc(found, wide)
		}
		if !slices.ContainsFunc(refs, needsMore) {
			a.saySkippedStates(g)
			return g, nil
		}
		return a.scanBeyond(ctx, b, q, g, refs)
	}
	return a.scan(ctx, b, q)
}

// scanBeyond follows a narrow look with a full scan. It keeps a named resource that AWS describes when asked but no longer lists,
// such as a draining ECS service.
func (a *app) scanBeyond(ctx context.Context, b backend, q *request, look *graph.Graph, refs []string) (*graph.Graph, error) {
	g, err := a.scan(ctx, b, q)
	if err != nil {
		return nil, err
	}
	var unlisted []*graph.Resource
	for _, ref := range refs {
		for _, n := range look.Find(ref) {
			if n.Deleting && g.Node(n.Key) == nil {
				unlisted = append(unlisted, n.Resource)
			}
		}
	}
	if len(unlisted) == 0 {
		return g, nil
	}
	return graph.Build(g.Inventory.With(unlisted), g.Settings), nil
}

func (a *app) choose(g *graph.Graph, q *request) (query.Selected, error) {
	selected, err := query.Select(g, q.Selection)
	return selected, a.unlessHidden(g, q, err)
}

// unlessHidden replaces a not-found error if a gap in the scan could be hiding the resource.
func (a *app) unlessHidden(g *graph.Graph, q *request, err error) error {
	if !errors.Is(err, graph.ErrNotFound) {
		return err
	}
	for _, ref := range q.Refs {
		if _, isARN := names.ParseARN(ref); isARN && len(q.Types) == 0 && names.KindOf(ref) == "" && len(g.Find(ref)) == 0 {
			err = fmt.Errorf("%w. %s may still exist: no kind covers it, so unsnarl would see it only if it were tagged, or with --type",
				err, text.Clean(ref))
			break
		}
	}
	hiding := q.GapsIn(g)
	for _, ref := range q.Refs {
		if kind := names.KindOf(ref); kind != "" && len(g.Find(ref)) == 0 {
			ofOtherKind := func(gap graph.Gap) bool { return gap.Kind != kind && gap.Kind != graph.WholeAccount }
			hiding = slices.DeleteFunc(slices.Clone(hiding), ofOtherKind)
			break
		}
	}
	if hiding = append(slices.Clip(hiding), g.UnlistedTypes(q.typesToList())...); len(hiding) == 0 {
		if blind := g.Inventory.Blind; len(blind) > 0 && slices.ContainsFunc(q.Refs, func(ref string) bool { return names.KindOf(ref) == "" }) {
			a.notef("Blind spot: %s.", graph.BlindLine(blind))
		}
		return err
	}
	a.sayf("unsnarl: %s, but a gap could hide it.", err)
	a.sayGaps(hiding)
	return exitCode(exitIncomplete)
}

func (a *app) sayGaps(gaps []graph.Gap) {
	for _, line := range graph.GapLines(gaps) {
		a.notef("Gap: %s", line)
	}
}

// sayUnseen reports what could not be read on standard error, for output formats that have no place for it.
func (a *app) sayUnseen(g *graph.Graph) {
	a.sayGaps(g.Inventory.Gaps)
	for _, line := range report.Unread(g) {
		a.notef("%s", line)
	}
}

// sayPassedOver says what a selection left out that the operator may have meant.
func (a *app) sayPassedOver(selected query.Selected) {
	a.sayAbsent(selected.List)
	if selected.NoAge > 0 {
		a.sayf("Note: --older-than skipped %s for having no age.", text.Count(selected.NoAge, "resource"))
	}
	for _, hint := range selected.Hints {
		a.notef("Note: %s", hint)
	}
	var p page
	p.section(report.Outcomes("Past its date, but it may be in use, so it is left", selected.Woke), longList)
	if p.Len() > 0 {
		a.sayf("%s", p.String())
	}
}
