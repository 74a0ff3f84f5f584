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

// undoPlan is the data from the journals that an undo needs, besides the plan that the operator reviewed.
type undoPlan struct {
	steps         []undoStep      // one for each of Plan.Steps
	madeBefore    map[string]bool // the ids of the copies that earlier undos created
	renamedBefore renames         // the old and new ids of those copies
	fewerSettings bool            // see PastRun.FewerSettings
}

type undoStep struct {
	*past
	builds bool // this undo also restores its parent, so nothing in that parent can be someone else's
	closes bool // it is restored out of service
	// fixed are the parts that AWS creates with the resource, and whose new ids other steps need.
	fixed []*graph.Resource
	// changes are the existing parents that the step adds a part to. If one is kept, the step is skipped.
	changes []*graph.Node
	// without names a resource that this one uses and that is not restored, to explain an error from AWS.
	without string
}

// undoPlanner decides which of a run's changes can be undone, and gives a reason for each that cannot.
type undoPlanner struct {
	ctx   context.Context
	cloud graph.Cloud
	plan  *plan.Plan
	undoPlan

	then     *graph.Graph // the run's resources as the journal has them, with the new ids from earlier undos
	now      *graph.Graph // the account now: the kinds of those resources, and of the resources that they were in
	pasts    map[*graph.Node]*past
	outlooks map[*graph.Node]outlook
	forGood  map[*graph.Node]bool
	kept     map[*graph.Node]string

	guards, remade recovery.Guards               // in then, and in now
	changes        map[*graph.Node][]*graph.Node // see undoStep.changes
}

// PlanUndo plans the undo of a run and of the runs that it resumed, leaving out what cannot be restored. all must hold every journal,
// since earlier undos show what is already restored, and under which ids. only limits the plan to some resources and their dependencies.
func PlanUndo(ctx context.Context, cloud graph.Cloud, settings graph.Settings, run PastRun, all []PastRun, only ...string) (Job, error) {
	run = run.whole()
	if run.Plan != nil && run.Plan.Purpose() == graph.Tag {
		return planTagsBack(ctx, cloud, run, all, only)
	}
	u := &undoPlanner{ctx: ctx, cloud: cloud, plan: plan.Empty(run.Account, []graph.Consent{graph.Partial}, nil),
		pasts: map[*graph.Node]*past{}, outlooks: map[*graph.Node]outlook{}, forGood: map[*graph.Node]bool{}, kept: map[*graph.Node]string{},
		changes: map[*graph.Node][]*graph.Node{}}
	u.plan.Undoes, u.madeBefore, u.fewerSettings = run.Name, madeIn(all), run.FewerSettings
	pasts := pastOf(run, all)
	if slices.ContainsFunc(pasts, func(p *past) bool { return p.was.Account != run.Account }) {
		return Job{}, errOtherAccount(run)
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

func errOtherAccount(run PastRun) error {
	return graph.InputErrorf("the journal is damaged: it is for account %s, and holds a resource of another", text.Clean(run.Account))
}

// look builds u.then and u.now, and returns the run's resources in reverse order.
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

// recall returns a resource as the journal has it, with the new ids from earlier undos.
func (u *undoPlanner) recall(p *past) *graph.Resource {
	if parking := cmp.Or(p.parking, p.woken); parking != nil {
		parking.was = u.renamedBefore.carry(parking.was)
	}
	return u.renamedBefore.carry(p.was)
}

// listKinds lists every resource of the same kind and region as any of the given resources.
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

// placesOf returns a key-only Resource for the target of each sitsIn link, so that listKinds lists those kinds too.
func placesOf(resources []*graph.Resource) []*graph.Resource {
	var places []*graph.Resource
	for _, r := range resources {
		for _, link := range r.Links {
			if sitsIn(link) {
				key := graph.Key{Account: r.Account, Region: cmp.Or(link.To.Region, r.Region), Kind: link.To.Kind, ID: link.To.ID}
				places = append(places, &graph.Resource{Key: key})
			}
		}
	}
	return places
}

// sitsIn reports whether a link points to the resource's parent, or by EC2 id to something that its create requires, such as a subnet.
func sitsIn(link graph.Link) bool {
	byID := link.Relation == graph.Blocks && !link.Loose && !link.Boundary && names.KindOf(link.To.ID) == link.To.Kind &&
		!strings.HasPrefix(link.To.ID, "arn:")
	return !link.Reverse && link.To.Kind != "" && (link.Relation == graph.PartOf || byID)
}

// warn warns of copies that will use a resource that is not restored, and names the resumed runs that are undone too.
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
