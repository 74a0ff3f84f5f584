package graph

import "slices"

// contactGuesser passes contacts along links, to the resources that have none. It visits each resource and each link twice at most.
type contactGuesser struct {
	known   []*Node           // resources with a contact that has yet to be passed on
	agreed  []*Node           // resources whose users all have the same contact
	copies  []*Node           // the same, for backups; their source may yet get a contact
	users   []userTally       // by Node.Index
	backups map[*Node][]*Node // by their source
}

// userTally follows the users of one resource.
type userTally struct {
	unknown int   // how many links come from a user that has no contact yet, or a different one from first
	first   *Node // the first user whose contact became known
}

// guessContacts gives a backup the contact of its source, and gives what only one team uses to that team. A guess leads to further
// guesses: from an instance to its volume, and on to that volume's snapshots.
func (g *Graph) guessContacts() {
	c := contactGuesser{users: make([]userTally, len(g.Nodes)), backups: map[*Node][]*Node{}}
	for _, n := range g.Nodes {
		if n.Contact != "" {
			c.known = append(c.known, n)
		} else if source := n.SourceNode(); source != nil {
			c.backups[source] = append(c.backups[source], n)
		}
		for _, e := range n.Out {
			if used := e.usedWhole(); used != nil {
				c.users[used.Index].unknown++
			}
		}
	}
	// A parent or a source says more than a user does, so users decide only when nothing else is left to pass on.
	for {
		switch {
		case len(c.known) > 0:
			c.passOn(pop(&c.known))
		case len(c.agreed) > 0:
			c.giveToUsers(pop(&c.agreed))
		case len(c.copies) > 0:
			c.giveToUsers(pop(&c.copies))
		default:
			return
		}
	}
}

func pop(queue *[]*Node) *Node {
	first := (*queue)[0]
	*queue = (*queue)[1:]
	return first
}

func (c *contactGuesser) giveToUsers(n *Node) { c.give(n, c.users[n.Index].first) }

func (c *contactGuesser) passOn(n *Node) {
	if !n.Info.Container {
		for inner := range n.PartsAndMembers() {
			c.give(inner, n)
		}
	}
	for _, backup := range c.backups[n] {
		c.give(backup, n)
	}
	for _, e := range n.Out {
		used := e.usedWhole()
		if used == nil {
			continue
		}
		tally := &c.users[used.Index]
		if tally.first == nil {
			tally.first = n
		}
		if tally.first.Contact == n.Contact {
			tally.unknown--
		}
		switch {
		case tally.unknown > 0 || len(used.Gaps) > 0: // a listing that failed may hide another team's use
		case used.SourceNode() != nil:
			c.copies = append(c.copies, used)
		default:
			c.agreed = append(c.agreed, used)
		}
	}
}

// give guesses a contact, unless the resource has one, may have one in tags that were not read, or is one of AWS's defaults.
func (c *contactGuesser) give(n, from *Node) {
	if n.Contact == "" && n.TagsUnread == "" && !n.Default {
		n.Contact, n.contactVia, n.ContactGuessed = from.Contact, from, true
		c.known = append(c.known, n)
	}
}

// usedWhole returns the resource that a link shows A to use: B, or the outermost parent of B. It is nil if that has a contact of its
// own, or if the link shows no use. A rule that only names a security group is no user of it, and an alarm none of what it watches.
func (e *Edge) usedWhole() *Node {
	if e.Relation != Uses && e.Relation != Blocks || e.A.Going || e.A.Info.Severable || e.A.Info.Watches {
		return nil
	}
	used := e.B.SelfOrWhole(func(n *Node) bool { return n.Whole() == nil || n.Whole().Info.Container })
	if used == nil || used.Contact != "" || e.A.Inside(used) {
		return nil
	}
	return used
}

// ContactFrom returns the resource in whose tags the contact is, if that is another resource. Otherwise it returns nil.
func (n *Node) ContactFrom() *Node {
	from := n.contactVia
	for from != nil && from.contactVia != nil {
		from = from.contactVia
	}
	return from
}

// ContactReason says how a resource came by a contact that is not in its own tags, or returns "".
func (n *Node) ContactReason() string {
	via := n.contactVia
	if via == nil {
		return ""
	}
	var reason string
	switch {
	case n.HasWholeThat(func(whole *Node) bool { return whole == via }):
		reason = "it is part of " + via.Title()
	case slices.ContainsFunc(n.FromManagers(), func(e *Edge) bool { return e.A == via }):
		reason = via.Title() + " manages it"
	case n.SourceNode() == via:
		reason = "it was made from " + via.Title()
	default:
		// The operator knows a user by its parent: the instance, and not its network interface.
		for via.contactVia != nil && via.contactVia == via.Whole() {
			via = via.contactVia
		}
		reason = via.Title() + " uses it, and no other team does"
	}
	if from := n.ContactFrom(); from != via {
		reason += "; the tag is on " + from.Title()
	}
	return reason
}

// SetContact replaces the contact with one that was learnt elsewhere. Only a caller that has the graph to itself may use it.
func (n *Node) SetContact(contact string) {
	n.Contact, n.contactVia, n.ContactGuessed = contact, nil, false
}
