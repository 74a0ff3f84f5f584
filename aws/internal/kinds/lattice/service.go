// Package lattice holds the kinds of VPC Lattice.
package lattice

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/vpclattice"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

var _ = api.Register(api.Service{
	IAM: "vpc-lattice", CLI: "vpc-lattice", Camel: true, Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 5},
}, vpclattice.NewFromConfig)

const conflict = "ConflictException"

var tags = kind.TagsFrom((*vpclattice.Client).ListTagsForResource, func(r *graph.Resource) *vpclattice.ListTagsForResourceInput {
	return val.When(r.Locked == "", vpclattice.ListTagsForResourceInput{ResourceArn: &r.ARN})
})

var retag = kind.RetagByARN((*vpclattice.Client).TagResource, (*vpclattice.Client).UntagResource, "ResourceArn")

// authPolicy reads the policy that says which roles and VPCs may call a service or a network. Only the owning account can read it.
func authPolicy[T any](arn func(T) *string) kind.Detail[T] {
	return kind.NewDetail(func(l *kind.Look, resource *T) error {
		if parsed, _ := names.ParseARN(val.Str(arn(*resource))); parsed.Account != l.Account.ID {
			return nil
		}
		// The reply is searched, and not stored.
		_, err := api.Call(l.Ctx, l.Site, (*vpclattice.Client).GetAuthPolicy, &vpclattice.GetAuthPolicyInput{ResourceIdentifier: arn(*resource)})
		return api.UnlessGone(err)
	}, api.For((*vpclattice.Client).GetAuthPolicy))
}

// identify sets the id, ARN and creation time. It also locks a resource shared by another account, which the listings include.
func identify(d *kind.Draft, id, arn *string, created *time.Time) {
	d.ID, d.ARN, d.Created = val.Str(id), val.Str(arn), val.Of(created)
	parsed, _ := names.ParseARN(d.ARN)
	d.Owner(&parsed.Account)
}
