package wafv2

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	"github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// association attaches a web ACL to a resource. CloudFront has no association: the web ACL is a field of the distribution.
type association struct {
	WebACLArn, WebACLName string
	ResourceType          types.ResourceType
	ResourceArn           string
}

// optionalTypes need IAM actions that an earlier release's policy lacks. WAF itself refuses to delete a web ACL that protects one of them.
var optionalTypes = []types.ResourceType{types.ResourceTypeAppsync, types.ResourceTypeAgentcoreGateway}

// associationsOf makes one call for each web ACL and each resource type, since by default AWS lists only load balancers.
func associationsOf(optional bool) kind.Source[association] {
	questions := kind.Expand(webACLs, func(a webACL) []association {
		possible := val.Where(types.ResourceType("").Values(), func(t types.ResourceType) bool {
			return (t == types.ResourceTypeAmplify) == (a.Scope == types.ScopeCloudfront) && slices.Contains(optionalTypes, t) == optional
		})
		return val.Map(possible, func(t types.ResourceType) association {
			return association{WebACLArn: val.Str(a.ARN), WebACLName: val.Str(a.Name), ResourceType: t}
		})
	})
	return kind.NewSource(func(l *kind.Look) ([]association, error) {
		all, listErr := kind.Fetch(l, questions)
		found, err := ask(l, all)
		return found, api.Worst(listErr, err)
	}, questions.Origin, kind.Calling(api.For((*wafv2.Client).ListResourcesForWebACL)))
}

var optionalAssociations = associationsOf(true)

var associations = kind.Join(associationsOf(false),
	kind.NewSource(func(l *kind.Look) ([]association, error) {
		found, err := kind.Fetch(l, optionalAssociations)
		if errors.Is(err, graph.ErrDenied) {
			return found, nil // checkOptionalTypes reports it as a blind spot
		}
		return found, err
	}, optionalAssociations.Origin),
	func(usual, optional []association) []association { return slices.Concat(usual, optional) })

var checkOptionalTypes = kind.Evidence("AppSync and AgentCore associations", kind.NewDetail(func(l *kind.Look, _ *webACL) error {
	_, err := kind.Fetch(l, optionalAssociations)
	return err
}, api.For((*wafv2.Client).ListResourcesForWebACL)), ref.WebACL)

func ask(l *kind.Look, questions []association) ([]association, error) {
	return api.Gather(questions, func(a association) ([]association, error) {
		out, err := api.Call(l.Ctx, l.Site, (*wafv2.Client).ListResourcesForWebACL,
			&wafv2.ListResourcesForWebACLInput{WebACLArn: &a.WebACLArn, ResourceType: a.ResourceType})
		// WAF returns this error for a resource type that the region lacks.
		var failure *api.Error
		if errors.As(err, &failure) && failure.Code == "WAFInvalidParameterException" {
			return nil, nil
		}
		return val.Map(val.Of(out).ResourceArns, func(arn string) association {
			a.ResourceArn = arn
			return a
		}), api.UnlessGone(err)
	})
}

var _ = kind.Register(kind.Spec[association]{
	Kind: graph.Kind{Name: "web-acl-association", Noun: "web ACL association", Verb: "disassociate", Attachment: true,
		Plumbing: true},
	Known: kind.Known{Terraform: "aws_wafv2_web_acl_association", Stack: "AWS::WAFv2::WebACLAssociation"},
	List:  associations,
	Find:  kind.FindWith(ask, api.For((*wafv2.Client).ListResourcesForWebACL)),
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, a association) {
		d.ID, d.Name = a.WebACLArn+","+a.ResourceArn, a.WebACLName+" on "+strings.TrimPrefix(val.Tail(a.ResourceArn, ":"), "/")
		d.Rank = graph.FirstRank // a resource can have only one web ACL
		if protectable[a.ResourceType] == "" {
			d.Breaks = a.ResourceArn + " would lose its protection"
		}
	},
	Price: kind.Free[association],
	Links: kind.All(
		kind.Blocks(ref.WebACL, "WebACLArn", "{a} applies {b}", func(a association) []string { return []string{a.WebACLArn} },
			kind.Code(associated)),
		protects(types.ResourceTypeApplicationLoadBalancer), protects(types.ResourceTypeApiGateway), protects(types.ResourceTypeCognitioUserPool),
	),
	Delete: kind.Do((*wafv2.Client).DisassociateWebACL, func(a association) *wafv2.DisassociateWebACLInput {
		return &wafv2.DisassociateWebACLInput{ResourceArn: &a.ResourceArn}
	}),
	Restore: kind.Restore[association]{Calls: kind.Writes(unprotected, associate)},
})

var protectable = map[types.ResourceType]ref.Kind{
	types.ResourceTypeApplicationLoadBalancer: ref.LoadBalancer,
	types.ResourceTypeApiGateway:              ref.RESTAPI,
	types.ResourceTypeCognitioUserPool:        ref.UserPool,
}

func protects(t types.ResourceType) kind.Links[association] {
	return kind.When(func(a association) bool { return a.ResourceType == t },
		kind.Refine(kind.PartOf(protectable[t], "ResourceArn", association.protected), func(_ *kind.Draft, a association, link *graph.Link) {
			link.Protects = "filters its requests"
			if _, stage, staged := strings.Cut(a.ResourceArn, "/stages/"); staged {
				link.Protects = "filters the requests of its stage " + stage
			}
		}),
		kind.UsedBy(protectable[t], "ResourceArn", "{a} is protected by {b}", association.protected, kind.Loose))
}

// protected returns the id of the protected resource, as its other parts spell it, so that an undo makes those parts wait for the web ACL.
func (a association) protected() []string {
	if a.ResourceType == types.ResourceTypeApplicationLoadBalancer {
		return []string{a.ResourceArn}
	}
	whole, _, _ := strings.Cut(a.ResourceArn, "/stages/")
	return []string{val.Tail(whole, "/")}
}

// associate retries for minutes, since WAF refuses a new load balancer until it is provisioned.
var associate = kind.NewWrite(func(j *kind.Job, a *association) error {
	return kind.Wait{For: "WAF to find the web ACL and what it protects", Patience: 10 * time.Minute}.Until(j, func() (bool, error) {
		in := &wafv2.AssociateWebACLInput{WebACLArn: &a.WebACLArn, ResourceArn: &a.ResourceArn}
		_, err := api.Call(j.Ctx, j.Site, (*wafv2.Client).AssociateWebACL, in)
		if errors.Is(err, graph.ErrUnready) {
			return false, nil
		}
		return true, err
	})
}, nil, api.For((*wafv2.Client).AssociateWebACL))

// unprotected fails the restore if someone has attached another web ACL since, which AWS would silently replace.
var unprotected = kind.NewWrite(func(j *kind.Job, a *association) error {
	out, err := api.Call(j.Ctx, j.Site, (*wafv2.Client).GetWebACLForResource, &wafv2.GetWebACLForResourceInput{ResourceArn: &a.ResourceArn})
	if err != nil || out.WebACL == nil || val.Str(out.WebACL.ARN) == a.WebACLArn {
		return api.UnlessGone(err)
	}
	return fmt.Errorf("web ACL %s protects it: %w", text.Clean(val.Str(out.WebACL.Name)), graph.ErrExists)
}, nil, api.For((*wafv2.Client).GetWebACLForResource))
