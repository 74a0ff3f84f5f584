package graph

import (
	"fmt"
	"slices"
	"time"
)

// Inventory is the result of a scan: a plain value that can be saved.
type Inventory struct {
	Accounts  []Account   `json:"accounts"`
	Taken     time.Time   `json:"taken"`
	Kinds     []Kind      `json:"kinds"`
	Resources []*Resource `json:"resources"`
	Gaps      []Gap       `json:"gaps"`
}

// Account says who scanned what.
type Account struct {
	ID         string   `json:"id"`
	Alias      string   `json:"alias,omitempty"`
	Partition  string   `json:"partition,omitempty"`
	Caller     string   `json:"caller"` // the ARN of the identity in use
	Profile    string   `json:"profile,omitempty"`
	Regions    []string `json:"regions"`
	AllRegions bool     `json:"all_regions,omitempty"` // Regions holds every enabled one
	Demo       bool     `json:"demo,omitempty"`
	ReadOnly   string   `json:"read_only,omitempty"` // why nothing can be deleted here
}

// Gap is a listing that failed, or that has not answered yet.
type Gap struct {
	Account string `json:"account"`
	Region  string `json:"region"`
	Kind    string `json:"kind"`
	Error   string `json:"error"`
	Action  string `json:"action,omitempty"` // the IAM action of the call
	Denied  bool   `json:"denied,omitempty"`
	Pending bool   `json:"pending,omitempty"`
	// Detail means that the kind was listed, and only some resources' tags or
	// flags are missing. Those resources say so themselves.
	Detail bool `json:"detail,omitempty"`
}

func (g Gap) String() string {
	what := fmt.Sprintf("%s (%s)", g.Kind, g.Region)
	switch {
	case g.Pending:
		return what + " is still being listed"
	case g.Denied:
		return fmt.Sprintf("%s could not be read: the IAM action %s is missing", what, g.Action)
	}
	return Clean(fmt.Sprintf("%s could not be read: %s", what, g.Error))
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

// Account finds one of the scanned accounts.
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
	// SoFar returns what has been found, with a pending gap for each listing
	// that has not answered. It may be called from any goroutine.
	SoFar func() Inventory
}
