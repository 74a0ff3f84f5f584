package plan

import (
	"cmp"
	"slices"

	"unsnarl/graph"
)

// way is what a plan for --blockers clears the way for. The tool that owns these resources deletes them, and the plan never does.
type way struct {
	subjects []*graph.Node
	queued   []*graph.Node          // what a log's tool will delete once the subjects have gone
	theirs   map[*graph.Node]bool   // those, and all else that goes with them or that the tool will delete
	staying  map[*graph.Node]string // the Terraform address of each resource that the log's run was not going to delete
	unplaced map[string]bool        // the kinds of which the log's tool has a resource that was not found
	doubtful map[*graph.Node]bool   // the subjects that were left out for want of the likely consent
	failed   map[*graph.Node]bool   // what a log, or a selected stack, failed to delete
	advice   map[*graph.Node]string // why a log's error may come again once the subject's blockers have gone
	holds    map[*graph.Node]*graph.Edge
}

// chooseBlockers is choose for --blockers. It adds what holds the chosen resources from outside, and all that must go for that.
func (p *planner) chooseBlockers() error {
	w := &way{theirs: map[*graph.Node]bool{}, staying: map[*graph.Node]string{}, unplaced: map[string]bool{},
		doubtful: map[*graph.Node]bool{}, failed: map[*graph.Node]bool{},
		advice: map[*graph.Node]string{}, holds: map[*graph.Node]*graph.Edge{}}
	p.way = w
	w.subjects = p.NodesOf(p.req.Chosen)
	for _, n := range p.NodesOf(p.req.Likely) {
		switch doubt := p.req.Doubts[n.Key]; {
		case p.allows(graph.Likely, n):
			w.subjects = append(w.subjects, n)
		case doubt != "":
			p.leaveInDoubt(n, doubt)
		}
		// What only likely belongs to the chosen owner, such as an untagged group in its VPC, is just what an outsider is.
	}
	for _, n := range w.subjects {
		w.leave(n)
	}
	if p.req.Log != nil {
		if err := p.readLog(); err != nil {
			return err
		}
	}
	for _, n := range w.subjects {
		if err := p.enterAccountOf(n); err != nil {
			return err
		}
	}
	if len(w.subjects)+len(p.plan.Uncleared) == 0 && p.req.Log == nil {
		p.warnf("Nothing in %s matches the selection.", p.Scope())
	}
	if p.plan.Account == "" && len(p.Inventory.Accounts) > 0 {
		p.plan.Account = p.Inventory.Accounts[0].ID
	}
	p.plan.Chosen, p.plan.Blockers = "what blocks "+cmp.Or(p.subject(w.subjects), "nothing"), true
	p.addOutsiders()
	p.close()
	p.sweepUp()
	p.leaveAbandoned()
	p.listStrays()
	return nil
}

// has reports whether the tool deletes a resource. A nil way has none.
func (w *way) has(n *graph.Node) bool { return w != nil && w.theirs[n] }

// contents returns the subjects and all that goes with them. Their late details may show more that holds them.
func (w *way) contents() []*graph.Node {
	var all []*graph.Node
	for i := 0; w != nil && i < len(w.subjects); i++ {
		all = append(all, w.subjects[i].WithContents()...)
	}
	return all
}

// subjectsToVet returns the subjects whose unseen users matter: one that loses an attachment, a VPC, which they may block,
// and a generic resource, whose children do.
func (p *planner) subjectsToVet() []*graph.Node {
	return slices.DeleteFunc(p.way.contents(), func(n *graph.Node) bool {
		losesPart := slices.ContainsFunc(n.In, func(e *graph.Edge) bool { return e.Relation == graph.PartOf && p.goes[e.A.Index] })
		return p.role[n.Index] != outside || !losesPart && !n.Info.Network && !n.Generic()
	})
}

// leave records that the tool deletes a resource, with all that needs no call of its own. A part that blocks its parent, such as a
// policy on a role, is the tool's only if it was chosen too. So is an attachment, such as a group's rule; see removesItself.
func (w *way) leave(n *graph.Node) {
	if w.theirs[n] {
		return
	}
	w.theirs[n] = true
	for inner, e := range n.PartsAndMembers() {
		if e.Relation == graph.Manages || inner.Fixed || !inner.MustPrecede(n) && !inner.Info.Attachment {
			w.leave(inner)
		}
		if n.WouldAbandon(inner) {
			w.failed[inner] = true
		}
	}
}

// leaveInDoubt neither clears the way for a resource nor deletes it.
func (p *planner) leaveInDoubt(n *graph.Node, doubt string) {
	p.way.doubtful[n] = true
	p.plan.Uncleared = append(p.plan.Uncleared, Hold{Item: n.Item(), Reason: doubt, Consent: graph.Likely})
}

// addOutsiders follows the blockers of the subjects, and theirs in turn. It passes through what the tool deletes by itself.
func (p *planner) addOutsiders() {
	seen := map[*graph.Node]bool{}
	for _, n := range p.way.subjects {
		p.follow(n, false, seen)
	}
	for _, n := range p.way.queued {
		p.follow(n, true, seen)
	}
}

// follow adds what blocks a resource and its contents. A subject that AWS is deleting is followed too, since that delete may hang.
func (p *planner) follow(n *graph.Node, onlyQueued bool, seen map[*graph.Node]bool) {
	w := p.way
	if seen[n] || n.Kept != "" {
		return
	}
	seen[n] = true
	for inner, e := range n.PartsAndMembers() {
		if (!w.theirs[n] || w.theirs[inner]) && !e.Retained {
			p.follow(inner, onlyQueued && w.theirs[inner], seen)
		}
	}
	for _, e := range n.In {
		if w.removesItself(e) && e.Blocking() {
			p.follow(e.A, onlyQueued, seen) // the tool cannot detach a gateway while an outsider has a public address
			continue
		}
		for _, by := range p.removersOf(e, onlyQueued) {
			if !w.theirs[by] {
				p.addOutsider(by, e)
			}
			p.follow(by, onlyQueued && w.theirs[by], seen)
		}
	}
}

// removersOf returns what a plan may take, or wait for, to be rid of a blocking link. Like a subtree, it stops at a boundary.
func (p *planner) removersOf(e *graph.Edge, onlyQueued bool) []*graph.Node {
	switch {
	case !e.Blocking() || e.A.Account != e.B.Account:
		return nil
	case e.A.Going && !p.way.theirs[e.A]:
		return []*graph.Node{e.A}
	case e.Boundary && !p.way.theirs[e.A]:
		return nil
	}
	return slices.DeleteFunc(e.Removers(), func(n *graph.Node) bool {
		// The tool has not reached a queued resource, so a blocker that a log's ids cannot show to be its own may still be.
		mayBeTheirs := onlyQueued && (n.Info.Attachment || p.way.theirs[n.Whole()] || p.way.unplaced[n.Kind])
		return !p.way.theirs[n] && (mayBeTheirs || n.Fixed && len(n.Gaps) == 0 || n.Kind == graph.Unsupported)
	})
}

func (p *planner) addOutsider(n *graph.Node, e *graph.Edge) {
	if p.way.holds[n] == nil {
		p.way.holds[n] = e
	}
	p.reach(n)
}

// whyInTheWay says what an outsider holds.
func (p *planner) whyInTheWay(n *graph.Node) string {
	if p.way == nil || p.way.holds[n] == nil {
		return ""
	}
	return "blocks " + p.way.holds[n].B.Title()
}
