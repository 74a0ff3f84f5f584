package billing

import (
	"cmp"
	"context"
	"math"
	"regexp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/costexplorer/types"

	"unsnarl/aws/internal/api"
	"unsnarl/graph"
)

// place is what a usage type came to in one region, over all services.
type place struct {
	region string
	graph.Amount
}

// locate gives each line its region, and its part that was on demand. A query takes two keys at most, so that needs a second.
// A third finds the regions of what a commitment covers in full.
func locate(ctx context.Context, at *api.Site, bill *graph.Bill, lines []graph.BillLine) error {
	plain, err := placesOf(ctx, at, bill, onDemand)
	var covered map[string][]place
	if err == nil && slices.ContainsFunc(lines, func(l graph.BillLine) bool { return plain[l.UsageType] == nil }) {
		covered, err = placesOf(ctx, at, bill, committed)
	}
	inAllServices := map[string]float64{}
	for _, l := range lines {
		inAllServices[l.UsageType] += l.Total.Quantity
	}
	for i := range lines {
		l := &lines[i]
		l.Region = regionAmong(slices.Concat(plain[l.UsageType], covered[l.UsageType]), l.Total.USD)
		var uncovered graph.Amount
		for _, p := range plain[l.UsageType] {
			uncovered = uncovered.Plus(p.Amount)
		}
		switch all := inAllServices[l.UsageType]; {
		case uncovered.Quantity >= 0.99*all:
			l.OnDemand = l.Total
		case l.Total.Quantity == all:
			l.OnDemand = uncovered
		}
	}
	return err
}

// placesOf returns the places of each usage type.
func placesOf(ctx context.Context, at *api.Site, bill *graph.Bill, records []string) (map[string][]place, error) {
	byRegion, err := query(ctx, at, bill, types.GranularityMonthly, "REGION", records)
	places := map[string][]place{}
	for key, periods := range byRegion {
		places[key.usageType] = append(places[key.usageType], place{key.name, sum(periods)})
	}
	return places, err
}

// regionName also finds the parent region of a local zone, such as us-west-2-lax-1.
var regionName = regexp.MustCompile(`^[a-z]{2,4}(-[a-z]+)+-\d+`)

// regionAmong picks a line's region. A usage type has several only if it has no prefix, as with "Request" in two services.
func regionAmong(places []place, usd float64) string {
	if len(places) == 0 {
		return graph.Global
	}
	nearest := slices.MinFunc(places, func(a, b place) int {
		return cmp.Or(cmp.Compare(math.Abs(a.USD-usd), math.Abs(b.USD-usd)), cmp.Compare(a.region, b.region))
	})
	return cmp.Or(regionName.FindString(nearest.region), graph.Global)
}
