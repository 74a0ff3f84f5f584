package cli

import (
	"maps"
	"time"

	"unsnarl/aws"
	"unsnarl/graph"
	"unsnarl/graph/diagnose"
	"unsnarl/graph/report"
)

// jsonVersion numbers the documents that commands print. Fields are only ever added.
const jsonVersion = 1

type listingJSON struct {
	Version    int            `json:"version"`
	Account    string         `json:"account"`
	Demo       bool           `json:"demo,omitempty"`
	PricesDate string         `json:"prices_date"`
	Accounts   []accountJSON  `json:"accounts"`
	Total      totalJSON      `json:"total"`
	Bill       *leftOutJSON   `json:"bill,omitempty"`
	Resources  []resourceJSON `json:"resources"`
	Findings   []findingJSON  `json:"findings,omitempty"`
	Gaps       []graph.Gap    `json:"gaps"`
	Blind      []graph.Gap    `json:"blind_spots,omitempty"`
}

type accountJSON struct {
	ID      string    `json:"id"`
	Alias   string    `json:"alias,omitempty"`
	Regions []string  `json:"regions"`
	Total   totalJSON `json:"total"`
}

type totalJSON struct {
	Resources int     `json:"resources"`
	Monthly   float64 `json:"monthly_usd"`
	Unpriced  int     `json:"unpriced"`
}

func newTotal(nodes []*graph.Node) totalJSON {
	price := report.PriceOfAll(nodes)
	return totalJSON{len(nodes), price.Cents(), price.Unpriced}
}

type resourceJSON struct {
	ID        string            `json:"id"`
	ARN       string            `json:"arn"`
	Kind      string            `json:"kind"`
	Type      string            `json:"type,omitempty"`
	Name      string            `json:"name"`
	Account   string            `json:"account"`
	Region    string            `json:"region"`
	Tags      map[string]string `json:"tags"`
	State     graph.State       `json:"state"`
	Owners    []ownerJSON       `json:"owners"`
	Orphan    string            `json:"orphan,omitempty"`
	LookedAt  []string          `json:"looked_at,omitempty"`
	Suspect   string            `json:"suspect,omitempty"`
	Kept      string            `json:"kept,omitempty"`
	KeptUntil string            `json:"kept_until,omitempty"`
	Lapsed    bool              `json:"lapsed,omitempty"`
	Standing  string            `json:"standing"`
	Activity  *graph.Activity   `json:"activity,omitempty"`
	Contact   string            `json:"contact,omitempty"`
	Facts     map[string]string `json:"facts,omitempty"`
	Parked    string            `json:"delete_after,omitempty"`
	New       bool              `json:"new,omitempty"`
	Shared    bool              `json:"shared,omitempty"`
	Created   time.Time         `json:"created,omitzero"`
	Monthly   float64           `json:"monthly_usd"`
	InAll     float64           `json:"monthly_usd_in_all,omitempty"`
	Priced    bool              `json:"priced"`
	Address   string            `json:"terraform_address,omitempty"`
	PartOf    string            `json:"part_of,omitempty"`
	BlockedBy []linkJSON        `json:"blocked_by"`
	UsedBy    []linkJSON        `json:"used_by"`
	Uses      []linkJSON        `json:"uses"`
	NamedBy   []linkJSON        `json:"named_by,omitempty"`
	Remarks   []string          `json:"remarks,omitempty"`
	StepsToGo []string          `json:"to_free,omitempty"`
	Inside    *insideJSON       `json:"inside,omitempty"`

	Identifier  string    `json:"identifier,omitempty"`
	ContactFrom *linkJSON `json:"contact_from,omitempty"`
	Managed     bool      `json:"managed,omitempty"`
	InStates    []tieJSON `json:"states,omitempty"`
}

type tieJSON struct {
	File    string `json:"file"`
	Address string `json:"address"`
	Manages bool   `json:"manages"`
	Reason  string `json:"reason"`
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

	// These say how to get rid of a blocker that no plan can remove.
	Advice      string   `json:"advice,omitempty"`
	Commands    []string `json:"commands,omitempty"`
	WaitSeconds int      `json:"wait_seconds,omitempty"`
}

type findingJSON struct {
	Ref     string           `json:"ref"`
	Kind    string           `json:"kind,omitempty"`
	Code    string           `json:"aws_error,omitempty"`
	Verdict diagnose.Verdict `json:"verdict"`
	IDs     []string         `json:"ids"`
	Advice  []string         `json:"advice"`
}

// newListing returns the document about some resources, with an empty list of them.
func newListing(g *graph.Graph, nodes []*graph.Node, gaps []graph.Gap) listingJSON {
	doc := listingJSON{
		Version: jsonVersion, PricesDate: aws.PricesDate, Accounts: []accountJSON{}, Total: newTotal(nodes), Resources: []resourceJSON{},
		Gaps: append([]graph.Gap{}, gaps...), Blind: g.BlindSpots(),
	}
	shares := byAccount(nodes)
	for _, account := range g.Inventory.Accounts {
		doc.Accounts = append(doc.Accounts, accountJSON{account.ID, account.Alias, account.Regions, newTotal(shares[account.ID])})
		// The document's own account is the one that holds all its resources, or else the one signed in to.
		if doc.Account == "" || len(nodes) > 0 && len(shares[account.ID]) == len(nodes) {
			doc.Account, doc.Demo = account.ID, account.Demo
		}
	}
	return doc
}

func newResources(nodes []*graph.Node) []resourceJSON {
	all := make([]resourceJSON, len(nodes))
	for i, n := range nodes {
		all[i] = newResource(n)
	}
	return all
}

func newResource(n *graph.Node) resourceJSON {
	row := report.RowOf(n)
	r := resourceJSON{
		ID: n.ID, ARN: n.ARN, Kind: n.Kind, Name: n.Name, Account: n.Account, Region: n.Region, Tags: map[string]string{},
		State: n.State, Standing: row.Standing.Word, Owners: []ownerJSON{}, Orphan: n.Orphan, Suspect: n.Suspect, Kept: n.Kept,
		Activity: n.Activity, Contact: n.Contact, Facts: n.Facts, New: n.New, Shared: n.Shared, Created: n.Created,
		Monthly: row.Price.Cents(), Priced: row.Price.Unpriced == 0, Address: n.TerraformAddress(), Remarks: n.Remarks(),
		UsedBy: newLinks(append(n.Users(), n.Managers()...)), NamedBy: newLinks(n.Mentions()), LookedAt: report.LookedAt(n),
	}
	r.Uses, r.Managed, r.Type, r.Identifier = newUses(n), n.Managed(), n.Type, n.Identifier
	for _, t := range n.Ties {
		r.InStates = append(r.InStates, tieJSON{t.File.Name, t.Address, t.Manages(), t.Sentence()})
	}
	if inAll := report.PriceInAll(n).Cents(); inAll != r.Monthly {
		r.InAll = inAll
	}
	if n.Parked() {
		r.Parked = n.DeleteAfter.Format(time.DateOnly)
	}
	if until := n.KeptUntil(); !until.IsZero() {
		r.KeptUntil, r.Lapsed = until.Format(time.DateOnly), n.Lapsed()
	}
	if from := n.ContactFrom(); from != nil {
		r.ContactFrom = &linkJSON{ID: from.ID, Kind: from.Kind, Name: from.Name, Reason: n.ContactReason()}
	}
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
		r.BlockedBy = append(r.BlockedBy, linkJSON{ID: h.ID, Kind: h.Kind, Reason: h.Reason,
			Advice: h.Advice, Commands: h.Script(), WaitSeconds: int(h.Wait.Seconds())})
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

func newUses(n *graph.Node) []linkJSON {
	links := []linkJSON{}
	for _, e := range report.Needs(n) {
		used := e.Target()
		link := linkJSON{ID: used.ID, Kind: used.Kind, Name: used.Name, Reason: e.Sentence(), Field: e.Field}
		if e.A != n {
			link.Through = e.A.ID
		}
		links = append(links, link)
	}
	return links
}
