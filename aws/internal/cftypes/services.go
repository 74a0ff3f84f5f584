package cftypes

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// A service goes by its name in CloudFormation, such as StepFunctions. Its IAM prefix is "states", and its ARNs and its principal
// usually have that prefix too.

// otherNames holds the names in principals and ARNs that are neither of those.
var otherNames = map[string][]string{
	"edgelambda": {"CloudFront", "Lambda"}, "executeapi": {"ApiGateway", "ApiGatewayV2"}, "vpcflowlogs": {"EC2"},
	"eventbridge": {"Events"}, "email": {"SES"}, "opensearch": {"OpenSearchService"}, "elb": {"ElasticLoadBalancingV2"},
}

var byName = sync.OnceValue(func() map[string][]string {
	services := maps.Clone(otherNames)
	for _, t := range All() {
		for _, name := range []string{plain(t.Service()), plain(t.IAM)} {
			if name != "" && !slices.Contains(services[name], t.Service()) {
				services[name] = append(services[name], t.Service())
			}
		}
	}
	return services
})

var punctuation = strings.NewReplacer("-", "", "_", "", " ", "", ":", "")

// plain drops what differs between the spellings of a service's name.
func plain(name string) string {
	return strings.TrimSuffix(punctuation.Replace(strings.ToLower(name)), "v2")
}

// Services returns the services that a name stands for, such as "states", "Step Functions" or "AWS::StepFunctions".
// Some share an IAM prefix: "rds" is also DocDB and Neptune.
func Services(name string) []string {
	if parts := strings.Split(name, "::"); len(parts) > 1 {
		name = parts[1]
	}
	for _, brand := range []string{"", "aws", "amazon"} {
		if found := byName()[strings.TrimPrefix(plain(name), brand)]; found != nil {
			return found
		}
	}
	return ServicesOfPrincipal(name)
}

// ServicesOfPrincipal returns the services behind a principal, such as tasks.apprunner.amazonaws.com or ecs-tasks.amazonaws.com.
func ServicesOfPrincipal(principal string) []string {
	host, _, isService := strings.Cut(principal, ".amazonaws.com")
	if !isService || strings.HasPrefix(principal, "arn:") {
		return nil
	}
	var found []string
	for label := range strings.SplitSeq(host, ".") {
		for byName()[plain(label)] == nil && strings.Contains(label, "-") {
			label = label[:strings.LastIndexByte(label, '-')]
		}
		found = append(found, byName()[plain(label)]...)
	}
	return found
}

// ServiceNames lists the services and their IAM prefixes, in lower case.
func ServiceNames() []string {
	var all []string
	for _, t := range All() {
		all = append(all, strings.ToLower(t.Service()), t.IAM)
	}
	slices.Sort(all)
	return slices.DeleteFunc(slices.Compact(all), func(name string) bool { return name == "" })
}

var byService = sync.OnceValue(func() map[string][]*Type {
	types := map[string][]*Type{}
	for _, t := range All() {
		types[t.Service()] = append(types[t.Service()], t)
	}
	return types
})

// Of returns the types of some services, in the order of their names.
func Of(services ...string) []*Type {
	var types []*Type
	for _, service := range services {
		types = append(types, byService()[service]...)
	}
	slices.SortFunc(types, func(a, b *Type) int { return strings.Compare(a.Name, b.Name) })
	return slices.Compact(types)
}

// global holds the services and the types whose resources are in no region.
var global = strings.Fields(`BCMDataExports Billing BillingConductor Budgets CE CUR Chatbot CloudFront GlobalAccelerator IAM Invoicing
	NetworkManager Organizations Route53 Route53RecoveryControl Route53RecoveryReadiness Shield SupportApp
	AWS::ECR::PublicRepository`)

// Global reports whether every region lists the same resources of the type.
func (t *Type) Global() bool {
	return slices.Contains(global, t.Service()) || slices.Contains(global, t.Name)
}
