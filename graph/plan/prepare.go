package plan

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// Prepared is a plan, with what it was made from.
type Prepared struct {
	Plan *Plan
	// Graph has everything that the review read. Inspected is the same graph before the review read metrics.
	Graph, Inspected *graph.Graph
	Selected         query.Selected // the result of Request.Selection
}

// TooMany is the error for a request that chooses more than its Max.
type TooMany struct{ Chosen, Max int }

func (e TooMany) Error() string {
	return fmt.Sprintf("that chooses %s, and --max allows %d, so nothing was changed.", text.Count(e.Chosen, "resource"), e.Max)
}

// Prepare turns a request into a plan for review. It inspects, vets and measures every resource that the plan touches.
// It selects again after each read, since a read may show that a resource no longer matches: an orphan may have traffic.
func Prepare(ctx context.Context, g *graph.Graph, r query.Reads, req Request) (Prepared, error) {
	p := preparation{Prepared: Prepared{Graph: g}, req: req}
	if !req.Selection.Empty() {
		p.Graph = query.ReadFor(ctx, g, r, req.Selection)
		selected, err := query.Select(p.Graph, req.Selection)
		if err != nil {
			return p.Prepared, err
		}
		p.Selected, p.req = selected, req.Of(selected)
	}
	members, err := p.inspect(ctx, r)
	if err == nil && req.Tagging == nil { // a tag breaks no user, so it needs neither vetting nor metrics
		generic := req.Until.IsZero() && (req.AsksGeneric || slices.Contains(req.Allow, graph.Generic))
		err = p.selectAgain(r.Reviewed(ctx, p.Graph, members, graph.Vetting{Unused: p.unused(members), Used: p.used, Generic: generic}))
	}
	if err != nil {
		return p.Prepared, err
	}
	p.Inspected = p.Graph
	if req.Tagging == nil {
		err = p.selectAgain(r.Measured(ctx, p.Graph, p.Graph.NodesOf(graph.Keys(members))))
	}
	if err == nil {
		p.Plan, err = Make(p.Graph, p.req)
	}
	if err == nil && len(p.cleared) > 0 {
		p.Plan.Warnings = append(p.Plan.Warnings, p.leftOut()...)
	}
	return p.Prepared, err
}

// unused returns the resources that were chosen for being orphans, and that no dead owner accounts for.
func (p *preparation) unused(members []*graph.Node) map[graph.Key]bool {
	found := map[graph.Key]bool{}
	for _, n := range members {
		if p.req.Unused && n.MayBeOrphan() && !n.OwnerIsDead() {
			found[n.Key] = true
		}
	}
	return found
}

// leftOut says which chosen resources no longer matched after the review's reads, and why if they are few.
func (p *preparation) leftOut() []string {
	const few = 5
	var lines []string
	var rest []*graph.Node
	for _, n := range p.cleared {
		if n.Suspect != "" && len(lines) < few {
			lines = append(lines, "Left out, because "+n.Title()+" is only a suspect: "+n.Suspect+".")
		} else {
			rest = append(rest, n)
		}
	}
	if len(rest) > 0 {
		lines = append(lines, "Left out, because a closer look found other tags, a sign of use or a doubt: "+graph.Titles(rest)+".")
	}
	return lines
}

type preparation struct {
	Prepared
	req     Request
	used    map[graph.Key]bool // what --with-used may add
	cleared []*graph.Node      // resources that were chosen, but no longer matched after a read
}

// inspect reads the late details of the plan's resources, until no read adds more. It returns the resources whose metrics are needed.
func (p *preparation) inspect(ctx context.Context, r query.Reads) ([]*graph.Node, error) {
	read, skimRead := map[graph.Key]bool{}, false
	for {
		trial := newPlanner(p.Graph, p.req)
		trial.beforeReads = true
		err := trial.choose()
		if err == nil {
			err = trial.checkMax()
		}
		if err != nil {
			return nil, err
		}
		p.used = map[graph.Key]bool{}
		for n := range trial.usedBy {
			p.used[n.Key] = true
		}
		touched := slices.Concat(trial.members, trial.sources(), trial.subjectsToVet())
		skimmed := trial.skimmed()
		unread := slices.DeleteFunc(slices.Concat(touched, trial.way.contents()), func(n *graph.Node) bool { return read[n.Key] || skimmed[n] })
		for _, n := range unread {
			read[n.Key] = true
		}
		inspected := p.Graph.Inspected(ctx, r.From, unread, graph.DetailsFor(p.req.Snapshot != nil && *p.req.Snapshot))
		if inspected == p.Graph && !skimRead {
			inspected, skimRead = p.Graph.Inspected(ctx, r.From, trial.perhapsEmpty(skimmed), graph.ForSkim), true
		}
		if inspected == p.Graph {
			return touched, nil
		}
		err = p.selectAgain(inspected)
		if err != nil {
			return nil, err
		}
	}
}

// selectAgain switches to a graph with more reads, and drops the chosen resources that no longer match. It never adds a resource.
func (p *preparation) selectAgain(next *graph.Graph) error {
	before := p.Graph
	if next == before {
		return nil
	}
	p.Graph = next
	fits, err := p.fitsIn(before)
	if err != nil {
		return err
	}
	chosen, wereSure := slices.Concat(p.req.Chosen, p.req.Likely), len(p.req.Chosen)
	p.req.Chosen, p.req.Likely = nil, nil
	for i, key := range chosen {
		n, best := next.Node(key), query.SureFit
		// A resource whose read failed stays chosen, so that the plan reports the failure.
		if n != nil && n.State != graph.Unknown {
			best = fits(n)
		}
		switch {
		case best == query.NoFit:
			p.cleared = append(p.cleared, n)
		case best == query.SureFit && i < wereSure:
			p.req.Chosen = append(p.req.Chosen, key)
		default:
			p.req.Likely = append(p.req.Likely, key)
		}
	}
	return nil
}

// fitsIn returns a test of whether a resource that was chosen in the graph before still matches in p.Graph.
func (p *preparation) fitsIn(before *graph.Graph) (func(*graph.Node) query.Fit, error) {
	if !p.req.Selection.Empty() {
		selected, err := query.Select(p.Graph, p.req.Selection)
		// A read may have left a doubt about a resource that was sure. One that was in doubt stays so, for the reason that it had.
		doubts := map[graph.Key]string{}
		maps.Copy(doubts, p.req.Doubts)
		maps.Copy(doubts, selected.Doubts)
		p.req.Doubts = doubts
		fits := map[*graph.Node]query.Fit{}
		for _, n := range selected.Likely {
			fits[n] = query.LikelyFit
		}
		for _, n := range selected.Sure {
			fits[n] = query.SureFit
		}
		return func(n *graph.Node) query.Fit { return fits[n] }, err
	}
	// The explorer has no Selection. The operator chose by what the rows showed, so check that the tags and orphan status still hold.
	byID := before.NodesOf(p.req.ByID)
	return func(now *graph.Node) query.Fit {
		was := before.Node(now.Key)
		if was == nil {
			return query.SureFit
		}
		_, picked := slices.BinarySearchFunc(byID, was, graph.ByIndex)
		inUse := now.Orphan == "" && (was.MayBeOrphan() || was.Suspect != "" && now.Suspect == "")
		inUse = inUse && (!picked || !now.Generic()) // a generic resource is never an orphan, which is no sign of use
		return query.FitIf((picked || keepsTags(was, now)) && (!p.req.Unused || !inUse))
	}, nil
}

func keepsTags(was, now *graph.Node) bool {
	for key, value := range was.Tags {
		if now.Tags[key] != value {
			return false
		}
	}
	return true
}

// checkMax enforces --max on the number of resources chosen, and on the number after --subtree, --sweep and --with-used have added theirs.
func (p *planner) checkMax() error {
	selected, wholes := 0, 0
	for _, n := range p.members {
		if p.role[n.Index] == chosen {
			selected++
		}
		if p.role[n.Index] >= reached && !n.Info.Attachment && !n.Going && !p.goesWithAnother(n) {
			wholes++
		}
	}
	if count := max(selected, wholes); p.req.Max != nil && count > *p.req.Max {
		return TooMany{count, *p.req.Max}
	}
	return nil
}

// goesWithAnother reports whether a parent or manager in the plan deletes n, so that n needs no call of its own.
func (p *planner) goesWithAnother(n *graph.Node) bool {
	for up := range n.WholesAndManagers() {
		if p.goes[up.Index] && !n.MustPrecede(up) {
			return true
		}
	}
	return false
}

// Make plans from the graph as it is, with no call to AWS. Keys that are not in the graph are ignored.
func Make(g *graph.Graph, req Request) (*Plan, error) {
	p := newPlanner(g, req)
	if err := p.choose(); err != nil {
		return nil, err
	}
	if p.retags() {
		p.orderTags()
		return p.plan, nil
	}
	p.holdBack()
	if p.parks() {
		p.orderPark()
	} else {
		p.order()
		p.warn()
		p.listUncleared()
	}
	p.plan.Accepted = append(p.plan.Accepted, graph.Keys(slices.SortedFunc(maps.Keys(p.accepted), graph.ByIndex))...)
	return p.plan, nil
}

func Empty(account string, allow []graph.Consent, gaps []graph.Gap) *Plan {
	return &Plan{Account: account, Allow: allow, Steps: []Step{}, Held: []Hold{}, Suggested: []Hold{}, Consented: []Hold{},
		Unsupported: []graph.Item{}, Warnings: []string{}, Gaps: append([]graph.Gap{}, gaps...), Accepted: []graph.Key{}}
}

// ToFree shows what deleting n would take, by planning its subtree with consents given. Plan.Consented lists the ones that it needs.
func ToFree(g *graph.Graph, n *graph.Node) *Plan {
	if whole := n.GoesWith(); whole != nil {
		n = whole
	}
	req := Request{Chosen: []graph.Key{n.Key}, Named: true, Subtree: true,
		Allow: []graph.Consent{graph.Data, graph.Foreign, graph.Breakage, graph.Unprotect, graph.Gaps, graph.Generic}}
	plan, _ := Make(g, req) // Make fails only for a selection that spans accounts
	return plan
}
