package plan

import (
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// holdBack removes from the plan each resource with an objection that no consent overrules, and then everything those resources need.
func (p *planner) holdBack() {
	var held, controlled []*graph.Node
	for _, n := range p.members {
		if !p.goes[n.Index] || n.Going {
			continue
		}
		all := p.objections(n)
		if p.object(n, all) {
			held = append(held, n)
		} else if n.Controller() != nil && (!p.parks() || p.stops(n)) &&
			!slices.ContainsFunc(all, func(o graph.Objection) bool { return o.Sort == graph.ObjectController }) {
			controlled = append(controlled, n)
		}
	}
	p.spare(held)
	// A held resource may keep a cluster alive. The cluster's controllers would then re-create their resources, so hold those too.
	for len(held) > 0 {
		held = nil
		controlled = slices.DeleteFunc(controlled, func(n *graph.Node) bool {
			c := n.Controller()
			survives := p.Survives(c.Owner)
			remade := graph.Objections{{Sort: graph.ObjectController, Consent: graph.Breakage, Reason: c.Sentence()}}
			if survives && p.goes[n.Index] && p.object(n, remade) {
				held = append(held, n)
			}
			return survives
		})
		p.spare(held)
	}
	moot := func(h Hold) bool { return h.Consent != graph.Likely && !p.goes[p.Node(h.Key).Index] }
	p.plan.Consented = slices.DeleteFunc(p.plan.Consented, moot)
	slices.SortStableFunc(p.plan.Held, func(a, b Hold) int { return rank(a) - rank(b) })
}

// rank sorts holds: first those that a consent can lift, last those that only follow from another hold.
func rank(h Hold) int {
	switch {
	case h.Follows:
		return 2
	case h.Consent == "":
		return 1
	}
	return 0
}

// object records each objection in Plan.Held or Plan.Consented, and reports whether any went in Held.
func (p *planner) object(n *graph.Node, all graph.Objections) bool {
	stands := false
	for _, o := range all {
		hold := Hold{Item: n.Item(), Sort: o.Sort, Reason: o.Reason, Consent: o.Consent}
		hold.Blocked = o.Sort == graph.ObjectBlocked && !p.req.Subtree && p.way == nil && slices.ContainsFunc(o.Edges, subtreeTakes)
		if o.Consent == graph.Breakage {
			for _, e := range o.Edges {
				p.accepted[e.A] = true
			}
		}
		if o.Consent != "" && p.allows(o.Consent, n) {
			p.plan.Consented = append(p.plan.Consented, hold)
		} else {
			p.plan.Held, stands = append(p.plan.Held, hold), true
		}
	}
	return stands
}

func subtreeTakes(e *graph.Edge) bool {
	return !e.Boundary && !e.A.WholeNotFound && !e.A.Stray()
}

// objections returns the resource's own objections, plus those that depend on the request.
func (p *planner) objections(n *graph.Node) graph.Objections {
	whole, alone := n.Whole(), n.HasWholeThat(p.Stays)
	if whole != nil && whole.Kept != "" && n.Kept != "" && !alone {
		return nil // its parent is kept too, and the parent's hold gives the reason
	}
	if why := p.req.Answers.Forbids(n, p.parks()); why != "" {
		return graph.Objections{{Sort: graph.ObjectKept, Reason: why}}
	}
	if p.newest != nil && p.newest[n.Index] && (whole == nil || alone) {
		return graph.Objections{{Sort: graph.ObjectSpared, Reason: "it is spared: " + n.WhySpared()}}
	}
	if p.parks() {
		return p.objectionsToPark(n)
	}
	all := n.ObjectionsToDelete(p)
	if len(n.ObjectionsToTag(p)) > 0 {
		return all
	}
	if p.way != nil {
		all = p.objectionsToClear(n, all)
	}
	if p.isFinalSnapshotToLeave(n) {
		return graph.Objections{{Sort: graph.ObjectFinal, Reason: "it is a final snapshot, and " + graph.FinalSnapshotRule}}
	}
	if p.role[n.Index] == chosen && p.req.Named {
		all = slices.DeleteFunc(all, func(o graph.Objection) bool { return o.Sort == graph.ObjectRetained })
	}
	if why := p.foreign(n); why != "" {
		all.Add(graph.ObjectForeign, graph.Foreign, why)
	}
	p.objectForUsers(n, &all)
	p.objectSnapshots(n, &all)
	if p.GivesUp(n) {
		all.Add(graph.ObjectAbandons, graph.Abandon, "it leaves behind "+text.Clean(strings.Join(n.Abandons, ", ")))
	}
	return all
}

// objectForUsers objects for the users that no link shows as such: a parent, the resources that a part also serves, and strays.
func (p *planner) objectForUsers(n *graph.Node, all *graph.Objections) {
	whole, alone := n.Whole(), n.HasWholeThat(p.Stays)
	if why := p.role[n.Index]; alone && n.ServesItsWhole() && why != chosen && why != swept && !p.needsNoAttachments(whole) {
		all.Add(graph.ObjectUsed, graph.Breakage, whole.Title()+" stays and relies on it")
	}
	if other := p.alsoServes(n); other != nil && alone {
		all.Add(graph.ObjectUsed, graph.Breakage, "it also serves "+other.Title()+", which stays; change it to serve only that instead")
	}
	if users := p.strayUsers[n]; len(users) > 0 {
		all.Add(graph.ObjectUsed, graph.Breakage, strings.Join(slices.Compact(users), "; "))
	}
}

// alsoServes finds a survivor that loses a part which is taken only for its like, as when a listener forwards to two target groups.
func (p *planner) alsoServes(n *graph.Node) *graph.Node {
	if p.role[n.Index] != reached || n.Info.Attachment || n.Fixed {
		return nil
	}
	for _, e := range n.Out {
		goesAlike := func(other *graph.Edge) bool {
			return other.Blocking() && other.B.Kind == e.B.Kind && (p.goes[other.B.Index] || p.way.has(other.B))
		}
		if e.Blocking() && !e.B.Info.Placement && p.Stays(e.B) && !p.way.has(e.B) && slices.ContainsFunc(n.Out, goesAlike) {
			return e.B
		}
	}
	return nil
}

// pinned says which final snapshot will need a resource, such as its key, or returns "". An instance's image needs its volumes' keys.
func (p *planner) pinned(n *graph.Node, stays func(*graph.Node) bool) string {
	for _, e := range n.In {
		if !e.Pinned || stays(e.A) {
			continue
		}
		if saved := e.A.SelfOrWhole(func(n *graph.Node) bool { return !stays(n) && p.snapshots(n) }); saved != nil {
			return "the final snapshot of " + saved.Title() + " will need it"
		}
	}
	return ""
}

func (p *planner) objectSnapshots(n *graph.Node, all *graph.Objections) {
	if why := p.pinned(n, p.Stays); why != "" {
		all.Add(graph.ObjectBlocked, "", why)
	}
	e := p.takenBy(n)
	switch {
	case e == nil || p.req.Snapshot == nil || !n.OffersSnapshot() || *p.req.Snapshot == e.Snapshots:
	case e.Snapshots:
		all.Add(graph.ObjectSnapshot, "", e.A.Title()+" takes a final snapshot of it, whatever is asked here; leave out --final-snapshot")
	default:
		all.Add(graph.ObjectSnapshot, "", e.A.Title()+" deletes it with no final snapshot; set its DeletionPolicy to Snapshot "+
			"(or to Retain, if its type has no such policy), or leave out --final-snapshot")
	}
}

// takenBy returns the link from the stack whose delete will also delete n, or nil. That stack then decides on a final snapshot.
func (p *planner) takenBy(n *graph.Node) *graph.Edge {
	for _, e := range n.FromManagers() {
		if e.A.Info.Stack && !p.Stays(e.A) && !n.MustPrecede(e.A) {
			return e
		}
	}
	return nil
}

// snapshots reports whether a final snapshot will be taken of the resource, by unsnarl or by its stack.
func (p *planner) snapshots(n *graph.Node) bool {
	if !n.OffersSnapshot() {
		return false
	}
	if e := p.takenBy(n); e != nil {
		return e.Snapshots
	}
	if p.req.Snapshot != nil {
		return *p.req.Snapshot
	}
	// A stack's member that unsnarl deletes directly still gets the snapshot that the stack would have taken.
	return n.Info.Snapshot == graph.SnapshotDefault || slices.ContainsFunc(n.Managers(), func(e *graph.Edge) bool { return e.Snapshots })
}

// foreign says why a resource needs the foreign consent, or returns "".
func (p *planner) foreign(n *graph.Node) string {
	why := p.role[n.Index]
	if why == chosen && p.req.Named || why == swept || why == used || n.Info.Attachment || n.Whole() != nil && !n.HasWholeThat(p.Stays) {
		return ""
	}
	if n.Shared {
		return "it is tagged as shared"
	}
	if p.way != nil {
		return p.atWork(n)
	}
	if why == chosen {
		return alsoLive(n)
	}
	if slices.ContainsFunc(n.Managers(), func(e *graph.Edge) bool { return !p.Stays(e.A) }) {
		return ""
	}
	for _, c := range n.Claims {
		if !p.owners[c.Owner] && !c.Owner.Minor() {
			return "it belongs to " + c.Owner.Title() + " (" + string(c.Owner.Life) + "), which owns nothing that was chosen"
		}
	}
	if vpc := n.Network(); vpc != nil && vpc.Unused() && p.role[vpc.Index] == chosen {
		return "" // the VPC was chosen for having nothing in it but such plumbing
	}
	if p.req.Unused && (n.Orphan == "" || n.LikelyOrphan && !p.allows(graph.Likely, n)) {
		return "it is not known to be an orphan, and is only beneath what was chosen"
	}
	return ""
}

// alsoLive returns a reason if a dead cluster's resource also belongs to a live cluster, and otherwise "".
func alsoLive(n *graph.Node) string {
	by := func(live bool) int {
		return slices.IndexFunc(n.Claims, func(c graph.Claim) bool { return c.Owner.Sort == tags.Cluster && c.ShowsLife() == live })
	}
	if live := by(true); live >= 0 && by(false) >= 0 {
		return "it also belongs to " + n.Claims[live].Owner.Title() + ", which is live"
	}
	return ""
}

// spare removes held resources from the plan, with everything they need: parents, managers, parts, and the resources they use or block.
func (p *planner) spare(held []*graph.Node) {
	clear(p.survivals)
	queue := slices.Clone(held)
	for _, n := range held {
		p.goes[n.Index] = false
	}
	for i := 0; i < len(queue); i++ {
		survivor := queue[i]
		p.eachNeed(survivor, func(n *graph.Node, how string) {
			if !p.goes[n.Index] || n.Going {
				return
			}
			p.goes[n.Index] = false
			queue = append(queue, n)
			// A fixed part obviously survives with its parent, so it is listed only if it was chosen.
			if how != "" && (!n.Fixed || p.role[n.Index] == chosen) {
				p.plan.Held = append(p.plan.Held, Hold{Item: n.Item(), Reason: survivor.Title() + " stays, and " + how, Follows: true})
			}
		})
	}
	// Leave a survivor's attachment in place if every resource that it blocks is now held back.
	for _, n := range p.members {
		if p.goes[n.Index] && p.role[n.Index] == inWay && n.HasWholeThat(p.Stays) &&
			!slices.ContainsFunc(n.Out, func(e *graph.Edge) bool { return e.Blocking() && (p.goes[e.B.Index] || p.way.has(e.B)) }) {
			p.goes[n.Index] = false
		}
	}
}

// eachNeed visits the resources that must survive if n does. how is the reason for the review, or "" if the review need not list it.
func (p *planner) eachNeed(n *graph.Node, visit func(needed *graph.Node, how string)) {
	for _, e := range n.Out {
		if p.role[e.B.Index] == used && e.Relation != graph.PartOf {
			visit(e.B, "")
		}
	}
	if p.parks() {
		p.eachParkedNeed(n, visit)
		return
	}
	for up := range n.WholesAndManagers() {
		visit(up, "would go with it")
	}
	for inner := range n.PartsAndMembers() {
		visit(inner, "")
	}
	for _, e := range n.Out {
		switch {
		case e.Sweep == graph.SweepB && p.role[e.B.Index] == swept:
			visit(e.B, "")
		case e.Blocking():
			visit(e.B, "blocks it")
		case e.Setting:
			visit(e.B, "would go with it")
		case e.Relation == graph.Uses:
			visit(e.B, "uses it")
		}
	}
	for _, e := range n.In {
		if e.Sweep == graph.SweepA && p.role[e.A.Index] == swept {
			visit(e.A, "")
		}
	}
}

// HeldBy returns the survivors that block, use or manage a held resource, and that the operator could add to the plan.
func HeldBy(g *graph.Graph, p *Plan, key graph.Key) []*graph.Node {
	n := g.Node(key)
	if n == nil {
		return nil
	}
	inPlan := map[graph.Key]bool{}
	for _, item := range p.Items() {
		inPlan[item.Key] = true
	}
	for _, h := range p.Held {
		inPlan[h.Key] = true
	}
	var found []*graph.Node
	for _, e := range graph.OnePerActor(slices.Concat(n.Blockers(), n.Users(), n.Managers())) {
		by := e.Actor()
		// Skip attachments: a plan removes a blocking attachment by itself, and Users already has the attachment's parent.
		untyped := by.Stray() && by.Type == ""
		if !inPlan[by.Key] && by.Account == n.Account && by.Kept == "" && !by.Fixed && !by.Info.Attachment && !untyped {
			found = append(found, by)
		}
	}
	return found
}
