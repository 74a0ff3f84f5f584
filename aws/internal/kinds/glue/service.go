// Package glue holds the kinds of Glue.
package glue

import (
	"github.com/aws/aws-sdk-go-v2/service/glue"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:   "glue",
	CLI:   "glue",
	Calls: api.Limit{Burst: 20, Refill: 10},
	Classes: map[string]error{
		"CrawlerRunningException":         graph.ErrInUse,
		"SchedulerTransitioningException": graph.ErrInUse,
		"ConcurrentModificationException": graph.ErrInUse,
	},
	// Reading the tags of a connection or a database needs permission to get it. glue:GetConnection also exposes a connection's password.
	Implied: map[string][]string{"GetTags": {"glue:GetConnection", "glue:GetDatabase"}},
	Sparse:  true,
}, glue.NewFromConfig)

var tags = kind.TagsFrom((*glue.Client).GetTags, func(r *graph.Resource) *glue.GetTagsInput {
	return &glue.GetTagsInput{ResourceArn: &r.ARN}
})

var retag = kind.RetagWith(
	(*glue.Client).TagResource, func(r *graph.Resource, tags map[string]string) *glue.TagResourceInput {
		return &glue.TagResourceInput{ResourceArn: &r.ARN, TagsToAdd: tags}
	},
	(*glue.Client).UntagResource, func(r *graph.Resource, keys []string) *glue.UntagResourceInput {
		return &glue.UntagResourceInput{ResourceArn: &r.ARN, TagsToRemove: keys}
	})

// named sets the id, name and ARN. Glue's descriptions hold no ARN.
func named(d *kind.Draft, sort string, name *string) {
	d.Is(name, "glue", sort+"/")
	d.Name = d.ID
	d.CalledInText(d.Name)
}
