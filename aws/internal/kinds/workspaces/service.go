// Package workspaces holds the kinds of WorkSpaces.
package workspaces

import (
	"github.com/aws/aws-sdk-go-v2/service/workspaces"
	"github.com/aws/aws-sdk-go-v2/service/workspaces/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM: "workspaces", CLI: "workspaces", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
	// WorkSpaces leaves the directory, and deletes its own security group, with the caller's permissions.
	Implied: map[string][]string{"DeregisterWorkspaceDirectory": {"ds:UnauthorizeApplication", "ec2:DeleteSecurityGroup"}},
}, workspaces.NewFromConfig)

// bareID returns the id that the tag calls take. A registration's own id is longer.
func bareID(r *graph.Resource) *string { return new(val.Tail(r.ID, "/")) }

var tags = kind.TagsFrom((*workspaces.Client).DescribeTags, func(r *graph.Resource) *workspaces.DescribeTagsInput {
	return &workspaces.DescribeTagsInput{ResourceId: bareID(r)}
})

var retag = kind.RetagWith(
	(*workspaces.Client).CreateTags, func(r *graph.Resource, add map[string]string) *workspaces.CreateTagsInput {
		list := kind.TagList(add, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
		return &workspaces.CreateTagsInput{ResourceId: bareID(r), Tags: list}
	},
	(*workspaces.Client).DeleteTags, func(r *graph.Resource, keys []string) *workspaces.DeleteTagsInput {
		return &workspaces.DeleteTagsInput{ResourceId: bareID(r), TagKeys: keys}
	})
