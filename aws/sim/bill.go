package sim

import (
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/costexplorer"
	"github.com/aws/aws-sdk-go-v2/service/costexplorer/types"
)

// Charge is what one usage type costs each day, up to yesterday.
type Charge struct {
	Service, UsageType, Region string
	USD, Quantity              float64
	RecordType                 string // Usage by default
	Account                    string // the account's own by default
	Ended                      int    // how many days ago it was last billed, if before yesterday
}

// Bill adds charges to what Cost Explorer reports.
func (a *Account) Bill(charges ...Charge) {
	defer a.lock()()
	for _, c := range charges {
		if c.RecordType == "" {
			c.RecordType = "Usage"
		}
		if c.Account == "" {
			c.Account = a.opts.AccountID
		}
		a.charges = append(a.charges, c)
	}
}

func (c Charge) dimension(key string) string {
	return map[string]string{"SERVICE": c.Service, "USAGE_TYPE": c.UsageType, "REGION": c.Region, "RECORD_TYPE": c.RecordType,
		"LINKED_ACCOUNT": c.Account}[key]
}

func (c Charge) passes(filter *types.Expression) bool {
	switch {
	case filter == nil:
		return true
	case filter.Dimensions != nil:
		return slices.Contains(filter.Dimensions.Values, c.dimension(string(filter.Dimensions.Key)))
	}
	return !slices.ContainsFunc(filter.And, func(part types.Expression) bool { return !c.passes(&part) })
}

// getCostAndUsage answers with a period for each day, whatever the granularity, and with the first half of them on the first page.
func (a *Account) getCostAndUsage(in *costexplorer.GetCostAndUsageInput) (*costexplorer.GetCostAndUsageOutput, error) {
	if in.TimePeriod == nil {
		return nil, refuse("ValidationException", "A time period is required.")
	}
	start, _ := time.Parse(time.DateOnly, *in.TimePeriod.Start)
	end, _ := time.Parse(time.DateOnly, *in.TimePeriod.End)
	out, middle := &costexplorer.GetCostAndUsageOutput{}, start.Add(end.Sub(start)/2).Truncate(day)
	if in.NextPageToken == nil {
		end, out.NextPageToken = middle, new("more")
	} else {
		start = middle
	}
	for date := start; date.Before(end); date = date.Add(day) {
		result := types.ResultByTime{TimePeriod: &types.DateInterval{Start: new(date.Format(time.DateOnly))}}
		for _, c := range a.charges {
			if c.passes(in.Filter) && int(a.now.Sub(date)/day) >= max(1, c.Ended) {
				result.Groups = append(result.Groups, c.group(in))
			}
		}
		out.ResultsByTime = append(out.ResultsByTime, result)
	}
	return out, nil
}

func (c Charge) group(in *costexplorer.GetCostAndUsageInput) types.Group {
	g := types.Group{Metrics: map[string]types.MetricValue{}}
	for _, by := range in.GroupBy {
		g.Keys = append(g.Keys, c.dimension(*by.Key))
	}
	for _, metric := range in.Metrics {
		amount, unit := c.USD, "USD"
		if metric == "UsageQuantity" {
			amount, unit = c.Quantity, "N/A"
		}
		g.Metrics[metric] = types.MetricValue{Amount: new(strconv.FormatFloat(amount, 'f', -1, 64)), Unit: &unit}
	}
	return g
}
