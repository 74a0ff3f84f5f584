package kind

import "unsnarl/graph"

// Option refines a declared link. graph.Link says what each means.
type Option func(*graph.Link)

// Code is the error that AWS would return.
func Code(code string) Option { return func(l *graph.Link) { l.Code = code } }

// Boundary stops a subtree from reaching through the link.
func Boundary(l *graph.Link) { l.Boundary = true }

// Loose takes the order out of the link.
func Loose(l *graph.Link) { l.Loose = true }

// Weak means that the link holds nothing back, and only warns.
func Weak(l *graph.Link) { l.Weak = true }

// Standby means that the other end is there for a rare event, and so is no suspect for being quiet.
func Standby(l *graph.Link) { l.Standby = true }

// Pinned means that the resource's final snapshot will go on blocking the other end.
func Pinned(l *graph.Link) { l.Pinned = true }

// SweepsA lets a sweep take the link's A, which points at nothing once B has gone.
func SweepsA(l *graph.Link) { l.Sweep = graph.SweepA }

// SweepsB lets a sweep take the link's B, which serves nothing once A has gone.
func SweepsB(l *graph.Link) { l.Sweep = graph.SweepB }

// Dangling makes the resource an orphan if the other end does not exist. With a doubt it is only a suspect.
func Dangling(why, doubt string) Option {
	return func(l *graph.Link) { l.Dangling, l.MayExist = why, doubt }
}

// Protects makes the resource a guard of the other end, and says how: "asks for a sign-in".
func Protects(how string) Option { return func(l *graph.Link) { l.Protects = how } }

// Needed means that AWS refuses to make A without B, so that an undo does not try.
func Needed(l *graph.Link) { l.Needed = true }

// Mended means that an undo of B points A at the copy.
func Mended(l *graph.Link) { l.Mended = true }

// Dispensable means that A is restored without B if B does not come back.
func Dispensable(l *graph.Link) { l.Dispensable = true }

// Consumes means that A takes B's messages.
func Consumes(l *graph.Link) { l.Consumes = true }
