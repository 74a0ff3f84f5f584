// Package billing reads an account's bill from Cost Explorer.
package billing

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/costexplorer"
	"github.com/aws/aws-sdk-go-v2/service/costexplorer/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{IAM: "ce", CLI: "ce", Calls: api.Limit{Burst: 5, Refill: 2}, Home: "us-east-1"},
	costexplorer.NewFromConfig)

// Call is the one call that reads a bill. AWS charges a cent for each page.
var Call = api.For((*costexplorer.Client).GetCostAndUsage)

var _ = api.PagedBy(func(in *costexplorer.GetCostAndUsageInput, out *costexplorer.GetCostAndUsageOutput) bool {
	in.NextPageToken = out.NextPageToken
	return val.Str(out.NextPageToken) != ""
})

const (
	days = 30
	// The amortised cost gives usage under a reservation or a savings plan its share of that. Its unblended cost would mislead.
	costMetric, quantityMetric = "AmortizedCost", "UsageQuantity"
	// attempts is how often a query is begun, if AWS updates the data between its pages.
	attempts = 3
)

// These are the record types of usage. The others are credits, refunds, tax, discounts, support and the fees of commitments.
var onDemand, committed = []string{"Usage"}, []string{"DiscountedUsage", "SavingsPlanCoveredUsage"}

// Read asks for one account's last 30 days.
func Read(ctx context.Context, at *api.Site, account string, now time.Time) (*graph.Bill, error) {
	day := func(offset int) string { return now.UTC().AddDate(0, 0, offset).Format(time.DateOnly) }
	bill := &graph.Bill{Account: account, From: day(-days), To: day(0), Read: now, Lines: []graph.BillLine{}}
	byService, err := query(ctx, at, bill, types.GranularityDaily, "SERVICE", slices.Concat(onDemand, committed))
	if err != nil || len(byService) == 0 {
		return bill, err
	}
	var lines []graph.BillLine
	for key, periods := range byService {
		l := graph.BillLine{Service: key.name, UsageType: key.usageType, Total: sum(periods), Days: len(periods),
			LastDay: slices.Max(slices.Collect(maps.Keys(periods)))}
		last, before := periods[day(-1)], periods[day(-2)]
		l.Daily = graph.Amount{USD: max(last.USD, before.USD), Quantity: max(last.Quantity, before.Quantity)}
		identify(&l)
		lines = append(lines, l)
	}
	slices.SortFunc(lines, func(a, b graph.BillLine) int {
		return cmp.Or(cmp.Compare(a.Service, b.Service), cmp.Compare(a.UsageType, b.UsageType))
	})
	if err := locate(ctx, at, bill, lines); err != nil {
		return bill, err
	}
	bill.Lines = lines
	return bill, nil
}

// group is a usage type with a service or a region.
type group struct{ name, usageType string }

// periods holds amounts by the first day of their period. It has none that is zero.
type periods map[string]graph.Amount

func sum(all periods) graph.Amount {
	var total graph.Amount
	for _, start := range slices.Sorted(maps.Keys(all)) {
		total = total.Plus(all[start])
	}
	return total
}

func query(ctx context.Context, at *api.Site, bill *graph.Bill, step types.Granularity, by string, records []string,
) (map[group]periods, error) {
	in := &costexplorer.GetCostAndUsageInput{
		TimePeriod: &types.DateInterval{Start: &bill.From, End: &bill.To}, Granularity: step, Metrics: []string{costMetric, quantityMetric},
		GroupBy: []types.GroupDefinition{
			{Type: types.GroupDefinitionTypeDimension, Key: &by}, {Type: types.GroupDefinitionTypeDimension, Key: new("USAGE_TYPE")}},
		// A management account would see all its members.
		Filter: &types.Expression{And: []types.Expression{
			{Dimensions: &types.DimensionValues{Key: types.DimensionLinkedAccount, Values: []string{bill.Account}}},
			{Dimensions: &types.DimensionValues{Key: types.DimensionRecordType, Values: records}}}},
	}
	for attempt := 1; ; attempt++ {
		found := map[group]periods{}
		var malformed error
		err := api.Pages(ctx, at, (*costexplorer.Client).GetCostAndUsage, in, func(out *costexplorer.GetCostAndUsageOutput) bool {
			malformed = addPage(found, out)
			return malformed == nil
		})
		if failure, ok := errors.AsType[*api.Error](err); !ok || failure.Code != "RequestChangedException" || attempt == attempts {
			return found, cmp.Or(err, malformed)
		}
	}
}

func addPage(found map[group]periods, out *costexplorer.GetCostAndUsageOutput) error {
	for _, result := range out.ResultsByTime {
		start := val.Str(val.Of(result.TimePeriod).Start)
		for _, g := range result.Groups {
			amount, err := amountOf(g)
			if err != nil {
				return err
			}
			key := group{g.Keys[0], g.Keys[1]}
			if amount == (graph.Amount{}) {
				continue
			}
			if found[key] == nil {
				found[key] = periods{}
			}
			found[key][start] = found[key][start].Plus(amount)
		}
	}
	return nil
}

func amountOf(g types.Group) (graph.Amount, error) {
	cost := g.Metrics[costMetric]
	usd, costErr := strconv.ParseFloat(val.Str(cost.Amount), 64)
	quantity, quantityErr := strconv.ParseFloat(val.Str(g.Metrics[quantityMetric].Amount), 64)
	switch unit := cmp.Or(val.Str(cost.Unit), "USD"); {
	case len(g.Keys) != 2 || costErr != nil || quantityErr != nil || math.IsNaN(usd+quantity) || math.IsInf(usd+quantity, 0):
		return graph.Amount{}, fmt.Errorf("its reply has no amount for %q", strings.Join(g.Keys, " "))
	case unit != "USD":
		return graph.Amount{}, fmt.Errorf("its amounts are in %q, and unsnarl's prices are in US dollars", unit)
	}
	return graph.Amount{USD: usd, Quantity: quantity}, nil
}

// Explain words a failure to read the bill in one line, with its remedy.
func Explain(err error) string {
	failure, _ := errors.AsType[*api.Error](err)
	switch {
	case failure != nil && strings.Contains(failure.Message, "not enabled"), failure != nil && failure.Code == "DataUnavailableException":
		return "Cost Explorer is switched off, or has no data yet; open it once in the billing console, and try again in a day (" +
			Call.Action() + ": " + failure.Code + ")"
	case errors.Is(err, graph.ErrDenied):
		return Call.Action() + " is denied; unsnarl policy grants it, and a member account also needs its organisation to allow Cost Explorer"
	}
	return fmt.Sprintf("Cost Explorer's %s failed (%v); try again later", Call.Name, err)
}
