package graph

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph/text"
)

// Holder is a blocker that no plan can remove, such as a resource of a service that no kind covers.
type Holder struct {
	ID     string `json:"id"`
	Kind   string `json:"kind"`
	Reason string `json:"reason"`
	WayOut
	// Makers is set if AWS does not say what the holder is. It names the kinds to look for in the same subnets and security groups.
	Makers []string `json:"makers,omitempty"`
}

// WayOut is how the operator gets rid of a holder. A snapshot of an earlier release has none.
type WayOut struct {
	Advice   string        `json:"advice,omitempty"`   // what to do, or to wait for: "revoke the share"
	Commands []string      `json:"commands,omitempty"` // shell commands that do it, in order
	Wait     time.Duration `json:"wait,omitempty"`     // the longest that AWS usually takes over its part
}

// Sentence says what holds the resource, and what to do about it. It leaves out the commands.
func (h Holder) Sentence() string {
	sentence := text.Clauses(h.Reason, h.Advice)
	switch {
	case h.Wait > time.Hour:
		sentence += " (up to " + text.Count(int((h.Wait+time.Hour-1)/time.Hour), "hour") + ")"
	case h.Wait > 0:
		sentence += " (up to " + text.Count(int((h.Wait+time.Minute-1)/time.Minute), "minute") + ")"
	}
	return text.Clean(sentence)
}

// Script returns the commands, safe to print.
func (w WayOut) Script() []string {
	var lines []string
	for _, command := range w.Commands {
		lines = append(lines, text.Clean(command))
	}
	return lines
}

// SayHolders words some holders on one line. Their commands come last, so that they can be copied in one piece.
func SayHolders(holders []Holder) string {
	var sentences, commands []string
	for _, h := range holders {
		sentences, commands = append(sentences, h.Sentence()), append(commands, h.Script()...)
	}
	if len(commands) == 0 {
		return strings.Join(sentences, "; ")
	}
	return strings.Join(sentences, "; ") + ". Run: " + strings.Join(commands, " && ")
}

// NamedHolders returns the resource's Holders, and adds to each the neighbours that may be behind it.
func (n *Node) NamedHolders() []Holder {
	holders := slices.Clone(n.Holders)
	for i, h := range holders {
		switch makers := n.neighbours(h.Makers); len(makers) {
		case 0:
		case 1:
			holders[i].Reason += "; " + makers[0].Title() + " is the only possible maker that unsnarl sees in its subnets and security groups"
		default:
			holders[i].Reason += "; the possible makers in its subnets and security groups are " + Titles(makers)
		}
	}
	return holders
}

// neighbours returns the resources of some kinds that are in all of n's subnets and security groups. One that names only
// its groups, as a database with a subnet group does, is judged by those.
func (n *Node) neighbours(kinds []string) []*Node {
	if len(kinds) == 0 {
		return nil
	}
	var found, makers []*Node
	for _, kind := range slices.Compact(slices.Sorted(slices.Values(kinds))) {
		makers = append(makers, ofKind(n.Graph.Nodes, kind)...)
	}
	own := n.placement()
	for _, other := range makers {
		if other.Account != n.Account || other.Region != n.Region {
			continue
		}
		theirs := other.placement()
		shared := func(place Ref) bool { return slices.Contains(theirs, place) }
		elsewhere := func(place Ref) bool {
			return !shared(place) && slices.ContainsFunc(theirs, func(their Ref) bool { return their.Kind == place.Kind })
		}
		if slices.ContainsFunc(own, shared) && !slices.ContainsFunc(own, elsewhere) {
			found = append(found, other)
		}
	}
	return found
}

// placement returns the subnets and security groups that the resource's description names.
func (n *Node) placement() []Ref {
	var places []Ref
	for _, link := range n.Links {
		if !link.Reverse && !link.Mention && n.Graph.Kind(link.To.Kind).Placement {
			places = append(places, Ref{Kind: link.To.Kind, ID: link.To.ID})
		}
	}
	return places
}
