package aws

import (
	"context"
	"slices"
	"strings"

	explorer "github.com/aws/aws-sdk-go-v2/service/resourceexplorer2"
	"github.com/aws/aws-sdk-go-v2/service/resourceexplorer2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

var _ = api.Register(api.Service{IAM: "resource-explorer-2", CLI: "resource-explorer-2", Calls: api.Limit{Burst: 5, Refill: 5}},
	explorer.NewFromConfig)

var (
	listIndexes = api.For((*explorer.Client).ListIndexes)
	searchIndex = api.For((*explorer.Client).Search)
)

// placesOf returns the accounts and regions where a resource may be: from its ARN, or from Resource Explorer for an id in an organisation.
// That index lags and omits kinds, so it is only a hint. If it has no answer, every account and region is returned.
func placesOf(ctx context.Context, accounts []*account, ref string, askIndex bool) []graph.Key {
	var all []graph.Key
	for _, a := range accounts {
		for _, region := range a.Regions {
			all = append(all, graph.Key{Account: a.ID, Region: region})
		}
	}
	arn, isARN := names.ParseARN(ref)
	hints := []graph.Key{{Account: arn.Account, Region: arn.Region}}
	if !isARN && askIndex {
		hints = accounts[0].searchIndex(ctx, ref)
	}
	likely := val.Where(all, func(place graph.Key) bool {
		return slices.ContainsFunc(hints, func(hint graph.Key) bool {
			return (hint.Account == "" || hint.Account == place.Account) && (hint.Region == "" || hint.Region == place.Region)
		})
	})
	if len(likely) == 0 {
		return all
	}
	return likely
}

// searchIndex returns the places where the aggregator index has an id. It searches
// only where an index exists, because a first search in a region would create one.
func (a *account) searchIndex(ctx context.Context, id string) []graph.Key {
	indexes, err := api.Call(ctx, a.Site(a.Config.Region), (*explorer.Client).ListIndexes,
		&explorer.ListIndexesInput{Type: types.IndexTypeAggregator})
	if err != nil || len(indexes.Indexes) == 0 || indexes.Indexes[0].Type != types.IndexTypeAggregator {
		return nil
	}
	found, err := api.Call(ctx, a.Site(val.Str(indexes.Indexes[0].Region)), (*explorer.Client).Search,
		&explorer.SearchInput{QueryString: new(`"` + id + `"`), MaxResults: new(int32(100))})
	if err != nil {
		return nil
	}
	exact := val.Where(found.Resources, func(r types.Resource) bool { return strings.HasSuffix(val.Str(r.Arn), "/"+id) })
	return val.Map(exact, func(r types.Resource) graph.Key {
		return graph.Key{Account: val.Str(r.OwningAccountId), Region: val.Str(r.Region)}
	})
}
