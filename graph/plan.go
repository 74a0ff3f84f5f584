package graph

import (
	"context"
	"fmt"
	"slices"
	"time"
)

// Request is what a plan is made from.
type Request struct {
	Chosen   []Key
	Likely   []Key // chosen only with the likely consent
	Named    bool  // the operator named each chosen resource, rather than searched for it
	Subtree  bool
	Allow    []Consent
	AllowFor map[Key][]Consent // consents given row by row
	Snapshot *bool             // whether to take final snapshots; nil takes them of databases
	Gaps     []Gap             // failed listings that could hide more of the selection
	SkipNew  bool              // leave out what was created in the last hour
}

// Request turns a selection's answer into the start of a request.
func (s Selected) Request() Request {
	return Request{Chosen: Keys(s.Sure), Likely: Keys(s.Likely), Gaps: s.Gaps, Named: s.named}
}

// Plan is a plain, deterministic value: what goes, in what order, and what stays and why.
type Plan struct {
	Account string    `json:"account"`
	Allow   []Consent `json:"allow"`
	Steps   []Step    `json:"steps"`

	Held        []Hold   `json:"held"`        // chosen, and staying
	Suggested   []Hold   `json:"suggested"`   // only likely owned, and left out
	Consented   []Hold   `json:"consented"`   // going only because of a consent
	Unsupported []Item   `json:"unsupported"` // chosen, but no kind can delete it
	Warnings    []string `json:"warnings"`
	Gaps        []Gap    `json:"gaps"`

	// Accepted lists what stays and was known to use or manage something that
	// goes. Any other user that a fresh look finds is a change.
	Accepted []Key `json:"accepted"`

	Seconds float64 `json:"expected_seconds"`
	Monthly float64 `json:"monthly_usd"`
}

// Item is a resource as a plan remembers it.
type Item struct {
	Key
	Name    string    `json:"name,omitempty"`
	Title   string    `json:"title"`
	ARN     string    `json:"arn,omitempty"`
	VPC     string    `json:"vpc,omitempty"`
	Created time.Time `json:"created,omitzero"`
	Version string    `json:"version,omitempty"`
	Data    string    `json:"data,omitempty"`
	Shared  bool      `json:"shared,omitempty"`
	Unknown bool      `json:"unknown,omitempty"` // reviewed while a gap touched it
}

// Part is something that goes without a call of its own.
type Part struct {
	Item
	With Key `json:"with"` // its whole or manager
}

// Action is what a step does.
type Action string

const (
	Delete Action = "delete"
	Lift   Action = "unprotect"
	Await  Action = "wait" // for something that is on its way out already
	// Rehearse asks whether a delete would be permitted. It changes nothing, and is no step of its own.
	Rehearse Action = "rehearse"
)

// Step is one write, or one wait.
type Step struct {
	Action Action `json:"action"`
	Item
	Verb     string  `json:"verb"`
	After    []Key   `json:"after,omitempty"`   // what must be gone first
	Lifts    []Key   `json:"lifts,omitempty"`   // whose protection must be lifted first
	Takes    []Part  `json:"takes,omitempty"`   // what goes with it
	Changes  string  `json:"changes,omitempty"` // what stays and is changed by it
	Snapshot bool    `json:"final_snapshot,omitempty"`
	Seconds  float64 `json:"expected_seconds,omitempty"`
}

// Sentence says what the step does.
func (s Step) Sentence() string {
	switch {
	case s.Action == Await:
		return "wait for " + s.Title + " to go"
	case s.Action == Lift:
		return "lift the deletion protection of " + s.Title
	case s.Snapshot:
		return s.Verb + " " + s.Title + ", after a final snapshot"
	}
	return s.Verb + " " + s.Title
}

// Hold is one reason why a resource stays, or would without a consent.
type Hold struct {
	Item
	Reason  string  `json:"reason"`
	Consent Consent `json:"consent,omitempty"` // the one that lifts it, if any does
	Blocked bool    `json:"blocked,omitempty"` // by something that a subtree would take
	Follows bool    `json:"follows,omitempty"` // it stays only because something else does
}

// Runnable reports whether the plan would delete anything: with something held
// back it does so only under the partial consent.
func (p *Plan) Runnable() bool {
	return len(p.Steps) > 0 && (len(p.Held) == 0 || slices.Contains(p.Allow, Partial))
}

// Complete reports whether the plan deals with all that was chosen.
func (p *Plan) Complete() bool { return len(p.Held)+len(p.Unsupported)+len(p.Gaps) == 0 }

// Expected is how long the longest chain of steps typically takes.
func (p *Plan) Expected() time.Duration { return time.Duration(p.Seconds * float64(time.Second)) }

// Items returns every resource that the plan deletes or waits for.
func (p *Plan) Items() []Item {
	var items []Item
	for _, s := range p.Steps {
		if s.Action != Lift {
			items = append(items, s.Item)
		}
		for _, part := range s.Takes {
			items = append(items, part.Item)
		}
	}
	return items
}

// Size counts the resources that the plan deletes, parts included.
func (p *Plan) Size() int {
	size := 0
	for _, s := range p.Steps {
		if s.Action == Delete {
			size += 1 + len(s.Takes)
		}
	}
	return size
}

// Overlaps reports whether two plans touch a resource in common.
func (p *Plan) Overlaps(other *Plan) bool {
	mine := map[Key]bool{}
	for _, item := range p.Items() {
		mine[item.Key] = true
	}
	return slices.ContainsFunc(other.Items(), func(item Item) bool { return mine[item.Key] })
}

// Phrase is what the operator must type to run the plan, or "" when a y will
// do: for one resource without data, with its parts and attachments.
func (g *Graph) Phrase(p *Plan) string {
	wholes, risky := 0, false
	for _, s := range p.Steps {
		if s.Action == Delete && !g.Kind(s.Kind).Attachment {
			wholes++
		}
		risky = risky || s.Action == Lift || s.Data != "" || slices.ContainsFunc(s.Takes, func(part Part) bool {
			n := g.Node(part.Key)
			return part.Data != "" || s.Kind == kindStack && n != nil && len(n.Managers()) > 0
		})
	}
	if wholes <= 1 && !risky && p.Size() > 0 && (wholes == 1 || len(p.Steps) == 1) || p.Size() == 0 {
		return ""
	}
	return fmt.Sprintf("delete %d", p.Size())
}

func (n *Node) item() Item {
	return Item{Key: n.Key, Name: n.Name, Title: n.Title(), ARN: n.ARN, VPC: n.VPC, Created: n.Created, Version: n.Version, Data: n.loses(), Shared: n.Shared,
		Unknown: len(n.Gaps) > 0 || n.Unread != ""}
}

// Plan works out a request. Keys that are not in the graph are ignored.
func (g *Graph) Plan(req Request) (*Plan, error) {
	p := newPlanner(g, req)
	if err := p.choose(); err != nil {
		return nil, err
	}
	p.holdBack()
	p.order()
	p.warn()
	return p.plan, nil
}

// Inspector fetches the details that a scan leaves until a review needs them.
type Inspector interface {
	Inspect(ctx context.Context, late []*Resource) []*Resource
}

// Prepare plans a request after fetching the late details of what it touches,
// and returns the graph that has them.
func (g *Graph) Prepare(ctx context.Context, in Inspector, req Request) (*Graph, *Plan, error) {
	p := newPlanner(g, req)
	if err := p.choose(); err != nil {
		return g, nil, err
	}
	g = g.Inspected(ctx, in, p.members)
	plan, err := g.Plan(req)
	return g, plan, err
}

// Inspected returns the graph with the late details of some nodes and their wholes.
func (g *Graph) Inspected(ctx context.Context, in Inspector, nodes []*Node) *Graph {
	var late []*Resource
	seen := map[*Node]bool{}
	for _, n := range nodes {
		for ; n != nil && !seen[n]; n = n.Whole() {
			if seen[n] = true; n.Late {
				late = append(late, n.Resource)
			}
		}
	}
	if len(late) == 0 || in == nil {
		return g
	}
	return g.Update(in.Inspect(ctx, late), nil)
}
