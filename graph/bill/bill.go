// Package bill holds an account's bill against a scan, and gives each line its resources or a reason.
package bill

import (
	"cmp"
	"math"
	"slices"

	"unsnarl/graph"
)

// State is the verdict on a line.
type State string

const (
	Unexplained State = "unexplained" // more is billed than is seen
	Explained   State = "explained"   // the resources that were found account for it
	Usage       State = "usage"       // traffic or requests, which no one resource explains
	Ended       State = "ended"       // it was not billed in the last two days
)

// States lists the states in the order in which they are shown.
var States = []State{Unexplained, Explained, Usage, Ended}

// Line is a line of the bill with its verdict. Its dollars are rounded to the cent, so that lines add up to their totals.
type Line struct {
	*graph.BillLine
	State  State
	Reason string
	// Nodes are the resources that cause it, the dearest first. For a usage type that no kind declares, they only may.
	Nodes       []*graph.Node
	USD         float64
	Unexplained float64 // the part of USD that no resource accounts for
	// Hidden means that a gap in the scan could hide what is unexplained.
	Hidden bool
	priced float64 // the part of USD that the resources' prices show
}

// Service is the lines of one service, with what is unexplained first.
type Service struct {
	Name  string
	Lines []*Line
	Sums
}

// Statement is one account's bill, with the services that have something unexplained first.
type Statement struct {
	*graph.Bill
	Services []*Service
	Sums
}

// Sums adds up some lines.
type Sums struct {
	USD float64
	// ByState splits USD. Of an unexplained line, the part that is seen counts as explained.
	ByState map[State]float64
	// LeftOut is the part of USD that is still billed, and that no price in the scan shows.
	LeftOut float64
}

// Add adds other sums to these.
func (s *Sums) Add(o Sums) {
	if s.ByState == nil {
		s.ByState = map[State]float64{}
	}
	s.USD, s.LeftOut = cents(s.USD+o.USD), cents(s.LeftOut+o.LeftOut)
	for state, usd := range o.ByState {
		s.ByState[state] = cents(s.ByState[state] + usd)
	}
}

// Sums is the line's part in a total.
func (l *Line) Sums() Sums {
	s := Sums{USD: l.USD, ByState: map[State]float64{l.State: l.USD}}
	if l.State == Unexplained {
		s.ByState = map[State]float64{Unexplained: l.Unexplained, Explained: l.USD - l.Unexplained}
	}
	if l.State != Ended {
		s.LeftOut = max(0, min(l.USD, l.current())-l.priced)
	}
	return s
}

func cents(usd float64) float64 { return math.Round(usd*100) / 100 }

// Reconcile holds each bill of a graph's inventory against the graph. What is most unexplained comes first.
func Reconcile(g *graph.Graph) []*Statement {
	if len(g.Inventory.Bills) == 0 {
		return nil
	}
	byKind := map[[2]string][]*graph.Node{}
	for _, n := range g.Nodes {
		key := [2]string{n.Account, n.Kind}
		byKind[key] = append(byKind[key], n)
	}
	var all []*Statement
	for _, b := range g.Inventory.Bills {
		j := judge{Graph: g, account: g.Inventory.Account(b.Account), spent: map[[2]string]int{},
			ofKind: func(kind string) []*graph.Node { return byKind[[2]string{b.Account, kind}] }}
		all = append(all, j.statement(b))
	}
	slices.SortStableFunc(all, func(a, b *Statement) int { return a.compare(b.Sums) })
	return all
}

func (j judge) statement(b *graph.Bill) *Statement {
	s, services := &Statement{Bill: b}, map[string]*Service{}
	for i := range b.Lines {
		l := j.line(&b.Lines[i])
		if l == nil {
			continue
		}
		service := services[l.Service]
		if service == nil {
			service = &Service{Name: l.Service}
			services[l.Service], s.Services = service, append(s.Services, service)
		}
		service.Lines = append(service.Lines, l)
		service.Add(l.Sums())
		s.Add(l.Sums())
	}
	for _, service := range s.Services {
		slices.SortFunc(service.Lines, func(a, b *Line) int {
			return cmp.Or(cmp.Compare(slices.Index(States, a.State), slices.Index(States, b.State)), a.Sums().compare(b.Sums()),
				cmp.Compare(a.UsageType, b.UsageType))
		})
	}
	slices.SortFunc(s.Services, func(a, b *Service) int { return cmp.Or(a.compare(b.Sums), cmp.Compare(a.Name, b.Name)) })
	return s
}

// compare puts the most unexplained first, and then the dearest.
func (s Sums) compare(o Sums) int {
	return cmp.Or(cmp.Compare(o.ByState[Unexplained], s.ByState[Unexplained]), cmp.Compare(o.USD, s.USD))
}

// AllLines returns the statement's lines in the order of its services.
func (s *Statement) AllLines() []*Line {
	var all []*Line
	for _, service := range s.Services {
		all = append(all, service.Lines...)
	}
	return all
}

// Total adds up some statements.
func Total(statements []*Statement) Sums {
	var total Sums
	for _, s := range statements {
		total.Add(s.Sums)
	}
	return total
}

// Revealed returns the billed resources that a scan shows only because the bill led to them: those in a region that it added, and
// those of no kind.
func Revealed(statements []*Statement) []*graph.Node {
	var found []*graph.Node
	seen := map[*graph.Node]bool{}
	for _, s := range statements {
		for _, l := range s.AllLines() {
			for _, n := range l.Nodes {
				added := slices.Contains(n.Graph.Inventory.Account(n.Account).FromBill, n.Region)
				if !seen[n] && l.State != Ended && (added || n.Kind == graph.Unsupported && n.Type != "") {
					seen[n], found = true, append(found, n)
				}
			}
		}
	}
	return found
}
