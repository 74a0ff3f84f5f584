package elbv2

import (
	"maps"
	"slices"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const resourceInUse = "ResourceInUse"

var (
	page = new(int32(400))
)

var tags = kind.TagsInBatches(20, (*elb.Client).DescribeTags,
	func(arns []string) *elb.DescribeTagsInput { return &elb.DescribeTagsInput{ResourceArns: arns} },
	func(out *elb.DescribeTagsOutput) []types.TagDescription { return out.TagDescriptions },
	func(t types.TagDescription) *string { return t.ResourceArn })

var retag = kind.RetagWith(
	(*elb.Client).AddTags, func(r *graph.Resource, tags map[string]string) *elb.AddTagsInput {
		list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		return &elb.AddTagsInput{ResourceArns: []string{r.ID}, Tags: list}
	},
	(*elb.Client).RemoveTags, func(r *graph.Resource, keys []string) *elb.RemoveTagsInput {
		return &elb.RemoveTagsInput{ResourceArns: []string{r.ID}, TagKeys: keys}
	})

// balancerName reads a name from an ARN such as ...:loadbalancer/app/NAME/ID.
func balancerName(arn string) string {
	part := strings.Split(arn, "/")
	if len(part) > 2 {
		return part[2]
	}
	return arn
}

// ofKubernetes recognises a name that a Kubernetes controller generated.
func ofKubernetes(name string) bool { return strings.HasPrefix(name, "k8s-") }

// settings holds attributes by their keys.
type settings map[string]string

// changesFrom returns the settings that differ from a new resource's, in batches that fit one call. Defaults are left out because AWS
// rejects some of its own defaults.
func (s settings) changesFrom(fresh settings) []settings {
	const inACall = 20
	changed := val.Where(slices.Sorted(maps.Keys(s)), func(key string) bool { return s[key] != fresh[key] })
	var batches []settings
	for keys := range slices.Chunk(changed, inACall) {
		batch := settings{}
		for _, key := range keys {
			batch[key] = s[key]
		}
		batches = append(batches, batch)
	}
	return batches
}

func settingsOf[A any](all []A, pair func(A) (key, value *string)) settings {
	found := settings{}
	for _, a := range all {
		key, value := pair(a)
		found[val.Str(key)] = val.Str(value)
	}
	return found
}
