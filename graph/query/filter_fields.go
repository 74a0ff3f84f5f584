package query

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

var fields = map[string]func(*filterReader, string) (match, error){
	"kind": (*filterReader).kind, "contact": (*filterReader).contact,
	"state": exactly((*filterReader).state), "owner": exactly((*filterReader).owner), "tag": exactly((*filterReader).tag),
	"is": (*filterReader).quality, "region": exactly((*filterReader).region), "account": exactly((*filterReader).account),
	"vpc": exactly((*filterReader).vpc), "type": exactly((*filterReader).typeName),
}

// fits reports whether value equals name, ignoring case. While the query is being typed, a prefix is enough.
func (r *filterReader) fits(name, value string) bool {
	return hasPrefixFold(name, value) && (!r.strict || len(name) == len(value))
}

func (r *filterReader) kind(value string) (match, error) {
	word, err := ReadKind(value)
	switch {
	case r.graph != nil && r.graph.HasKind(value):
	case r.graph != nil && err != nil:
		return match{}, err
	case !r.strict && err != nil:
		// While typing, any part of a kind's name matches, unless the value is itself the full name of a kind.
		return match{broad: func(n *graph.Node) bool {
			return n.Kind == value || strings.Contains(n.Kind, value) && !n.Graph.HasKind(value)
		}}, nil
	default:
		r.kinds = append(r.kinds, word)
	}
	r.asks.kindWords = append(r.asks.kindWords, word)
	return word.match(), nil
}

func (r *filterReader) state(value string) (test, error) {
	if !slices.ContainsFunc([]graph.State{graph.Ready, graph.Blocked, graph.Deleting, graph.Protected, graph.Unknown},
		func(s graph.State) bool { return r.fits(string(s), value) }) {
		return nil, fmt.Errorf("no state %q: try ready, blocked, deleting, protected or unknown", value)
	}
	return func(n *graph.Node) bool { return r.fits(string(n.State), value) }, nil
}

func (r *filterReader) owner(value string) (test, error) {
	r.asks.owners = append(r.asks.owners, value)
	return func(n *graph.Node) bool {
		return slices.ContainsFunc(n.Claims, func(c graph.Claim) bool {
			return value == "" || strings.EqualFold(c.Owner.Name, value) || c.Attempt != nil && r.fits(c.Attempt.ID, value)
		})
	}, nil
}

func (r *filterReader) region(value string) (test, error) {
	if r.graph != nil && !slices.ContainsFunc(r.graph.Inventory.Accounts, func(a graph.Account) bool { return r.graph.Scanned(a.ID, value) }) {
		return nil, fmt.Errorf("the scan was of %s; add --region %s", r.graph.Scope(), value)
	}
	return func(n *graph.Node) bool { return r.fits(n.Region, value) }, nil
}

func (r *filterReader) account(value string) (test, error) {
	return func(n *graph.Node) bool {
		return r.fits(n.Account, value) || r.fits(n.Graph.Inventory.Account(n.Account).Alias, value)
	}, nil
}

// vpc matches a VPC, by its id or name, and what is in it. A part, such as a listener, is where its parent is.
func (r *filterReader) vpc(value string) (test, error) {
	isIn := func(n *graph.Node) bool {
		if n.VPC == "" {
			return false
		}
		vpc := n.Network()
		return r.fits(n.VPC, value) || vpc != nil && r.fits(vpc.Name, value)
	}
	if r.graph != nil && !slices.ContainsFunc(r.graph.Nodes, isIn) {
		return nil, fmt.Errorf("no VPC in %s has that id or name", r.graph.Scope())
	}
	r.asks.vpcs = append(r.asks.vpcs, value)
	return func(n *graph.Node) bool { return n.SelfOrWhole(isIn) != nil }, nil
}

// contact narrowly leaves a resource without the contact that it has only through a link.
func (r *filterReader) contact(value string) (match, error) {
	name := tags.ContactName(value)
	squeezed := tags.Squeeze(name)
	broad := func(n *graph.Node) bool {
		switch usual := n.Graph.UsualContact(squeezed); {
		case value == "none":
			return n.Contact == ""
		case usual != "":
			return n.Contact == usual
		}
		return !r.strict && n.Contact != "" && strings.HasPrefix(n.Contact, name)
	}
	narrow := func(n *graph.Node) bool {
		if n.ContactGuessed {
			return value == "none"
		}
		return broad(n)
	}
	return match{broad, narrow, guessedContact}, nil
}

func guessedContact(n *graph.Node) string {
	return text.Clean("its contact is "+n.Contact+" only because ") + n.ContactReason()
}

func (r *filterReader) tag(tag string) (test, error) {
	wantKey, want, hasValue := strings.Cut(tag, "=")
	anyValue := want == "" && !r.strict
	return func(n *graph.Node) bool {
		for key, value := range n.Tags {
			if !hasValue && r.fits(key, wantKey) || hasValue && strings.EqualFold(key, wantKey) && (anyValue || strings.EqualFold(value, want)) {
				return true
			}
		}
		return false
	}, nil
}

// qualities are the values of "is:". A half-typed value means the first one here that starts with it.
var qualities = []struct {
	name     string
	test     test
	activity bool // it depends on metrics
}{
	{"orphan", func(n *graph.Node) bool { return n.Orphan != "" }, false},
	{"new", func(n *graph.Node) bool { return n.New }, false},
	{"shared", func(n *graph.Node) bool { return n.Shared }, false},
	{"kept", func(n *graph.Node) bool { return n.Kept != "" }, false},
	{"data", func(n *graph.Node) bool { return n.DataAtRisk() != "" }, false},
	{"suspect", func(n *graph.Node) bool { return n.Suspect != "" }, true},
	{"parked", (*graph.Node).Parked, false},
	{"due", func(n *graph.Node) bool { return n.Due }, true},
	{"running", func(n *graph.Node) bool { return n.Running }, false},
	{"idle", (*graph.Node).Quiet, true},
	{"active", (*graph.Node).Active, true},
	{"final-snapshot", func(n *graph.Node) bool { return n.FinalSnapshot() }, false},
	{"lapsed", (*graph.Node).Lapsed, false},
	{"unpriced", func(n *graph.Node) bool { return n.Unpriced }, false},
	{"stopped", func(n *graph.Node) bool { return slices.Contains(stoppedStates, n.Facts["status"]) }, false},
	{"untagged", func(n *graph.Node) bool { return len(n.Tags) == 0 && n.TagsUnread == "" && !n.Info.Tagless }, false},
	{"unexpiring", func(n *graph.Node) bool { return n.Facts[graph.ExpiresFact] == graph.Never }, false},
	{"managed", (*graph.Node).Managed, false},
	{"unmanaged", (*graph.Node).Unmanaged, false},
}

// stoppedStates are AWS's words for a machine or a database that is switched off. Redshift and App Runner say "paused".
var stoppedStates = []string{"stopped", "stopping", "paused"}

func (r *filterReader) quality(value string) (match, error) {
	var known []string
	for _, q := range qualities {
		if r.fits(q.name, value) {
			r.activity = r.activity || q.activity
			r.asks.orphans, r.asks.suspects = r.asks.orphans || q.name == "orphan", r.asks.suspects || q.name == "suspect"
			r.asks.due, r.asks.finals = r.asks.due || q.name == "due", r.asks.finals || q.name == "final-snapshot"
			if strings.HasSuffix(q.name, "managed") {
				r.managers = true
				return byManager(q.test), nil
			}
			return match{broad: q.test}, nil
		}
		known = append(known, q.name)
	}
	return match{}, fmt.Errorf("no quality %q: try is:%s", value, strings.Join(known, ", "))
}
