// Package firewall holds the kinds of Network Firewall.
package firewall

import (
	"github.com/aws/aws-sdk-go-v2/service/networkfirewall"
	"github.com/aws/aws-sdk-go-v2/service/networkfirewall/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "network-firewall", CLI: "network-firewall", Sparse: true,
	Calls:   api.Limit{Burst: 10, Refill: 5},
	Classes: map[string]error{"InvalidOperationException": graph.ErrInUse},
}, networkfirewall.NewFromConfig)

var retag = kind.RetagWith(
	(*networkfirewall.Client).TagResource, func(r *graph.Resource, tags map[string]string) *networkfirewall.TagResourceInput {
		tag := func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} }
		return &networkfirewall.TagResourceInput{ResourceArn: &r.ARN, Tags: kind.TagList(tags, tag)}
	},
	(*networkfirewall.Client).UntagResource, func(r *graph.Resource, keys []string) *networkfirewall.UntagResourceInput {
		return &networkfirewall.UntagResourceInput{ResourceArn: &r.ARN, TagKeys: keys}
	})
