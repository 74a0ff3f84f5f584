package graph

import "slices"

// HoursAMonth is the figure that AWS's own estimates use.
const HoursAMonth = 730

// plausible bounds the factor between the account's rate and the list price. Beyond it, the bill likely counts in another unit.
const plausible = 10

// rate is what an account pays a month for one unit of a line.
type rate struct {
	line  *BillLine
	usage string
	usd   float64
}

// rates holds the rates of each account and kind.
type rates map[[2]string][]rate

func ratesOf(inv Inventory) rates {
	all := rates{}
	for _, bill := range inv.Bills {
		for i := range bill.Lines {
			l := &bill.Lines[i]
			// Usage that is free, or prepaid in full, says nothing of what one more would cost.
			if l.Total.USD <= 0 || l.Total.Quantity <= 0 {
				continue
			}
			for _, cause := range l.Causes(inv.Kinds) {
				units := map[BillUnit]float64{Hours: HoursAMonth, Months: 1, AtMostMonths: 1, Fees: 1}[cause.Unit]
				if key := [2]string{bill.Account, cause.Name}; units > 0 {
					all[key] = append(all[key], rate{l, l.Usage(), units * l.Total.USD / l.Total.Quantity})
				}
			}
		}
	}
	return all
}

// applied returns a resource at the account's own rates. It is a copy if any applies, since an inventory keeps the list prices.
func (all rates) applied(r *Resource) *Resource {
	if len(all) == 0 || len(r.Charges) == 0 {
		return r
	}
	priced, unknown := r, func(c Charge) bool { return c.Unknown }
	for i, c := range r.Charges {
		usd, found := priceAt(all[[2]string{r.Account, r.Kind}], c, r.Region)
		if !found {
			continue
		}
		if priced == r {
			priced = new(*r)
			priced.Charges = slices.Clone(r.Charges)
		}
		priced.Monthly += usd - c.USD
		priced.Charges[i].USD, priced.Charges[i].Unknown = usd, false
		if c.Unknown {
			priced.Unpriced = slices.ContainsFunc(priced.Charges, unknown)
		}
	}
	return priced
}

// priceAt returns a charge's price, if exactly one rate is for it.
func priceAt(among []rate, c Charge, region string) (usd float64, found bool) {
	matches := 0
	for _, r := range among {
		if r.line.Reaches(region) && MatchUsage(c.Usage, r.usage) {
			matches, usd = matches+1, c.Count*r.usd
		}
	}
	fits := c.Unknown && c.USD == 0 || usd < plausible*c.USD && c.USD < plausible*usd
	return usd, matches == 1 && c.Count > 0 && fits
}
