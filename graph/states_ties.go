package graph

import (
	"slices"

	"unsnarl/graph/clue"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// Tie is what one state has to do with a resource.
type Tie struct {
	File    *StateFile
	Address string // of the state's entry
	Sort    TieSort
	Through *Node // for TieInherited, the resource that the entry stands for
}

// TieSort says how close a tie is, the closest first. With the first three the state manages the resource.
type TieSort uint8

const (
	TieListed    TieSort = iota // the entry stands for the resource
	TieDeclared                 // it is an attachment that the entry spells out, as a group's entry does its rules
	TieInherited                // it is a part or a member of what the entry stands for
	TieUsed                     // an entry that no kind covers names it
	TieSet                      // an entry that is only a setting names it, as a route does a gateway
	TieNamed                    // any other entry names it, such as a data source
)

func (t Tie) Manages() bool { return t.Sort <= TieInherited }

// Sentence says what the tie is, about "it".
func (t Tie) Sentence() string {
	file, address := t.File.Title(), text.Clean(t.Address)
	switch t.Sort {
	case TieListed:
		return file + " manages it as " + address
	case TieDeclared:
		return file + " manages it in " + address
	case TieInherited:
		return "it goes with " + t.Through.Title() + ", which " + file + " manages as " + address
	case TieNamed:
		return address + " in " + file + " names it"
	}
	return address + " in " + file + " relies on it"
}

// tieStates gives each resource its Ties.
func (g *Graph) tieStates() {
	if len(g.Settings.States) == 0 {
		return
	}
	g.tiedStates = map[*StateFile]bool{}
	for _, f := range g.Settings.States {
		means := g.surelyMeans
		if f.Guards {
			means = g.mayMean
		}
		listed := map[string][]*Node{}
		for _, m := range slices.Concat(f.Resources, f.Adopted) {
			for _, n := range means(f, m) {
				listed[m.Address] = append(listed[m.Address], n)
				n.tie(Tie{File: f, Address: m.Address, Sort: TieListed})
			}
		}
		g.tieGeneric(f)
		for _, r := range f.References {
			g.tieNamed(f, r, listed[r.Address])
		}
	}
	g.inheritTies()
	g.tieSettings()
}

// tie keeps a resource's closest tie to each state, and sorts the closest first.
func (n *Node) tie(t Tie) (added bool) {
	switch i := slices.IndexFunc(n.Ties, func(known Tie) bool { return known.File == t.File }); {
	case i < 0:
		n.Ties = append(n.Ties, t)
	case t.Sort < n.Ties[i].Sort:
		n.Ties[i] = t
	default:
		return false
	}
	slices.SortStableFunc(n.Ties, func(a, b Tie) int { return int(a.Sort) - int(b.Sort) })
	n.Graph.tiedStates[t.File] = true
	return true
}

var tieOfEntry = map[clue.EntrySort]TieSort{
	clue.UnmatchedEntry: TieUsed, clue.SettingEntry: TieSet, clue.ResourceEntry: TieNamed, clue.LookupEntry: TieNamed,
}

// tieNamed ties a state to what one of its entries names. own holds the resources that the entry stands for.
func (g *Graph) tieNamed(f *StateFile, r clue.Reference, own []*Node) {
	ends := slices.Clone(own)
	for _, name := range r.Names {
		for _, n := range g.namedIn(f, name) {
			ends = append(ends, n)
			if f.Guards {
				n.tie(Tie{File: f, Address: r.Address, Sort: tieOfEntry[r.Sort]})
			}
		}
	}
	for _, end := range ends {
		// An instance names its groups and says nothing of the rules between them, so it declares only its own attachments.
		if r.Sort != clue.SettingEntry && !slices.Contains(own, end) && (r.Kind == "" || !g.Kind(r.Kind).Attachment) {
			continue
		}
		for _, e := range end.In {
			joinsAnother := func(out *Edge) bool { return out.B != end && slices.Contains(ends, out.B) }
			a := e.A
			fits := r.Sort == clue.SettingEntry || r.Kind == a.Kind || slices.Contains(own, end) && (!a.Info.Severable || a.Whole() == end)
			if a.Info.Attachment && fits && slices.ContainsFunc(a.Out, joinsAnother) {
				a.tie(Tie{File: f, Address: r.Address, Sort: TieDeclared})
			}
		}
	}
}

// namedIn finds what a state may mean by a name. A role and a key pair can share a plain name; the state then means the one it manages.
func (g *Graph) namedIn(f *StateFile, name string) []*Node {
	var found, listed []*Node
	for _, n := range g.Names[name] {
		if n.Info.Attachment || !f.MayCover(n.Account) && !names.IsUnique(name) {
			continue
		}
		found = append(found, n)
		if slices.ContainsFunc(n.Ties, func(t Tie) bool { return t.File == f && t.Sort == TieListed }) {
			listed = append(listed, n)
		}
	}
	if len(listed) > 0 {
		return listed
	}
	return found
}

// inheritTies passes a state down to the parts and members that no state has an entry for.
func (g *Graph) inheritTies() {
	g.spread((*Node).InState, func(outer, inner *Node, _ *Edge) bool {
		if !inner.sharesManagerOf(outer) || inner.InState() && inner.Ties[0].Sort != TieInherited {
			return false
		}
		added := false
		for _, t := range outer.Ties {
			if !t.Manages() {
				continue
			}
			if t.Sort != TieInherited {
				t.Sort, t.Through = TieInherited, outer
			}
			added = inner.tie(t) || added
		}
		return added
	})
}

// sharesManagerOf reports whether whoever manages a parent is taken to manage this part too. That is not so for a zone's record, nor for
// a rule or a target that joins the parent to another resource: others add those, and a state that has one names it.
func (n *Node) sharesManagerOf(outer *Node) bool {
	switch {
	case n.Fixed:
		return true
	case n.Info.Severable:
		// Its links tell, and not its edges: a narrow look may lack the other end.
		return !slices.ContainsFunc(n.Links, func(l Link) bool { return l.Relation != PartOf && !l.Weak && l.To.ID != outer.ID })
	}
	return !outer.Info.Container || n.Info.Attachment
}

// InState reports whether a state manages the resource.
func (n *Node) InState() bool { return len(n.Ties) > 0 && n.Ties[0].Manages() }

// Entry returns the entry that stands for the resource itself, in a chosen state if there is one. It returns nil if there is none.
func (n *Node) Entry() *Tie {
	var found *Tie
	for i, t := range n.Ties {
		if t.Sort == TieListed && (found == nil || t.File.Chosen && !found.File.Chosen) {
			found = &n.Ties[i]
		}
	}
	return found
}

// TerraformAddress is the address of the resource's Entry, unless that is Pulumi's.
func (n *Node) TerraformAddress() string {
	if t := n.Entry(); t != nil && t.File.Tool != clue.Pulumi {
		return t.Address
	}
	return ""
}
