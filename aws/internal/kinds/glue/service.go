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
	// A region without dev endpoints answers their listing with one of these.
	Worded: map[string]error{"Operation is not supported": api.ErrNotOffered, "operation is currently disabled": api.ErrNotOffered},
	// Reading the tags of a connection or a database needs permission to get it. glue:GetConnection also exposes a connection's password.
	Implied: map[string][]string{"GetTags": {"glue:GetConnection", "glue:GetDatabase"}},
	Sparse:  true,
}, glue.NewFromConfig)

var tags = kind.TagsByARN((*glue.Client).GetTags, "ResourceArn")

var retag = kind.RetagByARN((*glue.Client).TagResource, (*glue.Client).UntagResource, "ResourceArn")

// named sets the id, name and ARN. Glue's descriptions hold no ARN.
func named(d *kind.Draft, sort string, name *string) {
	d.Is(name, "glue", sort+"/")
	d.Name = d.ID
	d.CalledInText(d.Name)
}
