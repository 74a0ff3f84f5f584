package report

import (
	"fmt"
	"math"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// leastCost is the smallest cost that does not round to $0.00.
const leastCost = 0.005

// Price is a monthly estimate, with a count of the resources whose cost it leaves out.
type Price struct {
	Monthly  float64
	Unpriced int
}

// PriceOf is a resource's own price.
func PriceOf(n *graph.Node) Price {
	if n.Unpriced {
		return Price{n.Monthly, 1}
	}
	return Price{Monthly: n.Monthly}
}

// PriceOfAll adds up some resources and their parts, each once.
func PriceOfAll(nodes []*graph.Node) Price {
	total := graph.TotalOf(nodes)
	return Price{total.Monthly, total.Unpriced}
}

// PriceInAll adds up some resources with their parts, their members and all that is attached to them, each once. A row shows this.
func PriceInAll(nodes ...*graph.Node) Price {
	var total graph.Total
	for _, n := range graph.WithBelongings(nodes) {
		total.Add(n)
	}
	return Price{total.Monthly, total.Unpriced}
}

func (p Price) Plus(o Price) Price { return Price{p.Monthly + o.Monthly, p.Unpriced + o.Unpriced} }

// Free reports whether there is nothing to show.
func (p Price) Free() bool { return p.Monthly < leastCost && p.Unpriced == 0 }

// Short fits a column: "$12/mo", "?" or "$12/mo+?". An unknown price never looks free.
func (p Price) Short() string {
	switch {
	case p.Free():
		return ""
	case p.Unpriced == 0:
		return text.Money(p.Monthly)
	case p.Monthly < leastCost:
		return "?"
	}
	return text.Money(p.Monthly) + "+?"
}

// String is for a total: "$12/mo + ? (2 with no price)".
func (p Price) String() string {
	switch {
	case p.Unpriced == 0:
		return text.Money(p.Monthly)
	case p.Monthly < leastCost:
		return fmt.Sprintf("? (%d with no price)", p.Unpriced)
	}
	return fmt.Sprintf("%s + ? (%d with no price)", text.Money(p.Monthly), p.Unpriced)
}

// Cents returns the estimate in dollars, rounded to the cent.
func (p Price) Cents() float64 { return math.Round(p.Monthly*100) / 100 }

// Totals gives a count and a price: "3 resources, $12/mo".
func Totals(nodes []*graph.Node) string {
	return text.Count(len(nodes), "resource") + ", " + PriceOfAll(nodes).String()
}

// metricPrice is what CloudWatch bills for each metric that is asked for.
const metricPrice = 0.01 / 1000

// ManyMetrics is the number of metrics above which the operator is told the cost before they are read.
const ManyMetrics = 10_000

// MetricsCost says what reading some metrics will be billed.
func MetricsCost(metrics int) string {
	cost := float64(metrics) * metricPrice
	if cost < 0.01 {
		return text.Count(metrics, "CloudWatch metric") + ", which AWS bills at under $0.01"
	}
	return fmt.Sprintf("%s, which AWS bills at about $%.2f", text.Count(metrics, "CloudWatch metric"), cost)
}
