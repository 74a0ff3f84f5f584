package graph

import (
	"cmp"
	"slices"

	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// coverage records which kinds were listed where, and which missing listings could hide a blocker or user. Its keys are from Key.Place.
type coverage struct {
	failed, blind map[Key]*Gap
	listed        map[Key]extent
	partial       bool // the scan skipped some kind

	gapsOver  map[Key][]*Gap // failed listings, by the kinds that they touch
	blindOver map[Key][]*Gap // blind spots, likewise
	unseen    map[Key]string // why a user could be missed although no listing failed
	unread    map[Key]string // the kind whose undescribed resources could be users

	linksOver    map[Key][]*unseenLinks // the unseen parts of resources, by the kinds that they could link to
	hasUnread    map[Key]bool           // a resource of the kind could not be read, so it may lack an alias
	blindDetails []*Gap

	textGaps  map[Key]*Gap           // a failed listing, by what its text could name; see namedBy
	textsOver map[Key][]*unseenLinks // unread text of listed resources, likewise
}

// extent is how much of a kind was listed.
type extent uint8

const (
	unlisted extent = iota
	listedAround
	listedWhole
)

// Place returns the key without its ID: one kind in one account and region.
func (k Key) Place() Key {
	k.ID = ""
	return k
}

func newCoverage(g *Graph) coverage {
	inv := &g.Inventory
	s := coverage{failed: indexGaps(inv.Gaps), blind: indexGaps(inv.Blind), listed: indexListings(inv.Listed),
		gapsOver: map[Key][]*Gap{}, blindOver: map[Key][]*Gap{}, unseen: map[Key]string{}, unread: map[Key]string{},
		linksOver: map[Key][]*unseenLinks{}, hasUnread: map[Key]bool{}, textGaps: map[Key]*Gap{}, textsOver: map[Key][]*unseenLinks{}}
	for i := range inv.Gaps {
		gap := &inv.Gaps[i]
		if s.failed[gap.place()] != gap {
			continue
		}
		s.addUnlistedText(g, gap)
		answered := g.Kind(gap.Kind).Interfaces && !s.interfacesFailed(g, gap)
		for _, touched := range g.touchedBy(gap.place()) {
			if !answered || !g.Kind(touched.Kind).Placement {
				s.gapsOver[touched] = append(s.gapsOver[touched], gap)
			}
		}
	}
	for i := range inv.Blind {
		gap := &inv.Blind[i]
		touched := g.touchedBy(gap.place())
		if gap.Detail {
			touched = append(touched, gap.place())
		} else {
			s.addUnlistedText(g, gap)
		}
		for _, place := range touched {
			s.blindOver[place] = append(s.blindOver[place], gap)
		}
	}
	s.findUnseen(g)
	s.findUnseenLinks(g)
	return s
}

func (g Gap) place() Key { return Key{Account: g.Account, Region: g.Region, Kind: g.Kind} }

func indexGaps(gaps []Gap) map[Key]*Gap {
	index := map[Key]*Gap{}
	for i, gap := range gaps {
		if !gap.Detail && lookUp(index, gap.place()) == nil {
			index[gap.place()] = &gaps[i]
		}
	}
	return index
}

func indexListings(listings []Listing) map[Key]extent {
	index := map[Key]extent{}
	for _, l := range listings {
		for _, kind := range l.Around {
			place := Key{Account: l.Account, Region: l.Region, Kind: kind}
			index[place] = max(index[place], listedAround)
		}
		for _, kind := range l.Kinds {
			index[Key{Account: l.Account, Region: l.Region, Kind: kind}] = listedWhole
		}
	}
	return index
}

// lookUp finds a kind's entry for a region, or else its Global entry.
func lookUp[V comparable](index map[Key]V, place Key) V {
	var none V
	if len(index) == 0 {
		return none
	}
	if found := index[place]; found != none {
		return found
	}
	place.Region = Global
	return index[place]
}

func (s coverage) interfacesFailed(g *Graph, at *Gap) bool {
	for _, k := range g.kinds {
		if k.Interface && lookUp(s.failed, Key{Account: at.Account, Region: at.Region, Kind: k.Name}) != nil {
			return true
		}
	}
	return false
}

// touchedBy returns the places whose resources a resource in from can block, use, manage or contain; see Kind.Touches.
func (g *Graph) touchedBy(from Key) []Key { return g.placesOf(from, g.Kind(from.Kind).Touches) }

// placesOf returns the places of some kinds that a resource in from can link to.
func (g *Graph) placesOf(from Key, kinds []string) []Key {
	var places []Key
	for _, kind := range kinds {
		regions := []string{from.Region}
		if g.Kind(kind).Global {
			regions = []string{Global}
		} else if from.Region == Global {
			regions = g.Inventory.Account(from.Account).Regions
		}
		for _, region := range regions {
			places = append(places, Key{Account: from.Account, Region: region, Kind: kind})
		}
	}
	return places
}

func (s *coverage) findUnseen(g *Graph) {
	doubt := func(from Key, how string) {
		for _, place := range g.touchedBy(from) {
			if s.unseen[place] == "" {
				s.unseen[place] = text.Plural(g.Kind(from.Kind).Noun) + how
			}
		}
	}
	var last Key
	for _, n := range g.Nodes {
		if n.Undescribed && n.Place() != last {
			last = n.Place()
			doubt(last, " that could use it were not all read")
			for _, place := range g.touchedBy(last) {
				s.unread[place] = n.Kind
			}
		}
	}
	for _, account := range g.Inventory.Accounts {
		for _, k := range g.Inventory.Kinds {
			for _, region := range account.regionsOf(&k) {
				place := Key{Account: account.ID, Region: region, Kind: k.Name}
				if lookUp(s.listed, place) == unlisted && lookUp(s.failed, place) == nil && lookUp(s.blind, place) == nil {
					s.partial = s.partial || k.Name != Unsupported
					doubt(place, " that could use it were not listed")
				}
			}
		}
	}
}

func (a Account) regionsOf(k *Kind) []string {
	if k.Global {
		return []string{Global}
	}
	return a.Regions
}

// extentOf says how much of a resource's kind was listed where the resource would be.
func (g *Graph) extentOf(key Key) extent {
	if g.FailedListing(key) != nil {
		return unlisted
	}
	return lookUp(g.coverage.listed, key.Place())
}

// GapFor returns the failed listing that could hide a resource, or nil.
func (g *Graph) GapFor(key Key) *Gap { return lookUp(g.coverage.failed, key.Place()) }

// FailedListing is GapFor that also returns the blind spot of a rare kind.
func (g *Graph) FailedListing(key Key) *Gap {
	return cmp.Or(g.GapFor(key), lookUp(g.coverage.blind, key.Place()))
}

// WhyUnlisted says why a resource that is not in the graph may still exist, or returns "".
func (g *Graph) WhyUnlisted(key Key) string {
	gap := g.FailedListing(key)
	switch {
	case gap != nil:
		return gap.String()
	case g.extentOf(key) == unlisted:
		return "its kind was not listed"
	}
	return ""
}

// UndescribedUser names a kind that could use the resource, and has too many resources for the scan to describe. It returns "" for none.
func (n *Node) UndescribedUser() string { return n.Graph.coverage.unread[n.Place()] }

// markGaps gives a node the gaps and blind spots that could hide its blockers, users or managers.
func (g *Graph) markGaps(n *Node) {
	n.Gaps, n.Blind = g.coverage.gapsOver[n.Place()], g.coverage.blindOver[n.Place()]
	n.Blind = append(slices.Clip(n.Blind), n.ownBlindSpots()...)
	// A stack can manage any kind, but it tags its members, so a gap in stacks affects only resources with that tag.
	if tags.StackID(n.Tags) == "" {
		return
	}
	for _, stack := range g.Names[tags.StackID(n.Tags)] {
		if stack.Unread != "" && stack != n {
			n.Gaps = append(slices.Clip(n.Gaps), &Gap{Account: n.Account, Region: n.Region, Kind: stack.Title(), Error: stack.Unread})
		}
	}
	for _, k := range g.stackKinds {
		if gap := g.GapFor(Key{Account: n.Account, Region: n.Region, Kind: k}); gap != nil {
			n.Gaps = append(slices.Clip(n.Gaps), gap)
		}
	}
}

func (g *Graph) Scanned(account, region string) bool {
	return region == Global || slices.Contains(g.Inventory.Account(account).Regions, region)
}

// narrow reports whether the inventory is from a narrow look, or from a scan that skipped some kinds.
func (g *Graph) narrow() bool {
	return slices.ContainsFunc(g.Inventory.Listed, func(l Listing) bool { return len(l.Around) > 0 }) || g.coverage.partial
}
