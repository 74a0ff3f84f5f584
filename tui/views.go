package tui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
)

// view is one way to arrange the account.
type view int

const (
	overview view = iota
	ownersView
	orphansView
	tagsView
	allView
	foundView // what was selected or pasted; absent until something is
	viewCount
)

var viewNames = [viewCount]string{"Overview", "Owners", "Orphans", "Tags", "All", "Found"}

const (
	fewRows      = 10 // a group this small starts open
	overviewTags = 30
)

// group is a row that stands for many resources. A view is a group that is not drawn.
type group struct {
	id         ident
	noun, name string
	subject    string // what deleting it deletes, if its title does not say
	about      string // a sentence for the detail pane
	life       graph.Life
	finding    *graph.Finding
	members    graph.Selected
	indexes    []int32 // of the sure members, then the likely
	skipNew    bool    // deleting it leaves out what was created in the last hour
	start      fold
	cost       float64
	oldest     time.Time
	groups     []*group
	tops       []branch
}

func (g *group) title() string { return strings.TrimSpace(g.noun + " " + g.name) }

// heap makes a group without rows of its own.
func heap(noun, name string, members graph.Selected) *group {
	g := &group{id: identOf([2]string{noun, name}), noun: noun, name: name, members: members}
	all := members.All()
	g.cost, g.indexes = graph.Cost(withParts(all)), make([]int32, len(all))
	for i, n := range all {
		g.indexes[i] = int32(n.Index)
		if !n.Created.IsZero() && (g.oldest.IsZero() || n.Created.Before(g.oldest)) {
			g.oldest = n.Created
		}
	}
	return g
}

// withParts adds what goes with some resources, so that a group costs what its plan would save.
func withParts(nodes []*graph.Node) []*graph.Node {
	all, seen := slices.Clone(nodes), make(map[*graph.Node]bool, len(nodes))
	for _, n := range nodes {
		seen[n] = true
	}
	for i := 0; i < len(all); i++ {
		for _, child := range all[i].Children {
			if child.Edge.Relation != graph.Blocks && !seen[child.Node] {
				seen[child.Node] = true
				all = append(all, child.Node)
			}
		}
	}
	return all
}

func (c *catalog) group(noun, name string, members graph.Selected) *group {
	g := heap(noun, name, members)
	g.tops = c.topsOf(members.All())
	return g
}

func (c *catalog) topsOf(members []*graph.Node) []branch {
	if len(members) > 1 {
		members = c.Tops(members)
	}
	return c.roots(members)
}

// sorted orders groups by cost or age. By name they stay as they came.
func (c *catalog) sorted(groups []*group) []*group {
	taken := c.Inventory.Taken
	slices.SortStableFunc(groups, func(a, b *group) int {
		switch c.order {
		case graph.ByCost:
			return cmp.Compare(b.cost, a.cost)
		case graph.ByAge:
			return cmp.Or(a.oldest, taken).Compare(cmp.Or(b.oldest, taken))
		}
		return 0
	})
	return groups
}

// byName keeps tags in their places while their members are being deleted.
func byName(groups []*group) []*group {
	slices.SortFunc(groups, func(a, b *group) int { return cmp.Compare(a.name, b.name) })
	return groups
}

func (c *catalog) arrange() {
	owners, tags := c.ownerGroups(), c.tagGroups()
	orphans, strays := c.orphanGroups()
	first := slices.Concat(strays, c.sorted(slices.Concat(c.majorOwners(owners), byName(c.tellingTags(tags)))))
	c.views = [viewCount]*group{
		overview:    {groups: first},
		ownersView:  {groups: c.sorted(owners)},
		orphansView: {groups: orphans},
		tagsView:    {groups: c.sorted(byKey(c.sorted(byName(tags))))},
		allView:     {tops: c.topsOf(c.Nodes)},
		foundView:   {groups: slices.Concat(c.findingGroups(), c.selectionGroups())},
	}
}

func (c *catalog) ownerGroups() []*group {
	var groups []*group
	for _, o := range c.Owners {
		members := c.OwnedBy(o, nil)
		g := heap(o.Sort, o.Name, members)
		g.id, g.life, g.about = g.id.then(identOf(o.Account)), o.Life, lifeMeans[o.Life]
		rest := members.All()
		if len(o.Attempts) > 1 {
			g.about += " " + graph.Count(len(o.Attempts), "attempt") + " share its name; each can be chosen by its own row."
			placed := map[*graph.Node]bool{}
			for _, a := range o.Attempts {
				attempt := c.group("attempt", a.ID, c.OwnedBy(o, a))
				attempt.life, attempt.about = a.Life, "One use of the name "+o.Name+". "+lifeMeans[a.Life]
				for _, n := range attempt.members.All() {
					placed[n] = true
				}
				g.groups = append(g.groups, attempt)
			}
			rest = slices.DeleteFunc(rest, func(n *graph.Node) bool { return placed[n] })
		}
		g.groups, g.tops = c.sorted(g.groups), c.topsOf(rest)
		groups = append(groups, g)
	}
	return groups
}

var lifeMeans = map[graph.Life]string{
	graph.Live:        "It is live: something of it still runs.",
	graph.Dead:        "It is dead: no instance, task, function or database of it is left.",
	graph.LifeUnknown: "Whether it still runs is not known: a listing is missing, or it may be in a region that was not scanned.",
}

// majorOwners puts the dead first, and leaves out an owner whose members all
// belong to a larger one, as an Auto Scaling group's belong to its cluster.
func (c *catalog) majorOwners(owners []*group) []*group {
	cover := c.newCover()
	bySize := slices.Clone(owners)
	slices.SortStableFunc(bySize, func(a, b *group) int { return len(b.indexes) - len(a.indexes) })
	major := map[*group]bool{}
	for _, g := range bySize {
		major[g] = g.life == graph.Dead || cover.news(g) > 0
		cover.add(g)
	}
	var dead, others []*group
	for _, g := range owners {
		if g.life == graph.Dead {
			dead = append(dead, g)
		} else if major[g] {
			others = append(others, g)
		}
	}
	return append(dead, others...)
}

// cover tracks which resources some group already shows.
type cover []bool

func (c *catalog) newCover() cover { return make(cover, len(c.Nodes)) }

func (covered cover) add(g *group) {
	for _, i := range g.indexes {
		covered[i] = true
	}
}

func (covered cover) news(g *group) int {
	count := 0
	for _, i := range g.indexes {
		if !covered[i] {
			count++
		}
	}
	return count
}

func (c *catalog) tagGroups() []*group {
	var groups []*group
	for _, tag := range c.TagGroups() {
		g := c.group("tag", tag.Key+"="+tag.Value, graph.Selected{Sure: tag.Members})
		g.subject, g.about = "all tagged "+g.name, "Everything that carries this tag."
		groups = append(groups, g)
	}
	return groups
}

// tellingTags keeps the tags that mostly cover what no owner or larger tag does.
func (c *catalog) tellingTags(tags []*group) []*group {
	covered := c.newCover()
	for i, n := range c.Nodes {
		covered[i] = n.Shared || len(n.Claims) > 0
	}
	var kept []*group
	for _, g := range tags {
		if len(kept) < overviewTags && 2*covered.news(g) > len(g.indexes) {
			kept = append(kept, g)
			covered.add(g)
		}
	}
	return kept
}

// byKey gathers the values of a tag that has many under one row.
func byKey(tags []*group) []*group {
	values := map[string][]*group{}
	for _, g := range tags {
		key, _, _ := strings.Cut(g.name, "=")
		values[key] = append(values[key], g)
	}
	var groups []*group
	for _, g := range tags {
		key, _, _ := strings.Cut(g.name, "=")
		switch all := values[key]; {
		case len(all) <= fewRows:
			groups = append(groups, g)
		case all[0] == g:
			var members graph.Selected
			for _, value := range all {
				members.Sure = append(members.Sure, value.members.Sure...)
			}
			whole := heap("tag", key, members)
			whole.subject, whole.groups = "all tagged "+key, all
			whole.about = "Everything that carries this tag, with any of its " + graph.Count(len(all), "value") + "."
			groups = append(groups, whole)
		}
	}
	return groups
}
