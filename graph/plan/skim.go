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

// skimming returns a test of whether the review may leave a resource's late details to the run.
func (p *planner) skimming() func(*graph.Node) bool {
	kinds := map[string]bool{}
	for _, n := range p.members {
		kinds[n.Kind] = true
	}
	planned := func(n *graph.Node) bool { return p.role[n.Index] != outside }
	mayLeadToPlan := func(u graph.Unseen) bool {
		return len(u.Kinds) == 0 || slices.ContainsFunc(u.Kinds, func(kind string) bool { return kinds[kind] })
	}
	return func(n *graph.Node) bool {
		switch {
		case !n.TagsIndexed || !n.Info.Skimmable || n.Undescribed || p.role[n.Index] != chosen || p.parks() || p.retags() || p.req.Blockers:
			return false
		case n.MayBeEmpty && !p.allows(graph.Data, n): // only a read can show that it needs no consent
			return false
		}
		return !slices.ContainsFunc(n.Unseen, mayLeadToPlan) && len(n.Managers()) == 0 &&
			!slices.ContainsFunc(n.Out, func(e *graph.Edge) bool { return planned(e.B) }) &&
			!slices.ContainsFunc(n.In, func(e *graph.Edge) bool { return planned(e.A) })
	}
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
