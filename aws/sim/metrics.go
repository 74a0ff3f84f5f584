package sim

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/types"
)

// load is how busy a resource is. A resource with no load reports no metrics.
type load int

const (
	idle load = iota + 1
	busy
)

// Idle makes a resource report idle metrics, and returns its id.
func (a *Account) Idle(id string) string { return a.setLoad(id, idle) }

// Busy makes a resource report busy metrics, with quieter weekends, and returns its id.
func (a *Account) Busy(id string) string { return a.setLoad(id, busy) }

func (a *Account) setLoad(id string, l load) string {
	defer a.lock()()
	a.named(id).load = l
	return id
}

// levels holds a metric's value when idle and when busy. Any other metric is a count: none when idle, thousands when busy.
var levels = map[string][2]float64{
	"CPUUtilization":      {0.4, 62},
	"NetworkIn":           {20e3, 9e9},
	"NetworkOut":          {20e3, 4e9},
	"Throttles":           {0, 0},
	"DatabaseConnections": {0, 40},
}

var week = [7]float64{0.25, 0.85, 1, 0.9, 0.95, 0.7, 0.3}

func (r *resource) level(metric string, at time.Time) float64 {
	level := cmp.Or(levels[metric], [2]float64{0, 12_000})
	if r.load == idle {
		return level[0]
	}
	return level[1] * week[at.Weekday()]
}

// getMetricData answers each plain query with a point for each period of the resource's life, the newest first.
func (a *Account) getMetricData(in *cloudwatch.GetMetricDataInput) (*cloudwatch.GetMetricDataOutput, error) {
	if len(in.MetricDataQueries) > 500 {
		return nil, refuse("ValidationError", "The collection MetricDataQueries must not have a size greater than 500.")
	}
	loaded := map[string]*resource{}
	for _, r := range a.byKey {
		if r.load != 0 && a.listed(r) {
			// A load balancer's dimension is the end of its ARN.
			_, path, _ := strings.Cut(r.arn, ":loadbalancer/")
			loaded[cmp.Or(path, r.id)] = r
			if r.kind == kQueue {
				loaded[r.name] = r
			}
		}
	}
	out := &cloudwatch.GetMetricDataOutput{}
	for _, query := range in.MetricDataQueries {
		result := types.MetricDataResult{Id: query.Id, StatusCode: types.StatusCodeComplete}
		if stat := query.MetricStat; stat != nil {
			// CloudFront's metrics also have a region, which is always the same.
			named := where(stat.Metric.Dimensions, func(d types.Dimension) bool { return text(d.Value) != "Global" })
			if text(stat.Metric.MetricName) == "NumberOfObjects" {
				a.addObjectCount(&result, in, text(named[0].Value))
			} else if len(named) == 1 {
				addPoints(&result, in, stat, loaded[text(named[0].Value)])
			}
		}
		out.MetricDataResults = append(out.MetricDataResults, result)
	}
	return out, nil
}

func addPoints(result *types.MetricDataResult, in *cloudwatch.GetMetricDataInput, stat *types.MetricStat, r *resource) {
	period := time.Duration(*stat.Period) * time.Second
	for at := *in.StartTime; r != nil && period > 0 && at.Before(*in.EndTime); at = at.Add(period) {
		if at.Add(period).Before(r.created) {
			continue
		}
		place := 0
		if in.ScanBy == types.ScanByTimestampAscending {
			place = len(result.Values)
		}
		result.Timestamps = slices.Insert(result.Timestamps, place, at)
		result.Values = slices.Insert(result.Values, place, r.level(text(stat.Metric.MetricName), at))
	}
}

// addObjectCount answers with yesterday's count of a bucket's object versions.
func (a *Account) addObjectCount(result *types.MetricDataResult, in *cloudwatch.GetMetricDataInput, name string) {
	if bucket := a.byKey[key{kBucket, name}]; a.listed(bucket) {
		result.Timestamps, result.Values = []time.Time{in.EndTime.Add(-24 * time.Hour)}, []float64{float64(len(a.users(bucket, kObject)))}
	}
}
