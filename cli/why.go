package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
)

func (a *app) whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why ID... | why --log FILE",
		Short: "Explain what blocks a resource, or what the errors in a log mean",
		RunE:  a.why,
	}
	a.flags.addSelection(cmd)
	a.flags.addOutput(cmd, "json", "dot", "mermaid")
	a.flags.addCreators(cmd)
	a.flags.addLog(cmd)
	cmd.Flags().BoolVar(&a.flags.inside, "inside", false, "also list what a bucket, repository or log group holds: names and dates only")
	return cmd
}

// answer is the result of the why command.
type answer struct {
	*graph.Graph
	nodes    []*graph.Node
	selected query.Selected
	findings []diagnose.Finding
	inside   map[*graph.Node]*insideJSON
}

func (a *app) why(cmd *cobra.Command, refs []string) error {
	q, err := a.request(cmd, refs)
	if err = cmp.Or(err, a.checkInside()); err != nil {
		return err
	}
	q.explains = true
	if q.Empty() && len(q.clues()) == 0 {
		return usagef("why needs an id, ARN or name, or --log FILE")
	}
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	found, err := a.investigate(cmd.Context(), b, q)
	if err != nil {
		return err
	}
	a.sayPassedOver(found.selected)
	found.nodes = a.reshape(found.Graph, found.nodes)
	if err := a.findCreators(cmd.Context(), b, found.nodes); err != nil {
		return err
	}
	var unread bool
	reading, wait := a.startWait(cmd.Context(), "Looking inside")
	found.inside, unread = a.lookInside(reading, b, found.nodes)
	if err := wait.end(nil); err != nil {
		return err
	}
	var p page
	gaps, unseen := found.gaps()
	switch a.flags.output {
	case "json":
		err = printJSON(a, found.json(gaps))
	case "text":
		p.answer(found, a.flags.orgArguments())
		p.inside(found)
		p.offerToClear(found.findings, a.flags)
	default:
		p.draw(a.flags.output, treePicture(found.nodes))
	}
	return cmp.Or(err, a.print(&p), incompleteIf(unseen || unread))
}

func (a *app) investigate(ctx context.Context, b backend, q *request) (answer, error) {
	err := a.signIn(ctx, b)
	if err != nil {
		return a.withoutAccount(ctx, q, err)
	}
	refs := slices.Clone(q.Refs)
	for _, c := range q.clues() {
		if c.Ref != "" || c.Cause == clue.Quota || c.Address == "" || q.InState {
			refs = append(refs, c.Ref)
		}
	}
	if q.searchesBeyondKind() || a.flags.withUsed || a.flags.spareNewest > 0 ||
		slices.ContainsFunc(q.clues(), func(c clue.Clue) bool { return c.Masked }) {
		refs = nil
	}
	g, err := a.scanAround(ctx, b, q, refs, needsFullScan)
	if err != nil {
		return answer{}, err
	}
	everywhere, added, err := a.widen(ctx, b, g, a.sought(q))
	if added && err == nil {
		g, err = a.scanAround(ctx, b, q, refs, needsFullScan)
	}
	if err != nil {
		return answer{}, err
	}
	reading, wait := a.startWait(ctx, "Looking closer")
	found, err := a.lookCloser(reading, b, q, g, everywhere)
	return found, wait.end(err)
}

// lookCloser reads what the scan left out and the answer needs, and answers.
func (a *app) lookCloser(ctx context.Context, b backend, q *request, g, everywhere *graph.Graph) (answer, error) {
	if !q.Empty() {
		g = query.ReadFor(ctx, withSources(ctx, b, g, q), a.reads(b, q), q.Selection)
	}
	if slices.ContainsFunc(q.clues(), func(c clue.Clue) bool { return c.Cause == clue.Quota }) {
		g = query.ReadFor(ctx, g, a.reads(b, q), query.Selection{Orphans: true}) // the answer names the orphans that use up the quota
	}
	if ctx.Err() != nil {
		return answer{}, ctx.Err() // or lookUp would report the reads that were cut short as gaps
	}
	found, err := a.lookUp(g, everywhere, q)
	if err != nil {
		return answer{}, err
	}
	// How to unblock a resource depends on the protection and contents of its whole subtree.
	fuller := g.Inspected(ctx, b, graph.Subtree(found.nodes...), graph.ForReview)
	if q.Names() || len(q.clues()) > 0 {
		fuller = a.reads(b, q).Reviewed(ctx, fuller, again(fuller, found.nodes), graph.Vetting{Generic: q.listsTypes()})
		fuller = a.reads(b, q).Measured(ctx, fuller, again(fuller, found.nodes))
	}
	if fuller != g && ctx.Err() == nil {
		return a.lookUp(fuller, everywhere, q)
	}
	return found, nil
}

// needsFullScan reports whether a narrow look is too little to explain a resource. Any description could name what looks like an orphan,
// and free text, such as a function's environment, could name anything that the resource uses.
func needsFullScan(n *graph.Node) bool {
	hasText := func(inner *graph.Node) bool { return inner.Info.NamesAnything }
	return n.NeedsWholeAccount() || n.MayBeOrphan() || slices.ContainsFunc(n.WithContents(), hasText)
}

// again finds some nodes in a later graph.
func again(g *graph.Graph, nodes []*graph.Node) []*graph.Node {
	var found []*graph.Node
	for _, n := range nodes {
		if later := g.Node(n.Key); later != nil {
			found = append(found, later)
		}
	}
	return found
}

// lookUp answers from g. It uses everywhere, the result of widen or nil, for a clue that g cannot find.
func (a *app) lookUp(g, everywhere *graph.Graph, q *request) (answer, error) {
	selected, err := a.choose(g, q)
	found := answer{Graph: g, nodes: selected.All(), selected: selected}
	found.findings = diagnose.Read(g, everywhere, q.clues())
	if q.log != nil && len(found.findings) == 0 && q.Empty() {
		return found, usagef("--log %s: %w", a.flags.log, clue.ErrNoSubject)
	}
	for _, finding := range found.findings {
		for _, n := range finding.Nodes {
			if !slices.Contains(found.nodes, n) {
				found.nodes = append(found.nodes, n)
			}
		}
	}
	return found, err
}

// gaps returns the gaps that affect the answer, and whether any of its resources has an unknown state.
func (found answer) gaps() (gaps []graph.Gap, unseen bool) {
	for _, n := range found.nodes {
		unseen = unseen || n.State == graph.Unknown
		doubts := n.GapsWithin()
		for i, gap := range found.Inventory.Gaps {
			own := gap.Detail && n.State == graph.Unknown && gap.Region == n.Region
			if (own || slices.Contains(doubts, &found.Inventory.Gaps[i])) && !slices.Contains(gaps, gap) {
				gaps = append(gaps, gap)
			}
		}
	}
	unseen = unseen || slices.ContainsFunc(found.findings, func(f diagnose.Finding) bool { return f.Verdict == diagnose.Unseen })
	return gaps, unseen || len(gaps) > 0
}

func (found answer) json(gaps []graph.Gap) listingJSON {
	doc := newListing(found.Graph, found.nodes, gaps)
	doc.Resources = newResources(found.nodes)
	for i, n := range found.nodes {
		doc.Resources[i].Inside = found.inside[n]
		stays := slices.ContainsFunc(found.findings, func(f diagnose.Finding) bool { return f.NotADelete && slices.Contains(f.Nodes, n) })
		if plan := plan.ToFree(found.Graph, n); len(plan.Held) == 0 && !stays {
			for _, step := range plan.Steps {
				doc.Resources[i].StepsToGo = append(doc.Resources[i].StepsToGo, step.Sentence())
			}
		}
	}
	for _, f := range found.findings {
		finding := findingJSON{Ref: f.Clue.Ref, Kind: f.Clue.Kind, Code: f.Clue.Code, Verdict: f.Verdict, IDs: []string{}}
		finding.Advice = append([]string{}, f.Advice...)
		for _, n := range f.Nodes {
			finding.IDs = append(finding.IDs, n.ID)
		}
		doc.Findings = append(doc.Findings, finding)
	}
	return doc
}

// answer prints the result. reach is the flags that a suggested command needs to reach the same accounts.
func (p *page) answer(found answer, reach string) {
	for _, account := range found.Inventory.Accounts {
		if account.Demo {
			p.linef("%s", accountLine(account))
		}
	}
	if len(found.nodes)+len(found.findings) == 0 {
		p.headf("Nothing matches.")
	}
	told := map[*graph.Node]bool{}
	for _, f := range found.findings {
		p.headf("%s", diagnose.Headline(found.Graph, f.Clue))
		for _, n := range f.Nodes {
			if f.Verdict == diagnose.OverQuota {
				p.linef("  %s (%s): %s", n.Title(), n.ID, n.Orphan)
			} else if f.NotADelete {
				p.linef("  %s (%s)", n.Title(), n.ID)
			} else if !told[n] {
				p.explain(found.Graph, n, reach)
			}
			told[n] = true
		}
		for _, advice := range f.Advice {
			p.headf("%s", advice)
		}
	}
	for _, n := range found.nodes {
		if !told[n] {
			p.explain(found.Graph, n, reach)
		}
	}
}
