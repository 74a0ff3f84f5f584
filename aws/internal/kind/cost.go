package kind

import (
	"slices"

	"unsnarl/graph"
)

// Cost is the estimated monthly price of one idle resource, in US dollars.
type Cost struct {
	USD     float64
	Unknown bool // some of the cost has no known price, and is left out of USD
	// Charges splits the cost by usage type. Without it, all the cost is of the first entry of Spec.Billed,
	// and is one unit if that entry counts the resources themselves.
	Charges []graph.Charge
	Pool    string // see graph.Resource.Pool

	free bool // it is from Free
}

// Free is the Price of a kind that costs nothing while it is idle.
func Free[T any](T) Cost { return Cost{free: true} }

// Free reports whether the kind's Price is Free.
func (k *Handler) Free() bool { return k.price != nil && k.price(k.newItem()).free }

// Unpriced is the Price of a kind that costs money, but is not in the price tables.
func Unpriced[T any](T) Cost { return Cost{Unknown: true} }

// Flat is the Price of a kind whose resources all cost the same.
func Flat[T any](usd float64) func(T) Cost { return func(T) Cost { return Cost{USD: usd} } }

// Charged is the cost of some units of a usage type, such as 3 nodes at $50 a month each. With no units it is nothing.
func Charged(usage string, count, each float64) Cost { return ChargedIf(usage, count, each, true) }

// ChargedIf is Charged for a price that the tables may lack. The bill can then supply it.
func ChargedIf(usage string, count, each float64, known bool) Cost {
	if count <= 0 {
		return Cost{}
	}
	return Cost{USD: count * each, Unknown: !known, Charges: []graph.Charge{{Usage: usage, Count: count, USD: count * each, Unknown: !known}}}
}

// ChargedUnread is the cost of a usage type whose quantity was not read, such as the size of a bucket.
func ChargedUnread(usage string) Cost { return Lump(usage, 0, false) }

// Lump is a cost that is not counted in the bill's units, as for an Uncounted usage type. A known cost of $0 is nothing.
func Lump(usage string, usd float64, known bool) Cost {
	if usd <= 0 && known {
		return Cost{}
	}
	return Cost{USD: usd, Unknown: !known, Charges: []graph.Charge{{Usage: usage, USD: usd, Unknown: !known}}}
}

// SharedBy says that the resources of one pool pay the cost only once between them. An empty name is no pool.
func (c Cost) SharedBy(pool string) Cost {
	c.Pool = pool
	return c
}

// BilledBy says which of a kind's services bills the cost; see graph.Charge.Service.
func (c Cost) BilledBy(service string) Cost {
	c.Charges = slices.Clone(c.Charges)
	for i := range c.Charges {
		c.Charges[i].Service = service
	}
	return c
}

// Plus adds up costs.
func (c Cost) Plus(more ...Cost) Cost {
	for _, o := range more {
		c = Cost{USD: c.USD + o.USD, Unknown: c.Unknown || o.Unknown, Charges: slices.Concat(c.Charges, o.Charges), Pool: c.Pool}
	}
	return c
}

// The entries of Spec.Billed. graph.BillUnit explains each. counts names one unit, or is empty if that is the resource itself.

func Hours(usage, counts string) graph.Billing  { return billing(usage, graph.Hours, counts) }
func Months(usage, counts string) graph.Billing { return billing(usage, graph.Months, counts) }
func AtMostGB(usage string) graph.Billing       { return billing(usage, graph.AtMostMonths, "GB") }
func Fees(usage string) graph.Billing           { return billing(usage, graph.Fees, "") }
func Uncounted(usage string) graph.Billing      { return billing(usage, graph.Uncounted, "") }
func Traffic(usage string) graph.Billing        { return billing(usage, graph.Traffic, "") }

func billing(usage string, unit graph.BillUnit, counts string) graph.Billing {
	return graph.Billing{Usage: usage, Unit: unit, Counts: counts}
}

// Billed lists the usage types that a kind causes.
func Billed(all ...graph.Billing) []graph.Billing { return all }

// setPrice gives a resource its price, and its charges on the bill.
func (k *Handler) setPrice(r *graph.Resource, cost Cost) {
	r.Monthly, r.Unpriced, r.Charges, r.Pool = cost.USD, cost.Unknown, cost.Charges, cost.Pool
	if cost.Charges != nil || cost.USD == 0 && !cost.Unknown || len(k.info.Billed) == 0 {
		return
	}
	first := k.info.Billed[0]
	r.Charges = []graph.Charge{{Usage: first.Usage, USD: cost.USD, Unknown: cost.Unknown}}
	if first.Counts == "" && first.Unit != graph.Uncounted && first.Unit != graph.Traffic {
		r.Charges[0].Count = 1
	}
}
