package cli

import (
	"maps"
	"math"
	"time"

	"unsnarl/aws"
	"unsnarl/graph"
)

// jsonVersion numbers the documents that commands print. Fields are only ever added.
const jsonVersion = 1

type listingJSON struct {
	Version    int            `json:"version"`
	Account    string         `json:"account"`
	Demo       bool           `json:"demo,omitempty"`
	PricesDate string         `json:"prices_date"`
	Resources  []resourceJSON `json:"resources"`
	Findings   []findingJSON  `json:"findings,omitempty"`
	Gaps       []graph.Gap    `json:"gaps"`
}

type resourceJSON struct {
	ID        string            `json:"id"`
	ARN       string            `json:"arn"`
	Kind      string            `json:"kind"`
	Name      string            `json:"name"`
	Account   string            `json:"account"`
	Region    string            `json:"region"`
	Tags      map[string]string `json:"tags"`
	State     graph.State       `json:"state"`
	Owners    []ownerJSON       `json:"owners"`
	Orphan    string            `json:"orphan,omitempty"`
	New       bool              `json:"new,omitempty"`
	Shared    bool              `json:"shared,omitempty"`
	Created   time.Time         `json:"created,omitzero"`
	Monthly   float64           `json:"monthly_usd"`
	Address   string            `json:"terraform_address,omitempty"`
	PartOf    string            `json:"part_of,omitempty"`
	BlockedBy []linkJSON        `json:"blocked_by"`
	UsedBy    []linkJSON        `json:"used_by"`
	Remarks   []string          `json:"remarks,omitempty"`
	StepsToGo []string          `json:"to_free,omitempty"`
}

type ownerJSON struct {
	Name     string         `json:"name"`
	Type     string         `json:"type"`
	ID       string         `json:"id,omitempty"`
	State    graph.Life     `json:"state"`
	Evidence graph.Evidence `json:"evidence"`
	Reason   string         `json:"reason"`
}

type linkJSON struct {
	ID      string `json:"id"`
	Kind    string `json:"kind"`
	Name    string `json:"name,omitempty"`
	Reason  string `json:"reason"`
	Through string `json:"through,omitempty"`
	Field   string `json:"field,omitempty"`
	Code    string `json:"aws_error,omitempty"`
}

type findingJSON struct {
	Ref     string        `json:"ref"`
	Kind    string        `json:"kind,omitempty"`
	Code    string        `json:"aws_error,omitempty"`
	Verdict graph.Verdict `json:"verdict"`
	IDs     []string      `json:"ids"`
	Advice  []string      `json:"advice"`
}

func newListing(g *graph.Graph, nodes []*graph.Node, gaps []graph.Gap) listingJSON {
	account := g.Inventory.Accounts[0]
	doc := listingJSON{Version: jsonVersion, Account: account.ID, Demo: account.Demo, PricesDate: aws.PricesDate,
		Resources: make([]resourceJSON, len(nodes)), Gaps: append([]graph.Gap{}, gaps...)}
	for i, n := range nodes {
		doc.Resources[i] = newResource(n)
	}
	return doc
}

func newResource(n *graph.Node) resourceJSON {
	r := resourceJSON{ID: n.ID, ARN: n.ARN, Kind: n.Kind, Name: n.Name, Account: n.Account, Region: n.Region, Tags: map[string]string{},
		State: n.State, Owners: []ownerJSON{}, Orphan: n.Orphan, New: n.New, Shared: n.Shared, Created: n.Created,
		Monthly: math.Round(n.Monthly*100) / 100, Address: n.Address, Remarks: n.Remarks(), UsedBy: newLinks(append(n.Users(), n.Managers()...))}
	maps.Copy(r.Tags, n.Tags)
	if whole := n.Whole(); whole != nil {
		r.PartOf = whole.ID
	}
	for _, c := range n.Claims {
		owner := ownerJSON{Name: c.Owner.Name, Type: c.Owner.Sort, State: c.Life(), Evidence: c.Evidence, Reason: c.Why(n)}
		if c.Attempt != nil {
			owner.ID = c.Attempt.ID
		}
		r.Owners = append(r.Owners, owner)
	}
	r.BlockedBy = newLinks(n.Blockers())
	for _, h := range n.Outside() {
		r.BlockedBy = append(r.BlockedBy, linkJSON{ID: h.ID, Kind: h.Kind, Reason: h.Reason})
	}
	return r
}

func newLinks(edges []*graph.Edge) []linkJSON {
	links := make([]linkJSON, len(edges))
	for i, e := range edges {
		actor := e.Actor()
		links[i] = linkJSON{ID: actor.ID, Kind: actor.Kind, Name: actor.Name, Reason: e.Sentence(), Field: e.Field, Code: e.Code}
		if actor != e.A {
			links[i].Through = e.A.ID
		}
	}
	return links
}
