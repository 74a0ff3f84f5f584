package logs

import (
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

var restoreGroup = kind.Restore[group]{
	Needs: kind.Details(
		readStreams, // here, and not in Late, so that no scan pays for it
		kind.Get((*logs.Client).DescribeMetricFilters,
			func(g group) *logs.DescribeMetricFiltersInput {
				return val.When(val.Of(g.MetricFilterCount) > 0, logs.DescribeMetricFiltersInput{LogGroupName: g.LogGroupName})
			},
			func(g *group, out *logs.DescribeMetricFiltersOutput) {
				g.MetricFilters = append(g.MetricFilters, out.MetricFilters...)
			}),
		kind.Minor("the policy that masks sensitive data in its logs", kind.Get((*logs.Client).GetDataProtectionPolicy,
			func(g group) *logs.GetDataProtectionPolicyInput {
				masks := g.DataProtectionStatus == types.DataProtectionStatusActivated
				return val.When(masks, logs.GetDataProtectionPolicyInput{LogGroupIdentifier: g.LogGroupName})
			},
			func(g *group, out *logs.GetDataProtectionPolicyOutput) { g.DataProtectionPolicy = out.PolicyDocument }))),
	Calls: kind.Writes(
		kind.Make((*logs.Client).CreateLogGroup,
			func(_ *kind.Job, g group) *logs.CreateLogGroupInput {
				return val.Recast[logs.CreateLogGroupInput](g.LogGroup)
			},
			func(g *group, _ *logs.CreateLogGroupOutput) { g.CreationTime, g.StoredBytes = nil, nil }),
		// Restore the data protection policy before any subscription filter can forward unmasked events.
		kind.Do((*logs.Client).PutDataProtectionPolicy, func(g group) *logs.PutDataProtectionPolicyInput {
			in := logs.PutDataProtectionPolicyInput{LogGroupIdentifier: g.LogGroupName, PolicyDocument: g.DataProtectionPolicy}
			return val.When(val.Str(g.DataProtectionPolicy) != "", in)
		}),
		kind.Do((*logs.Client).PutRetentionPolicy, func(g group) *logs.PutRetentionPolicyInput {
			return val.When(g.RetentionInDays != nil, logs.PutRetentionPolicyInput{LogGroupName: g.LogGroupName, RetentionInDays: g.RetentionInDays})
		}),
		kind.DoEach((*logs.Client).PutMetricFilter, func(g group) []logs.PutMetricFilterInput {
			return val.Map(g.MetricFilters, func(f types.MetricFilter) logs.PutMetricFilterInput {
				f.FilterPattern = new(val.Str(f.FilterPattern)) // AWS omits a match-all pattern, but the put call requires one
				return *val.Recast[logs.PutMetricFilterInput](f)
			})
		}),
		kind.DoEach((*logs.Client).PutSubscriptionFilter, func(g group) []logs.PutSubscriptionFilterInput {
			return val.Map(g.Subscriptions, func(f types.SubscriptionFilter) logs.PutSubscriptionFilterInput {
				f.FilterPattern = new(val.Str(f.FilterPattern))
				return *val.Recast[logs.PutSubscriptionFilterInput](f)
			})
		}),
		kind.Do((*logs.Client).PutBearerTokenAuthentication, func(g group) *logs.PutBearerTokenAuthenticationInput {
			in := logs.PutBearerTokenAuthenticationInput{LogGroupIdentifier: g.LogGroupName, BearerTokenAuthenticationEnabled: new(true)}
			return val.When(val.Of(g.BearerTokenAuthenticationEnabled), in)
		})),
}
