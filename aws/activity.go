package aws

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var getMetrics = api.For((*cloudwatch.Client).GetMetricData)

const (
	metricsPerCall = 500
	day            = 24 * time.Hour
	periodDays     = int(graph.ActivityPeriod / day)
)

// reading is one metric of one resource.
type reading struct {
	kind.Metric
	gauge  *kind.Gauge
	daily  []float64 // oldest first
	points int       // the days that have a value
	// problem says why the metric was not read completely.
	problem string
}

func gaugeOf(r *graph.Resource) (kind.Gauge, bool) {
	k := kind.Named(r.Kind)
	if k == nil || !k.Info().Measured && (!k.Info().Witnessed || r.ParkedUntil().IsZero()) {
		return kind.Gauge{}, false
	}
	gauge, err := k.Gauge(r)
	if err != nil {
		gauge.Unmeasured = err.Error()
	}
	if gauge.Unmeasured != "" {
		gauge.Metrics = nil
	}
	return gauge, true
}

// Metrics counts the CloudWatch metrics that Measure would read.
func (s *Session) Metrics(resources []*graph.Resource) int {
	count := 0
	for _, r := range resources {
		gauge, _ := gaugeOf(r)
		count += len(gauge.Metrics)
		if !r.ParkedUntil().IsZero() {
			count += len(gauge.Metrics)
		}
	}
	return count
}

// Measure returns copies of the resources that have metrics, with Activity set. A failed read gives UseUnknown.
func (s *Session) Measure(ctx context.Context, resources []*graph.Resource) []*graph.Resource {
	places := groupBy(resources, func(r *graph.Resource) graph.Key { return graph.Key{Account: r.Account, Region: r.Region} })
	measured, _ := api.Gather(places, func(here []*graph.Resource) ([]*graph.Resource, error) { // errors become evidence
		return s.measureIn(ctx, here), nil
	})
	return measured
}

// measureIn takes resources of one account and region.
func (s *Session) measureIn(ctx context.Context, resources []*graph.Resource) []*graph.Resource {
	var measured []*graph.Resource
	var gauges []*kind.Gauge
	for _, r := range resources {
		gauge, ok := gaugeOf(r)
		if ok {
			measured, gauges = append(measured, new(*r)), append(gauges, &gauge)
		}
	}
	// CloudWatch rounds an old start down, so whole hours keep the days where they are expected.
	now := time.Now()
	end := now.Truncate(time.Hour).Add(time.Hour)
	readings := val.Map(gauges, readingsOf)
	s.readMetrics(ctx, resources[0].Key, slices.Concat(readings...), end.Add(-graph.ActivityPeriod), end)
	whileParked := s.measureParked(ctx, measured, gauges, end)
	for i, r := range measured {
		lastUsed := val.Of(r.Activity).LastUsed
		if kind.Named(r.Kind).Info().Measured {
			r.Activity = judge(r, gauges[i], readings[i], now)
		} else {
			r.Activity = new(*cmp.Or(r.Activity, &graph.Activity{State: graph.UseUnknown, Evidence: "AWS has no metrics of its use"}))
		}
		r.Activity.LosesNothing, r.Activity.WhileParked, r.Activity.LastUsed = losesNothing(readings[i]), whileParked[r], lastUsed
		kind.Named(r.Kind).Resize(r)
	}
	return measured
}

func readingsOf(gauge *kind.Gauge) []*reading {
	return val.Map(gauge.Metrics, func(m kind.Metric) *reading { return &reading{Metric: m, gauge: gauge} })
}

// readMetrics fills each reading with a value per day, or sets its problem.
func (s *Session) readMetrics(ctx context.Context, place graph.Key, all []*reading, start, end time.Time) {
	_, _ = api.Gather(slices.Collect(slices.Chunk(all, metricsPerCall)), func(batch []*reading) ([]struct{}, error) {
		err := s.readBatch(ctx, place, batch, start, end)
		for _, r := range batch {
			if err != nil {
				r.problem = api.WithAction(err)
			}
		}
		return nil, nil
	})
}

func (s *Session) readBatch(ctx context.Context, place graph.Key, batch []*reading, start, end time.Time) error {
	in := &cloudwatch.GetMetricDataInput{StartTime: &start, EndTime: &end}
	for i, r := range batch {
		r.daily, r.problem = make([]float64, (end.Sub(start)+day-1)/day), "CloudWatch did not answer for "+r.Name
		in.MetricDataQueries = append(in.MetricDataQueries, r.query(fmt.Sprint("m", i)))
	}
	a, err := s.account(ctx, place.Account)
	if err != nil {
		return err
	}
	return api.Pages(ctx, a.Site(place.Region), (*cloudwatch.Client).GetMetricData, in, func(out *cloudwatch.GetMetricDataOutput) bool {
		for _, result := range out.MetricDataResults {
			i, err := strconv.Atoi(strings.TrimPrefix(val.Str(result.Id), "m"))
			if err == nil && i >= 0 && i < len(batch) {
				batch[i].add(result, start)
			}
		}
		return true
	})
}

func (r *reading) query(id string) types.MetricDataQuery {
	dimensions := r.Dimensions
	if dimensions == nil {
		dimensions = r.gauge.Dimensions
	}
	metric := &types.Metric{Namespace: &r.gauge.Namespace, MetricName: &r.Name}
	for _, name := range slices.Sorted(maps.Keys(dimensions)) {
		metric.Dimensions = append(metric.Dimensions, types.Dimension{Name: &name, Value: new(dimensions[name])})
	}
	stat := "Sum"
	if r.Peak {
		stat = "Maximum"
	}
	return types.MetricDataQuery{Id: &id, MetricStat: &types.MetricStat{Metric: metric, Period: new(int32(day.Seconds())), Stat: &stat}}
}

// add takes one page of a metric's values. Only the last page's status counts.
func (r *reading) add(result types.MetricDataResult, start time.Time) {
	r.problem = ""
	if result.StatusCode != types.StatusCodeComplete {
		r.problem = "CloudWatch answered " + string(result.StatusCode) + " for " + r.Name
	}
	for i, at := range result.Timestamps[:min(len(result.Timestamps), len(result.Values))] {
		index := min(max(0, int(at.Sub(start)/day)), len(r.daily)-1)
		r.daily[index] = max(r.daily[index], result.Values[i])
		r.points++
	}
}
