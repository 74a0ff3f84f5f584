package graph

import "slices"

// HoursAMonth is the figure that AWS's own estimates use.
const HoursAMonth = 730

// plausible bounds the factor between the account's rate and the list price. Beyond it, the bill likely counts in another unit.
const plausible = 10

// rate is what an account pays a month for one unit of a line. That is an average, if the line is for unlike resources.
type rate struct {
	line  *BillLine
	usage string
	usd   float64

	// These add up the charges that it is for.
	count, listed  float64
	known, unknown bool
}

// rates holds the rates of each account and kind.
type rates map[[2]string][]*rate

func ratesOf(inv Inventory) rates {
	all := rates{}
	for _, bill := range inv.Bills {
		for i := range bill.Lines {
			all.add(bill.Account, &bill.Lines[i], inv.Kinds)
		}
	}
	for i := 0; len(all) > 0 && i < len(inv.Resources); i++ {
		for _, c := range inv.Resources[i].Charges {
			if r := all.of(inv.Resources[i], c); r != nil {
				r.count, r.listed, r.known, r.unknown = r.count+c.Count, r.listed+c.USD, r.known || !c.Unknown, r.unknown || c.Unknown
			}
		}
	}
	return all
}

func (all rates) add(account string, l *BillLine, kinds []Kind) {
	// Usage that is free, or paid for in advance, says nothing of what one more would cost.
	if l.OnDemand.USD <= 0 || l.OnDemand.Quantity <= 0 {
		return
	}
	r := &rate{line: l, usage: l.Usage()}
	for _, cause := range l.Causes(kinds) {
		if units := map[BillUnit]float64{Hours: HoursAMonth, Months: 1, AtMostMonths: 1, Fees: 1}[cause.Unit]; units > 0 {
			key := [2]string{account, cause.Name}
			r.usd, all[key] = units*l.OnDemand.USD/l.OnDemand.Quantity, append(all[key], r)
		}
	}
}

// of returns the rate of a resource's charge, if there is exactly one.
func (all rates) of(resource *Resource, c Charge) (found *rate) {
	for _, r := range all[[2]string{resource.Account, resource.Kind}] {
		switch {
		case c.Count == 0 || !r.line.Reaches(resource.Region) || !r.line.Covers(c, r.usage):
		case found != nil:
			return nil
		default:
			found = r
		}
	}
	return found
}

// price returns a charge's price at the rate. Charges with list prices keep their proportions. If only some have one, as when Linux
// and Windows share a line, the average is right for none.
func (r *rate) price(c Charge) (usd float64, ok bool) {
	usd = c.Count * r.usd
	if r.known && r.listed > 0 {
		usd = c.USD * r.count * r.usd / r.listed
	}
	return usd, r.known != r.unknown && (c.Unknown && c.USD == 0 || usd < plausible*c.USD && c.USD < plausible*usd)
}

// applied returns a resource at the account's own rates. It is a copy if any applies, since an inventory keeps the list prices.
func (all rates) applied(resource *Resource) *Resource {
	priced := resource
	for i := 0; len(all) > 0 && i < len(resource.Charges); i++ {
		c := resource.Charges[i]
		r := all.of(resource, c)
		if r == nil {
			continue
		}
		usd, ok := r.price(c)
		if !ok {
			continue
		}
		if priced == resource {
			priced = new(*resource)
			priced.Charges = slices.Clone(resource.Charges)
		}
		priced.Monthly += usd - c.USD
		priced.Charges[i].USD, priced.Charges[i].Unknown = usd, false
		if c.Unknown {
			priced.Unpriced = slices.ContainsFunc(priced.Charges, func(c Charge) bool { return c.Unknown })
		}
	}
	return priced
}
