package cloudcontrol

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// notUsers are the types whose resources are AWS's own, or only records, such as a build that names the image that it made.
var notUsers = strings.Fields(`AWS::AppConfig::Deployment AWS::CloudFormation::PublicTypeVersion
	AWS::EC2::NetworkInsightsAccessScopeAnalysis AWS::EC2::NetworkInsightsAnalysis AWS::ImageBuilder::Image`)

// possibleUsers holds the types that are asked about: those that can use a kind, and that no kind reads already.
var possibleUsers = sync.OnceValue(func() []*cftypes.Type {
	return val.Where(uncovered(), func(t *cftypes.Type) bool { return len(t.Uses()) > 0 })
})

// uncovered holds the types of which no kind shows anything, less those of notUsers.
var uncovered = sync.OnceValue(func() []*cftypes.Type {
	reads := map[string]bool{}
	for _, name := range kind.Names() {
		for _, call := range kind.Named(name).Reads() {
			reads[call.Action()] = true
		}
	}
	return val.Where(cftypes.All(), func(t *cftypes.Type) bool {
		// The kinds read an API's stages, methods and authorizers. IAM cannot allow the rest of API Gateway without its keys' values.
		return t.Kind() == "" && t.IAM != "apigateway" && !slices.Contains(notUsers, t.Name) && !isRDSs(t) && !isReadWithItsWhole(t, reads)
	})
})

// contents are the types that come in thousands, as another resource's contents or as AWS's own catalogue. Only --type lists them.
var contents = strings.Fields(`AWS::Cognito::UserPoolUser AWS::Logs::LogStream AWS::SSM::OpsItem AWS::SageMaker::Action
	AWS::SageMaker::Context AWS::SageMaker::ProcessingJob AWS::SecurityHub::SecurityControl`)

// whyUnlistable fails for a type of no kind whose listing could not show all its resources, or would show those of a kind.
func whyUnlistable(t *cftypes.Type) error {
	if isRDSs(t) {
		return fmt.Errorf("its resources are those of AWS::RDS::%s, so ask for that type", t.Noun())
	}
	for hops := 0; t != nil && t.Kind() == "" && hops < graph.MaxDepth; t, hops = cftypes.Named(t.Parent.Type), hops+1 {
		// The table's guess at a parent is wrong if it gives the type's own ARN, or contradicts what the type is a setting of.
		misguessed := slices.ContainsFunc(t.Parent.Model, func(c cftypes.Copy) bool {
			return c.To == "Arn" || c.To == t.SettingOf.Property && cftypes.Named(t.Parent.Type).Kind() == "" && len(t.Parent.Model) == 1
		})
		if !t.Lists || misguessed && !t.Parent.Guessed {
			return errUnlistable
		}
	}
	return nil
}

// ListableOf returns the types of some CloudFormation services that --deep lists.
func ListableOf(services ...string) []*cftypes.Type {
	return val.Where(uncovered(), func(t *cftypes.Type) bool {
		return whyUnlistable(t) == nil && slices.Contains(services, t.Service()) && !slices.Contains(contents, t.Name)
	})
}

// isRDSs reports whether a type of DocumentDB or Neptune is one of RDS's under another name.
func isRDSs(t *cftypes.Type) bool {
	return t.IAM == "rds" && t.Service() != "RDS" && cftypes.Named("AWS::RDS::"+t.Noun()) != nil
}

// isReadWithItsWhole reports whether the kinds' calls return a setting already, as DescribeRouteTables does a route.
func isReadWithItsWhole(t *cftypes.Type, reads map[string]bool) bool {
	own := val.Where(t.Reads, func(action string) bool {
		return strings.HasPrefix(action, t.IAM+":") && !strings.Contains(action, "Tags")
	})
	unread := slices.ContainsFunc(own, func(action string) bool { return !reads[action] })
	listed := slices.ContainsFunc(own, func(action string) bool { return reads[action] && strings.HasSuffix(action, t.Noun()+"s") })
	return (t.SettingOf.Kind != "" || !t.Lists) && (listed || len(own) > 0 && !unread)
}

// everyday are the services of which nearly every account has a trace, so that the policy for browsing has their reads.
// They are those that most roles trust, that make a role for themselves on first use, or whose settings most stacks have.
var everyday = strings.Fields(`autoscaling backup cloudformation cloudfront cloudtrail cloudwatch codebuild dynamodb ec2 ecr ecs eks
	elasticache elasticloadbalancing events firehose iam kms lambda logs pipes rds route53 s3 scheduler secretsmanager sns sqs ssm states`)

func isEveryday(service string) bool {
	return slices.Contains(val.Flat(everyday, cftypes.Services), service)
}

// EverydayReads returns the IAM actions that asking about the everyday services needs.
func EverydayReads() []string {
	var actions []string
	for _, t := range val.Where(possibleUsers(), func(t *cftypes.Type) bool { return isEveryday(t.Service()) }) {
		for ; t != nil && t.Kind() == ""; t = cftypes.Named(t.Parent.Type) {
			actions = append(actions, t.Reads...)
		}
	}
	return val.Union(actions)
}

// ReadsOf returns the IAM actions that listing and reading some services' types of no kind needs.
func ReadsOf(services ...string) []string {
	kindless := val.Where(cftypes.Of(services...), func(t *cftypes.Type) bool { return t.Kind() == "" })
	return val.Union(val.Flat(kindless, func(t *cftypes.Type) []string { return t.Reads }))
}

// DeletesOf returns the IAM actions that deleting some services' types of no kind needs.
func DeletesOf(services ...string) []string {
	deletable := val.Where(cftypes.Of(services...), func(t *cftypes.Type) bool { return t.Kind() == "" && WhyNeverDeleted(t) == "" })
	return val.Union(val.Flat(deletable, (*cftypes.Type).DeleteActions))
}

// remedyFor returns the command that prints a policy with some services' reads.
func remedyFor(services ...string) string {
	command := "unsnarl policy"
	for _, service := range val.Union(services) {
		if !isEveryday(service) {
			command += " --service " + strings.ToLower(service)
		}
	}
	return command
}
