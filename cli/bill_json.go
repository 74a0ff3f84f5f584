package cli

import (
	"cmp"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/bill"
	"unsnarl/graph/report"
)

type billJSON struct {
	Version int    `json:"version"`
	Account string `json:"account"`
	Demo    bool   `json:"demo,omitempty"`
	From    string `json:"from"`
	To      string `json:"to"`
	billSumsJSON
	Accounts []billAccountJSON `json:"accounts"`
	Lines    []billLineJSON    `json:"lines"`
	Gaps     []graph.Gap       `json:"gaps"`
	Blind    []graph.Gap       `json:"blind_spots,omitempty"`
}

type billSumsJSON struct {
	Monthly     float64 `json:"monthly_usd"`
	Unexplained float64 `json:"unexplained_usd"`
}

type billAccountJSON struct {
	ID      string    `json:"id"`
	Alias   string    `json:"alias,omitempty"`
	Regions []string  `json:"regions"`
	Read    time.Time `json:"read"`
	billSumsJSON
	Error string `json:"error,omitempty"`
}

type billLineJSON struct {
	Account   string `json:"account"`
	Service   string `json:"service"`
	UsageType string `json:"usage_type"`
	Region    string `json:"region"`
	billSumsJSON
	State     bill.State `json:"state"`
	Reason    string     `json:"reason"`
	Resources []string   `json:"resources"`
}

func newBillSums(s bill.Sums) billSumsJSON { return billSumsJSON{s.USD, s.ByState[bill.Unexplained]} }

func newBillJSON(g *graph.Graph, statements []*bill.Statement) billJSON {
	first := g.Inventory.Accounts[0]
	doc := billJSON{Version: jsonVersion, Account: first.ID, Demo: first.Demo, billSumsJSON: newBillSums(bill.Total(statements)),
		Lines: []billLineJSON{}, Gaps: g.Inventory.Gaps, Blind: g.Inventory.Blind}
	for _, s := range statements {
		doc.From, doc.To = min(cmp.Or(doc.From, s.From), s.From), max(doc.To, s.To)
		account := g.Inventory.Account(s.Account)
		doc.Accounts = append(doc.Accounts,
			billAccountJSON{s.Account, account.Alias, account.Regions, s.Read.UTC(), newBillSums(s.Sums), s.Error})
		for _, l := range s.AllLines() {
			doc.Lines = append(doc.Lines, billLineJSON{s.Account, l.Service, l.UsageType, l.Region, newBillSums(l.Sums()), l.State, l.Reason,
				report.BillResources(l)})
		}
	}
	return doc
}

// leftOutJSON is what a listing says of the bill, once that has been read.
type leftOutJSON struct {
	Monthly float64 `json:"monthly_usd"`
	LeftOut float64 `json:"left_out_usd"`
}

func newLeftOut(g *graph.Graph) *leftOutJSON {
	statements := bill.Reconcile(g)
	if len(statements) == 0 {
		return nil
	}
	total := bill.Total(statements)
	return &leftOutJSON{total.USD, total.LeftOut}
}
