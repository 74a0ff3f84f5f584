package ssm

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ssm"
	"github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// parameter holds no value: unsnarl never asks for one.
type parameter = types.ParameterMetadata

var page = new(int32(50))

var _ = kind.Register(kind.Spec[parameter]{
	Kind:  graph.Kind{Name: "ssm-parameter", Noun: "parameter", Supports: true, Indexed: true},
	Known: kind.Known{ARNs: "ssm:parameter", Terraform: "aws_ssm_parameter", Stack: "AWS::SSM::Parameter", Words: "ssmparameter"},
	List:  kind.List[parameter]((*ssm.Client).DescribeParameters, &ssm.DescribeParametersInput{MaxResults: page}),
	Find:  kind.FindWith(findByName, api.For((*ssm.Client).DescribeParameters)),
	Stub:  stubOf,
	Tags: kind.TagsFrom((*ssm.Client).ListTagsForResource, func(r *graph.Resource) *ssm.ListTagsForResourceInput {
		return &ssm.ListTagsForResourceInput{ResourceType: types.ResourceTypeForTaggingParameter, ResourceId: &r.ID}
	}),
	Describe: func(d *kind.Draft, p parameter) {
		d.ID, d.Name, d.Version = val.Str(p.Name), val.Str(p.Name), strconv.FormatInt(p.Version, 10)
		d.ARN = cmp.Or(val.Str(p.ARN), d.MakeARN("ssm", "parameter/"+strings.TrimPrefix(d.ID, "/")))
		d.CalledInText(d.Name)
		d.Fact("type", string(p.Type))
		d.Data = "its value, which AWS cannot recover"
	},
	Price: func(p parameter) kind.Cost {
		if p.Tier == types.ParameterTierAdvanced {
			return kind.Cost{USD: 0.05}
		}
		return kind.Cost{}
	},
	Billed:    kind.Billed(kind.Hours("PS-Advanced-Param-Tier1", ""), kind.Traffic("PS-Param-Processed-*")),
	Links:     kind.EncryptedWith("KeyId", func(p parameter) *string { return p.KeyId }),
	Mentioned: true,
	Delete: kind.Do((*ssm.Client).DeleteParameter, func(p parameter) *ssm.DeleteParameterInput {
		return &ssm.DeleteParameterInput{Name: p.Name}
	}),
	Retag: kind.RetagWith(
		(*ssm.Client).AddTagsToResource, func(r *graph.Resource, tags map[string]string) *ssm.AddTagsToResourceInput {
			list := kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
			return &ssm.AddTagsToResourceInput{ResourceType: types.ResourceTypeForTaggingParameter, ResourceId: &r.ID, Tags: list}
		},
		(*ssm.Client).RemoveTagsFromResource, func(r *graph.Resource, keys []string) *ssm.RemoveTagsFromResourceInput {
			return &ssm.RemoveTagsFromResourceInput{ResourceType: types.ResourceTypeForTaggingParameter, ResourceId: &r.ID, TagKeys: keys}
		}),
})

// findByName asks for 50 at a time, the most that a filter takes.
func findByName(l *kind.Look, known []parameter) ([]parameter, error) {
	names := val.Map(known, func(p parameter) string { return val.Str(p.Name) })
	return api.Gather(slices.Collect(slices.Chunk(names, 50)), func(names []string) ([]parameter, error) {
		in := &ssm.DescribeParametersInput{MaxResults: page,
			ParameterFilters: []types.ParameterStringFilter{{Key: new("Name"), Option: new("Equals"), Values: names}}}
		return kind.Rows[parameter](l.Ctx, l.Site, (*ssm.Client).DescribeParameters, in)
	})
}

var (
	validName = regexp.MustCompile(`^(?:[\w.-]+|(?:/[\w.-]+)+)$`)
	reserved  = regexp.MustCompile(`(?i)^/?(?:aws|ssm)`) // a filter with such a name may be refused
)

// stubOf takes a name, or the ARN of a parameter in a hierarchy. Any other ARN does not show whether the name starts with a slash.
func stubOf(name string) (parameter, bool) {
	if _, path, isARN := strings.Cut(name, ":parameter/"); isARN && strings.Contains(path, "/") {
		name = "/" + path
	}
	return parameter{Name: &name}, validName.MatchString(name) && !reserved.MatchString(name)
}
