package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/clue"
	"unsnarl/graph/text"
)

// undoPlanner sorts what a run changed into what can be taken back, and what cannot and why.
type undoPlanner struct {
	ctx   context.Context
	cloud Cloud
	plan  *Plan

	then    *Graph // what the run changed, as it was, with the ids that undos have given out since
	now     *Graph // all that there is of those kinds, and of what they were in
	pasts   map[*Node]*past
	made    map[string]bool
	verdict map[*Node]standing
	forGood map[*Node]bool
	kept    map[*Node]string

	guards, remade guards            // in then, and in now
	changes        map[*Node][]*Node // see job.changes
}

// standing is what an undo will do about a resource.
type standing int

const (
	undecided standing = iota
	comesBack
	isThere  // it was never deleted, or is back already
	isMended // its delete was begun, and it stayed
	staysOut // it cannot be restored
)

// PlanUndo plans how to take a run back, with the runs that it resumed. all holds every journal, since earlier undos tell what is back
// already, and under which ids. If only has ids or names, the plan is for those and what they need. It goes on without what it cannot restore.
func PlanUndo(ctx context.Context, cloud Cloud, settings Settings, run PastRun, all []PastRun, only ...string) (*Plan, error) {
	u := &undoPlanner{ctx: ctx, cloud: cloud, plan: newPlan(run.Account, []Consent{Partial}, nil), made: madeIn(all),
		pasts: map[*Node]*past{}, verdict: map[*Node]standing{}, forGood: map[*Node]bool{}, kept: map[*Node]string{},
		changes: map[*Node][]*Node{}}
	u.plan.Undoes, u.plan.earlier = run.Name, run.Earlier
	pasts := pastOf(run, all)
	if slices.ContainsFunc(pasts, func(p *past) bool { return p.was.Account != run.Account }) {
		return nil, inputError("the journal is damaged: it is for account %s, and holds a resource of another", text.Clean(run.Account))
	}
	u.plan.renamed = renamesIn(all, run.Account)
	nodes, err := u.look(settings, slices.DeleteFunc(slices.Clone(pasts), (*past).undone))
	if err == nil && len(only) > 0 {
		nodes, err = u.narrow(nodes, only, pasts)
	}
	if err != nil {
		return nil, err
	}
	u.order(slices.DeleteFunc(nodes, func(n *Node) bool { return u.decide(n) == staysOut || u.follows(n) != nil }))
	if len(only) == 0 {
		u.addChecks(pasts)
	}
	u.warn(run.WithResumed(all))
	return u.plan, nil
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
	was := p.was
	if u.plan.earlier {
		was = u.cloud.Recall(u.ctx, was)
	}
	if parking := cmp.Or(p.parking, p.woken); parking != nil {
		parking.was = u.plan.renamed.carry(parking.was)
	}
	return u.plan.renamed.carry(was)
}

// listKinds lists, whole, each kind that the resources are of, in their regions.
func listKinds(ctx context.Context, cloud Cloud, resources []*Resource) (Inventory, error) {
	var items []Item
	for _, r := range resources {
		place := Item{Key: r.place()}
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
	byID := link.Relation == Blocks && !link.Loose && !link.Guard && clue.KindOf(link.To.ID) == link.To.Kind &&
		!strings.HasPrefix(link.To.ID, "arn:")
	return !link.Reverse && link.To.Kind != "" && (link.Relation == PartOf || byID)
}

// follows returns what brings a resource back without a call: the whole that it cannot leave, or a manager other than a stack.
func (u *undoPlanner) follows(n *Node) *Node {
	if u.pasts[n].action == Park {
		return nil
	}
	return n.leader()
}

// refilled is true of a part that AWS makes with its whole, and whose settings an undo then puts into that new one.
func (n *Node) refilled() bool { return n.Fixed && n.Info.Traits.Refilled }

func (u *undoPlanner) decide(n *Node) standing {
	if u.verdict[n] == undecided {
		u.verdict[n] = comesBack // in a loop of links, each is judged as if the others came back
		u.verdict[n] = u.judge(n)
	}
	return u.verdict[n]
}

func (u *undoPlanner) judge(n *Node) standing {
	p := u.pasts[n]
	there := u.now.Node(n.Key)
	if p.action == Park {
		return u.judgeParked(n, there)
	}
	leader := u.follows(n)
	switch {
	case p.back:
		return u.judgeRestored(n, there)
	case u.stayed(n, there) && (p.lifted || leader == nil && !n.Fixed):
		return u.judgeStayed(n, there)
	case p.action == Lift:
		return isThere // its delete was never begun
	case leader != nil:
		return u.decide(leader)
	case n.Fixed && !n.refilled():
		return isThere // it went with a whole that is back, or that the run did not delete
	case n.refilled() && n.Whole() != nil && u.decide(n.Whole()) != comesBack:
		return u.decide(n.Whole())
	case n.refilled() && n.Whole() != nil:
		return u.judgeGone(n)
	case p.made != nil, n.refilled() && there != nil:
		return comesBack
	case n.Whole() != nil && u.decide(n.Whole()) == staysOut:
		return staysOut // its whole's reason is its own
	}
	return u.judgeGone(n)
}

// stayed reports whether the resource itself is still there. AWS may take a delete, and then fail at it.
func (u *undoPlanner) stayed(n, there *Node) bool {
	p := u.pasts[n]
	if there == nil || there.deleting || n.item().replacedBy(there.Resource) || p.made != nil || !p.unanswered.IsZero() {
		return false
	}
	return !p.sure || there.Failed != "" || !n.Created.IsZero() && time.Since(p.at) > settleFor
}

// judgeStayed is for half a delete.
func (u *undoPlanner) judgeStayed(n, there *Node) standing {
	p := u.pasts[n]
	hadCredentials := n.Info.Traits.Principal && n.Lacks != ""
	if p.writes > 0 && p.action == Delete && (n.Data != "" || hadCredentials) && n.Info.HalfLoses != "" {
		u.plan.Lost = append(u.plan.Lost, Hold{Item: n.item(), Reason: "its delete was begun, so it may have lost " + n.Info.HalfLoses})
	}
	if p.writes == 0 || !n.Info.Mends && !p.lifted {
		return isThere
	}
	reason := u.whyKept(there)
	if g := u.missingGuard(n); reason == "" && n.Info.Closes && g != nil {
		reason = text.Clean("it would be without " + g.sentence())
	}
	if reason != "" {
		u.plan.Held = append(u.plan.Held, Hold{Item: n.item(), Reason: "its delete was begun, and it is not mended, since " + reason})
		return isThere
	}
	return isMended
}

// judgeRestored is for what an earlier undo made, and has yet to open or wake. Someone may have seen to that, or deleted it again.
func (u *undoPlanner) judgeRestored(n, there *Node) standing {
	p := u.pasts[n]
	switch {
	case there == nil && u.now.gapFor(n.Key) == nil:
		p.closed, p.parking = false, nil
	case there != nil && !there.Closed:
		p.closed = false
	}
	return isThere
}

func (u *undoPlanner) judgeGone(n *Node) standing {
	item := n.item()
	reason := u.whyForGood(n)
	if reason != "" {
		u.forGood[n] = true
		u.plan.Lost = append(u.plan.Lost, Hold{Item: item, Reason: text.Clean(reason)})
		return staysOut
	}
	reason = u.whyHeld(n)
	if reason != "" {
		u.plan.Held = append(u.plan.Held, Hold{Item: item, Reason: reason})
		return staysOut
	}
	return comesBack
}

func (u *undoPlanner) whyForGood(n *Node) string {
	p := u.pasts[n]
	switch {
	case n.ForGood != "":
		return n.ForGood
	case n.endsWithItsStack():
		return "its stack deleted it with no time for recovery"
	case n.Info.Reversal == "" || n.Info.Reversal == ForGood:
		return "no " + n.Info.Noun + " can be restored"
	case n.Recycled != "":
	case n.Info.Reversal == FromSnapshot && p.unnamed:
		return "the journal does not say what its final snapshot is called; restore it from that by hand"
	case n.Info.Reversal == FromSnapshot && p.snapshot == "" && n.needsSnapshot():
		return "no final snapshot of it was taken"
	}
	for _, needed := range u.needs(n) {
		if u.decide(needed) == staysOut && u.forGood[needed] {
			return "it needs " + needed.Title() + ", which does not come back"
		}
	}
	return ""
}

func (u *undoPlanner) whyHeld(n *Node) string {
	reason := u.whyHomeless(n)
	if !n.refilled() {
		reason = cmp.Or(u.whyTaken(n), reason)
	}
	if reason != "" || n.Info.Closes {
		return reason
	}
	return u.whyUnguarded(n)
}

// whyUnguarded names a guard without which the resource would be more open than it was, and says what to do.
func (u *undoPlanner) whyUnguarded(n *Node) string {
	g := u.missingGuard(n)
	if g == nil {
		return ""
	}
	return text.Clean("it stays out of service without " + g.sentence() + "; make that again, and then repeat the undo")
}

func (u *undoPlanner) missingGuard(n *Node) *guard {
	for _, g := range u.guards.of(n) {
		if u.decide(g.Node) == staysOut && !g.remadeIn(u.remade) {
			return &g
		}
	}
	return nil
}

const takenSince = "something of that name has been made since, and is left as it is"

func (u *undoPlanner) whyTaken(n *Node) string {
	if !u.pasts[n].unanswered.IsZero() {
		return "" // it may be the earlier undo's own, which the run finds out
	}
	there := u.now.Node(n.Key)
	if there != nil && !there.deleting && n.item().replacedBy(there.Resource) || namesake(n.Resource, u.now.Inventory) != nil {
		return takenSince
	}
	if there == nil && n.replacedIn(u.remade) {
		return "another has been put in its place since, and is left as it is"
	}
	return ""
}

// whyHomeless says what a resource needs and will not have, or what it would change that is kept.
func (u *undoPlanner) whyHomeless(n *Node) string {
	for _, needed := range u.needs(n) {
		if u.decide(needed) == staysOut {
			return "it needs " + needed.Title() + ", which does not come back"
		}
	}
	for _, link := range n.Links {
		anywhere := n.Region == Global && link.To.Region == "" && !u.now.Kind(link.To.Kind).Global
		if !link.sitsIn() || anywhere || len(u.then.names[link.To.ID]) > 0 {
			continue
		}
		found := slices.DeleteFunc(slices.Clone(u.now.names[link.To.ID]), func(other *Node) bool { return !link.To.matches(n, other) })
		place := Key{n.Account, cmp.Or(link.To.Region, n.Region), link.To.Kind, ""}
		switch {
		case len(found) == 0 && u.now.gapFor(place) == nil:
			return text.Clean(fmt.Sprintf("it needs %s %s, which is gone", u.now.Kind(link.To.Kind).Noun, link.To.ID))
		case len(found) > 0 && link.Relation == PartOf:
			u.changes[n] = append(u.changes[n], found[0])
			reason := u.whyKept(found[0])
			if reason != "" {
				return "it would change " + found[0].Title() + ", and " + reason
			}
		}
	}
	return ""
}

// whyKept reads the tags that a bare listing leaves out.
func (u *undoPlanner) whyKept(n *Node) string {
	reason, known := u.kept[n]
	if known {
		return reason
	}
	tagged, err := u.cloud.Poll(u.ctx, []*Resource{n.Resource}, true)
	switch {
	case err != nil || len(tagged) > 0 && tagged[0].TagsUnread != "":
		reason = "its tags could not be read, so it may be kept"
	case len(tagged) > 0:
		reason = newKeeper(u.now.Settings, u.now.Inventory.Taken).whyUnchanged(tagged[0])
	}
	u.kept[n] = reason
	return reason
}

func (u *undoPlanner) judgeParked(n, there *Node) standing {
	if u.pasts[n].writes == 0 {
		return isThere
	}
	reason := ""
	switch {
	case there == nil && u.now.gapFor(n.Key) == nil, there != nil && there.deleting:
		reason, u.forGood[n] = "it has been deleted since it was parked", true
	case there != nil:
		reason = u.whyKept(there)
	}
	// A group that is woken replaces the members that are still off.
	for member, e := range n.below() {
		if reason == "" && e.Relation == Manages && u.decide(member) == staysOut && !u.forGood[member] {
			reason = "it would replace " + member.Title() + ", which is not woken"
		}
	}
	if reason != "" {
		u.plan.Held = append(u.plan.Held, Hold{Item: n.item(), Reason: reason})
		return staysOut
	}
	return comesBack
}

// warn names what will come back pointing at something that will not, and the other runs of a job.
func (u *undoPlanner) warn(runs []PastRun) {
	warnf := func(format string, args ...any) {
		u.plan.Warnings = append(u.plan.Warnings, text.Clean(fmt.Sprintf(format, args...)))
	}
	restores := false
	for i, own := range u.plan.jobs {
		restores = restores || u.plan.Steps[i].Action == Restore
		for _, e := range own.node.out {
			if e.Relation == Uses && u.verdict[e.B] == staysOut && u.plan.Steps[i].Action == Restore {
				warnf("%s, which does not come back.", e.Sentence())
			}
		}
	}
	if restores && u.plan.earlier {
		warnf("An earlier release made this run, and recorded fewer settings. Check the policy of each table, stream and bucket afterwards.")
	}
	for _, resumed := range runs[:len(runs)-1] {
		if len(u.plan.Steps) > 0 {
			warnf("The run went on from run %s, so that is taken back too.", resumed.Name)
		}
	}
}
