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
	// Graph has all that the review read. Inspected has that less the metrics.
	Graph, Inspected *graph.Graph
	Selected         query.Selected // the answer to the request's Selection
}

// TooMany is the error for a request that chooses more than its Max.
type TooMany struct{ Chosen, Max int }

func (e TooMany) Error() string {
	return fmt.Sprintf("that chooses %s, and --max allows %d, so nothing was changed.", text.Count(e.Chosen, "resource"), e.Max)
}

// Prepare is the one way from a request to a plan that can be reviewed. It reads the late details and the metrics of all that
// the plan touches. After each read it selects again, since what was read may show that a resource is not what was asked for.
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
	if err == nil && req.Until.IsZero() {
		err = p.selectAgain(withPolicies(ctx, p.Graph, r.From, members))
	}
	if err != nil {
		return p.Prepared, err
	}
	p.Inspected = p.Graph
	err = p.selectAgain(r.Measured(ctx, p.Graph, members))
	if err == nil {
		p.Plan, err = Make(p.Graph, p.req)
	}
	if err == nil && len(p.cleared) > 0 {
		const why = "Left out, because a closer look found other tags or a sign of use: "
		p.Plan.Warnings = append(p.Plan.Warnings, why+graph.Titles(p.cleared)+".")
	}
	return p.Prepared, err
}

type preparation struct {
	Prepared
	req     Request
	cleared []*graph.Node // what was chosen until it was read
}

// inspect reads the late details of what the request touches, and of what those details add to it. It returns all whose metrics matter.
func (p *preparation) inspect(ctx context.Context, r query.Reads) ([]*graph.Node, error) {
	read := map[graph.Key]bool{}
	for {
		trial := newPlanner(p.Graph, p.req)
		err := trial.choose()
		if err == nil {
			err = trial.checkMax()
		}
		if err != nil {
			return nil, err
		}
		touched := slices.Concat(trial.members, trial.sources())
		unread := slices.DeleteFunc(slices.Clone(touched), func(n *graph.Node) bool { return read[n.Key] })
		for _, n := range unread {
			read[n.Key] = true
		}
		inspected := p.Graph.Inspected(ctx, r.From, unread, graph.DetailsFor(p.req.Snapshot != nil && *p.req.Snapshot))
		if inspected == p.Graph {
			return touched, nil
		}
		err = p.selectAgain(inspected)
		if err != nil {
			return nil, err
		}
	}
}

// selectAgain moves on to a graph with more reads, and drops what the request would not choose in it. It never adds anything.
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
		// What has become unknown stays chosen, so that the plan says what could not be read.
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

// fitsIn returns the test of whether a resource is still what was asked for, given the graph in which it was.
func (p *preparation) fitsIn(before *graph.Graph) (func(*graph.Node) query.Fit, error) {
	if !p.req.Selection.Empty() {
		selected, err := query.Select(p.Graph, p.req.Selection)
		fits := map[*graph.Node]query.Fit{}
		for _, n := range selected.Likely {
			fits[n] = query.LikelyFit
		}
		for _, n := range selected.Sure {
			fits[n] = query.SureFit
		}
		return func(n *graph.Node) query.Fit { return fits[n] }, err
	}
	// In the explorer the operator chose by what the rows showed.
	byID := before.NodesOf(p.req.ByID)
	return func(now *graph.Node) query.Fit {
		was := before.Node(now.Key)
		if was == nil {
			return query.SureFit
		}
		_, picked := slices.BinarySearchFunc(byID, was, graph.ByIndex)
		inUse := now.Orphan == "" && (was.Orphan != "" || was.Suspect != "" && now.Suspect == "")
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

// checkMax counts the selection, or what a subtree or a sweep makes of it.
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

// goesWithAnother reports whether a resource is inside something else of the plan, and needs no call of its own.
func (p *planner) goesWithAnother(n *graph.Node) bool {
	for up := range n.WholesAndManagers() {
		if p.goes[up.Index] && !n.MustPrecede(up) {
			return true
		}
	}
	return false
}

// Make works out a request from what the graph holds, and reads nothing. Keys that are not in the graph are ignored.
func Make(g *graph.Graph, req Request) (*Plan, error) {
	p := newPlanner(g, req)
	if err := p.choose(); err != nil {
		return nil, err
	}
	p.holdBack()
	if p.parks() {
		p.orderPark()
	} else {
		p.order()
		p.warn()
	}
	p.plan.Accepted = append(p.plan.Accepted, graph.Keys(slices.SortedFunc(maps.Keys(p.accepted), graph.ByIndex))...)
	return p.plan, nil
}

func Empty(account string, allow []graph.Consent, gaps []graph.Gap) *Plan {
	return &Plan{Account: account, Allow: allow, Steps: []Step{}, Held: []Hold{}, Suggested: []Hold{}, Consented: []Hold{},
		Unsupported: []graph.Item{}, Warnings: []string{}, Gaps: append([]graph.Gap{}, gaps...), Accepted: []graph.Key{}}
}

// ToFree plans the resource's subtree with every consent given, to show what
// its deletion takes. The plan's Consented says which of them it needs.
func ToFree(g *graph.Graph, n *graph.Node) *Plan {
	if whole := n.GoesWith(); whole != nil {
		n = whole
	}
	req := Request{Chosen: []graph.Key{n.Key}, Named: true, Subtree: true,
		Allow: []graph.Consent{graph.Data, graph.Foreign, graph.Breakage, graph.Unprotect, graph.Gaps}}
	plan, _ := Make(g, req) // one key is in one account
	return plan
}
