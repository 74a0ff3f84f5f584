package bill

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// seen is what a scan shows of a line.
type seen struct {
	nodes     []*graph.Node
	count     float64
	usd       float64 // if each resource were alone
	priced    float64 // with what they share counted once
	uncounted bool    // some resource's quantity is not known
	unpriced  bool    // nor is its cost
}

// find returns the resources that have a charge for the line. Where a kind has none, and its charges would not tell its resources
// apart, it returns them all: any could cause it.
func (j judge) find(l *graph.BillLine, causes []graph.BilledKind) seen {
	var s seen
	var others []*graph.Node
	usage, share := l.Usage(), map[*graph.Node]float64{}
	for _, cause := range causes {
		anyOfThem := cause.Unit >= graph.Uncounted || cause.Unit == graph.Months && !strings.Contains(cause.Usage, "*")
		for _, n := range j.ofKind(cause.Name) {
			if !l.Reaches(n.Region) {
				continue
			}
			if priced, charged := s.add(n, l, usage); charged {
				s.nodes, share[n] = append(s.nodes, n), priced
			} else if anyOfThem {
				others = append(others, n)
			}
		}
	}
	slices.SortStableFunc(s.nodes, func(a, b *graph.Node) int { return cmp.Compare(share[b], share[a]) })
	if unit := unitOf(causes); len(s.nodes) == 0 || unit == graph.Traffic {
		s.nodes = append(s.nodes, others...)
		// The unknown part of a resource's price may be this line, as with a large bucket's storage classes.
		s.uncounted = unit == graph.Uncounted
		s.unpriced = slices.ContainsFunc(others, func(n *graph.Node) bool { return n.Resource.Unpriced })
	}
	return s
}

// add adds a resource's charges for a line, and returns their part in its price.
func (s *seen) add(n *graph.Node, l *graph.BillLine, usage string) (priced float64, charged bool) {
	for _, c := range n.Charges {
		if l.Covers(c, usage) {
			priced, charged = priced+min(c.USD, n.Monthly), true
			s.count, s.usd = s.count+c.Count, s.usd+c.USD
			s.uncounted, s.unpriced = s.uncounted || c.Count == 0, s.unpriced || c.Unknown
		}
	}
	s.priced += priced
	return priced, charged
}

const (
	daysAMonth = 30
	// slack allows for months of other lengths, and for sizes that change from day to day.
	slack = 1.15
	// loose is for comparing dollars, where list prices stand in for a region's own.
	loose = 2
	// trifle is the most dollars a month that half a unit may hide, as when one instance of a fleet replaces another.
	trifle = 25
)

// excess returns how many units a line bills for now, and whether that is more than is seen.
func (l *Line) excess(unit graph.BillUnit, found seen) (billed float64, more bool) {
	switch unit {
	case graph.Hours:
		billed = l.Daily.Quantity / 24
		return billed, billed > found.count+0.5 || billed > 1.05*found.count && l.current()*(1-found.count/billed) > trifle
	case graph.Fees:
		return l.Total.Quantity, l.Total.Quantity > found.count+0.5 && l.Total.USD > slack*found.usd
	}
	billed = l.Daily.Quantity * daysAMonth
	return billed, billed > slack*found.count+0.5 && l.current() > slack*found.usd
}

// compare holds a line's quantity against that of its resources, or else its cost against their prices.
func (j judge) compare(l *Line, causes []graph.BilledKind, found seen) {
	unit, noun, kinds := unitOf(causes), nounOf(causes), kindsOf(causes)
	for _, c := range causes {
		noun = cmp.Or(c.Counts, noun)
	}
	switch billed, more := l.excess(unit, found); {
	case len(l.Nodes) == 0 && unit >= graph.Uncounted:
		j.unexplained(l, 1, "no "+noun+" is seen", kinds)
	case len(l.Nodes) == 0:
		j.unexplained(l, 1, fmt.Sprintf("billed for %s, and none is seen", billedFor(billed, unit, noun)), kinds)
	case found.uncounted && found.unpriced:
		l.State, l.Reason = Explained, "their quantity is not read, so the amount is not checked"
	case found.uncounted && l.current() > loose*found.usd+1:
		l.State, l.Unexplained = Unexplained, cents(l.USD*(1-found.usd/l.current()))
		l.Reason = fmt.Sprintf("billed at %s, and the scan's prices show %s of that; %s", text.Money(l.current()), text.Money(found.usd),
			cmp.Or(j.whyUnseen(l, kinds), "it may be for what unsnarl does not read of these: look at them in the console"))
	case !found.uncounted && more:
		verb := map[bool]string{true: "is", false: "are"}[found.count == 1]
		j.unexplained(l, 1-found.count/billed,
			fmt.Sprintf("billed for %s, and %s %s seen", billedFor(billed, unit, noun), number(found.count), verb), kinds)
	default:
		l.State = Explained
	}
}

// billedFor words a quantity: "3 NAT gateways", "500 GB" or "6 hours a day".
func billedFor(count float64, unit graph.BillUnit, noun string) string {
	switch {
	case unit == graph.Hours && count < 0.95:
		return text.Count(max(1, int(math.Round(count*24))), "hour") + " a day"
	case number(count) == "1" || noun == "GB" || noun == "IOPS":
		return number(count) + " " + noun
	}
	return number(count) + " " + text.Plural(noun)
}

// number writes a count with a decimal only where that tells something.
func number(count float64) string {
	if count >= 10 || count == 0 || math.Abs(count-math.Round(count)) < 0.05 && count >= 0.5 {
		return fmt.Sprintf("%.0f", count)
	}
	return fmt.Sprintf("%.1f", count)
}
