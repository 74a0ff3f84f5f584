package resolver

import (
	"time"

	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/aws-sdk-go-v2/service/route53resolver/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type queryLog = types.ResolverQueryLogConfig

var _ = kind.Register(kind.Spec[queryLog]{
	Kind: graph.Kind{Name: "resolver-query-log", Noun: "resolver query log", Indexed: true, Deadline: 10 * time.Minute,
		Differs: chosenAnew("AssociationCount")},
	Known: kind.Known{IDs: "rqlc", ARNs: "route53resolver:resolver-query-log-config", Terraform: "aws_route53_resolver_query_log_config",
		Stack: "AWS::Route53Resolver::ResolverQueryLoggingConfig"},
	List: kind.List[queryLog]((*resolver.Client).ListResolverQueryLogConfigs, &resolver.ListResolverQueryLogConfigsInput{MaxResults: page}),
	Tags: tags,
	Describe: func(d *kind.Draft, q queryLog) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(q.Id), val.Str(q.Arn), val.Str(q.Name), val.Time(q.CreationTime)
		d.Owner(q.OwnerId)
		d.State(string(q.Status), "", "DELETING")
		if q.ShareStatus == types.ShareStatusSharedByMe {
			d.Breaks = "it is shared with other accounts, whose VPCs may log their queries through it"
			d.Lacks = "its sharing with other accounts"
		} else if q.AssociationCount == 0 {
			d.Suspect("it is associated with no VPC", "a Route 53 profile may apply it")
		}
	},
	Price: kind.Free[queryLog],
	Links: kind.UsesARNs([]ref.Kind{ref.LogGroup, ref.S3Bucket, ref.FirehoseStream}, "DestinationArn", "{a} logs to {b}",
		func(q queryLog) []string { return val.Strs(q.DestinationArn) }),
	Delete: kind.Do((*resolver.Client).DeleteResolverQueryLogConfig, func(q queryLog) *resolver.DeleteResolverQueryLogConfigInput {
		return &resolver.DeleteResolverQueryLogConfigInput{ResolverQueryLogConfigId: q.Id}
	}),
	Restore: kind.Restore[queryLog]{Calls: kind.Make((*resolver.Client).CreateResolverQueryLogConfig,
		func(_ *kind.Job, q queryLog) *resolver.CreateResolverQueryLogConfigInput {
			return &resolver.CreateResolverQueryLogConfigInput{CreatorRequestId: requestFor(q.Id), Name: q.Name, DestinationArn: q.DestinationArn}
		},
		func(q *queryLog, out *resolver.CreateResolverQueryLogConfigOutput) {
			*q = val.Of(out.ResolverQueryLogConfig)
		})},
	Retag: retag,
	Watch: "route53resolver get-resolver-query-log-config --resolver-query-log-config-id {id} --query ResolverQueryLogConfig.Id",
})

type logAssociation = types.ResolverQueryLogConfigAssociation

var _ = kind.Register(kind.Spec[logAssociation]{
	Kind: graph.Kind{Name: "resolver-query-log-association", Noun: "query log association", Verb: "remove", Attachment: true,
		Wait: 30 * time.Second, Plumbing: true, Differs: chosenAnew()},
	Known: kind.Known{IDs: "rqlca", Terraform: "aws_route53_resolver_query_log_config_association",
		Stack: "AWS::Route53Resolver::ResolverQueryLoggingConfigAssociation"},
	List: kind.List[logAssociation]((*resolver.Client).ListResolverQueryLogConfigAssociations,
		&resolver.ListResolverQueryLogConfigAssociationsInput{MaxResults: page}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, a logAssociation) {
		d.ID, d.Name, d.VPC, d.Created = val.Str(a.Id), "of "+val.Str(a.ResourceId), val.Str(a.ResourceId), val.Time(a.CreationTime)
		d.State(string(a.Status), "", "DELETING")
	},
	Price: kind.Free[logAssociation],
	Links: kind.All(
		kind.PartOf(ref.VPC, "ResourceId", func(a logAssociation) []string { return val.Strs(a.ResourceId) }),
		kind.Saying(
			kind.Blocks(ref.ResolverQueryLog, "ResolverQueryLogConfigId", "a VPC logs its queries through {b}",
				func(a logAssociation) []string { return val.Strs(a.ResolverQueryLogConfigId) }, kind.Code("InvalidRequestException")),
			func(a logAssociation) string { return val.Str(a.ResourceId) + " logs its queries through {b}" }),
	),
	Delete: kind.Do((*resolver.Client).DisassociateResolverQueryLogConfig,
		func(a logAssociation) *resolver.DisassociateResolverQueryLogConfigInput {
			return &resolver.DisassociateResolverQueryLogConfigInput{ResolverQueryLogConfigId: a.ResolverQueryLogConfigId, ResourceId: a.ResourceId}
		}),
	Restore: kind.Restore[logAssociation]{Calls: kind.Make((*resolver.Client).AssociateResolverQueryLogConfig,
		func(_ *kind.Job, a logAssociation) *resolver.AssociateResolverQueryLogConfigInput {
			return &resolver.AssociateResolverQueryLogConfigInput{ResolverQueryLogConfigId: a.ResolverQueryLogConfigId, ResourceId: a.ResourceId}
		},
		func(a *logAssociation, out *resolver.AssociateResolverQueryLogConfigOutput) {
			*a = val.Of(out.ResolverQueryLogConfigAssociation)
		})},
	Watch: "route53resolver get-resolver-query-log-config-association --resolver-query-log-config-association-id {id} " +
		"--query ResolverQueryLogConfigAssociation.Id",
})
