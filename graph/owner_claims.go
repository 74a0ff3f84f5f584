package graph

import (
	"cmp"
	"slices"
	"strings"

	"unsnarl/graph/tags"
)

type ownerKey struct{ account, sort, name string }

// ownerSearch holds what is known while claims are worked out.
type ownerSearch struct {
	*Graph
	owners   map[ownerKey]*Owner
	nameOf   map[ownerKey]string // an attempt's ID to its owner's name
	unlisted map[Key]string      // caches unlistedLife
}

// ownerTags is what one resource's tags say about owners. It has the account too, so that the resource need not be read again.
type ownerTags struct {
	account string
	owners  []tags.Owner
}

func (g *Graph) findOwners(said []ownerTags) {
	s := ownerSearch{g, map[ownerKey]*Owner{}, map[ownerKey]string{}, map[Key]string{}}
	for _, one := range said {
		s.learnNames(one)
	}
	for i, n := range g.Nodes {
		s.claimTagged(n, said[i])
	}
	s.claimStates()
	if len(s.owners) == 0 {
		return
	}
	s.inherit()
	s.guess(s.byVPC)
	s.guess(s.byName)
	s.guess(s.byTarget)
	s.gather()
}

// ownerTagsOf returns the owners that a resource's tags name. A resource that is an owner, such as a stack, also names itself.
func ownerTagsOf(n *Node) ownerTags {
	found := tags.Owners(n.Tags)
	if sort := n.Info.Owner; sort != "" {
		found = append(found, tags.Owner{Sort: sort, Name: cmp.Or(n.Name, n.ID)})
		if n.Info.Stack && tags.StackID(n.Tags) == "" {
			found = append(found, tags.Owner{Sort: sort, ID: n.ARN})
		}
	}
	return ownerTags{n.Account, found}
}

func (s ownerSearch) keyOf(account string, tag tags.Owner) ownerKey {
	name := tag.Name
	if name == "" {
		name = cmp.Or(s.nameOf[ownerKey{account, tag.Sort, tag.ID}], tag.ID)
	}
	return ownerKey{account, tag.Sort, name}
}

func (s ownerSearch) owner(key ownerKey) *Owner {
	o := s.owners[key]
	if o == nil {
		o = &Owner{Account: key.account, Sort: key.sort, Name: key.name}
		s.owners[key] = o
	}
	return o
}

// learnNames maps an attempt's ID to an owner's name, if a resource is tagged with that ID and exactly one name.
func (s ownerSearch) learnNames(said ownerTags) {
	for _, id := range said.owners {
		if id.ID == "" {
			continue
		}
		var names []string
		for _, m := range said.owners {
			if m.Sort == id.Sort && m.Name != "" && !m.Shared && !slices.Contains(names, m.Name) {
				names = append(names, m.Name)
			}
		}
		if key := (ownerKey{said.account, id.Sort, id.ID}); len(names) == 1 && s.nameOf[key] == "" {
			s.nameOf[key] = names[0]
		}
	}
}

func (s ownerSearch) claimTagged(n *Node, said ownerTags) {
	n.Shared = slices.ContainsFunc(said.owners, func(m tags.Owner) bool { return m.Shared })
	for _, m := range said.owners {
		// Record an owner even if it only shares resources, so that byName prefers it to an owner with a shorter name.
		owner := s.owner(s.keyOf(said.account, m))
		if n.Shared {
			continue
		}
		claim := n.claim(Claim{Owner: owner, Evidence: Tagged, tag: m.Key})
		if m.ID != "" {
			claim.Attempt = owner.attempt(m.ID)
		}
	}
}

func (o *Owner) attempt(id string) *Attempt {
	i, found := slices.BinarySearchFunc(o.Attempts, id, func(a *Attempt, id string) int { return cmp.Compare(a.ID, id) })
	if !found {
		o.Attempts = slices.Insert(o.Attempts, i, &Attempt{ID: id})
	}
	return o.Attempts[i]
}

// claim adds c, unless the node already has a claim by that owner. It returns the node's claim by that owner.
func (n *Node) claim(c Claim) *Claim {
	if known := n.ClaimBy(c.Owner); known != nil {
		return known
	}
	n.Claims = append(n.Claims, c)
	return &n.Claims[len(n.Claims)-1]
}

func (n *Node) ClaimBy(o *Owner) *Claim {
	for i := range n.Claims {
		if n.Claims[i].Owner == o {
			return &n.Claims[i]
		}
	}
	return nil
}

func (s ownerSearch) claimStates() {
	for _, f := range s.ChosenStates() {
		for _, m := range f.Resources {
			for _, n := range s.surelyMeans(f, m) {
				n.Address = m.Address
				n.claim(Claim{Owner: s.owner(ownerKey{n.Account, f.Sort(), f.Name}), Evidence: InState})
			}
		}
	}
}

func (s ownerSearch) inherit() {
	s.spread(func(n *Node) bool { return len(n.Claims) > 0 }, func(outer, inner *Node, _ *Edge) bool {
		before := len(inner.Claims)
		for _, c := range outer.Claims {
			if c.Evidence != Probable {
				c.Evidence = Inherited
			}
			c.From = outer
			if !inner.Shared {
				inner.claim(c)
			}
		}
		return len(inner.Claims) > before
	})
}

// guess applies a rule to each resource with no owner, or only minor ones. The claims are likely, and parts and members inherit them.
func (s ownerSearch) guess(rule func(*Node) []Claim) {
	guessed := map[*Node][]Claim{}
	for _, n := range s.Nodes {
		if !n.Shared && !slices.ContainsFunc(n.Claims, func(c Claim) bool { return !c.Owner.Minor() }) && !n.Default {
			if claims := rule(n); len(claims) > 0 {
				guessed[n] = claims
			}
		}
	}
	for n, claims := range guessed {
		for _, c := range claims {
			c.Evidence = Probable
			n.claim(c)
		}
	}
	if len(guessed) > 0 {
		s.inherit()
	}
}

func claimsThrough(from *Node) []Claim {
	var claims []Claim
	for _, c := range from.Claims {
		if !c.Owner.Minor() {
			c.From = from
			claims = append(claims, c)
		}
	}
	return claims
}

func (s ownerSearch) byVPC(n *Node) []Claim {
	vpc := n.Network()
	if vpc == nil || n.Whole() != nil || n.TagsUnread != "" {
		return nil
	}
	return claimsThrough(vpc)
}

func (s ownerSearch) byName(n *Node) []Claim {
	if !n.namedOnly() {
		return nil
	}
	for name := n.Name; strings.Contains(name, "-"); {
		name = name[:strings.LastIndexByte(name, '-')]
		for _, sort := range []string{tags.Cluster, tags.Stack, tags.Environment} {
			if o := s.owners[ownerKey{n.Account, sort, name}]; o != nil {
				return []Claim{{Owner: o}}
			}
		}
	}
	return nil
}

// namedOnly reports whether a resource's name is the only hint of its owner.
func (n *Node) namedOnly() bool {
	_, named := n.Tags[tags.Name]
	untagged := len(n.Tags) == 0 || len(n.Tags) == 1 && named
	return untagged && n.TagsUnread == "" && n.Whole() == nil && !n.Info.Pointer && strings.Contains(n.Name, "-")
}

func (s ownerSearch) byTarget(n *Node) []Claim {
	var claims []Claim
	for _, e := range n.Out {
		if n.Info.Pointer && e.Relation == Uses {
			if e.B.Account != n.Account {
				return nil // an owner has members in one account
			}
			if len(e.B.Claims) == 0 {
				return nil // it also points at a resource that has no owner
			}
			claims = append(claims, claimsThrough(e.B)...)
		}
	}
	return claims
}
