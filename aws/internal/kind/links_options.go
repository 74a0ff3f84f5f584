package kind

import "unsnarl/graph"

// Option refines a declared link. graph.Link says what each means.
type Option func(*graph.Link)

// Code is the error that AWS would return.
func Code(code string) Option { return func(l *graph.Link) { l.Code = code } }

// Boundary stops a subtree from reaching through the link.
func Boundary(l *graph.Link) { l.Boundary = true }

// Loose means that A need not be deleted before B.
func Loose(l *graph.Link) { l.Loose = true }

// Weak means that the link holds nothing back, and only warns.
func Weak(l *graph.Link) { l.Weak = true }

// Standby means that B is for rare events, as a dead-letter queue is, so having no traffic does not make it a suspect.
func Standby(l *graph.Link) { l.Standby = true }

// Pinned means that the resource's final snapshot will go on needing the other end.
func Pinned(l *graph.Link) { l.Pinned = true }

// Attaches shows B's cost on A's row; see graph.InUsage.
func Attaches(l *graph.Link) { l.Attaches = true }

// SweepsA lets --sweep add A to a plan that deletes B.
func SweepsA(l *graph.Link) { l.Sweep = graph.SweepA }

// SweepsB lets --sweep add B to a plan that deletes A.
func SweepsB(l *graph.Link) { l.Sweep = graph.SweepB }

// Dangling makes the resource an orphan if the other end does not exist. With a doubt it is only a suspect.
func Dangling(why, doubt string) Option {
	return func(l *graph.Link) { l.Dangling, l.MayExist = why, doubt }
}

// Protects makes the resource a guard of the other end, and says how: "asks for a sign-in".
func Protects(how string) Option { return func(l *graph.Link) { l.Protects = how } }

// Needed means that AWS refuses to create A without B, so an undo does not try.
func Needed(l *graph.Link) { l.Needed = true }

// Mended means that an undo of B points A at the copy.
func Mended(l *graph.Link) { l.Mended = true }

// Dispensable means that A is restored without B if B does not come back.
func Dispensable(l *graph.Link) { l.Dispensable = true }

// Consumes means that A takes B's messages.
func Consumes(l *graph.Link) { l.Consumes = true }
