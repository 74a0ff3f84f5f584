package aws

import (
	"fmt"
	"math"
	"slices"
	"time"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// judge turns a resource's metrics into a verdict. One busy day proves use; idleness needs every metric, for the whole period.
func judge(r *graph.Resource, gauge *kind.Gauge, readings []*reading, now time.Time) *graph.Activity {
	if len(readings) == 0 {
		return &graph.Activity{State: graph.UseUnknown, Evidence: gauge.Unmeasured}
	}
	if gauge.Stores != nil {
		// CloudWatch may not have published today's or yesterday's size yet.
		var latest [2]int64
		for i, m := range readings {
			latest[i] = int64(slices.Max(m.daily[periodDays-3:]))
		}
		return &graph.Activity{State: graph.UseUnknown, Evidence: gauge.Standby, StoredBytes: latest[0], StoredObjects: latest[1]}
	}
	for _, m := range readings {
		if m.most() > m.IdleUpTo {
			return m.activity(graph.Active, m.busy(fmt.Sprintf("in the last %d days", periodDays)))
		}
	}
	first := readings[0]
	doubt := doubtOf(r, readings, now)
	if doubt != "" {
		activity := first.activity(graph.UseUnknown, doubt)
		activity.Unread = slices.ContainsFunc(readings, func(m *reading) bool { return m.problem != "" })
		read := !activity.Unread && !slices.ContainsFunc(readings, func(m *reading) bool { return m.points == 0 && !m.SilentWhenIdle })
		activity.Young = read && gauge.Standby == "" && now.Sub(r.Created) < graph.ActivityPeriod
		return activity
	}
	var quiet []string
	for _, m := range readings {
		outdone := slices.ContainsFunc(readings, func(other *reading) bool { return other.Noun == m.Noun && other.most() > m.most() })
		if !outdone && !slices.Contains(quiet, m.quiet()) {
			quiet = append(quiet, m.quiet())
		}
	}
	evidence := fmt.Sprintf("%s in %d days", text.List(quiet), periodDays)
	if gauge.Standby != "" {
		return first.activity(graph.UseUnknown, evidence+", but "+gauge.Standby)
	}
	return first.activity(graph.Inactive, evidence)
}

// doubtOf says why quiet metrics do not prove that a resource is idle, or returns "".
func doubtOf(r *graph.Resource, readings []*reading, now time.Time) string {
	for _, m := range readings {
		if m.problem != "" {
			return graph.MetricsUnread + m.problem
		}
	}
	if now.Sub(r.Created) < graph.ActivityPeriod {
		return fmt.Sprintf("it is quiet, but younger than %d days", periodDays)
	}
	reported := false
	for _, m := range readings {
		// The first and the last day may be cut off.
		whole := m.points >= periodDays-2
		reported = reported || whole
		if !whole && !m.SilentWhenIdle {
			return fmt.Sprintf("CloudWatch has %s for %d of the last %d days", m.Name, m.points, periodDays)
		}
	}
	if r.Created.IsZero() && !reported {
		return "it is quiet, but AWS does not say how old it is"
	}
	return ""
}

func (r *reading) most() float64 { return slices.Max(r.daily) }

func (r *reading) activity(state graph.Use, evidence string) *graph.Activity {
	activity := &graph.Activity{State: state, Evidence: evidence}
	if r.points > 0 || state == graph.Inactive {
		activity.Metric, activity.Daily = text.Plural(r.Noun), slices.Clone(r.daily)
		if r.Noun == "CPU" {
			activity.Metric = r.Noun
		}
	}
	return activity
}

func (r *reading) amount(value float64) string {
	switch r.Noun {
	case "CPU":
		return fmt.Sprintf("%.3g%% CPU", value)
	case "byte":
		return val.Size(int64(value))
	}
	return text.Count(int(math.Ceil(value)), r.Noun)
}

func (r *reading) busy(when string) string {
	if r.Peak {
		return "a peak of " + r.amount(r.most()) + " " + when
	}
	sum := 0.0
	for _, value := range r.daily {
		sum += value
	}
	return r.amount(sum) + " " + when
}

func (r *reading) quiet() string {
	switch {
	case r.most() == 0 && r.Noun == "byte":
		return "no traffic"
	case r.most() == 0:
		return "no " + r.Noun
	case r.Peak:
		return "at most " + r.amount(r.most())
	}
	return "at most " + r.amount(r.most()) + " a day"
}
