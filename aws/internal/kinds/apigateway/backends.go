package apigateway

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/names"
)

// backends holds the ids that an API's integrations, authorizers and stages refer to. The settings themselves are not stored: a stage
// variable, a header or a URL may hold a secret.
type backends struct {
	Targets  []string // ARNs
	Hosts    []string
	Roles    []string
	VPCLinks []string
	Pools    []string
	Logs     []string
	Stages   []string

	variables []map[string]string // one map for each stage
	texts     []kind.Text
}

func (b *backends) addStage(name *string, variables map[string]string, log *string) {
	b.Stages = with(b.Stages, val.Str(name))
	b.Logs = with(b.Logs, val.Str(log))
	b.variables = append(b.variables, variables)
	b.addTexts("a stage variable", variables)
}

func (b *backends) addTexts(field string, values map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(values)) {
		b.texts = append(b.texts, kind.Text{Field: field, Value: values[key]})
	}
}

// invocation matches the URI by which API Gateway calls a function. Its group is the function's ARN.
var invocation = regexp.MustCompile(`:lambda:path/[^/]+/functions/(arn:[^/]+)/invocations`)

// direct matches the URI by which API Gateway reaches a queue or a bucket with no function between.
var direct = regexp.MustCompile(`^arn:([^:]+):apigateway:([^:]+):(?:sqs:path/+(\d{12})/([\w.-]+)|s3:path/+([a-z0-9.-]+)(?:/|$))`)

// reachedBy returns the ARN of the queue or bucket in a direct integration's URI. Any other URI is returned unchanged.
func reachedBy(uri string) string {
	found := direct.FindStringSubmatch(uri)
	switch {
	case found == nil:
		return uri
	case found[5] != "":
		return "arn:" + found[1] + ":s3:::" + found[5]
	}
	return "arn:" + found[1] + ":sqs:" + found[2] + ":" + found[3] + ":" + found[4]
}

// addCall records the backend of an integration or an authorizer. Add the stages first: the URI may use their variables.
func (b *backends) addCall(uri, role, link *string) {
	for _, uri := range b.onEachStage(uri) {
		b.texts = append(b.texts, kind.Text{Field: "an integration", Value: reachedBy(uri)})
		function := invocation.FindStringSubmatch(uri)
		address, err := url.Parse(uri)
		switch {
		case function != nil:
			b.Targets = with(b.Targets, function[1])
		case names.KindOf(names.WholeARN(uri)) != "":
			b.Targets = with(b.Targets, uri)
		case err == nil:
			b.Hosts = with(b.Hosts, address.Hostname())
		}
	}
	b.Roles = with(b.Roles, val.Where(b.onEachStage(role), func(arn string) bool { return strings.Contains(arn, ":role/") })...)
	b.VPCLinks = with(b.VPCLinks, b.onEachStage(link)...)
}

var stageVariable = regexp.MustCompile(`\$\{stageVariables\.(\w+)\}`)

// onEachStage returns what a setting becomes once each stage has filled in its variables.
func (b *backends) onEachStage(setting *string) []string {
	if !stageVariable.MatchString(val.Str(setting)) {
		return with(nil, val.Str(setting))
	}
	return with(nil, val.Map(b.variables, func(variables map[string]string) string {
		return stageVariable.ReplaceAllStringFunc(*setting, func(use string) string {
			return variables[stageVariable.FindStringSubmatch(use)[1]]
		})
	})...)
}

// with adds the non-empty strings to a sorted set.
func with(set []string, more ...string) []string {
	return val.Union(set, val.Where(more, func(s string) bool { return s != "" }))
}

func (b backends) describe(d *kind.Draft) {
	d.Fact("stages", strings.Join(b.Stages, ", "))
	if len(b.Stages) == 0 {
		d.Suspect("it has no stage, so nothing can call it", "it may be waiting for its first deployment")
	}
}

// backendLinks links an API to its backends. vpcLink is a parameter because each version of API Gateway has its own kind of VPC link.
func backendLinks(vpcLink ref.Kind) kind.Links[backends] {
	return kind.All(
		kind.UsesARNs([]ref.Kind{ref.LambdaFunction, ref.LoadBalancer, ref.Listener, ref.CloudMapService}, "integration uri",
			"{a} sends requests to {b}", func(b backends) []string { return b.Targets }),
		kind.UsesHosts("integration host", "{a} sends requests to {b}", func(b backends) []string { return b.Hosts }),
		kind.RunsUnder("credentials", func(b backends) []string { return b.Roles }),
		kind.Blocks(vpcLink, "connectionId", "{a} sends requests through {b}", func(b backends) []string { return b.VPCLinks },
			kind.Code(badRequest), kind.Boundary),
		kind.Uses(ref.UserPool, "authorizer", "{a} signs callers in with {b}", func(b backends) []string { return b.Pools }),
		kind.UsesARNs([]ref.Kind{ref.LogGroup}, "accessLogSettings", "{a} logs to {b}", func(b backends) []string { return b.Logs }),
	)
}
