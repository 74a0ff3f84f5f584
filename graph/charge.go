package graph

import "strings"

// Billing says that a kind causes one sort of line on the bill.
type Billing struct {
	// Usage is a usage type without its region's prefix. A star matches any text: "BoxUsage:*".
	Usage string
	Unit  BillUnit
	// Counts names one unit, if that is not the resource itself: "node" or "GB".
	Counts string
}

// BillUnit says how a usage type's quantity follows from what a resource has.
type BillUnit int

const (
	// Hours accrue 24 a day for each unit: a NAT gateway, a node, a capacity unit.
	Hours BillUnit = iota
	// Months accrue one a month for each unit: a GB of a volume, a key.
	Months
	// AtMostMonths are Months whose count is only an upper bound, as with snapshots that share blocks.
	AtMostMonths
	// Fees are billed on one day of the month, as a hosted zone is.
	Fees
	// Uncounted is billed for as long as a resource exists, in a quantity that a scan does not read: a table's backups.
	Uncounted
	// Traffic is requests or bytes that pass through a resource. An idle one has none.
	Traffic
)

// Matches reports whether the pattern covers a usage type that has no region's prefix.
func (b Billing) Matches(usage string) bool { return MatchUsage(b.Usage, usage) }

// MatchUsage compares a usage type with a pattern, in which a star matches any text. Case is ignored.
func MatchUsage(pattern, usage string) bool {
	head, tail, starred := strings.Cut(pattern, "*")
	if !starred {
		return strings.EqualFold(pattern, usage)
	}
	if len(usage) < len(head) || !strings.EqualFold(head, usage[:len(head)]) {
		return false
	}
	for i := len(head); i <= len(usage); i++ {
		if MatchUsage(tail, usage[i:]) {
			return true
		}
	}
	return false
}

// Charge is the part of a resource's price that the bill shows under one usage type.
type Charge struct {
	// Usage is as exact as the resource shows: "BoxUsage:m5.large". It has a star where the spelling varies.
	Usage string
	// Service is CloudFormation's name for the service that bills it, if the kind has several: a database may be DocDB's.
	Service string
	Count   float64 // how many units the resource has now; 0 if that was not read
	USD     float64 // a month, at the list price
	// Unknown means that USD is not the whole list price.
	Unknown bool
}
