package aws

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// narrowLook lists only what can matter to a few resources. Each round lists the kinds that declare links to those resources,
// and finds the actual links. The next round does the same for the blockers, parts and members just found.
type narrowLook struct {
	*scan
	details graph.Details
	ctx     context.Context
	ids     map[string]bool // the resources that get their late details
	about   *kind.Subjects
	uses    bool // see Around.Uses
	wants   map[graph.Key]*want
	// holdersOf records what needHolders and needAbove have already handled, by kind, region and VPC.
	holdersOf map[graph.Key]bool
	looks     map[*api.Site]*kind.Look
}

// want is what is needed of one kind at one site.
type want struct {
	ids      map[string]bool // nil means all
	vpcs     map[string]bool // for a kind that is listed by VPC; nil means all
	required bool
	stale    bool // more is needed than has been fetched
	part     *scanPart
}

func (s *Session) newNarrowLook(ctx context.Context, accounts []*account) *narrowLook {
	crowd := graph.Crowd
	if s.opts.AlwaysCrowded {
		crowd = 0
	}
	return &narrowLook{scan: &scan{accounts: accounts, began: time.Now()}, ctx: ctx, about: kind.NewSubjects(crowd),
		ids: map[string]bool{}, wants: map[graph.Key]*want{}, holdersOf: map[graph.Key]bool{}, looks: map[*api.Site]*kind.Look{}}
}

// need asks for a resource, or for its whole kind if the key has no id. vpc is "" if unknown.
func (n *narrowLook) need(key graph.Key, vpc string) *want {
	place := graph.Key{Account: key.Account, Region: key.Region, Kind: key.Kind}
	w := n.wants[place]
	if w == nil {
		w = &want{ids: map[string]bool{}, stale: true}
		if kind.Named(key.Kind).Declared().Near {
			w.vpcs = map[string]bool{}
		}
		n.wants[place] = w
	}
	w.widen(&w.ids, key.ID)
	w.widen(&w.vpcs, vpc)
	return w
}

// widen adds a member to a set. A nil set means everything, and adding "" makes the set nil.
func (w *want) widen(set *map[string]bool, member string) {
	switch {
	case *set == nil || (*set)[member]:
		return
	case member == "":
		*set = nil
	default:
		(*set)[member] = true
	}
	w.stale = true
}

// needAround asks for the kind name in every account and region from which it could link to the resource key.
// A resource in a VPC can be linked only from its own account and region, or from a global kind.
func (n *narrowLook) needAround(key graph.Key, vpc, name, id string) {
	k := kind.Named(name)
	if k == nil || name == graph.Unsupported {
		return
	}
	for _, a := range n.accounts {
		if vpc != "" && a.ID != key.Account && !k.Info().Global {
			continue
		}
		regions := a.Regions
		if a.ID == key.Account && key.Region != graph.Global {
			regions = val.Union(regions, []string{key.Region})
		}
		if vpc != "" && key.Region != graph.Global && !k.Info().Global {
			regions = val.Where(regions, func(region string) bool { return region == key.Region })
		}
		for _, region := range regions {
			n.need(graph.Key{Account: a.ID, Region: regionFor(k.Info(), region), Kind: name, ID: id}, vpc)
		}
	}
}

// needHolders asks for every kind that could block, use, manage, contain or be part of a resource.
func (n *narrowLook) needHolders(key graph.Key, vpc string) {
	filtered := func(d kind.Declarer) bool { return kind.Named(d.Kind).FindsHoldersOf(key.Kind) }
	for _, d := range val.Where(kind.DeclarersOf(key.Kind), filtered) {
		n.needAround(key, vpc, d.Kind, kind.HoldersOf(key))
	}
	asked := graph.Key{Account: key.Account, Region: key.Region, Kind: key.Kind, ID: vpc}
	if n.holdersOf[asked] {
		return
	}
	n.holdersOf[asked] = true
	n.answerItself(key)
	if vpc != "" {
		n.needAround(key, vpc, ref.VPC.String(), "")
	}
	for _, d := range kind.DeclarersOf(key.Kind) {
		if !filtered(d) && (!d.Reverse || d.Relation == graph.PartOf || d.Relation == graph.Manages) {
			n.needAround(key, vpc, d.Kind, "")
		}
	}
}

// answerItself marks as listed the kinds whose links the resource declares itself, as a volume names its instance.
// The named resources are fetched, so those kinds need no full listing.
func (n *narrowLook) answerItself(key graph.Key) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, shape := range kind.Named(key.Kind).Declared().Links {
		if shape.Reverse && shape.Reach == kind.ToKinds {
			n.settled.Listed = append(n.settled.Listed, graph.Listing{Account: key.Account, Region: key.Region, Around: shape.Targets()})
		}
	}
}

// needWork asks for the holders of the parents of the OrphanRule.Unless kind, which show that a resource is in use: all that is in
// or on the target groups to which a load balancer forwards.
func (n *narrowLook) needWork(node *graph.Node) {
	work := kind.Named(val.Of(node.OrphanRule).Unless)
	if work == nil {
		return
	}
	partOf := val.Where(work.Declared().Links, func(shape kind.Shape) bool { return shape.Relation == graph.PartOf })
	wholes := val.Flat(partOf, kind.Shape.Targets)
	for _, link := range val.Flat(node.WithContents(), func(inner *graph.Node) []graph.Link { return inner.Links }) {
		if slices.Contains(wholes, link.To.Kind) {
			n.needAround(node.Key, node.VPC, link.To.Kind, link.To.ID)
			n.needHolders(graph.Key{Account: node.Account, Region: node.Region, Kind: link.To.Kind, ID: link.To.ID}, node.VPC)
		}
	}
}

// leadsUp reports whether a link leads from its declarer to the declarer's whole or manager.
func leadsUp(link graph.Link) bool {
	return link.Relation == graph.PartOf && !link.Reverse || link.Relation == graph.Manages && link.Reverse
}

// leadsDown reports whether a link leads from its declarer to the declarer's blocker, part, member or user.
func leadsDown(link graph.Link) bool {
	return !leadsUp(link) && (link.Reverse || link.Relation == graph.Manages || link.Retained)
}

// needAbove asks for a resource's parents and managers. One of them may be the real blocker, or have a keep.
func (n *narrowLook) needAbove(node *graph.Node) {
	for _, link := range node.Links {
		if leadsUp(link) {
			n.needAround(node.Key, node.VPC, link.To.Kind, link.To.ID)
		} else if link.Setting { // it may name its whole in a way that only a listing can match
			n.needAround(node.Key, node.VPC, link.To.Kind, "")
		}
	}
	asked := graph.Key{Account: node.Account, Region: node.Region, Kind: node.Kind, ID: "above " + node.VPC}
	if n.holdersOf[asked] {
		return
	}
	n.holdersOf[asked] = true
	for _, d := range kind.DeclarersOf(node.Kind) {
		if d.Relation == graph.PartOf && d.Reverse || d.Relation == graph.Manages && !d.Reverse {
			n.needAround(node.Key, node.VPC, d.Kind, "")
		}
	}
}

// needUsed asks for the resources that some others, or their contents, use or block.
func (n *narrowLook) needUsed(users []*graph.Node) {
	for _, user := range val.Flat(users, (*graph.Node).WithContents) {
		for _, link := range user.Links {
			if !leadsUp(link) && !leadsDown(link) {
				n.needAround(user.Key, user.VPC, link.To.Kind, link.To.ID)
			}
		}
	}
}

// follow runs rounds until nothing more is needed for the resources that seeds returns, and then reads tags.
func (n *narrowLook) follow(seeds func(*graph.Graph) []*graph.Node) (graph.Inventory, error) {
	var relevant []*graph.Node
	for parts := n.takeWanted(kind.Linked); len(parts) > 0; parts = n.takeWanted(kind.Linked) {
		err := n.fetch(n.ctx, parts)
		if err != nil {
			return graph.Inventory{}, err
		}
		found := seeds(graph.Build(n.inventory(), graph.Settings{}))
		if n.uses {
			n.needUsed(found)
		}
		inner := beneath(found)
		for _, node := range inner {
			if n.about.Add(node.Kind) {
				n.startOver()
			}
			n.needHolders(node.Key, node.VPC)
			n.needWork(node)
			for _, maker := range val.Flat(node.Holders, func(h graph.Holder) []string { return h.Makers }) {
				n.needAround(node.Key, node.VPC, maker, "")
			}
			for _, link := range node.Links {
				if leadsDown(link) || link.Dangling != "" {
					n.needAround(node.Key, node.VPC, link.To.Kind, link.To.ID)
				}
			}
		}
		relevant = around(inner)
		for _, node := range relevant {
			n.needAbove(node)
		}
		n.involve(inner, relevant)
	}
	n.about.Conclude(resourcesOf(relevant))
	return n.withTags(relevant)
}

// startOver discards all results. It is needed when a listing skipped work for a kind that the look now turns out to be about.
func (n *narrowLook) startOver() {
	clear(n.looks)
	for _, w := range n.wants {
		n.drop(w.part)
		w.part, w.stale = nil, true
	}
}

// beneath returns the seeds and their subtrees. It adds each attachment's parent, since detaching affects that parent's users.
func beneath(seeds []*graph.Node) []*graph.Node {
	all := spread(seeds, func(n *graph.Node) []*graph.Node {
		return val.Map(n.Children, func(c graph.Child) *graph.Node { return c.Node })
	})
	for _, n := range slices.Clone(all) {
		if n.Info.Attachment && n.Whole() != nil {
			all = append(all, n.Whole())
		}
	}
	return spread(all, func(*graph.Node) []*graph.Node { return nil })
}

// around returns inner with its blockers and users, and the parents and managers of them all.
func around(inner []*graph.Node) []*graph.Node {
	all := slices.Clone(inner)
	for _, n := range inner {
		for _, c := range n.Children {
			all = append(all, c.Node, c.Edge.A)
		}
		all = append(all, val.Map(n.Users(), func(e *graph.Edge) *graph.Node { return e.A })...)
	}
	return spread(all, func(n *graph.Node) []*graph.Node {
		above := val.Map(n.Managers(), func(e *graph.Edge) *graph.Node { return e.A })
		if n.Whole() != nil {
			above = append(above, n.Whole())
		}
		return append(above, n.Configures()...)
	})
}

// spread returns some nodes and all that next leads to, each once.
func spread(start []*graph.Node, next func(*graph.Node) []*graph.Node) []*graph.Node {
	var all []*graph.Node
	seen := map[*graph.Node]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if !seen[n] {
			seen[n] = true
			all = append(all, n)
			queue = append(queue, next(n)...)
		}
	}
	return all
}

// takeWanted returns a new scanPart for each kind that needs more fetching, and drops that kind's old scanPart.
func (n *narrowLook) takeWanted(depth kind.Depth) []*scanPart {
	var parts []*scanPart
	for _, place := range slices.SortedFunc(maps.Keys(n.wants), graph.Key.Compare) {
		w := n.wants[place]
		whole := w.part != nil && !w.part.around
		if !w.stale || whole {
			continue
		}
		n.drop(w.part)
		w.stale = false
		w.part = &scanPart{look: n.lookFor(place, w.vpcs), kind: place.Kind, depth: depth,
			only: slices.Sorted(maps.Keys(w.ids)), around: w.vpcs != nil, required: w.required}
		parts = append(parts, w.part)
	}
	return parts
}

func (n *narrowLook) drop(part *scanPart) {
	if part == nil {
		return
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.parts = slices.DeleteFunc(n.parts, func(p *scanPart) bool { return p == part })
	n.done--
	n.total--
	n.found -= len(part.listing.Resources)
}

// lookFor returns a site's Look, which kinds share to avoid repeating calls. A different set of VPCs needs a new Look.
func (n *narrowLook) lookFor(place graph.Key, vpcs map[string]bool) *kind.Look {
	at := n.account(place.Account).Site(place.Region)
	l := n.looks[at]
	near := kind.Named(place.Kind).Declared().Near
	if l == nil || near && (!maps.Equal(l.Focus.VPCs, vpcs) || (l.Focus.VPCs == nil) != (vpcs == nil)) {
		if l != nil {
			l = l.InVPCs(maps.Clone(vpcs))
		} else {
			l = kind.NewLook(n.ctx, at, &kind.Focus{IDs: n.ids, VPCs: maps.Clone(vpcs), Subjects: n.about})
			l.Details = n.details
		}
		n.looks[at] = l
	}
	return l
}

// withTags reads the tags of the relevant resources. It marks the others Late, so that a review would read their tags.
func (n *narrowLook) withTags(relevant []*graph.Node) (graph.Inventory, error) {
	matters := map[graph.Key]bool{}
	for _, node := range relevant {
		matters[node.Key] = true
	}
	_, _ = api.Gather(n.parts, func(part *scanPart) ([]struct{}, error) { // the errors become gaps
		// An inventory of an earlier round may still be read, so the resources are copied.
		found := *part.listing
		found.Resources = val.Map(found.Resources, func(r *graph.Resource) *graph.Resource {
			fresh := *r
			fresh.Tags = maps.Clone(r.Tags)
			fresh.Late = r.Late || !matters[r.Key]
			return &fresh
		})
		wanted := val.Where(found.Resources, func(r *graph.Resource) bool { return matters[r.Key] })
		found.DetailErr = cmp.Or(kind.Named(part.kind).ReadTags(part.look, wanted), found.DetailErr)
		n.mu.Lock()
		defer n.mu.Unlock()
		part.listing = &found
		return nil, nil
	})
	return n.inventory(), n.failure(n.ctx, n.parts)
}
