package graph

import (
	"cmp"
	"slices"
	"time"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// unused applies the resource's OrphanRule.
func (n *Node) unused() verdict {
	if n.OrphanRule == nil || n.youngerThan(n.OrphanRule.Period) || n.InUse() {
		return verdict{}
	}
	v := verdict{basis: basisUnused, reason: text.Clean(n.OrphanRule.Reason), doubt: n.OrphanRule.UnseenUser}
	for _, held := range n.servedThrough() {
		if len(held.Gaps) > 0 {
			return verdict{}
		}
		v.doubt = cmp.Or(v.doubt, held.unseenUsers())
	}
	if n.OrphanRule.Unless != "" && n.Graph.GapFor(Key{Account: n.Account, Region: n.Region, Kind: n.OrphanRule.Unless}) != nil {
		return verdict{}
	}
	if n.newest {
		v.doubt = cmp.Or(v.doubt, "it is the newest of its family, which a launch may look up by name")
	}
	v.doubt = cmp.Or(v.doubt, n.usersInOtherRegions())
	return v
}

func (n *Node) usersInOtherRegions() string {
	if n.usedFromAnyRegion() && !n.Graph.Inventory.Account(n.Account).AllRegions {
		return "its users may be in any region; --region all checks them"
	}
	return ""
}

// usedLately is how recent AWS's own record of a use must be to outweigh a dead owner. It allows for a quarterly job.
const usedLately = 90 * 24 * time.Hour

// doubtDespiteOwner says why a resource may be needed although its owner is dead, or returns "".
func (n *Node) doubtDespiteOwner() string {
	rule, now := n.OrphanRule, n.Graph.Inventory.Taken
	switch {
	case n.Activity != nil && now.Sub(n.Activity.LastUsed) < usedLately:
		return "it was last used " + text.Span(now.Sub(n.Activity.LastUsed)) + " ago"
	case n.Info.Backup:
		return "the owner could be restored from it"
	case (rule == nil || rule.Waste) && n.Data != "" && !n.MayBeEmpty && !n.Info.WriteOnly:
		return "it holds data that may have to outlive the owner: " + n.Data
	case rule == nil || rule.Waste:
		return ""
	case rule.UnseenUser != "":
		return rule.UnseenUser
	case n.youngerThan(rule.Period):
		return "it is less than " + text.Span(rule.Period) + " old"
	case rule.Everywhere && !n.Graph.Inventory.Account(n.Account).AllProbed: // a probe looks for what runs under it elsewhere
		return n.usersInOtherRegions()
	}
	return ""
}

// InUse reports whether anything blocks, uses or names the resource, or it has work, as a load balancer with a target does.
func (n *Node) InUse() bool {
	if n.Info.Network {
		return n.hasTenant()
	}
	return n.inUseBy(func(e *Edge) bool { return !e.Setting || !e.Loose }) // a mere setting is no user
}

// hasTenant reports whether anything but a VPC's own plumbing blocks or uses it, at any depth.
func (n *Node) hasTenant() bool {
	seen := map[*Node]bool{n: true}
	for queue := []*Node{n}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if len(at.Holders)+len(at.Gaps) > 0 || slices.ContainsFunc(at.NamedIn, func(e *Edge) bool { return !e.Undeclared }) {
			return true
		}
		for _, e := range at.In {
			plumbing := (e.A.Info.Plumbing || e.A.Info.Placement) && !e.A.Info.Interface && e.A.Monthly == 0
			if !plumbing || e.A.VPC != n.VPC && !e.A.Inside(at) {
				return true
			}
			if !seen[e.A] {
				seen[e.A], queue = true, append(queue, e.A)
			}
		}
	}
	return false
}

// inUseBy is inUse with only the links that count.
func (n *Node) inUseBy(counts func(*Edge) bool) bool {
	outsider := func(e *Edge) bool { return e.Relation != PartOf && !e.Undeclared && !e.A.Inside(n) && counts(e) }
	for _, inner := range n.WithContents() {
		if len(inner.Holders) > 0 || slices.ContainsFunc(inner.In, outsider) || slices.ContainsFunc(inner.NamedIn, outsider) {
			return true
		}
	}
	working := func(e *Edge) bool { return e.Relation == Uses || e.A.Kind == n.OrphanRule.Unless }
	return slices.ContainsFunc(n.servedThrough(), func(held *Node) bool { return slices.ContainsFunc(held.In, working) })
}

// servedThrough returns the resources that n blocks and that can have parts of the OrphanRule.Unless kind: a load balancer's target groups.
func (n *Node) servedThrough() []*Node {
	if n.OrphanRule == nil || n.OrphanRule.Unless == "" {
		return nil
	}
	var found []*Node
	for _, e := range n.Holds() {
		if slices.Contains(n.Graph.Kind(n.OrphanRule.Unless).Touches, e.B.Kind) {
			found = append(found, e.B)
		}
	}
	return found
}

func (n *Node) usedFromAnyRegion() bool {
	if n.OrphanRule.Everywhere {
		return true
	}
	if n.Region != Global || n.Info.Hollow {
		return false
	}
	return slices.ContainsFunc(n.Graph.Inventory.Kinds, func(k Kind) bool { return !k.Global && slices.Contains(k.Touches, n.Kind) })
}

// doubt says how a resource that looks abandoned could have a user that the scan cannot see, or returns "".
func (n *Node) doubt() string {
	for _, inner := range n.WithContents() {
		if breaks := inner.SharedOrBreaks(); breaks != "" {
			return breaks
		}
		if len(inner.Guests) > 0 {
			return inner.GuestsPhrase()
		}
		if why := inner.unseenUsers(); why != "" && (inner == n || !inner.Fixed && !inner.Info.Attachment) {
			return why
		}
	}
	if n.Undescribed {
		return "its own details were not read"
	}
	clusterDead := slices.ContainsFunc(n.Claims, func(c Claim) bool {
		return c.Owner.Sort == tags.Cluster && c.Evidence != Probable && c.Life() == Dead
	})
	if claim := tags.VolumeClaim(n.Tags); claim != "" && !clusterDead {
		return "Kubernetes made it for " + claim + ", and its cluster is not known to be dead"
	}
	return cmp.Or(n.stateDoubt(), n.partsInWaiting(), n.vettingDoubt(), tags.Tool(n.Tags))
}

// partsInWaiting describes the resource's own parts of its OrphanRule.Unless kind, such as the targets of a group behind no load balancer.
func (n *Node) partsInWaiting() string {
	if n.OrphanRule == nil || n.OrphanRule.Unless == "" {
		return ""
	}
	for _, e := range n.In {
		if e.Relation == PartOf && e.A.Kind == n.OrphanRule.Unless && !e.A.Going {
			return "it has " + e.A.Title() + ", and may be waiting for a cut-over"
		}
	}
	return ""
}

func (n *Node) vettingDoubt() string {
	switch v := n.Vetted; {
	case v == nil:
		return ""
	case len(v.Unread) > 0:
		return v.Unread[0]
	case v.Doubt == "" && len(v.Skimmed) > 0:
		return "not all " + text.List(v.Skimmed) + " were searched for its name"
	}
	return n.Vetted.Doubt
}

func (n *Node) GuestsPhrase() string {
	if slices.Contains(n.Guests, "*") {
		return "its policy lets in anyone"
	}
	return "its policy lets in account " + text.Clean(text.List(n.Guests))
}

// DoubtSinceReview describes a doubt that has arisen since an orphan's review, or returns "". known accepts the users that the review saw.
func (n *Node) DoubtSinceReview(basis Basis, known func(*Node) bool) string {
	claim := tags.VolumeClaim(n.Tags)
	switch {
	case n.inKeptNetwork():
		return "its VPC is now kept"
	case len(n.Guests) > 0:
		return n.GuestsPhrase()
	case basis == basisUnused && n.partsInWaiting() != "":
		return n.partsInWaiting()
	case n.Vetted != nil && n.Vetted.Doubt != "":
		return n.Vetted.Doubt
	case claim != "" && basis != basisOwner:
		return "Kubernetes now holds it for " + claim
	}
	if tool := cmp.Or(n.stateDoubt(), tags.Tool(n.Tags)); tool != "" {
		return tool
	}
	for _, e := range n.NamedIn {
		if !known(e.A) && !e.A.Inside(n) {
			return e.Sentence()
		}
	}
	return ""
}

// unseenUsers names something that could use the resource and was not read, or returns "".
func (n *Node) unseenUsers() string {
	if len(n.Blind) > 0 {
		return BlindLine(AddBlindSpots(nil, n.Blind))
	}
	return n.unreadUse()
}

// unreadUse names a listing, a detail or a text that could link to the resource and was not read, or returns "".
func (n *Node) unreadUse() string {
	unread := n.unseenLinksThat(func(c UnseenCause) bool { return c != ReadDeferred }, everyNode)
	if unread = append(unread, n.DeferredUsers()...); len(unread) > 0 {
		return unread[0]
	}
	return cmp.Or(n.Graph.coverage.unseen[n.Place()], n.unreadText())
}

// UseSinceReview says why a resource that was reviewed as unused is now in use, or returns "".
// It looks only for signs of use, because a narrow look sees too little to repeat the orphan verdict.
func (n *Node) UseSinceReview(basis Basis) string {
	if basis == BasisDue {
		if !n.PastItsDate() {
			return "it is no longer parked, or has a later date"
		}
		return n.wokeSinceReview()
	}
	if basis != "" && n.Active() {
		return n.signOfUse()
	}
	switch basis {
	case basisOwner:
		i := slices.IndexFunc(n.Claims, func(c Claim) bool {
			return c.Evidence != Probable && !c.Owner.IsState() && !c.Owner.Minor() && c.ShowsLife()
		})
		if i >= 0 {
			return "its owner, " + n.Claims[i].Owner.Title() + ", is live"
		}
	case basisUnused:
		if n.InUse() || n.OrphanRule == nil && n.Unread == "" && !n.Late {
			return "something has begun to use it"
		}
	case basisShielded: // a new user is an objection in any case
	case basisDangling:
		if n.usesAnything() || n.Whole() != nil && !n.Whole().Info.Container {
			return "what it points at exists"
		}
	default:
		return ""
	}
	for _, inner := range n.WithContents() {
		if inner.Starts != "" || inner.Working != "" {
			return inner.signOfUse()
		}
	}
	return ""
}
