package tui

import (
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// view is one way to arrange the account.
type view int

const (
	overview view = iota
	ownersView
	orphansView
	tagsView
	allView
	tableView
	appsView
	foundView // what was selected or pasted; absent until something is
	viewCount
)

var viewNames = [viewCount]string{"Overview", "Owners", "Orphans", "Tags", "All", "Table", "Apps", "Found"}

// arrange makes the views. It takes the nodes in the catalog's order.
func (c *catalog) arrange(sorted []*graph.Node) {
	owners, contacts, tags, orphans := c.ownerGroups(), c.contactGroups(), c.tagGroups(), c.orphanGroups()
	all := heap("", "everything", query.Selected{Sure: c.Nodes})
	all.tops = c.topsOf(c.Nodes)
	c.views = [viewCount]*group{
		overview:    {groups: slices.Concat(c.billGroups(), c.overviewGroups(orphans, owners, contacts, tags))},
		ownersView:  {groups: c.sorted(slices.Concat(owners, c.stateGroups(), byName(slices.Clone(contacts))))},
		orphansView: {groups: orphans},
		tagsView:    {groups: c.sorted(byKey(c.sorted(byName(tags))))},
		allView:     all,
		tableView:   c.table(sorted),
		appsView:    c.appsGroup(),
		foundView:   {groups: slices.Concat(c.findingGroups(), c.teardownGroups(), c.selectionGroups())},
	}
}

func (c *catalog) ownerGroups() []*group {
	var groups []*group
	for _, o := range c.Owners {
		members := query.OwnedBy(c.Graph, o, nil)
		g := heap(o.Sort, o.Name, members)
		g.id, g.life, g.about = g.id.then(identOf(o.Account)), o.Life, lifeMeans[o.Life]
		rest := members.All()
		if len(o.Attempts) > 1 {
			g.about += " " + text.Count(len(o.Attempts), "attempt") + " share its name; each can be chosen by its own row."
			placed := map[*graph.Node]bool{}
			for _, a := range o.Attempts {
				attempt := c.group("attempt", a.ID, query.OwnedBy(c.Graph, o, a))
				attempt.life, attempt.about = a.Life, "One use of the name "+o.Name+". "+lifeMeans[a.Life]
				for _, n := range attempt.members.All() {
					placed[n] = true
				}
				g.groups = append(g.groups, attempt)
			}
			rest = slices.DeleteFunc(rest, func(n *graph.Node) bool { return placed[n] })
		}
		g.groups, g.tops = c.sorted(g.groups), c.thingsFirst(rest)
		groups = append(groups, g)
	}
	return groups
}

var lifeMeans = map[graph.Life]string{
	graph.Live:        "It is live: something of it still runs.",
	graph.Dead:        "It is dead: no instance, task, function or database of it is left.",
	graph.LifeUnknown: "Whether it still runs is not known: a listing is missing, or it may be in a region that was not scanned.",
}

func (c *catalog) contactGroups() []*group {
	var groups []*group
	for _, contact := range c.Contacts() {
		g := c.group("contact", contact.Value, query.OfContact(contact.Members))
		g.subject, g.about = "all of "+g.title(), "All whose owner, team or creator tag names this contact, in any spelling.\n"+
			"What only those use, and their backups, likely have the same contact."
		groups = append(groups, g)
	}
	return groups
}

func (c *catalog) tagGroups() []*group {
	var groups []*group
	for _, tag := range c.TagGroups() {
		groups = append(groups, c.tagGroup(tag))
	}
	return groups
}

func (c *catalog) tagGroup(tag graph.TagGroup) *group {
	g := c.group("tag", tag.Key+"="+tag.Value, query.Selected{Sure: tag.Members})
	g.describe("all tagged "+g.name, "Everything that carries this tag.")
	return g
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
			var members query.Selected
			for _, value := range all {
				members.Sure = append(members.Sure, value.members.Sure...)
			}
			whole := heap("tag", key, members)
			whole.subject, whole.groups = "all tagged "+key, all
			whole.about = "Everything that carries this tag, with any of its " + text.Count(len(all), "value") + "."
			groups = append(groups, whole)
		}
	}
	return groups
}
