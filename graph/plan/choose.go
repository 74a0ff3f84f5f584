package plan

import (
	"slices"
	"strconv"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// role is why a resource is in a plan. If several apply, the highest wins.
type role uint8

const (
	outside role = iota
	carried      // a part or member of a resource in the plan
	inWay        // an attachment that blocks a resource in the plan
	reached      // in the subtree of a chosen resource
	swept        // added by --sweep
	used         // added by --with-used
	chosen
)

type planner struct {
	*graph.Graph
	req     Request
	plan    *Plan
	role    []role
	goes    []bool
	members []*graph.Node // every resource that was added, even if it was later held back; in key order
	owners  map[*graph.Owner]bool

	survivals  graph.Survivals
	accepted   map[*graph.Node]bool // the survivors that are known to use or manage a resource in the plan
	swept      map[*graph.Node]leftover
	strayUsers map[*graph.Node][]string // for each resource, a sentence for each stray that may use it
	assumers   map[string][]*graph.Node // caches rolesFor
	byID       map[graph.Key]bool
	usedBy     map[*graph.Node][]*graph.Node // the users of each resource that --with-used added
	newest     []bool                        // the resources that --spare-newest protects; nil without it

	way *way // nil without --blockers

	chosenBusy  bool // something that was chosen has traffic, which may explain that of what it uses
	beforeReads bool // the plan is a trial, to find what the review must read
}

func newPlanner(g *graph.Graph, req Request) *planner {
	allow := slices.DeleteFunc(slices.Clone(graph.Consents), func(c graph.Consent) bool { return !slices.Contains(req.Allow, c) })
	byID := make(map[graph.Key]bool, len(req.ByID))
	for _, key := range req.ByID {
		byID[key] = true
	}
	return &planner{
		Graph: g, req: req, byID: byID, role: make([]role, len(g.Nodes)), goes: make([]bool, len(g.Nodes)), owners: map[*graph.Owner]bool{},
		survivals: graph.Survivals{}, accepted: map[*graph.Node]bool{}, swept: map[*graph.Node]leftover{}, strayUsers: map[*graph.Node][]string{},
		usedBy: map[*graph.Node][]*graph.Node{}, assumers: map[string][]*graph.Node{}, plan: Empty("", allow, req.Gaps),
	}
}

func (p *planner) allows(c graph.Consent, n *graph.Node) bool {
	return slices.Contains(p.req.Allow, c) || slices.Contains(p.req.AllowFor[n.Key], c)
}

func (p *planner) Survives(o *graph.Owner) bool { return p.survivals.Of(o, p.Stays) }

func (p *planner) GivesUp(n *graph.Node) bool {
	return len(n.Abandons) > 0 && p.allows(graph.Abandon, n)
}

// choose adds the selected resources to the plan, with their parts and the attachments that block them.
func (p *planner) choose() error {
	if p.req.ambiguous != nil {
		return p.req.ambiguous
	}
	if p.req.Blockers {
		return p.chooseBlockers()
	}
	sure, likely := p.withoutNewest()
	roots := p.withoutFinalSnapshots(sure)
	var suggested []*graph.Node
	likely = p.withoutFinalSnapshots(likely)
	for _, n := range likely {
		if whole := n.Whole(); whole != nil && p.likelyThrough(n, whole, likely) {
			continue // the decision about its parent covers it
		}
		if !p.allows(graph.Likely, n) {
			suggested = append(suggested, n)
			continue
		}
		roots = append(roots, n)
		p.plan.Consented = append(p.plan.Consented, Hold{Item: n.Item(), Reason: p.likelyBecause(n), Consent: graph.Likely})
	}
	if p.req.SkipNew && !p.retags() {
		roots = p.withoutNew(roots)
	}
	p.members = slices.Grow(p.members, len(roots))
	for _, n := range roots {
		if err := p.enterAccountOf(n); err != nil {
			return err
		}
		p.add(n, chosen)
	}
	if p.plan.Account == "" && len(p.Inventory.Accounts) > 0 {
		p.plan.Account = p.Inventory.Accounts[0].ID
	}
	if p.req.Subtree {
		for _, n := range graph.Subtree(roots...) {
			p.reach(n)
		}
	}
	p.plan.Chosen = p.subject(roots)
	if !p.retags() {
		p.close()
	}
	p.addUsed()
	if !p.parks() && !p.retags() {
		p.sweepUp()
		p.leaveAbandoned()
		p.listStrays()
	}
	for _, n := range suggested {
		if !p.goes[n.Index] {
			p.plan.Suggested = append(p.plan.Suggested, Hold{Item: n.Item(), Reason: p.likelyBecause(n), Consent: graph.Likely})
		}
	}
	return nil
}

// enterAccountOf notes the account and the owners of a chosen resource.
func (p *planner) enterAccountOf(n *graph.Node) error {
	if p.plan.Account != "" && p.plan.Account != n.Account {
		return graph.InputErrorf("a plan covers one account, and this selection is in both %s and %s; give one --profile",
			p.plan.Account, n.Account)
	}
	p.plan.Account = n.Account
	for _, c := range n.Claims {
		p.owners[c.Owner] = true
	}
	return nil
}

// subject says what was chosen: a few resources by their titles, and more by how they were found.
func (p *planner) subject(roots []*graph.Node) string {
	words := graph.Titles(roots)
	switch {
	case p.req.Subject == "":
	case len(roots) == 1:
		words += " (" + p.req.Subject + ")"
	default:
		words = text.Count(len(roots), "resource") + " (" + p.req.Subject + ")"
	}
	if p.req.Subtree {
		words += " and all beneath"
	}
	if p.req.WithUsed {
		words += " and what nothing else uses"
	}
	if p.req.SpareNewest > 0 {
		words += ", sparing the newest " + strconv.Itoa(p.req.SpareNewest)
	}
	return text.WithoutURLSecrets(words)
}

func (p *planner) reach(n *graph.Node) {
	switch {
	case p.parks() && (n.Info.Attachment || n.FinalSnapshot()), p.retags() && n.Info.Attachment:
	case n.Info.Attachment:
		p.add(n, inWay)
	default:
		p.add(n, reached)
	}
}

// likelyThrough reports whether n is a likely match along with its parent. likely is in key order.
func (p *planner) likelyThrough(n, whole *graph.Node, likely []*graph.Node) bool {
	if p.req.Doubts[n.Key] != "" {
		_, alsoLikely := slices.BinarySearchFunc(likely, whole, graph.ByIndex)
		return alsoLikely
	}
	return slices.ContainsFunc(n.Claims, func(c graph.Claim) bool { return c.Evidence == graph.Probable && c.From == whole })
}

func (p *planner) likelyBecause(n *graph.Node) string {
	if doubt := p.req.Doubts[n.Key]; doubt != "" {
		return doubt
	}
	for _, c := range n.Claims {
		if c.Evidence == graph.Probable {
			return "it likely belongs to " + c.Owner.Title() + ": " + c.Why(n)
		}
	}
	return "it carries the owner's name and no ID, inside the owner's VPC"
}

func (p *planner) withoutNew(roots []*graph.Node) []*graph.Node {
	var fresh []*graph.Node
	roots = slices.DeleteFunc(roots, func(n *graph.Node) bool {
		if n.New {
			fresh = append(fresh, n)
		}
		return n.SelfOrWhole(func(n *graph.Node) bool { return n.New }) != nil
	})
	if len(fresh) > 0 {
		p.warnf("Left out, because an install may still be running: %s, created in the last hour. Name one by its id to delete it.",
			graph.Titles(fresh))
	}
	return roots
}

func (p *planner) add(n *graph.Node, why role) {
	if p.role[n.Index] == outside {
		p.members = append(p.members, n)
		p.goes[n.Index] = true
	}
	p.role[n.Index] = max(p.role[n.Index], why)
}

// close adds the parts, members and blocking attachments of every resource in the plan, and theirs in turn.
func (p *planner) close() {
	for i := 0; i < len(p.members); i++ {
		n := p.members[i]
		if p.parks() && n.Info.Stack {
			continue // parking a stack stops none of its members
		}
		for inner := range n.PartsAndMembers() {
			p.add(inner, carried)
		}
		for _, e := range n.In {
			if !p.parks() && e.Blocking() && e.A.Info.Attachment && !e.A.Fixed && e.A.Account == n.Account && !p.way.has(e.A) {
				p.add(e.A, inWay)
			}
		}
	}
	slices.SortFunc(p.members, graph.ByIndex)
	for _, n := range p.members {
		// A fixed part survives if any parent does, as an interface that several functions share.
		if p.role[n.Index] < chosen && n.Fixed {
			p.goes[n.Index] = !n.HasWholeThat(p.Stays)
		}
	}
}

// leaveAbandoned removes from the plan the members that a failed stack will abandon, unless the operator named them.
func (p *planner) leaveAbandoned() {
	for _, n := range p.members {
		for member := range n.PartsAndMembers() {
			if !p.GivesUp(n) {
				break
			}
			if !n.WouldAbandon(member) || p.req.Named && p.role[member.Index] == chosen {
				continue
			}
			for _, inner := range member.WithContents() {
				p.goes[inner.Index] = false
			}
		}
	}
}

func (p *planner) Stays(n *graph.Node) bool { return !p.goes[n.Index] && !n.Going }

// isFinalSnapshotToLeave reports whether n is a final snapshot that the operator did not explicitly ask to delete.
func (p *planner) isFinalSnapshotToLeave(n *graph.Node) bool {
	return n.FinalSnapshot() && !p.retags() && (p.parks() || !p.byID[n.Key])
}

// withoutFinalSnapshots drops the final snapshots that a selector matched, as it may since they have the deleted resource's tags.
func (p *planner) withoutFinalSnapshots(found []*graph.Node) []*graph.Node {
	spared := slices.DeleteFunc(slices.Clone(found), func(n *graph.Node) bool { return !p.isFinalSnapshotToLeave(n) })
	if len(spared) > 0 {
		p.warnf("Left out: %s. A final snapshot is the way back from a delete. It is never parked, and %s.", graph.Titles(spared),
			graph.FinalSnapshotRule)
	}
	return slices.DeleteFunc(found, p.isFinalSnapshotToLeave)
}
