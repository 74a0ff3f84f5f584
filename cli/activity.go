package cli

import (
	"unsnarl/graph/query"
	"unsnarl/graph/report"
)

// reads returns the source of a command's deferred reads. It prints the cost before reading many metrics.
func (a *app) reads(b backend, q *request) query.Reads {
	afford := func(metrics int) bool {
		if metrics > report.ManyMetrics {
			a.sayf("Reading %s. --activity=false reads none.", report.MetricsCost(metrics))
		}
		return true
	}
	return query.Reads{From: b, NoMetrics: a.flags.from != "" || q.noMetrics(), AllMetrics: q.activity != nil && *q.activity,
		Afford: afford}
}

func (q *request) noMetrics() bool { return q.activity != nil && !*q.activity }
