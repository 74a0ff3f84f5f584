package apigateway

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigateway/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type restAPI struct {
	types.RestApi
	Backends backends
	Caches   []types.CacheClusterSize
}

var _ = kind.Register(kind.Spec[restAPI]{
	Kind: graph.Kind{Name: "rest-api", Noun: "REST API", Indexed: true, Live: true},
	Known: kind.Known{ARNs: "apigateway:/restapis/*", Terraform: "aws_api_gateway_rest_api", Stack: "AWS::ApiGateway::RestApi",
		Words: "restapi"},
	List:    kind.ListWrapped[restAPI]((*apigateway.Client).GetRestApis, &apigateway.GetRestApisInput{Limit: page}),
	Tags:    kind.TagsInline,
	Details: kind.Details(restStages, restIntegrations, restAuthorizers),
	Describe: func(d *kind.Draft, a restAPI) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(a.Id), arnOf(d, "/restapis/"+val.Str(a.Id)), val.Str(a.Name), val.Of(a.CreatedDate)
		d.CalledInText(d.ID + ".execute-api." + d.Region + ".amazonaws.com")
		d.AnswersAt(d.Called...)
		for _, endpoint := range val.Of(a.EndpointConfiguration).Types {
			d.Fact("type", strings.ToLower(string(endpoint)))
		}
		a.Backends.describe(d)
	},
	Price: func(a restAPI) (cost kind.Cost) {
		for _, size := range a.Caches {
			hourly, known := cacheHourly[size]
			cost = cost.Plus(kind.ChargedIf(cacheUsage(size), 1, hourly*price.HoursAMonth, known))
		}
		return cost
	},
	Billed: kind.Billed(kind.Hours("ApiGatewayCacheUsage:*", "cache"), kind.Traffic("ApiGatewayRequest")),
	Links: kind.All(
		kind.Within(func(a restAPI) []backends { return []backends{a.Backends} }, backendLinks(ref.APIVPCLink),
			kind.UsesARNs([]ref.Kind{ref.FirehoseStream}, "accessLogSettings", "{a} logs to {b}", func(b backends) []string { return b.Logs })),
		kind.Uses(ref.VPCEndpoint, "vpcEndpointIds", "{a} is reached through {b}",
			func(a restAPI) []string { return val.Of(a.EndpointConfiguration).VpcEndpointIds }),
		kind.LogsTo("execution logs", restAPI.executionLogs, kind.SweepsB),
	),
	Mentions:  func(a restAPI) []kind.Text { return a.Backends.texts },
	Mentioned: true,
	// Metrics are keyed by the API's name. APIs with the same name share their counts, so an idle API may look busy but never the reverse.
	Activity: func(_ *graph.Resource, a restAPI) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/ApiGateway", Dimensions: map[string]string{"ApiName": val.Str(a.Name)},
			Metrics: []kind.Metric{{Name: "Count", Noun: "request", SilentWhenIdle: true}}}
		if strings.ContainsFunc(val.Str(a.Name), func(r rune) bool { return r > '~' }) {
			gauge.Unmeasured = "AWS reports it under another name, since its own is not plain ASCII"
		}
		return gauge
	},
	Delete: kind.Do((*apigateway.Client).DeleteRestApi, func(a restAPI) *apigateway.DeleteRestApiInput {
		return &apigateway.DeleteRestApiInput{RestApiId: a.Id}
	}),
	Retag: retag,
})

// cacheHourly is the price of a stage's cache, by its size in GB.
var cacheHourly = map[types.CacheClusterSize]float64{
	"0.5": 0.02, "1.6": 0.038, "6.1": 0.2, "13.5": 0.25, "28.4": 0.5, "58.2": 1, "118": 1.9, "237": 3.8,
}

// cacheUsage leaves a size's fraction open, since the bill calls 1.6 GB 1.55GB.
func cacheUsage(size types.CacheClusterSize) string {
	whole, _, fractional := strings.Cut(string(size), ".")
	if fractional {
		whole += ".*"
	}
	return "ApiGatewayCacheUsage:" + whole + "GB"
}

func (a restAPI) executionLogs() []string {
	return val.Map(a.Backends.Stages, func(stage string) string { return "API-Gateway-Execution-Logs_" + val.Str(a.Id) + "/" + stage })
}

var restStages = kind.Get((*apigateway.Client).GetStages,
	func(a restAPI) *apigateway.GetStagesInput { return &apigateway.GetStagesInput{RestApiId: a.Id} },
	func(a *restAPI, out *apigateway.GetStagesOutput) {
		for _, stage := range out.Item {
			a.Backends.addStage(stage.StageName, stage.Variables, val.Of(stage.AccessLogSettings).DestinationArn)
			if stage.CacheClusterEnabled {
				a.Caches = append(a.Caches, stage.CacheClusterSize)
			}
		}
	})

var restIntegrations = kind.Get((*apigateway.Client).GetResources,
	func(a restAPI) *apigateway.GetResourcesInput {
		return &apigateway.GetResourcesInput{RestApiId: a.Id, Embed: []string{"methods"}, Limit: page}
	},
	func(a *restAPI, out *apigateway.GetResourcesOutput) {
		for _, resource := range out.Items {
			for _, verb := range slices.Sorted(maps.Keys(resource.ResourceMethods)) {
				call := val.Of(resource.ResourceMethods[verb].MethodIntegration)
				a.Backends.addCall(call.Uri, call.Credentials, call.ConnectionId)
				a.Backends.addCall(call.IntegrationTarget, nil, nil)
				a.Backends.addTexts("an integration", call.RequestParameters)
				a.Backends.addTexts("an integration", call.RequestTemplates)
			}
		}
	})

var restAuthorizers = kind.Get((*apigateway.Client).GetAuthorizers,
	func(a restAPI) *apigateway.GetAuthorizersInput {
		return &apigateway.GetAuthorizersInput{RestApiId: a.Id, Limit: page}
	},
	func(a *restAPI, out *apigateway.GetAuthorizersOutput) {
		for _, authorizer := range out.Items {
			a.Backends.addCall(authorizer.AuthorizerUri, authorizer.AuthorizerCredentials, nil)
			for _, pool := range authorizer.ProviderARNs {
				a.Backends.Pools = with(a.Backends.Pools, a.Backends.onEachStage(&pool)...)
			}
		}
	})
