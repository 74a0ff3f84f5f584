package cli

import (
	"unsnarl/graph"
	"unsnarl/graph/report"
)

// meter is nil for a snapshot, and under --activity=false.
func (q *query) meter(b backend) graph.Meter {
	meter, _ := b.(graph.Meter)
	if q.activity != nil && !*q.activity {
		return nil
	}
	return meter
}

// reader makes the late reads of a command, and says what many metrics cost before it reads them.
func (a *app) reader(b backend, q *query) graph.Reader {
	return graph.Reader{Inspector: b, Meter: q.meter(b), AllActivity: q.activity != nil && *q.activity, Afford: func(metrics int) bool {
		if metrics > report.ManyMetrics {
			a.sayf("Reading %s. --activity=false reads none.", report.MetricsCost(metrics))
		}
		return true
	}}
}
