// Package report turns the model into plain values: a row, an explanation, a review and a receipt.
// The command line, its JSON, the explorer and the exported tables all use these, so they cannot disagree.
package report

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Mood answers "should it be deleted?". The explorer gives each mood a colour.
type Mood uint8

const (
	Neutral   Mood = iota // nothing is known either way
	Quiet                 // there is nothing to decide
	Go                    // it is abandoned
	Uncertain             // a person should check it
	Alive                 // it runs, or something uses it
	Guarded               // it is kept or protected
	Trouble               // it cannot be deleted, even with its subtree
)

// Standing is a resource's state as a glyph and a word, so that colour is never the only cue.
type Standing struct {
	Glyph, Word string
	Mood        Mood
	Blockers    int // set only for Waiting
}

// The standings, in the order in which StandingOf tries them.
var (
	Deleting    = Standing{Glyph: "◌", Word: "deleting", Mood: Quiet}
	Kept        = Standing{Glyph: "■", Word: "kept", Mood: Guarded}
	Protected   = Standing{Glyph: "■", Word: "protected", Mood: Guarded}
	Unknown     = Standing{Glyph: "?", Word: "unknown", Mood: Uncertain}
	Unsupported = Standing{Glyph: "–", Word: "unsupported", Mood: Quiet}
	Generic     = Standing{Glyph: "–", Word: "generic", Mood: Neutral}
	Part        = Standing{Glyph: "·", Word: "part", Mood: Quiet}
	Stuck       = Standing{Glyph: "✗", Word: "blocked", Mood: Trouble}
	Active      = Standing{Glyph: "▲", Word: "active", Mood: Alive}
	Due         = Standing{Glyph: "◐", Word: "due", Mood: Uncertain}
	Parked      = Standing{Glyph: "◐", Word: "parked", Mood: Quiet}
	Suspect     = Standing{Glyph: "◐", Word: "suspect", Mood: Uncertain}
	Running     = Standing{Glyph: "▲", Word: "running", Mood: Alive}
	Waiting     = Standing{Glyph: "◇", Word: "blocked", Mood: Neutral}
	InUse       = Standing{Glyph: "○", Word: "in use", Mood: Alive}
	Managed     = Standing{Glyph: "○", Word: "managed", Mood: Alive}
	Orphan      = Standing{Glyph: "●", Word: "orphan", Mood: Go}
	Ready       = Standing{Glyph: "●", Word: "ready", Mood: Neutral}
)

// StandingOf picks the one thing that matters most about a resource.
func StandingOf(n *graph.Node) Standing {
	switch {
	case n.State == graph.Deleting:
		return Deleting
	case n.State == graph.Protected && n.Kept != "":
		return Kept
	case n.State == graph.Protected:
		return Protected
	case n.State == graph.Unknown:
		return Unknown
	case n.Stray():
		return Unsupported
	case n.Generic() && len(n.Holders) > 0:
		return Stuck
	case n.Generic():
		return Generic
	case n.Fixed:
		return Part
	case n.State == graph.Blocked && (n.Failed != "" || len(n.Outside()) > 0):
		return Stuck
	}
	return usage(n)
}

// usage is the standing of a resource that a plan could delete.
func usage(n *graph.Node) Standing {
	switch {
	case n.Active():
		return Active
	case n.Due:
		return Due
	case n.Parked():
		return Parked
	case n.Suspect != "":
		return Suspect
	case n.Running && n.Orphan == "":
		return Running
	case n.State == graph.Blocked:
		return waiting(n)
	case len(n.Users()) > 0:
		return InUse
	case n.InState() && slices.ContainsFunc(n.Ties, graph.Tie.Objects):
		return Managed
	case slices.ContainsFunc(n.Ties, graph.Tie.Objects):
		return InUse
	case n.Orphan != "":
		return Orphan
	}
	return Ready
}

// waiting is the standing of a blocked resource. That is not Trouble: it can be deleted once its blockers are.
func waiting(n *graph.Node) Standing {
	s, blockers := Waiting, n.Blockers()
	s.Blockers = len(blockers)
	switch {
	case n.Orphan != "":
		s.Mood = Go
	case slices.ContainsFunc(blockers, func(e *graph.Edge) bool { return e.Actor().Running || e.Actor().Active() }):
		s.Mood = Alive
	}
	return s
}

// Short is the word for a row. For Waiting it is a count, such as "3 blockers".
func (s Standing) Short() string {
	if s.Blockers > 0 {
		return text.Count(s.Blockers, "blocker")
	}
	if s == Ready {
		return "no blocker" // "ready" would read as advice to delete it
	}
	return s.Word
}

// Predicate completes "it is …".
func (s Standing) Predicate() string {
	switch s {
	case Orphan:
		return "ready, and an orphan"
	case Suspect:
		return "a suspect"
	case Part:
		return "a part of something else"
	}
	return s.Word
}
