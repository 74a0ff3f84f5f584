package resolver

import (
	"strings"
	"time"

	resolver "github.com/aws/aws-sdk-go-v2/service/route53resolver"
	"github.com/aws/aws-sdk-go-v2/service/route53resolver/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// autodefined recognises the rules that AWS gives every VPC, and their associations.
func autodefined(rule *string) bool { return strings.HasPrefix(val.Str(rule), "rslvr-autodefined-") }

type rule = types.ResolverRule

var _ = kind.Register(kind.Spec[rule]{
	Kind: graph.Kind{Name: "resolver-rule", Noun: "resolver rule", Indexed: true, Deadline: 10 * time.Minute, Differs: chosenAnew()},
	Known: kind.Known{IDs: "rslvr-rr", ARNs: "route53resolver:resolver-rule", Terraform: "aws_route53_resolver_rule",
		Stack: "AWS::Route53Resolver::ResolverRule"},
	List: kind.List[rule]((*resolver.Client).ListResolverRules, &resolver.ListResolverRulesInput{MaxResults: page}),
	Tags: tags,
	Describe: func(d *kind.Draft, r rule) {
		d.ID, d.ARN, d.Name, d.Created, d.Gone = val.Str(r.Id), val.Str(r.Arn), val.Str(r.Name), val.Time(r.CreationTime), autodefined(r.Id)
		d.Owner(r.OwnerId)
		d.State(string(r.Status), "", "DELETING")
		d.Fact("domain", ref.DNSName(r.DomainName))
		if r.ShareStatus == types.ShareStatusSharedByMe {
			d.Breaks = "it is shared with other accounts, whose VPCs may resolve " + ref.DNSName(r.DomainName) + " through it"
			d.Lacks = "its sharing with other accounts"
		} else {
			d.Suspect("it is associated with no VPC", "a Route 53 profile may apply it")
		}
	},
	Price: kind.Free[rule],
	Links: kind.Blocks(ref.ResolverEndpoint, "ResolverEndpointId", "{a} forwards queries through {b}",
		func(r rule) []string { return val.Strs(r.ResolverEndpointId) }, kind.Code("InvalidRequestException")),
	Delete: kind.Do((*resolver.Client).DeleteResolverRule, func(r rule) *resolver.DeleteResolverRuleInput {
		return &resolver.DeleteResolverRuleInput{ResolverRuleId: r.Id}
	}),
	Restore: kind.Restore[rule]{Calls: kind.Make((*resolver.Client).CreateResolverRule,
		func(_ *kind.Job, r rule) *resolver.CreateResolverRuleInput {
			return &resolver.CreateResolverRuleInput{CreatorRequestId: requestFor(r.Id), Name: r.Name, RuleType: r.RuleType,
				DomainName: r.DomainName, DelegationRecord: r.DelegationRecord, ResolverEndpointId: r.ResolverEndpointId, TargetIps: r.TargetIps}
		},
		func(r *rule, out *resolver.CreateResolverRuleOutput) { *r = val.Of(out.ResolverRule) })},
	Retag: retag,
	Watch: "route53resolver get-resolver-rule --resolver-rule-id {id} --query ResolverRule.Id",
})

type association = types.ResolverRuleAssociation

var _ = kind.Register(kind.Spec[association]{
	Kind: graph.Kind{Name: "resolver-rule-association", Noun: "resolver rule association", Verb: "remove", Attachment: true,
		Wait: 90 * time.Second, Plumbing: true, Differs: chosenAnew()},
	Known: kind.Known{IDs: "rslvr-rrassoc", Terraform: "aws_route53_resolver_rule_association"},
	List: kind.List[association]((*resolver.Client).ListResolverRuleAssociations,
		&resolver.ListResolverRuleAssociationsInput{MaxResults: page}),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, a association) {
		d.ID, d.Name, d.VPC, d.Gone = val.Str(a.Id), "of "+val.Str(a.VPCId), val.Str(a.VPCId), autodefined(a.ResolverRuleId)
		d.State(string(a.Status), "", "DELETING")
	},
	Price: kind.Free[association],
	Links: kind.All(
		kind.PartOf(ref.VPC, "VPCId", func(a association) []string { return val.Strs(a.VPCId) }),
		kind.Saying(
			kind.Blocks(ref.ResolverRule, "ResolverRuleId", "a VPC resolves names with {b}",
				func(a association) []string { return val.Strs(a.ResolverRuleId) }, kind.Code("ResourceInUseException")),
			func(a association) string { return val.Str(a.VPCId) + " resolves names with {b}" }),
	),
	Delete: kind.Do((*resolver.Client).DisassociateResolverRule, func(a association) *resolver.DisassociateResolverRuleInput {
		return &resolver.DisassociateResolverRuleInput{ResolverRuleId: a.ResolverRuleId, VPCId: a.VPCId}
	}),
	Restore: kind.Restore[association]{Calls: kind.Make((*resolver.Client).AssociateResolverRule,
		func(_ *kind.Job, a association) *resolver.AssociateResolverRuleInput {
			return &resolver.AssociateResolverRuleInput{ResolverRuleId: a.ResolverRuleId, VPCId: a.VPCId, Name: a.Name}
		},
		func(a *association, out *resolver.AssociateResolverRuleOutput) {
			a.Id = val.Of(out.ResolverRuleAssociation).Id
		})},
	Watch: "route53resolver get-resolver-rule-association --resolver-rule-association-id {id} --query ResolverRuleAssociation.Id",
})
