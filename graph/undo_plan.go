package graph

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph/clue"
	"unsnarl/graph/text"
)

// undoPlanner sorts what a run changed into what can be taken back, and what cannot and why.
type undoPlanner struct {
	ctx   context.Context
	cloud Changer
	plan  *Plan

	then    *Graph // what the run changed, as it was, with the ids that undos have given out since
	now     *Graph // all that there is of those kinds, and of what they were in
	pasts   map[*Node]*past
	made    map[string]bool
	verdict map[*Node]standing
	forGood map[*Node]bool
	kept    map[*Node]string
}

// standing is what an undo will do about a resource.
type standing int

const (
	undecided standing = iota
	comesBack
	isThere  // it was never deleted, or is back already
	staysOut // it cannot be restored
)

// PlanUndo plans how to take a run back. all holds every journal, since earlier undos tell what is back already, and under which ids.
// The plan goes on without what it cannot restore.
func PlanUndo(ctx context.Context, cloud Changer, settings Settings, run PastRun, all []PastRun) (*Plan, error) {
	u := &undoPlanner{ctx: ctx, cloud: cloud, plan: newChangePlan(run.Account), made: madeIn(all),
		pasts: map[*Node]*past{}, verdict: map[*Node]standing{}, forGood: map[*Node]bool{}, kept: map[*Node]string{}}
	u.plan.Undoes, u.plan.Allow = run.Name, []Consent{Partial}
	for _, item := range liftsLeft(run) {
		u.plan.Lost = append(u.plan.Lost, Hold{Item: item, Reason: "the run lifted its deletion protection, and an undo does not put that back"})
	}
	carried := newRenames(renamesIn(all, run.Account))
	pasts := slices.DeleteFunc(pastOf(run, all), func(p *past) bool { return p.undone })
	reachBack(pasts, run, all)
	var resources []*Resource
	for _, p := range pasts {
		if p.was.Account != run.Account {
			return nil, inputError("the journal is damaged: it is for account %s, and holds a resource of another", text.Clean(run.Account))
		}
		resources = append(resources, carried.carry(p.was))
	}
	inv, err := listKinds(ctx, cloud, slices.Concat(resources, placesOf(resources)))
	if err != nil {
		return nil, fmt.Errorf("looking at the account: %w", err)
	}
	u.now = Build(inv, settings)
	inv.Resources, inv.Gaps = resources, nil
	u.then = Build(inv, Settings{})
	var nodes []*Node
	for i, p := range slices.Backward(pasts) {
		n := u.then.Node(resources[i].Key)
		if u.pasts[n] == nil {
			u.pasts[n], nodes = p, append(nodes, n)
		}
	}
	u.order(slices.DeleteFunc(nodes, func(n *Node) bool { return u.decide(n) != comesBack || u.follows(n) != nil }))
	u.warn()
	return u.plan, nil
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
	p, item := u.pasts[n], n.item()
	there := u.now.Node(n.Key)
	if p.action == Park {
		return u.judgeParked(n, there)
	}
	leader := u.follows(n)
	switch {
	case leader != nil:
		return u.decide(leader)
	case n.Fixed && !n.refilled():
		return isThere // it went with a whole that is back, or that the run did not delete
	case n.refilled() && n.Whole() != nil:
		return u.decide(n.Whole())
	case p.made != nil, n.refilled() && there != nil:
		return comesBack
	case there != nil && !there.deleting && !p.sure && !item.replacedBy(there.Resource) && p.unanswered.IsZero():
		return isThere
	case n.Whole() != nil && u.decide(n.Whole()) == staysOut:
		return staysOut // its whole's reason is its own
	}
	reason := u.whyForGood(n)
	if reason != "" {
		u.forGood[n] = true
		u.plan.Lost = append(u.plan.Lost, Hold{Item: item, Reason: text.Clean(reason)})
		return staysOut
	}
	reason = cmp.Or(u.whyTaken(n), u.whyHomeless(n))
	if reason != "" {
		u.plan.Held = append(u.plan.Held, Hold{Item: item, Reason: reason})
		return staysOut
	}
	return comesBack
}

func (u *undoPlanner) whyForGood(n *Node) string {
	p := u.pasts[n]
	lacks, forGood := u.cloud.Doubt(n.Resource)
	switch {
	case n.ForGood != "":
		return n.ForGood
	case n.endsWithItsStack():
		return "its stack deleted it with no time for recovery"
	case n.Info.Reversal == "" || n.Info.Reversal == ForGood:
		return "no " + n.Info.Noun + " can be restored"
	case n.Info.Reversal == FromSnapshot && p.unnamed:
		return "the journal does not say what its final snapshot is called; restore it from that by hand"
	case n.Info.Reversal == FromSnapshot && p.snapshot == "" && n.needsSnapshot():
		return "no final snapshot of it was taken"
	case forGood:
		return lacks
	}
	for _, needed := range u.needs(n) {
		if u.decide(needed) == staysOut && u.forGood[needed] {
			return "it needs " + needed.Title() + ", which does not come back"
		}
	}
	return ""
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
			reason := u.whyKept(found[0])
			if reason != "" {
				return "it would change " + found[0].Title() + ", and " + reason
			}
		}
	}
	return ""
}

// whyKept reads the tags that a bare listing leaves out. A resource that is only locked against deletion may be added to.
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
		unlocked := *tagged[0]
		unlocked.Locked = ""
		reason = newKeeper(u.now.Settings, u.now.Inventory.Taken).why(&unlocked)
	}
	u.kept[n] = reason
	return reason
}

func (u *undoPlanner) judgeParked(n, there *Node) standing {
	reason := ""
	switch {
	case there == nil && u.now.gapFor(n.Key) == nil, there != nil && there.deleting:
		reason = "it has been deleted since it was parked"
	case there != nil:
		reason = u.whyKept(there)
	}
	if reason != "" {
		u.plan.Held = append(u.plan.Held, Hold{Item: n.item(), Reason: reason})
		return staysOut
	}
	return comesBack
}

// warn names what will come back pointing at something that will not.
func (u *undoPlanner) warn() {
	for _, c := range u.plan.changes {
		for _, e := range c.node.out {
			if e.Relation == Uses && u.verdict[e.B] == staysOut {
				u.plan.Warnings = append(u.plan.Warnings, e.Sentence()+", which does not come back")
			}
		}
	}
}
