package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph/names"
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
	fixed []*Resource
	// changes are the resources that were never deleted, and that the step adds to. If one is kept, the step is skipped.
	changes []*Node
	// without names something that it uses and that is not restored, to explain a refusal from AWS.
	without string
}

// undoPlanner sorts what a run changed into what can be taken back, and what cannot and why.
type undoPlanner struct {
	ctx   context.Context
	cloud Cloud
	plan  *Plan
	undoPlan

	then     *Graph // what the run changed, as it was, with the ids that undos have given out since
	now      *Graph // all that there is of those kinds, and of what they were in
	pasts    map[*Node]*past
	outlooks map[*Node]outlook
	forGood  map[*Node]bool
	kept     map[*Node]string

	guards, remade guards            // in then, and in now
	changes        map[*Node][]*Node // see undoStep.changes
}

// PlanUndo plans how to take a run back, with the runs that it resumed. all holds every journal, since earlier undos tell what is back
// already, and under which ids. If only has ids or names, the plan is for those and what they need.
// It goes on without what it cannot restore.
func PlanUndo(ctx context.Context, cloud Cloud, settings Settings, run PastRun, all []PastRun, only ...string) (Job, error) {
	u := &undoPlanner{ctx: ctx, cloud: cloud, plan: newPlan(run.Account, []Consent{Partial}, nil),
		pasts: map[*Node]*past{}, outlooks: map[*Node]outlook{}, forGood: map[*Node]bool{}, kept: map[*Node]string{},
		changes: map[*Node][]*Node{}}
	u.plan.Undoes, u.madeBefore, u.fewerSettings = run.Name, madeIn(all), run.FewerSettings
	pasts := pastOf(run, all)
	if slices.ContainsFunc(pasts, func(p *past) bool { return p.was.Account != run.Account }) {
		return Job{}, InputErrorf("the journal is damaged: it is for account %s, and holds a resource of another", text.Clean(run.Account))
	}
	u.renamedBefore = renamesIn(all, run.Account)
	nodes, err := u.look(settings, slices.DeleteFunc(slices.Clone(pasts), (*past).undone))
	if err == nil && len(only) > 0 {
		nodes, err = u.narrow(nodes, only, pasts)
	}
	if err != nil {
		return Job{}, err
	}
	u.order(slices.DeleteFunc(nodes, func(n *Node) bool { return u.decide(n) == staysOut || u.follows(n) != nil }))
	if len(only) == 0 {
		u.addChecks(pasts)
	}
	u.warn(run.WithResumed(all))
	return Job{Plan: u.plan, undo: u.undoPlan}, nil
}

// look builds the two graphs, and returns what the run changed, in the reverse of its order.
func (u *undoPlanner) look(settings Settings, pasts []*past) ([]*Node, error) {
	var resources []*Resource
	for _, p := range pasts {
		resources = append(resources, u.recall(p))
	}
	inv, err := listKinds(u.ctx, u.cloud, slices.Concat(resources, placesOf(resources)))
	if err != nil {
		return nil, fmt.Errorf("looking at the account: %w", err)
	}
	u.now = Build(inv, settings)
	inv.Resources, inv.Gaps = resources, nil
	u.then = Build(inv, Settings{})
	u.guards, u.remade = guardsAmong(u.then.Nodes), guardsAmong(u.now.Nodes)
	var nodes []*Node
	for i, p := range slices.Backward(pasts) {
		n := u.then.Node(resources[i].Key)
		if u.pasts[n] == nil {
			u.pasts[n], nodes = p, append(nodes, n)
		}
	}
	return nodes, nil
}

// recall returns a resource as it was, naming what undos have restored since by its new ids.
func (u *undoPlanner) recall(p *past) *Resource {
	if parking := cmp.Or(p.parking, p.woken); parking != nil {
		parking.was = u.renamedBefore.carry(parking.was)
	}
	return u.renamedBefore.carry(p.was)
}

// listKinds lists, whole, each kind that the resources are of, in their regions.
func listKinds(ctx context.Context, cloud Cloud, resources []*Resource) (Inventory, error) {
	var items []Item
	for _, r := range resources {
		place := Item{Key: r.Place()}
		if !slices.Contains(items, place) {
			items = append(items, place)
		}
	}
	return cloud.Recount(ctx, items)
}

// placesOf returns a stand-in for each thing that the resources cannot exist without.
func placesOf(resources []*Resource) []*Resource {
	var places []*Resource
	for _, r := range resources {
		for _, link := range r.Links {
			if link.sitsIn() {
				places = append(places, &Resource{Key: Key{r.Account, cmp.Or(link.To.Region, r.Region), link.To.Kind, link.To.ID}})
			}
		}
	}
	return places
}

// sitsIn reports whether a link names its declarer's whole, or by its EC2 id something that AWS will not make it without.
func (link Link) sitsIn() bool {
	byID := link.Relation == Blocks && !link.Loose && !link.Boundary && names.KindOf(link.To.ID) == link.To.Kind &&
		!strings.HasPrefix(link.To.ID, "arn:")
	return !link.Reverse && link.To.Kind != "" && (link.Relation == PartOf || byID)
}

// warn names what will come back pointing at something that will not, and the other runs of a job.
func (u *undoPlanner) warn(runs []PastRun) {
	warnf := func(format string, args ...any) {
		u.plan.Warnings = append(u.plan.Warnings, text.Clean(fmt.Sprintf(format, args...)))
	}
	restores := false
	for i, turn := range u.plan.Turns {
		restores = restores || u.plan.Steps[i].Action == Restore
		for _, e := range turn.Node.Out {
			if e.Relation == Uses && u.outlooks[e.B] == staysOut && u.plan.Steps[i].Action == Restore {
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
