package run

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/plan"
	"unsnarl/graph/recovery"
	"unsnarl/graph/text"
)

// undoPlan is what the runner needs of the journals, besides the plan that the operator reviewed.
type undoPlan struct {
	steps         []undoStep      // one for each of the plan's
	madeBefore    map[string]bool // the ids of what earlier undos created
	renamedBefore renames         // the new ids that AWS gave to those
	fewerSettings bool            // see PastRun.FewerSettings
}

// undoStep is what the runner needs for one step of an undo.
type undoStep struct {
	*past
	builds bool // its whole is restored by this plan, so nothing in that whole can be someone else's
	closes bool // it is restored out of service
	// fixed are the parts that AWS creates with it, and whose new ids other steps need.
	fixed []*graph.Resource
	// changes are the resources that were never deleted, and that the step adds to. If one is kept, the step is skipped.
	changes []*graph.Node
	// without names something that it uses and that is not restored, to explain a refusal from AWS.
	without string
}

// undoPlanner sorts what a run changed into what can be taken back, and what cannot and why.
type undoPlanner struct {
	ctx   context.Context
	cloud graph.Cloud
	plan  *plan.Plan
	undoPlan

	then     *graph.Graph // what the run changed, as it was, with the ids that undos have given out since
	now      *graph.Graph // all that there is of those kinds, and of what they were in
	pasts    map[*graph.Node]*past
	outlooks map[*graph.Node]outlook
	forGood  map[*graph.Node]bool
	kept     map[*graph.Node]string

	guards, remade recovery.Guards               // in then, and in now
	changes        map[*graph.Node][]*graph.Node // see undoStep.changes
}

// PlanUndo plans how to take a run back, with the runs that it resumed. all holds every journal, since earlier undos tell what is back
// already, and under which ids. If only has ids or names, the plan is for those and what they need.
// It goes on without what it cannot restore.
func PlanUndo(ctx context.Context, cloud graph.Cloud, settings graph.Settings, run PastRun, all []PastRun, only ...string) (Job, error) {
	u := &undoPlanner{ctx: ctx, cloud: cloud, plan: plan.Empty(run.Account, []graph.Consent{graph.Partial}, nil),
		pasts: map[*graph.Node]*past{}, outlooks: map[*graph.Node]outlook{}, forGood: map[*graph.Node]bool{}, kept: map[*graph.Node]string{},
		changes: map[*graph.Node][]*graph.Node{}}
	u.plan.Undoes, u.madeBefore, u.fewerSettings = run.Name, madeIn(all), run.FewerSettings
	pasts := pastOf(run, all)
	if slices.ContainsFunc(pasts, func(p *past) bool { return p.was.Account != run.Account }) {
		return Job{}, graph.InputErrorf("the journal is damaged: it is for account %s, and holds a resource of another", text.Clean(run.Account))
	}
	u.renamedBefore = renamesIn(all, run.Account)
	nodes, err := u.look(settings, slices.DeleteFunc(slices.Clone(pasts), (*past).undone))
	if err == nil && len(only) > 0 {
		nodes, err = u.narrow(nodes, only, pasts)
	}
	if err != nil {
		return Job{}, err
	}
	u.order(slices.DeleteFunc(nodes, func(n *graph.Node) bool { return u.decide(n) == staysOut || u.follows(n) != nil }))
	if len(only) == 0 {
		u.addChecks(pasts)
	}
	u.warn(run.WithResumed(all))
	return Job{Plan: u.plan, undo: u.undoPlan}, nil
}

// look builds the two graphs, and returns what the run changed, in the reverse of its order.
func (u *undoPlanner) look(settings graph.Settings, pasts []*past) ([]*graph.Node, error) {
	var resources []*graph.Resource
	for _, p := range pasts {
		resources = append(resources, u.recall(p))
	}
	inv, err := listKinds(u.ctx, u.cloud, slices.Concat(resources, placesOf(resources)))
	if err != nil {
		return nil, fmt.Errorf("looking at the account: %w", err)
	}
	u.now = graph.Build(inv, settings)
	inv.Resources, inv.Gaps = resources, nil
	u.then = graph.Build(inv, graph.Settings{})
	u.guards, u.remade = recovery.GuardsAmong(u.then.Nodes), recovery.GuardsAmong(u.now.Nodes)
	var nodes []*graph.Node
	for i, p := range slices.Backward(pasts) {
		n := u.then.Node(resources[i].Key)
		if u.pasts[n] == nil {
			u.pasts[n], nodes = p, append(nodes, n)
		}
	}
	return nodes, nil
}

// recall returns a resource as it was, naming what undos have restored since by its new ids.
func (u *undoPlanner) recall(p *past) *graph.Resource {
	if parking := cmp.Or(p.parking, p.woken); parking != nil {
		parking.was = u.renamedBefore.carry(parking.was)
	}
	return u.renamedBefore.carry(p.was)
}

// listKinds lists, whole, each kind that the resources are of, in their regions.
func listKinds(ctx context.Context, cloud graph.Cloud, resources []*graph.Resource) (graph.Inventory, error) {
	var items []graph.Item
	for _, r := range resources {
		place := graph.Item{Key: r.Place()}
		if !slices.Contains(items, place) {
			items = append(items, place)
		}
	}
	return cloud.Recount(ctx, items)
}

// placesOf returns a stand-in for each thing that the resources cannot exist without.
func placesOf(resources []*graph.Resource) []*graph.Resource {
	var places []*graph.Resource
	for _, r := range resources {
		for _, link := range r.Links {
			if sitsIn(link) {
				places = append(places, &graph.Resource{Key: graph.Key{r.Account, cmp.Or(link.To.Region, r.Region), link.To.Kind, link.To.ID}})
			}
		}
	}
	return places
}

// sitsIn reports whether a link names its declarer's whole, or by its EC2 id something that AWS will not make it without.
func sitsIn(link graph.Link) bool {
	byID := link.Relation == graph.Blocks && !link.Loose && !link.Boundary && names.KindOf(link.To.ID) == link.To.Kind &&
		!strings.HasPrefix(link.To.ID, "arn:")
	return !link.Reverse && link.To.Kind != "" && (link.Relation == graph.PartOf || byID)
}

// warn names what will come back pointing at something that will not, and the other runs of a job.
func (u *undoPlanner) warn(runs []PastRun) {
	warnf := func(format string, args ...any) {
		u.plan.Warnings = append(u.plan.Warnings, text.Clean(fmt.Sprintf(format, args...)))
	}
	restores := false
	for i, turn := range u.plan.Turns {
		restores = restores || u.plan.Steps[i].Action == graph.Restore
		for _, e := range turn.Node.Out {
			if e.Relation == graph.Uses && u.outlooks[e.B] == staysOut && u.plan.Steps[i].Action == graph.Restore {
				warnf("%s, which does not come back.", e.Sentence())
			}
		}
	}
	if restores && u.fewerSettings {
		warnf("An earlier release made this run, and recorded fewer settings. Check the policy of each table, stream and bucket afterwards.")
	}
	for _, resumed := range runs[:len(runs)-1] {
		if len(u.plan.Steps) > 0 {
			warnf("The run went on from run %s, so that is taken back too.", resumed.Name)
		}
	}
}
