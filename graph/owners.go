package graph

import (
	"cmp"
	"slices"
	"strings"
)

// Owner is a cluster, a stack or a Terraform state.
type Owner struct {
	Account  string
	Sort     string // "cluster", "stack", "Terraform state"...
	Name     string
	Life     Life
	Attempts []*Attempt // by ID, where its resources carry one
	Members  []*Node

	alive []*Node // the members that make it live
}

// Attempt is one use of an owner's name, told apart by an ID.
type Attempt struct {
	ID      string
	Life    Life
	Members []*Node
}

// Life says whether an owner still runs.
type Life string

const (
	Live        Life = "live"
	Dead        Life = "dead"
	LifeUnknown Life = "unknown"
)

// Evidence is how sure a claim is.
type Evidence string

const (
	Tagged    Evidence = "tagged"
	InState   Evidence = "state"
	Inherited Evidence = "inherited"
	Probable  Evidence = "likely"
)

// Claim says that a resource belongs to an owner, and why.
type Claim struct {
	Owner    *Owner
	Attempt  *Attempt // nil when only the name is known
	Evidence Evidence

	tag  string // for a tagged claim
	from *Node  // for the others, unless it is the name that tells
}

// Title is how sentences name the owner: "cluster ocp4".
func (o *Owner) Title() string { return o.Sort + " " + Clean(o.Name) }

// ambiguous reports whether the name has both a live and a dead attempt.
func (o *Owner) ambiguous() bool {
	return o.Life == Live && slices.ContainsFunc(o.Attempts, func(a *Attempt) bool { return a.Life == Dead })
}

// minor owners are resources in their own right, whose links already guard their members.
func (o *Owner) minor() bool { return o.Sort == scaling || o.Sort == ecsCluster }

// Why gives the evidence for a claim on n in words.
func (c Claim) Why(n *Node) string {
	switch {
	case c.Evidence == InState:
		return "it is " + Clean(n.Address) + " in the state"
	case c.Evidence == Tagged && c.tag == "":
		return "it is the " + c.Owner.Sort + " itself"
	case c.Evidence == Tagged:
		return Clean("tagged " + c.tag + "=" + n.Tags[c.tag])
	case c.from == nil:
		return Clean("untagged, and its name starts with " + c.Owner.Name + "-")
	case n.inside(c.from):
		return "it goes with " + c.from.Title()
	case n.Info.Pointer:
		return "it points at " + c.from.Title()
	}
	return "unclaimed inside " + c.from.Title()
}

// Life is the state of the claim's attempt where that is known, else of its owner.
func (c Claim) Life() Life {
	if c.Attempt != nil && c.Attempt.Life != LifeUnknown {
		return c.Attempt.Life
	}
	return c.Owner.Life
}

type ownerKey struct{ account, sort, name string }

// ownerSearch holds what is known while claims are worked out.
type ownerSearch struct {
	*Graph
	owners map[ownerKey]*Owner
	nameOf map[ownerKey]string // an attempt's ID to its owner's name
}

func (g *Graph) findOwners() {
	s := ownerSearch{g, map[ownerKey]*Owner{}, map[ownerKey]string{}}
	said := make([][]mention, len(g.Nodes))
	for i, n := range g.Nodes {
		said[i] = mentions(n)
		s.learnNames(n, said[i])
	}
	for i, n := range g.Nodes {
		s.claimTagged(n, said[i])
	}
	s.claimState()
	s.inherit()
	s.guess(s.byVPC)
	s.guess(s.byName)
	s.guess(s.byTarget)
	s.gather()
}

func (s ownerSearch) owner(key ownerKey) *Owner {
	if s.owners[key] == nil {
		s.owners[key] = &Owner{Account: key.account, Sort: key.sort, Name: key.name}
	}
	return s.owners[key]
}

// learnNames joins an ID to a name where one resource carries both and no other name.
func (s ownerSearch) learnNames(n *Node, said []mention) {
	for _, id := range said {
		if id.id == "" {
			continue
		}
		var names []string
		for _, m := range said {
			if m.sort == id.sort && m.name != "" && !m.shared && !slices.Contains(names, m.name) {
				names = append(names, m.name)
			}
		}
		if key := (ownerKey{n.Account, id.sort, id.id}); len(names) == 1 && s.nameOf[key] == "" {
			s.nameOf[key] = names[0]
		}
	}
}

func (s ownerSearch) claimTagged(n *Node, said []mention) {
	n.Shared = slices.ContainsFunc(said, func(m mention) bool { return m.shared })
	for _, m := range said {
		name := cmp.Or(m.name, s.nameOf[ownerKey{n.Account, m.sort, m.id}], m.id)
		// An owner that only shares things is still known, so that its prefix wins.
		owner := s.owner(ownerKey{n.Account, m.sort, name})
		if n.Shared {
			continue
		}
		claim := n.claim(Claim{Owner: owner, Evidence: Tagged, tag: m.tag})
		if m.id != "" {
			claim.Attempt = owner.attempt(m.id)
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

// claim adds a claim unless its owner has one already, and returns the one that stands.
func (n *Node) claim(c Claim) *Claim {
	if known := n.claimBy(c.Owner); known != nil {
		return known
	}
	n.Claims = append(n.Claims, c)
	return &n.Claims[len(n.Claims)-1]
}

func (n *Node) claimBy(o *Owner) *Claim {
	for i := range n.Claims {
		if n.Claims[i].Owner == o {
			return &n.Claims[i]
		}
	}
	return nil
}

func (s ownerSearch) claimState() {
	state := s.Settings.State
	if state == nil {
		return
	}
	for _, managed := range state.Resources {
		for _, n := range s.inState(managed.Kind, managed.ID, managed.ARN) {
			n.Address = managed.Address
			n.claim(Claim{Owner: s.owner(ownerKey{n.Account, terraform, state.Name}), Evidence: InState})
		}
	}
}

// inState finds a state's resource. The ARN decides where both sides have one:
// a role of the same name in another account is another role.
func (g *Graph) inState(kind, id, arn string) []*Node {
	var found []*Node
	for _, n := range slices.Concat(g.names[arn], g.names[id]) {
		if (n.Kind == kind || kind == "" && n.ARN == arn) && !elsewhere(arn, n) && !slices.Contains(found, n) {
			found = append(found, n)
		}
	}
	return found
}

func elsewhere(arn string, n *Node) bool {
	part := strings.SplitN(arn, ":", 6)
	return len(part) == 6 && (part[3] != "" && part[3] != n.Region || part[4] != "" && part[4] != n.Account)
}

func (s ownerSearch) inherit() {
	s.spread(func(n *Node) bool { return len(n.Claims) > 0 }, func(outer, inner *Node, _ *Edge) bool {
		before := len(inner.Claims)
		for _, c := range outer.Claims {
			if c.Evidence != Probable {
				c.Evidence = Inherited
			}
			if c.from = outer; !inner.Shared {
				inner.claim(c)
			}
		}
		return len(inner.Claims) > before
	})
}

// guess gives likely claims to what has no owner, and passes them on to its parts.
func (s ownerSearch) guess(rule func(*Node) []Claim) {
	guessed := map[*Node][]Claim{}
	for _, n := range s.Nodes {
		if !n.Shared && !n.Default && !slices.ContainsFunc(n.Claims, func(c Claim) bool { return !c.Owner.minor() }) {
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
		if !c.Owner.minor() {
			c.from = from
			claims = append(claims, c)
		}
	}
	return claims
}

func (s ownerSearch) byVPC(n *Node) []Claim {
	vpc := s.Node(Key{n.Account, n.Region, kindVPC, n.VPC})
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
		for _, sort := range []string{cluster, stack, environment} {
			if o := s.owners[ownerKey{n.Account, sort, name}]; o != nil {
				return []Claim{{Owner: o}}
			}
		}
	}
	return nil
}

// namedOnly reports whether a resource's name is the only hint of its owner.
func (n *Node) namedOnly() bool {
	_, named := n.Tags["Name"]
	untagged := len(n.Tags) == 0 || len(n.Tags) == 1 && named
	return untagged && n.TagsUnread == "" && n.Whole() == nil && !n.Info.Pointer && strings.Contains(n.Name, "-")
}

func (s ownerSearch) byTarget(n *Node) []Claim {
	var claims []Claim
	for _, e := range n.out {
		if n.Info.Pointer && e.Relation == Uses {
			if len(e.B.Claims) == 0 {
				return nil // it also serves something that is nobody's
			}
			claims = append(claims, claimsThrough(e.B)...)
		}
	}
	return claims
}
