package graph

import (
	"slices"
	"strings"
)

// objection is a reason not to delete something, and the consent that overrules it.
type objection struct {
	consent Consent
	reason  string
}

// holdBack takes out of the plan whatever has an objection that no consent
// answers, and then all that those survivors need.
func (p *planner) holdBack() {
	var held []*Node
	for _, n := range p.members {
		if !p.goes[n.Index] || n.deleting {
			continue
		}
		if p.object(n, p.objections(n)) {
			held = append(held, n)
		}
	}
	p.keep(held)
	// Whether a cluster's controller survives depends on what else stays.
	judged := map[*Node]bool{}
	for again := true; again; again = len(held) > 0 {
		held = nil
		for _, n := range p.members {
			if !p.goes[n.Index] || n.deleting || judged[n] {
				continue
			}
			if c := n.Controller(); c != nil && slices.ContainsFunc(c.Owner.alive, p.stays) {
				if judged[n] = true; p.object(n, []objection{{Breakage, c.Sentence()}}) {
					held = append(held, n)
				}
			}
		}
		p.keep(held)
	}
	p.plan.Consented = slices.DeleteFunc(p.plan.Consented, func(h Hold) bool { return !p.goes[p.Node(h.Key).Index] && h.Consent != Likely })
	slices.SortStableFunc(p.plan.Held, func(a, b Hold) int { return rank(a) - rank(b) })
}

// rank puts first what the operator can do something about.
func rank(h Hold) int {
	switch {
	case h.Follows:
		return 2
	case h.Consent == "":
		return 1
	}
	return 0
}

// object files a resource's objections, and reports whether any stands.
func (p *planner) object(n *Node, all []objection) bool {
	stands := false
	for _, o := range all {
		hold := Hold{Item: n.item(), Reason: o.reason, Consent: o.consent, Blocked: strings.HasPrefix(o.reason, blockedBy) && p.subtreeHelps(n)}
		if o.consent != "" && p.allows(o.consent, n) {
			p.plan.Consented = append(p.plan.Consented, hold)
		} else {
			p.plan.Held, stands = append(p.plan.Held, hold), true
		}
	}
	return stands
}

func (p *planner) objections(n *Node) []objection {
	whole := n.Whole()
	alone := whole != nil && n.hasWholeThat(p.stays)
	switch {
	case n.Kept != "" && whole != nil && whole.Kept != "" && !alone:
		return nil // its whole is held, and says why
	case n.Kept != "":
		return []objection{{"", n.Kept}}
	case n.TagsUnread != "":
		return []objection{{"", "its tags could not be read, so it may be tagged " + KeepTag + ": " + Clean(n.TagsUnread)}}
	case alone && n.tagsUnread() != nil:
		return []objection{{"", "the tags of " + n.tagsUnread().Title() + " could not be read, so it may be kept"}}
	case n.Fixed && alone:
		return []objection{{"", "it cannot go alone: it goes with " + whole.Title()}}
	case n.Fixed && whole == nil && len(n.Gaps) == 0:
		return []objection{{"", "it cannot go alone, and what it goes with was not found"}}
	}
	var all []objection
	add := func(c Consent, reason string) {
		if reason != "" {
			all = append(all, objection{c, reason})
		}
	}
	add("", p.blocked(n))
	if lost := n.loses(); lost != "" {
		add(Data, "it holds data: "+lost)
	}
	add(Foreign, p.foreign(n))
	add(Breakage, p.breaks(n, alone))
	if by := n.protectedBy(); by == n {
		add(Unprotect, "it has deletion protection ("+Clean(n.Protection)+")")
	} else if by != nil && alone {
		add(Unprotect, "it is part of "+by.Title()+", which has deletion protection")
	}
	switch {
	case n.Fixed && whole == nil:
		add("", "what it goes with is unknown: "+n.Gaps[0].String())
	case len(n.Gaps) > 0:
		add(Gaps, "what holds it is unknown: "+n.Gaps[0].String())
	case n.Unread != "":
		add(Gaps, "it is not fully known: "+Clean(n.Unread))
	}
	return all
}

func (p *planner) subtreeHelps(n *Node) bool {
	return !p.req.Subtree && slices.ContainsFunc(n.in, func(e *Edge) bool { return e.blocking() && !e.Guard && p.stays(e.A) })
}

const blockedBy = "it is blocked: "

func (p *planner) blocked(n *Node) string {
	var edges []*Edge
	for _, e := range n.in {
		switch {
		case !e.blocking():
		case p.stays(e.A) && (e.A.Kind != Unsupported):
			edges = append(edges, e)
		case e.Pinned && p.snapshots(e.A):
			return "the final snapshot of " + e.A.Title() + " will need it"
		}
	}
	var reasons []string
	for _, e := range distinct(edges) {
		if len(reasons) == 3 {
			reasons = append(reasons, "and more")
			break
		}
		if reasons = append(reasons, e.Sentence()); e.Guard {
			reasons[len(reasons)-1] += " (a subtree never takes that, so choose it too)"
		}
	}
	for _, h := range n.Holders {
		reasons = append(reasons, Clean(h.Reason))
	}
	if len(reasons) == 0 {
		return ""
	}
	return blockedBy + strings.Join(reasons, "; ")
}

func (p *planner) snapshots(n *Node) bool {
	if n.Info.Snapshot == "" || n.NoSnapshot || n.deleting || n.Fixed {
		return false
	}
	if p.req.Snapshot != nil {
		return *p.req.Snapshot
	}
	return n.Info.Snapshot == SnapshotDefault
}

func (p *planner) foreign(n *Node) string {
	asked := p.role[n.Index] == chosen
	if asked && p.req.Named || n.Info.Attachment || n.Whole() != nil && !n.hasWholeThat(p.stays) {
		return ""
	}
	if n.Shared {
		return "it is tagged as shared"
	}
	if asked {
		return n.alsoLive()
	}
	if slices.ContainsFunc(n.Managers(), func(e *Edge) bool { return !p.stays(e.A) }) {
		return ""
	}
	for _, c := range n.Claims {
		if !p.owners[c.Owner] && !c.Owner.minor() {
			return "it belongs to " + c.Owner.Title() + " (" + string(c.Owner.Life) + "), which owns nothing that was chosen"
		}
	}
	return ""
}

// alsoLive says when a dead cluster's resource is a live one's too.
func (n *Node) alsoLive() string {
	by := func(life Life) int {
		return slices.IndexFunc(n.Claims, func(c Claim) bool { return c.Owner.Sort == cluster && c.Life() == life })
	}
	if live := by(Live); live >= 0 && by(Dead) >= 0 {
		return "it also belongs to " + n.Claims[live].Owner.Title() + ", which is live"
	}
	return ""
}

// breaks says what would break or bring the resource back, and notes those survivors as accepted.
func (p *planner) breaks(n *Node, alone bool) string {
	var users []*Node
	var reasons []string
	use := func(e *Edge) {
		if e.Relation == Uses && p.stays(e.A) {
			p.plan.Accepted = append(p.plan.Accepted, e.A.Key)
			if actor := e.Actor(); len(users) > 8 || !slices.Contains(users, actor) {
				users = append(users, actor)
			}
		}
	}
	for _, e := range n.in {
		use(e)
	}
	if whole := n.Whole(); alone && n.Info.Attachment && !n.Info.Severable {
		// Taking an attachment from a survivor is felt by that survivor's users too.
		// A VPC's only name it; what needs one of its gateways has a route there.
		if whole.Kind != kindVPC {
			for _, e := range whole.in {
				use(e)
			}
		}
		if p.role[n.Index] != chosen {
			reasons = append(reasons, whole.Title()+" stays and relies on it")
		}
	}
	if len(users) > 0 {
		reasons = append(reasons, "it is used by "+titles(users))
	}
	for _, e := range n.Managers() {
		if p.stays(e.A) {
			p.plan.Accepted = append(p.plan.Accepted, e.A.Key)
			reasons = append(reasons, e.A.Title()+" stays and manages it")
		}
	}
	if n.Breaks != "" {
		reasons = append(reasons, Clean(n.Breaks))
	}
	if len(reasons) > 0 && n.Info.Global && len(n.Notes) > 0 {
		reasons = append(reasons, Clean(n.Notes[0]))
	}
	return strings.Join(reasons, "; ")
}

// keep takes resources out of the plan with all that they need: their wholes
// and managers, their parts, and what they use or block.
func (p *planner) keep(held []*Node) {
	queue := slices.Clone(held)
	for _, n := range held {
		p.goes[n.Index] = false
	}
	follow := func(n, survivor *Node, how string) {
		if !p.goes[n.Index] || n.deleting {
			return
		}
		p.goes[n.Index] = false
		queue = append(queue, n)
		// A part that stays with its whole is no news.
		if how != "" && (!n.Fixed || p.role[n.Index] == chosen) {
			p.plan.Held = append(p.plan.Held, Hold{Item: n.item(), Reason: survivor.Title() + " stays, and " + how, Follows: true})
		}
	}
	for i := 0; i < len(queue); i++ {
		n := queue[i]
		for up := range n.above() {
			follow(up, n, "would go with it")
		}
		for inner := range n.below() {
			follow(inner, n, "")
		}
		for _, e := range n.out {
			if e.blocking() {
				follow(e.B, n, "blocks it")
			} else if e.Relation == Uses {
				follow(e.B, n, "uses it")
			}
		}
	}
	// An attachment is removed only if the delete that it frees can follow.
	for _, n := range p.members {
		if p.goes[n.Index] && p.role[n.Index] == inWay && n.hasWholeThat(p.stays) &&
			!slices.ContainsFunc(n.out, func(e *Edge) bool { return e.blocking() && p.goes[e.B.Index] }) {
			p.goes[n.Index] = false
		}
	}
}
