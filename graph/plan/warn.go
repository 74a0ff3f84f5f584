package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// warn adds the warnings: risks that a reviewer should know about, but that need no consent.
func (p *planner) warn() {
	owned := map[*graph.Owner][]*graph.Node{}
	var far, late, blind []*graph.Node
	unread, deferred := map[string][]*graph.Node{}, map[string][]*graph.Node{}
	var skimmed []string
	for _, n := range p.members {
		if !p.goes[n.Index] || n.Going {
			continue
		}
		for _, c := range n.Claims {
			if !n.Info.Severable || c.Owner.IsState() {
				owned[c.Owner] = append(owned[c.Owner], n)
			}
		}
		p.warnOfTerms(n)
		p.warnOfUse(n)
		namedAlikeEverywhere := strings.HasSuffix(n.ARN, ":::"+n.ID) // a bucket's ARN has no region
		usedEverywhere := n.OrphanRule != nil && n.OrphanRule.Everywhere
		addedForARegion := p.role[n.Index] == used || p.swept[n].servesARegion()
		if namedAlikeEverywhere || usedEverywhere || n.Region == graph.Global && (len(n.Notes) > 0 || addedForARegion) {
			far = append(far, n)
		}
		if n.Late || n.TagsIndexed {
			late = append(late, n)
		}
		if user := n.UndescribedUser(); user != "" {
			unread[user] = append(unread[user], n)
		}
		for _, why := range n.DeferredUsers() {
			deferred[why] = append(deferred[why], n)
		}
		if n.Vetted != nil {
			skimmed = append(skimmed, n.Vetted.Skimmed...)
		}
		if len(n.Blind) > 0 {
			blind = append(blind, n)
		}
	}
	for _, o := range p.Owners {
		p.warnOfOwner(o, owned[o])
	}
	account := p.Inventory.Account(p.plan.Account)
	if len(far) > 0 && !account.AllRegions {
		p.warnf("Only %s was checked for users of %s; --region all checks the rest.",
			text.Clean(strings.Join(account.Regions, ", ")), graph.Titles(far))
	}
	p.warnOfLate(late)
	p.warnOfPolicies()
	p.warnOfBlindSpots(blind)
	p.warnOfUndescribed(unread)
	for _, why := range slices.Sorted(maps.Keys(deferred)) {
		p.warnf("%s is checked before a delete, not here: %s.", graph.Titles(deferred[why]), why)
	}
	if slices.Sort(skimmed); len(skimmed) > 0 {
		p.warnf("Not all %s were searched for the names of what is deleted; unsnarl list searches them all.", text.List(slices.Compact(skimmed)))
	}
}

// warnOfLate warns of the resources that the review has not read in full.
func (p *planner) warnOfLate(all []*graph.Node) {
	var late, skimmed []*graph.Node
	for _, n := range all {
		if n.TagsIndexed {
			skimmed = append(skimmed, n)
		} else {
			late = append(late, n)
		}
	}
	if len(late) > 0 {
		p.warnf("The protection and contents of %s are checked before a delete, not here.", graph.Titles(late))
	}
	if len(skimmed) > 0 {
		p.warnf("The tags of %s are from the tagging API, which can lag. Each is read before its delete, and stays if its own differ.",
			graph.Tally(skimmed))
	}
}

// warnOfUndescribed warns of users that were listed but not read. unread maps their kind to the plan's resources that they may use.
func (p *planner) warnOfUndescribed(unread map[string][]*graph.Node) {
	for _, kind := range slices.Sorted(maps.Keys(unread)) {
		p.warnf("There are too many %s to read them all, and an older one may use %s.", text.Plural(p.Kind(kind).Noun),
			graph.Titles(unread[kind]))
	}
}

// servesARegion reports whether a leftover served a regional resource. If the leftover is global, other regions may use it too.
func (l leftover) servesARegion() bool {
	return l.edge != nil && l.edge.B == l.Node && l.edge.A.Region != graph.Global
}

// warnOfTerms adds the notes on how a resource is deleted. If its stack deletes it, Link.Terms replaces the resource's own notes.
func (p *planner) warnOfTerms(n *graph.Node) {
	notes := n.Notes
	e := p.takenBy(n)
	if e != nil && e.Terms != "" {
		notes = []string{e.Terms}
	}
	if n.Recycled != "" {
		notes = append(slices.Clip(notes), n.Recycled)
	}
	for _, note := range notes {
		p.warnf("%s: %s.", n.Title(), text.Clean(note))
	}
	switch {
	case e == nil || e.Terms != "" || !n.OffersSnapshot():
	case e.Snapshots:
		p.warnf("%s: %s takes a final snapshot of it, under a name of its own.", n.Title(), e.A.Title())
	case n.Info.Snapshot == graph.SnapshotDefault:
		p.warnf("%s: %s deletes it with no final snapshot.", n.Title(), e.A.Title())
	}
	if len(n.Abandons) > 0 && !p.GivesUp(n) {
		p.warnf("%s failed to go before, and is tried again. %s.", n.Title(), n.AbandonHint())
	}
}

// warnOfUse warns of signs of use that do not hold a resource back, such as traffic or a mention in a policy.
func (p *planner) warnOfUse(n *graph.Node) {
	if n.Active() {
		p.warnf("%s has had traffic: %s.", n.Title(), text.Clean(n.Activity.Evidence))
	}
	if n.Due && p.req.Unused && !n.Info.Parks && n.Data != "" && n.Activity == nil {
		p.warnf("%s had no switch to turn off, and nothing shows that it went unused while it was parked.", n.Title())
	}
	if len(n.Guests) > 0 {
		p.warnf("%s: %s.", n.Title(), n.GuestsPhrase())
	}
	if len(n.Ties) > 0 && n.Ties[0].Sort == graph.TieNamed && !n.Ties[0].File.Chosen {
		p.warnf("%s: %s.", n.Title(), n.Ties[0].Sentence())
	}
	var naming []*graph.Edge
	for _, e := range n.NamedIn {
		if p.Stays(e.A) {
			naming = append(naming, e)
		}
		if p.Stays(e.A) && n.Orphan != "" {
			p.accepted[e.A] = true // e.A must belong to a dead owner, or n would not be an orphan
		}
	}
	naming = graph.OnePerActor(naming)
	switch {
	case len(naming) == 1:
		p.warnf("%s, and stays.", naming[0].Sentence())
	case len(naming) > 1:
		p.warnf("%s is named by %s, which stay.", n.Title(), graph.Titles(graph.Actors(naming)))
	}
}

func (p *planner) warnOfOwner(o *graph.Owner, members []*graph.Node) {
	if o.IsState() {
		members = slices.DeleteFunc(members, func(n *graph.Node) bool { return n.Address == "" })
	}
	switch {
	case len(members) == 0 || o.Minor():
	case o.IsState():
		apply := map[string]string{graph.TerraformState: "terraform apply", graph.PulumiState: "pulumi up --refresh"}[o.Sort]
		p.warnf("%s still manages %s of these; %s would make them again.", o.Title(), text.Count(len(members), "resource"), apply)
	case o.Sort == tags.Stack && slices.ContainsFunc(o.Alive, func(n *graph.Node) bool { return n.Info.Stack && p.Stays(n) }):
		p.warnf("%s still manages %s; deleting outside the stack makes it drift.", o.Title(), graph.Titles(members))
	case o.Life != graph.Live || o.Sort == tags.Stack:
	case len(o.Alive) > 0:
		p.warnf("%s is live: it has %s.", o.Title(), graph.Titles(o.Alive))
	default:
		p.warnf("%s is live in %s, which was not scanned: it has %s.", o.Title(), text.Clean(o.Elsewhere[0].Region), graph.Titles(o.Elsewhere))
	}
}

func (p *planner) warnOfBlindSpots(touched []*graph.Node) {
	for _, n := range touched {
		p.plan.Blind = graph.AddBlindSpots(p.plan.Blind, n.Blind)
	}
	if len(touched) > 0 {
		p.warnf("Blind spot for %s: %s.", graph.Titles(touched), graph.BlindLine(p.plan.Blind))
	}
}

func (p *planner) warnf(format string, args ...any) {
	p.plan.Warnings = append(p.plan.Warnings, fmt.Sprintf(format, args...))
}
