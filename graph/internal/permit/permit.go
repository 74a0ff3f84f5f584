// Package permit holds the key by which a context allows one write. Only packages under graph can import it, and only the runner
// sets it, so no other code can get a write past the gate in aws/internal/api.
package permit

// Key is the context key of the permitted graph.Write.
type Key struct{}
