package bill

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// judge gives verdicts on the lines of one account.
type judge struct {
	*graph.Graph
	account graph.Account
	ofKind  func(kind string) []*graph.Node
}

// line returns nil for a line that costs nothing, and says nothing of any resource.
func (j judge) line(raw *graph.BillLine) *Line {
	l := &Line{BillLine: raw, USD: cents(raw.Total.USD)}
	causes := raw.Causes(j.Inventory.Kinds)
	found := j.find(raw, causes)
	l.Nodes, l.priced = found.nodes, found.priced
	switch unit := unitOf(causes); {
	case raw.Total.USD == 0 && !IsCounted(raw, causes):
		return nil
	case raw.Ended() && (unit != graph.Fees || len(l.Nodes) == 0):
		l.State, l.Reason, l.Nodes = Ended, lastBilled(raw), nil
	case len(causes) == 0 && IsTraffic(raw):
		l.State, l.Reason = Usage, "traffic or requests, which no one resource explains"
	case len(causes) == 0:
		j.undeclared(l)
	case unit == graph.Traffic:
		l.State, l.Reason = Usage, "traffic or requests of "+text.Plural(nounOf(causes))
	default:
		j.compare(l, causes, found)
	}
	return l
}

// IsCounted reports whether a line shows how many resources there are, even if it costs nothing, as under a reservation.
func IsCounted(l *graph.BillLine, causes []graph.BilledKind) bool {
	return !l.Ended() && unitOf(causes) == graph.Hours
}

// unitOf is the strictest of the causes' units, or Traffic if there are none.
func unitOf(causes []graph.BilledKind) graph.BillUnit {
	unit := graph.Traffic
	for _, c := range causes {
		unit = min(unit, c.Unit)
	}
	return unit
}

// nounOf names the resources that cause a line. Of several kinds it takes the shortest noun, which is the most general.
func nounOf(causes []graph.BilledKind) string {
	return slices.MinFunc(causes, func(a, b graph.BilledKind) int { return len(a.Noun) - len(b.Noun) }).Noun
}

func lastBilled(l *graph.BillLine) string {
	if l.Days == 1 {
		return "billed only on " + l.LastDay + "; a monthly fee looks the same"
	}
	return "last billed on " + l.LastDay
}

// seen is what a scan shows of a line.
type seen struct {
	nodes     []*graph.Node
	count     float64
	usd       float64 // if each resource were alone
	priced    float64 // with what they share counted once
	uncounted bool    // some resource's quantity is not known
	unpriced  bool    // nor is its cost
}

// find returns the resources that have a charge for the line. Traffic can come from any resource of its kind.
func (j judge) find(l *graph.BillLine, causes []graph.BilledKind) seen {
	var s seen
	usage, share := l.Usage(), map[*graph.Node]float64{}
	for _, cause := range causes {
		var all, charged []*graph.Node
		for _, n := range j.ofKind(cause.Name) {
			if !l.Reaches(n.Region) {
				continue
			}
			all = append(all, n)
			for _, c := range n.Charges {
				if !graph.MatchUsage(c.Usage, usage) {
					continue
				}
				if _, has := share[n]; !has {
					charged = append(charged, n)
				}
				share[n] += min(c.USD, n.Monthly)
				s.priced += min(c.USD, n.Monthly)
				s.count, s.usd, s.uncounted = s.count+c.Count, s.usd+c.USD, s.uncounted || c.Count == 0
				s.unpriced = s.unpriced || c.Unknown
			}
		}
		if cause.Unit == graph.Traffic || cause.Unit == graph.Uncounted && len(charged) == 0 {
			charged = all
			// What has some cost may have this one too. What is known to be free, as an empty bucket is, explains nothing.
			s.unpriced = s.unpriced || slices.ContainsFunc(all, func(n *graph.Node) bool { return n.Unpriced || n.Monthly > 0 })
		}
		s.nodes, s.uncounted = append(s.nodes, charged...), s.uncounted || cause.Unit == graph.Uncounted && len(charged) > 0
	}
	slices.SortStableFunc(s.nodes, func(a, b *graph.Node) int { return cmp.Compare(share[b], share[a]) })
	return s
}

const (
	daysAMonth = 30
	// slack allows for months of other lengths, and for sizes that change from day to day.
	slack = 1.15
	// loose is for comparing dollars, where list prices stand in for a region's own.
	loose = 2
)

// compare holds a line's quantity against that of its resources.
func (j judge) compare(l *Line, causes []graph.BilledKind, found seen) {
	unit, noun := unitOf(causes), nounOf(causes)
	for _, c := range causes {
		noun = cmp.Or(c.Counts, noun)
	}
	billed, short := l.Daily.Quantity*daysAMonth, false
	switch unit {
	case graph.Hours:
		billed = l.Daily.Quantity / 24
		short = billed > found.count+0.5
	case graph.Fees:
		billed = l.Total.Quantity
		short = billed > found.count+0.5 && l.Total.USD > slack*found.usd
	default:
		short = billed > slack*found.count+0.5 && l.Daily.USD*daysAMonth > slack*found.usd
	}
	switch {
	case len(l.Nodes) == 0 && unit == graph.Uncounted:
		j.unexplained(l, 1, "no "+noun+" is seen", kindsOf(causes))
	case len(l.Nodes) == 0:
		j.unexplained(l, 1, fmt.Sprintf("billed for %s, and none is seen", billedFor(billed, unit, noun)), kindsOf(causes))
	case found.uncounted && !found.unpriced && l.Daily.USD*daysAMonth > loose*found.usd+1:
		j.unexplained(l, 1-found.usd/(l.Daily.USD*daysAMonth),
			fmt.Sprintf("billed at %s, and what is seen is priced at %s", text.Money(l.Daily.USD*daysAMonth), text.Money(found.usd)), kindsOf(causes))
	case found.uncounted && !found.unpriced:
		l.State = Explained
	case found.uncounted:
		l.State, l.Reason = Explained, "their quantity is not read, so the amount is not checked"
	case short:
		verb := map[bool]string{true: "is", false: "are"}[found.count == 1]
		j.unexplained(l, 1-found.count/billed,
			fmt.Sprintf("billed for %s, and %s %s seen", billedFor(billed, unit, noun), number(found.count), verb), kindsOf(causes))
	default:
		l.State = Explained
	}
}

func kindsOf(causes []graph.BilledKind) []string {
	var kinds []string
	for _, c := range causes {
		kinds = append(kinds, c.Name)
	}
	return kinds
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
	if count >= 10 || math.Abs(count-math.Round(count)) < 0.1 && count >= 0.5 {
		return fmt.Sprintf("%.0f", count)
	}
	return fmt.Sprintf("%.1f", count)
}

// unexplained gives the verdict on a part of a line, and says why the scan may have missed resources of some kinds or types.
func (j judge) unexplained(l *Line, part float64, finding string, kinds []string) {
	why := j.whyUnseen(l, kinds)
	if why == "" {
		why = "what was deleted or stopped in the last two days is still on the bill, as is what runs only now and then"
	}
	l.State, l.Unexplained, l.Reason = Unexplained, cents(l.USD*part), finding+"; "+why
}

// whyUnseen returns what kept the scan from listing some kinds or types where a line is billed, or "".
func (j judge) whyUnseen(l *Line, kinds []string) string {
	regional := slices.ContainsFunc(kinds, func(name string) bool { return !j.Kind(name).Global }) || len(kinds) == 0
	switch {
	case regional && l.Region != graph.Global && !slices.Contains(j.account.Regions, l.Region):
		return l.Region + " was not scanned: add it with --region, or with p in the explorer"
	case regional && l.Region == graph.Global && !j.account.AllRegions && len(kinds) > 0 && j.HasKind(kinds[0]):
		return "the bill names no region: try --region all"
	}
	hides := func(gap graph.Gap) bool {
		return gap.Account == j.account.ID && l.Reaches(gap.Region) && !gap.Detail &&
			(gap.Kind == graph.WholeAccount || slices.Contains(kinds, gap.Kind))
	}
	if i := slices.IndexFunc(j.Inventory.Gaps, hides); i >= 0 {
		l.Hidden = true
		return j.Inventory.Gaps[i].String()
	}
	if i := slices.IndexFunc(j.Inventory.Blind, hides); i >= 0 {
		spot := j.Inventory.Blind[i]
		if spot.Denied && spot.Remedy != "" {
			return spot.String() + ", which " + spot.Remedy + " grants"
		}
		return spot.String()
	}
	return ""
}
