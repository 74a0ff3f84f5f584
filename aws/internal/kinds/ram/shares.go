// Package ram asks Resource Access Manager what is shared with other accounts.
package ram

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ram"
	"github.com/aws/aws-sdk-go-v2/service/ram/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

var _ = api.Register(api.Service{IAM: "ram", CLI: "ram", Camel: true, Calls: api.Limit{Burst: 10, Refill: 5}}, ram.NewFromConfig)

const what = "RAM's shares"

// RAM gains types every year, and one call lists them all, so it is asked about every regional resource.
var _ = kind.RegisterQuestion(kind.Question{What: what, Where: kind.InItsRegion, Ask: askShares,
	About: func(r *graph.Resource) bool { return r.ARN != "" && r.Region != graph.Global },
	Calls: []api.Op{api.For((*ram.Client).ListResources)}})

// shareable lists the ARNs that RAM is known to share, as "service" or "service:type". Only those are in doubt if it cannot be asked.
var shareable = strings.Fields(`acm-pca apigateway appsync backup cloudhsm codebuild ec2:capacity-reservation ec2:dedicated-host
	ec2:placement-group ec2:prefix-list ec2:security-group ec2:subnet ec2:transit-gateway glue network-firewall rds:cluster route53resolver
	sagemaker servicediscovery ssm vpc-lattice`)

func isShareable(r *graph.Resource) bool {
	arn, _ := names.ParseARN(r.ARN)
	sort, _, _ := strings.Cut(strings.ReplaceAll(arn.Resource, ":", "/"), "/")
	return slices.Contains(shareable, arn.Service) || slices.Contains(shareable, arn.Service+":"+sort)
}

func askShares(a *kind.Asking) error {
	shared, err := kind.Remember(a, what, func() ([]types.Resource, error) {
		in := &ram.ListResourcesInput{ResourceOwner: types.ResourceOwnerSelf, MaxResults: new(int32(500))}
		return kind.Rows[types.Resource](a.Ctx, a.Site, (*ram.Client).ListResources, in)
	})
	byARN := val.Index(shared, func(r types.Resource) *string { return r.Arn })
	for _, r := range a.Subjects {
		if _, is := byARN[r.ARN]; is {
			a.Shared(r, "it is shared through RAM, so other accounts may use it")
		}
	}
	a.NothingToAsk(err != nil)
	a.Missed(kind.Missed{What: what, Err: err, About: isShareable})
	return nil
}
