package plan

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"unsnarl/graph"
)

// To read a crowd's tags and settings takes as long as to delete it, and the run reads them before each write in any case.
// So a review skims a crowd: it goes by the tagging API, for each resource whose fate decides nothing about another.

// skimmed returns the resources whose late details the review leaves to the run.
func (p *planner) skimmed() map[*graph.Node]bool {
	if p.parks() || p.retags() || p.req.Blockers {
		return nil
	}
	kinds, sampled, sound := map[string]bool{}, map[graph.Key]bool{}, map[graph.Key]bool{}
	for _, n := range p.members {
		kinds[n.Kind] = true
		if n.Info.Skimmable && (!n.TagsIndexed || n.Unread != "") {
			sampled[n.Place()] = true
			sound[n.Place()] = sound[n.Place()] || n.Unread+n.TagsUnread+n.ForGood+n.Lacks == ""
		}
	}
	crowds := map[graph.Key][]*graph.Node{}
	for _, n := range p.members {
		if n.TagsIndexed && n.Info.Skimmable && !n.Undescribed && p.role[n.Index] == chosen && p.standsAlone(n, kinds) {
			crowds[n.Place()] = append(crowds[n.Place()], n)
		}
	}
	found := map[*graph.Node]bool{}
	for place, crowd := range crowds {
		info := crowd[0].Info
		switch quick := info.Burst + int(info.Rate*graph.FirstPortion.Seconds()); {
		case len(crowd) < quick, sampled[place] && !sound[place]:
			continue
		case !sampled[place]:
			// One is read in full. If that fails, as it does for a role that lacks a permission, they all are.
			crowd = crowd[1:]
		}
		for _, n := range crowd {
			found[n] = true
		}
	}
	return found
}

// standsAlone reports whether a resource has no link to another in the plan, and can have none. kinds are those in the plan.
func (p *planner) standsAlone(n *graph.Node, kinds map[string]bool) bool {
	mayLeadToPlan := func(u graph.Unseen) bool {
		return len(u.Kinds) == 0 || slices.ContainsFunc(u.Kinds, func(kind string) bool { return kinds[kind] })
	}
	return !slices.ContainsFunc(n.Unseen, mayLeadToPlan) && len(n.Managers()) == 0 &&
		!slices.ContainsFunc(n.Out, func(e *graph.Edge) bool { return p.role[e.B.Index] != outside }) &&
		!slices.ContainsFunc(n.In, func(e *graph.Edge) bool { return p.role[e.A.Index] != outside })
}

// perhapsEmpty returns the skimmed resources that need the data consent, unless a read shows that they hold nothing.
func (p *planner) perhapsEmpty(skimmed map[*graph.Node]bool) []*graph.Node {
	return slices.DeleteFunc(slices.Clone(p.members), func(n *graph.Node) bool {
		return !skimmed[n] || !n.MayBeEmpty || n.Skimmed || p.allows(graph.Data, n)
	})
}

// TagsDigest stands for a resource's tags in a plan.
func TagsDigest(tags map[string]string) string {
	encoded := []byte("{}")
	if len(tags) > 0 {
		encoded, _ = json.Marshal(tags) // it sorts the keys, and cannot fail for strings
	}
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}
