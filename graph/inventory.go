package graph

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"unsnarl/graph/text"
)

// Inventory is the result of a scan: a plain value that can be saved.
type Inventory struct {
	Accounts  []Account   `json:"accounts"`
	Taken     time.Time   `json:"taken"`
	Kinds     []Kind      `json:"kinds"`
	Resources []*Resource `json:"resources"`
	Gaps      []Gap       `json:"gaps"`

	// Listed records which kinds were listed in each region.
	Listed []Listing `json:"listed,omitzero"`
	// Blind holds the failed listings that are only blind spots. Graph.BlindSpots has the rest.
	Blind []Gap `json:"blind_spots,omitempty"`
	// Elsewhere holds running resources in enabled regions that were not scanned. They serve only to show that an owner is alive.
	Elsewhere []*Resource `json:"elsewhere,omitempty"`
	// Bills has those of the accounts whose bill has been read. A graph's prices use their rates.
	Bills []*Bill `json:"-"`
}

// Listing names the kinds that were listed in one region without an error.
type Listing struct {
	Account string   `json:"account"`
	Region  string   `json:"region"`
	Kinds   []string `json:"kinds,omitempty"` // listed in full
	// Around holds the kinds that a narrow look listed only in part. Absence proves a delete only for the resources that the look was for.
	Around []string `json:"around,omitempty"`
}

// Account records which identity scanned an account, and in which regions.
type Account struct {
	ID         string   `json:"id"`
	Alias      string   `json:"alias,omitempty"`
	Partition  string   `json:"partition,omitempty"`
	Caller     string   `json:"caller"` // the ARN of the identity in use
	Profile    string   `json:"profile,omitempty"`
	Regions    []string `json:"regions"`
	AllRegions bool     `json:"all_regions,omitempty"` // Regions has every enabled region
	// Probed holds the other regions that were searched only for running resources. AllProbed means that no enabled region was missed.
	Probed    []string `json:"probed,omitempty"`
	AllProbed bool     `json:"all_probed,omitempty"`
	// BillFollowed means that the scan covers what the bill names. FromBill holds the regions that this added.
	BillFollowed bool     `json:"-"`
	FromBill     []string `json:"-"`

	Demo     bool   `json:"demo,omitempty"`
	ReadOnly string `json:"read_only,omitempty"` // why nothing can be deleted here
}

// Gap is a listing that failed, or that has not answered yet. As a blind spot it is evidence that could not be read, and Kind names that.
type Gap struct {
	Account string `json:"account"`
	Region  string `json:"region"`
	Kind    string `json:"kind"`
	Error   string `json:"error"`
	Action  string `json:"action,omitempty"` // the IAM action of the call
	Denied  bool   `json:"denied,omitempty"`
	// DeniedBy names what denied the call, where that is not the caller's own policy: "a service control policy".
	DeniedBy string `json:"denied_by,omitempty"`
	// Remedy is the command that prints the missing permission, if that is not plain "unsnarl policy".
	Remedy string `json:"remedy,omitempty"`

	Pending bool `json:"pending,omitempty"`
	// Detail means that the kind was listed, but some resources' tags or flags were not read. Their NotRead fields say which.
	Detail bool `json:"detail,omitempty"`
}

func (g Gap) String() string {
	what := fmt.Sprintf("%s (%s)", g.Kind, g.Region)
	switch {
	case g.Pending:
		return what + " is still being listed"
	case g.DeniedBy != "":
		return text.Clean(fmt.Sprintf("%s could not be read: %s denies %s", what, g.DeniedBy, g.Action))
	case g.Denied:
		return fmt.Sprintf("%s could not be read: the IAM action %s is missing", what, g.Action)
	}
	return text.Clean(fmt.Sprintf("%s could not be read: %s", what, g.Error))
}

// Update returns the inventory with some resources replaced and others removed.
func (inv Inventory) Update(fresh []*Resource, gone []Key) Inventory {
	changed := make(map[Key]*Resource, len(fresh)+len(gone))
	for _, r := range fresh {
		changed[r.Key] = r
	}
	for _, key := range gone {
		changed[key] = nil
	}
	kept := make([]*Resource, 0, len(inv.Resources))
	for _, r := range inv.Resources {
		if now, ok := changed[r.Key]; ok {
			r = now
		}
		if r != nil {
			kept = append(kept, r)
		}
	}
	inv.Resources = kept
	return inv
}

// AllListed returns the inventory with every kind marked as listed in every scanned region. Its gaps still apply.
func (inv Inventory) AllListed() Inventory {
	inv.Listed = nil
	for _, a := range inv.Accounts {
		for _, k := range inv.Kinds {
			for _, region := range a.regionsOf(&k) {
				inv.Listed = append(inv.Listed, Listing{Account: a.ID, Region: region, Kinds: []string{k.Name}})
			}
		}
	}
	return inv
}

// Account finds a scanned account. For any other id, only ID is set.
func (inv Inventory) Account(id string) Account {
	if i := slices.IndexFunc(inv.Accounts, func(a Account) bool { return a.ID == id }); i >= 0 {
		return inv.Accounts[i]
	}
	return Account{ID: id}
}

// ScanProgress says how far a scan has come.
type ScanProgress struct {
	Done, Total int // listings
	Resources   int
	// SoFar returns the resources found so far, with a pending gap for each unfinished listing. Any goroutine may call it.
	SoFar func() Inventory
}

// manyGaps is how many listings in a region must fail for the same cause to share one line.
const manyGaps = 4

// GapLines describes each gap in a line. Many gaps with one cause, as in a denied region, share a line.
func GapLines(gaps []Gap) []string {
	cause := func(g Gap) Gap {
		g.Kind, g.Action = "", ""
		if g.Denied || g.DeniedBy != "" || g.Pending {
			g.Error = ""
		}
		return g
	}
	alike := map[Gap][]string{}
	for _, gap := range gaps {
		alike[cause(gap)] = append(alike[cause(gap)], cmp.Or(gap.Action, gap.Kind))
	}
	var lines []string
	told := map[Gap]bool{}
	for _, gap := range gaps {
		switch calls := alike[cause(gap)]; {
		case len(calls) < manyGaps:
			lines = append(lines, gap.String())
		case !told[cause(gap)]:
			told[cause(gap)] = true
			lines = append(lines, gap.withOthers(calls))
		}
	}
	return lines
}

func (g Gap) withOthers(calls []string) string {
	what := fmt.Sprintf("%s in %s", text.Count(len(calls), "listing"), g.Region)
	slices.Sort(calls)
	denied := text.List(slices.Compact(calls))
	switch {
	case g.Pending:
		return what + " have yet to answer"
	case g.DeniedBy != "":
		return text.Clean(fmt.Sprintf("%s could not be read: %s denies %s", what, g.DeniedBy, denied))
	case g.Denied:
		return text.Clean(fmt.Sprintf("%s could not be read: access is denied to %s", what, denied))
	}
	return text.Clean(what + " could not be read: " + g.Error)
}
