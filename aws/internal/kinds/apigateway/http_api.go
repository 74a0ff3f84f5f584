package apigateway

import (
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// httpAPI is an HTTP API or a WebSocket API.
type httpAPI struct {
	types.Api
	Backends backends
}

var _ = kind.Register(kind.Spec[httpAPI]{
	Kind: graph.Kind{Name: "http-api", Noun: "HTTP API", Indexed: true, Live: true},
	Known: kind.Known{ARNs: "apigateway:/apis/*", Terraform: "aws_apigatewayv2_api", Stack: "AWS::ApiGatewayV2::Api",
		Words: "apigatewayv2api"},
	List:    kind.ListWrapped[httpAPI]((*apigatewayv2.Client).GetApis, &apigatewayv2.GetApisInput{MaxResults: pageV2}),
	Tags:    kind.TagsInline,
	Details: kind.Details(httpStages, httpIntegrations, httpAuthorizers),
	Describe: func(d *kind.Draft, a httpAPI) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(a.ApiId), arnOf(d, "/apis/"+val.Str(a.ApiId)), val.Str(a.Name), val.Of(a.CreatedDate)
		d.CalledInText(d.ID + ".execute-api." + d.Region + ".amazonaws.com")
		d.AnswersAt(d.Called...)
		d.Fact("type", strings.ToLower(string(a.ProtocolType)))
		a.Backends.describe(d)
		if val.Of(a.ApiGatewayManaged) {
			d.Locked = "API Gateway manages it for another service"
		}
	},
	Price:     kind.Free[httpAPI],
	Billed:    kind.Billed(kind.Traffic("ApiGatewayHttpRequest"), kind.Traffic("ApiGatewayMessage"), kind.Traffic("ApiGatewayMinute")),
	Links:     kind.Within(func(a httpAPI) []backends { return []backends{a.Backends} }, backendLinks(ref.HTTPAPIVPCLink)),
	Mentions:  func(a httpAPI) []kind.Text { return a.Backends.texts },
	Mentioned: true,
	Activity: func(r *graph.Resource, a httpAPI) kind.Gauge {
		metrics := []kind.Metric{{Name: "Count", Noun: "request", SilentWhenIdle: true}}
		if a.ProtocolType == types.ProtocolTypeWebsocket {
			metrics = []kind.Metric{
				{Name: "MessageCount", Noun: "message", SilentWhenIdle: true},
				{Name: "ConnectCount", Noun: "connection", SilentWhenIdle: true},
			}
		}
		return kind.Gauge{Namespace: "AWS/ApiGateway", Dimensions: map[string]string{"ApiId": r.ID}, Metrics: metrics}
	},
	Delete: kind.Do((*apigatewayv2.Client).DeleteApi, func(a httpAPI) *apigatewayv2.DeleteApiInput {
		return &apigatewayv2.DeleteApiInput{ApiId: a.ApiId}
	}),
	Retag: retagV2,
})

var httpStages = kind.Get((*apigatewayv2.Client).GetStages,
	func(a httpAPI) *apigatewayv2.GetStagesInput {
		return &apigatewayv2.GetStagesInput{ApiId: a.ApiId, MaxResults: pageV2}
	},
	func(a *httpAPI, out *apigatewayv2.GetStagesOutput) {
		for _, stage := range out.Items {
			a.Backends.addStage(stage.StageName, stage.StageVariables, val.Of(stage.AccessLogSettings).DestinationArn)
		}
	})

var httpIntegrations = kind.Get((*apigatewayv2.Client).GetIntegrations,
	func(a httpAPI) *apigatewayv2.GetIntegrationsInput {
		return &apigatewayv2.GetIntegrationsInput{ApiId: a.ApiId, MaxResults: pageV2}
	},
	func(a *httpAPI, out *apigatewayv2.GetIntegrationsOutput) {
		for _, call := range out.Items {
			a.Backends.addCall(call.IntegrationUri, call.CredentialsArn, call.ConnectionId)
			a.Backends.addTexts("an integration", call.RequestParameters)
			a.Backends.addTexts("an integration", call.RequestTemplates)
		}
	})

var httpAuthorizers = kind.Get((*apigatewayv2.Client).GetAuthorizers,
	func(a httpAPI) *apigatewayv2.GetAuthorizersInput {
		return &apigatewayv2.GetAuthorizersInput{ApiId: a.ApiId, MaxResults: pageV2}
	},
	func(a *httpAPI, out *apigatewayv2.GetAuthorizersOutput) {
		for _, authorizer := range out.Items {
			a.Backends.addCall(authorizer.AuthorizerUri, authorizer.AuthorizerCredentialsArn, nil)
			issuer := val.Str(val.Of(authorizer.JwtConfiguration).Issuer)
			if strings.Contains(issuer, "cognito-idp.") {
				a.Backends.Pools = with(a.Backends.Pools, val.Tail(issuer, "/"))
			}
		}
	})
