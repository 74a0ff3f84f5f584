package aws

import (
	"cmp"
	"context"
	"slices"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

// metricsKept is how long CloudWatch keeps a metric.
const metricsKept = 455 * day

// measureParked looks for signs that parked resources have been used since they were parked.
func (s *Session) measureParked(
	ctx context.Context, resources []*graph.Resource, gauges []*kind.Gauge, end time.Time,
) map[*graph.Resource]*graph.WhileParked {
	type parking struct {
		*graph.Resource
		gauge    *kind.Gauge
		since    time.Time
		readings []*reading
	}
	var parked []parking
	byStart := map[time.Time][]*reading{}
	for i, r := range resources {
		if r.ParkedUntil().IsZero() {
			continue
		}
		p := parking{Resource: r, gauge: gauges[i], since: r.QuietFrom(time.Now())}
		if oldest := end.Add(-metricsKept); p.since.Before(oldest) {
			p.since = oldest
		}
		if p.gauge.Stores == nil && p.since.Before(end) {
			p.readings = readingsOf(p.gauge)
			byStart[p.since] = append(byStart[p.since], p.readings...)
		}
		parked = append(parked, p)
	}
	for start, readings := range byStart {
		s.readMetrics(ctx, resources[0].Key, readings, start, end)
	}
	evidence, _ := api.Gather(parked, func(p parking) ([]*graph.WhileParked, error) { // errors become evidence
		k, a, err := s.locate(ctx, p.Key)
		if err != nil {
			return []*graph.WhileParked{{Unread: err.Error()}}, nil
		}
		found, witnessed := k.UsedSince(kind.NewLook(ctx, a.Site(p.Region), nil), p.Resource, p.since)
		if !witnessed {
			found.Silent = p.gauge.Unmeasured
		}
		judgeParked(&found, k.Info(), p.readings, p.since)
		return []*graph.WhileParked{&found}, nil
	})
	all := map[*graph.Resource]*graph.WhileParked{}
	for i, p := range parked {
		all[p.Resource] = evidence[i]
	}
	return all
}

// judgeParked adds the metrics' evidence. A resource that was switched off should show zero, so IdleUpTo does not apply to it.
func judgeParked(found *graph.WhileParked, info graph.Kind, readings []*reading, since time.Time) {
	for _, m := range readings {
		quietUpTo := m.IdleUpTo
		if info.Parks && !info.Restarts {
			quietUpTo = 0
		}
		switch when := "since " + since.Format(time.DateOnly); {
		case m.most() > quietUpTo:
			found.Used = cmp.Or(found.Used, m.busy(when))
		case m.problem != "":
			found.Unread = cmp.Or(found.Unread, "its metrics could not be read: "+m.problem)
		case m.points == 0 && !m.SilentWhenIdle:
			found.Silent = cmp.Or(found.Silent, "CloudWatch has no "+m.Name+" "+when)
		}
	}
}

// losesNothing reports whether the Metric.Lost metrics were all read, and are all zero.
func losesNothing(readings []*reading) bool {
	lost := slices.DeleteFunc(slices.Clone(readings), func(m *reading) bool { return !m.Lost })
	return len(lost) > 0 && !slices.ContainsFunc(lost, func(m *reading) bool { return m.problem != "" || m.most() > 0 })
}
