package cognito

import (
	"cmp"
	"time"

	cognito "github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider"
	"github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type domain = types.DomainDescriptionType

// A user pool may have both a Cognito prefix domain and a custom domain.
var domainNames = kind.Expand(pools, func(p pool) []string {
	return val.Where(val.Union(val.Strs(p.Domain, p.CustomDomain)), func(name string) bool { return name != "" })
})

var _ = kind.Register(kind.Spec[domain]{
	Kind: graph.Kind{Name: "user-pool-domain", Noun: "user pool domain", Attachment: true, Deadline: 20 * time.Minute,
		Plumbing: true, NewHost: true, Differs: []string{"CloudFrontDistribution", "S3Bucket", "Version"}},
	Known: kind.Known{Terraform: "aws_cognito_user_pool_domain", Stack: "AWS::Cognito::UserPoolDomain"},
	// A domain that does not exist has an empty description.
	List: kind.Each(domainNames, (*cognito.Client).DescribeUserPoolDomain,
		func(name string) *cognito.DescribeUserPoolDomainInput {
			return &cognito.DescribeUserPoolDomainInput{Domain: &name}
		},
		func(_ string, out *cognito.DescribeUserPoolDomainOutput) []domain {
			return val.One(out.DomainDescription)
		}),
	Find: kind.Under(domainNames, func(o domain) string { return val.Str(o.Domain) }),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, o domain) {
		d.ID, d.Name, d.Version = val.Str(o.Domain), val.Str(o.Domain), val.Str(o.UserPoolId)
		d.State(string(o.Status), "", "DELETING")
		// A prefix domain shares its CloudFront distribution with other customers, so only a custom domain's is an alias.
		if o.CustomDomainConfig != nil {
			d.Alias(ref.DNSName(o.CloudFrontDistribution))
		}
	},
	Price: kind.Free[domain],
	Links: kind.All(
		kind.PartOf(ref.UserPool, "UserPoolId", poolOf),
		kind.Blocks(ref.UserPool, "UserPoolId", "{a} serves the sign-in pages of {b}", poolOf, kind.Code("InvalidParameterException")),
		kind.UsedBy(ref.UserPool, "UserPoolId", "{a} signs people in at {b}", poolOf, kind.Loose),
		kind.Blocks(ref.Certificate, "CustomDomainConfig", "{a} serves {b}",
			func(o domain) []string { return val.Strs(val.Of(o.CustomDomainConfig).CertificateArn) }, kind.Code("ResourceInUseException")),
	),
	Delete: kind.Do((*cognito.Client).DeleteUserPoolDomain, func(o domain) *cognito.DeleteUserPoolDomainInput {
		return &cognito.DeleteUserPoolDomainInput{Domain: o.Domain, UserPoolId: o.UserPoolId}
	}),
	Restore: kind.Restore[domain]{Calls: kind.Make((*cognito.Client).CreateUserPoolDomain,
		func(_ *kind.Job, o domain) *cognito.CreateUserPoolDomainInput {
			return &cognito.CreateUserPoolDomainInput{Domain: o.Domain, UserPoolId: o.UserPoolId, CustomDomainConfig: o.CustomDomainConfig,
				ManagedLoginVersion: o.ManagedLoginVersion, Routing: o.Routing}
		},
		func(o *domain, out *cognito.CreateUserPoolDomainOutput) {
			o.CloudFrontDistribution = cmp.Or(out.CloudFrontDomain, o.CloudFrontDistribution)
		})},
	Watch: "cognito-idp describe-user-pool-domain --domain {id} --query DomainDescription.Domain",
})

func poolOf(o domain) []string { return val.Strs(o.UserPoolId) }
