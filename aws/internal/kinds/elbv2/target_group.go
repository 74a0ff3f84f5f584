package elbv2

import (
	"fmt"
	"regexp"
	"strings"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type targetGroup struct {
	types.TargetGroup
	// Twin names a target group in use that may be the other half of this group's blue/green pair.
	Twin     string
	Settings settings
	// Changes holds the batches of settings that a restore still has to apply.
	Changes []settings
}

var targetGroups = kind.List[types.TargetGroup]((*elb.Client).DescribeTargetGroups, &elb.DescribeTargetGroupsInput{PageSize: page})

func groupSettings(out *elb.DescribeTargetGroupAttributesOutput) settings {
	return settingsOf(out.Attributes, func(a types.TargetGroupAttribute) (key, value *string) { return a.Key, a.Value })
}

func groupAttribute(key, value *string) types.TargetGroupAttribute {
	return types.TargetGroupAttribute{Key: key, Value: value}
}

var _ = kind.Register(kind.Spec[targetGroup]{
	Kind: graph.Kind{Name: "target-group", Noun: "target group", Supports: true, Indexed: true, Plumbing: true,
		Differs: []string{"LoadBalancerArns", "Twin"}},
	Known: kind.Known{ARNs: "elasticloadbalancing:targetgroup", Terraform: "aws_lb_target_group",
		Stack: "AWS::ElasticLoadBalancingV2::TargetGroup"},
	List:  kind.Derive(targetGroups, withTwins),
	Tags:  tags,
	Retag: retag,
	// Its users, and a group that is only named like it.
	Provenance: []string{"LoadBalancerArns", "Twin"},
	Describe: func(d *kind.Draft, g targetGroup) {
		d.ID, d.ARN, d.Name, d.VPC = val.Str(g.TargetGroupArn), val.Str(g.TargetGroupArn), val.Str(g.TargetGroupName), val.Str(g.VpcId)
		d.Alias(d.Name)
		d.Fact("type", string(g.TargetType))
		if len(g.LoadBalancerArns) == 0 {
			d.OrphanRule = &graph.OrphanRule{Reason: "it is behind no load balancer", Unless: ref.TargetRegistration.String()}
		}
		if g.Twin != "" {
			d.Doubt("it may be the spare that a blue/green deployment swaps with " + g.Twin)
		}
	},
	Price:     kind.Free[targetGroup],
	Links:     kind.Uses(ref.VPC, "VpcId", "{a} takes its targets from {b}", func(g targetGroup) []string { return val.Strs(g.VpcId) }),
	Mentioned: true,
	Delete: kind.Do((*elb.Client).DeleteTargetGroup, func(g targetGroup) *elb.DeleteTargetGroupInput {
		return &elb.DeleteTargetGroupInput{TargetGroupArn: g.TargetGroupArn}
	}),
	Restore: kind.Restore[targetGroup]{
		Without: []string{"HealthCheckPath"},
		Needs: kind.Get((*elb.Client).DescribeTargetGroupAttributes,
			func(g targetGroup) *elb.DescribeTargetGroupAttributesInput {
				return &elb.DescribeTargetGroupAttributesInput{TargetGroupArn: g.TargetGroupArn}
			},
			func(g *targetGroup, out *elb.DescribeTargetGroupAttributesOutput) { g.Settings = groupSettings(out) }),
		Calls: kind.Writes(
			kind.Make((*elb.Client).CreateTargetGroup,
				func(_ *kind.Job, g targetGroup) *elb.CreateTargetGroupInput {
					return &elb.CreateTargetGroupInput{
						Name: g.TargetGroupName, TargetType: g.TargetType, VpcId: g.VpcId, Protocol: g.Protocol, ProtocolVersion: g.ProtocolVersion,
						Port: g.Port, IpAddressType: val.Of(val.When(g.VpcId != nil, g.IpAddressType)), TargetControlPort: g.TargetControlPort,
						Matcher: g.Matcher, HealthCheckEnabled: g.HealthCheckEnabled, HealthCheckProtocol: g.HealthCheckProtocol,
						HealthCheckPort: g.HealthCheckPort, HealthCheckPath: g.HealthCheckPath, HealthCheckIntervalSeconds: g.HealthCheckIntervalSeconds,
						HealthCheckTimeoutSeconds: g.HealthCheckTimeoutSeconds, HealthyThresholdCount: g.HealthyThresholdCount,
						UnhealthyThresholdCount: g.UnhealthyThresholdCount,
					}
				},
				func(g *targetGroup, out *elb.CreateTargetGroupOutput) {
					for _, made := range out.TargetGroups {
						g.TargetGroupArn = made.TargetGroupArn
					}
				}),
			kind.Make((*elb.Client).DescribeTargetGroupAttributes,
				func(_ *kind.Job, g targetGroup) *elb.DescribeTargetGroupAttributesInput {
					return &elb.DescribeTargetGroupAttributesInput{TargetGroupArn: g.TargetGroupArn}
				},
				func(g *targetGroup, out *elb.DescribeTargetGroupAttributesOutput) {
					g.Changes = g.Settings.changesFrom(groupSettings(out))
				}),
			kind.DoEach((*elb.Client).ModifyTargetGroupAttributes, func(g targetGroup) []elb.ModifyTargetGroupAttributesInput {
				return val.Map(g.Changes, func(batch settings) elb.ModifyTargetGroupAttributesInput {
					return elb.ModifyTargetGroupAttributesInput{
						TargetGroupArn: g.TargetGroupArn, Attributes: kind.TagList(batch, groupAttribute),
					}
				})
			}),
		),
	},
})

// turn matches the part of a name that distinguishes the two groups of a blue/green pair, such as "green" or "-b".
var turn = regexp.MustCompile(`(?i)blue|green|[-_]?(?:alt|alternate|primary|secondary|main|spare)$|-[ab]$|-?[12]$`)

// withTwins pairs each target group that has no load balancer with an attached group of nearly the same name, such as web-blue with
// web-green. The spare may belong to a deployment tool that no scan sees.
func withTwins(_ *kind.Look, all []types.TargetGroup) []targetGroup {
	pairOf := func(g types.TargetGroup) string {
		stem := strings.Trim(turn.ReplaceAllString(val.Str(g.TargetGroupName), ""), "-")
		return fmt.Sprint(stem, " ", val.Str(g.VpcId), " ", g.TargetType, " ", g.Protocol)
	}
	atWork := map[string]string{}
	for _, g := range all {
		if len(g.LoadBalancerArns) > 0 {
			atWork[pairOf(g)] = val.Str(g.TargetGroupName)
		}
	}
	return val.Map(all, func(g types.TargetGroup) targetGroup {
		if len(g.LoadBalancerArns) > 0 {
			return targetGroup{TargetGroup: g}
		}
		return targetGroup{TargetGroup: g, Twin: atWork[pairOf(g)]}
	})
}
