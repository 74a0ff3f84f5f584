package bill

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// judge gives verdicts on the lines of one account.
type judge struct {
	*graph.Graph
	account graph.Account
	ofKind  func(kind string) []*graph.Node
	// spent counts, for each region and type of no kind, the resources that explain a line already.
	spent map[[2]string]int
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
	case raw.Ended() && (unit != graph.Fees || len(l.Nodes) == 0 && j.whyUnseen(l, kindsOf(causes)) == ""):
		l.State, l.Reason, l.Nodes = Ended, lastBilled(raw), nil
	case len(causes) == 0 && raw.IsTraffic():
		l.State, l.Reason = Usage, "traffic or requests, which no one resource explains"
	case len(causes) == 0:
		j.undeclared(l)
	case unit == graph.Traffic && (len(l.Nodes) > 0 || raw.IsTraffic()):
		l.State, l.Reason = Usage, "traffic or requests of "+text.Plural(nounOf(causes))
	default:
		j.compare(l, causes, found)
	}
	if l.State == Explained && !raw.Ended() && l.current() < l.USD/loose {
		l.Reason = text.Clauses(l.Reason, "it has fallen to "+text.Money(l.current()))
	}
	return l
}

// current is what a month would cost at the rate of the last two days.
func (l *Line) current() float64 { return l.Daily.USD * daysAMonth }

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

func kindsOf(causes []graph.BilledKind) []string {
	var kinds []string
	for _, c := range causes {
		kinds = append(kinds, c.Name)
	}
	return kinds
}

// unexplained gives the verdict on a part of a line, and says why the scan may have missed resources of some kinds or types.
func (j judge) unexplained(l *Line, part float64, finding string, kinds []string) {
	why := j.whyUnseen(l, kinds)
	if why == "" {
		why = "it may run only now and then, or have gone lately; the bill lags, so look again in two days"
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
