package cloudfront

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

type distribution struct {
	types.DistributionSummary
	Logging *types.LoggingConfig
	Trial   trial // if it is a staging distribution
}

var distributions = kind.ListBy((*cloudfront.Client).ListDistributions, &cloudfront.ListDistributionsInput{},
	func(out *cloudfront.ListDistributionsOutput) []distribution {
		return val.Map(val.Of(out.DistributionList).Items,
			func(s types.DistributionSummary) distribution { return distribution{DistributionSummary: s} })
	})

var _ = kind.Register(kind.Spec[distribution]{
	Kind: graph.Kind{Name: "cloudfront-distribution", Noun: "distribution", Global: true, Indexed: true, Live: true,
		Wait: 5 * time.Minute, Deadline: time.Hour, Differs: []string{"ETag", "Status"}},
	Known: kind.Known{ARNs: "cloudfront:distribution", Terraform: "aws_cloudfront_distribution", Stack: "AWS::CloudFront::Distribution",
		Words: "cloudfrontdistribution"},
	List: distributions,
	Tags: tags,
	Details: kind.Details(readTrial, kind.Shows("log settings", kind.Get((*cloudfront.Client).GetDistributionConfig, distribution.configInput,
		func(c *distribution, out *cloudfront.GetDistributionConfigOutput) {
			c.Logging = val.Of(out.DistributionConfig).Logging
		}), ref.S3Bucket)),
	Secrets: []string{"HeaderValue"},
	Describe: func(d *kind.Draft, c distribution) {
		d.ID, d.ARN, d.Running = val.Str(c.Id), val.Str(c.ARN), val.Of(c.Enabled)
		names := append(slices.Clone(val.Of(c.Aliases).Items), val.Str(c.DomainName))
		d.Name = names[0]
		d.Alias(ref.DNSName(c.DomainName))
		d.CalledInText(d.ID, ref.DNSName(c.DomainName))
		d.AnswersAt(val.Of(c.Aliases).Items...)
		d.Fact("comment", val.Str(c.Comment))
		if d.Running {
			d.Fact("status", "enabled")
			d.Note("it is disabled first, and CloudFront takes some minutes to deploy that")
		} else {
			d.Fact("status", "disabled")
			d.Suspect("it is disabled", "it may be kept to hold its domain names")
		}
		c.Trial.hold(d)
		if len(val.Flat(c.behaviours(), edgeFunctions)) > 0 {
			d.Note("its Lambda@Edge functions cannot be deleted until CloudFront has removed their replicas, some hours after it has gone")
		}
	},
	Price: func(c distribution) kind.Cost {
		if val.Of(c.ViewerCertificate).SSLSupportMethod == types.SSLSupportMethodVip && val.Of(c.Enabled) && c.certificate() != "" {
			return kind.Cost{USD: 600} // dedicated IP addresses
		}
		return kind.Cost{}
	},
	Billed: kind.Billed(kind.Uncounted("SSL-Cert-Custom"), kind.Traffic("*Requests-*"), kind.Traffic("*DataTransfer-Out-*Bytes"),
		kind.Traffic("Invalidations")),
	Links: kind.All(
		kind.Blocks(ref.Certificate, "ViewerCertificate", "{a} serves {b}",
			func(c distribution) []string { return []string{c.certificate()} }, kind.Code("ResourceInUseException")),
		holds(ref.WebACL, "WebACLId", "{a} is protected by {b}", "WAFAssociatedItemException",
			func(c distribution) []string { return val.Strs(c.WebACLId) }),
		kind.UsesHosts("Logging", "{a} logs to {b}", func(c distribution) []string {
			return val.One(val.When(val.Of(val.Of(c.Logging).Enabled), val.Str(val.Of(c.Logging).Bucket)))
		}),
		kind.Within(func(c distribution) []types.Origin { return val.Of(c.Origins).Items }, originLinks),
		kind.Within(distribution.behaviours, behaviourLinks),
	),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ distribution) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/CloudFront", Dimensions: map[string]string{"DistributionId": r.ID, "Region": "Global"},
			Metrics: []kind.Metric{{Name: "Requests", Noun: "request", SilentWhenIdle: true}}}
	},
	Delete: kind.Writes(setEnabled(false), deployed, deleteDistribution),
	Mend:   kind.Mend[distribution]{Calls: setEnabled(true)},
	Park:   kind.Switch[distribution]{Off: setEnabled(false), On: setEnabled(true)},
	Retag:  retag,
	Watch:  "cloudfront get-distribution --id {id} --query Distribution.Id",
})

func (c distribution) configInput() *cloudfront.GetDistributionConfigInput {
	return &cloudfront.GetDistributionConfigInput{Id: c.Id}
}

func (c distribution) certificate() string {
	return val.Str(val.Of(c.ViewerCertificate).ACMCertificateArn)
}

// behaviours returns all cache behaviours, including the default behaviour, which the SDK gives a different type.
func (c distribution) behaviours() []types.CacheBehavior {
	first := val.Of(c.DefaultCacheBehavior)
	return append([]types.CacheBehavior{{
		CachePolicyId: first.CachePolicyId, OriginRequestPolicyId: first.OriginRequestPolicyId,
		ResponseHeadersPolicyId: first.ResponseHeadersPolicyId,
		FunctionAssociations:    first.FunctionAssociations, LambdaFunctionAssociations: first.LambdaFunctionAssociations,
	}}, val.Of(c.CacheBehaviors).Items...)
}

// holds links a distribution to a shared setting, such as a cache policy. Deleting the setting must not delete the distributions too.
func holds[T any](to ref.Kind, field, why, code string, ids func(T) []string, options ...kind.Option) kind.Links[T] {
	return kind.Blocks(to, field, why, ids, append(options, kind.Code(code), kind.Boundary)...)
}

var originLinks = kind.All(
	kind.UsesHosts("Origins", "{a} serves from {b}", func(o types.Origin) []string { return val.Strs(o.DomainName) }),
	kind.Uses(ref.Certificate, "OriginMtlsConfig", "{a} presents {b} to its origin", func(o types.Origin) []string {
		return val.One(val.Of(val.Of(o.CustomOriginConfig).OriginMtlsConfig).ClientCertificateArn)
	}),
	holds(ref.OriginAccessControl, "OriginAccessControlId", "{a} signs its requests with {b}", "OriginAccessControlInUse",
		func(o types.Origin) []string { return val.Strs(o.OriginAccessControlId) }, kind.SweepsB),
	holds(ref.OriginAccessIdentity, "OriginAccessIdentity", "{a} reads its bucket as {b}", "CloudFrontOriginAccessIdentityInUse",
		func(o types.Origin) []string {
			return []string{val.Tail(val.Str(val.Of(o.S3OriginConfig).OriginAccessIdentity), "/")}
		}, kind.SweepsB),
	holds(ref.VPCOrigin, "VpcOriginId", "{a} serves from {b}", "CannotDeleteEntityWhileInUse",
		func(o types.Origin) []string { return val.Strs(val.Of(o.VpcOriginConfig).VpcOriginId) }, kind.SweepsB),
)

var behaviourLinks = kind.All(
	holds(ref.CachePolicy, "CachePolicyId", "{a} follows {b}", "CachePolicyInUse",
		func(b types.CacheBehavior) []string { return val.Strs(b.CachePolicyId) }, kind.SweepsB),
	holds(ref.OriginRequestPolicy, "OriginRequestPolicyId", "{a} follows {b}", "OriginRequestPolicyInUse",
		func(b types.CacheBehavior) []string { return val.Strs(b.OriginRequestPolicyId) }, kind.SweepsB),
	holds(ref.ResponseHeadersPolicy, "ResponseHeadersPolicyId", "{a} follows {b}", "ResponseHeadersPolicyInUse",
		func(b types.CacheBehavior) []string { return val.Strs(b.ResponseHeadersPolicyId) }, kind.SweepsB),
	holds(ref.CloudFrontFunction, "FunctionAssociations", "{a} runs {b}", "FunctionInUse", func(b types.CacheBehavior) []string {
		return val.Map(val.Of(b.FunctionAssociations).Items, func(f types.FunctionAssociation) string { return val.Str(f.FunctionARN) })
	}),
	holds(ref.LambdaFunction, "LambdaFunctionAssociations", "{a} runs {b} at the edge", "InvalidParameterValueException", edgeFunctions),
)

func edgeFunctions(b types.CacheBehavior) []string {
	return val.Map(val.Of(b.LambdaFunctionAssociations).Items,
		func(f types.LambdaFunctionAssociation) string { return names.WholeARN(val.Str(f.LambdaFunctionARN)) })
}
