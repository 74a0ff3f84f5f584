package appsync

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/appsync"
	"github.com/aws/aws-sdk-go-v2/service/appsync/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type graphQL struct {
	types.GraphqlApi
	Sources []types.DataSource
}

var _ = kind.Register(kind.Spec[graphQL]{
	Kind:  graph.Kind{Name: "graphql-api", Noun: "GraphQL API", Serves: true, Landmark: true, Indexed: true},
	Known: kind.Known{ARNs: "appsync:apis/*", Terraform: "aws_appsync_graphql_api", Stack: "AWS::AppSync::GraphQLApi"},
	List:  kind.ListWrapped[graphQL]((*appsync.Client).ListGraphqlApis, &appsync.ListGraphqlApisInput{MaxResults: 25}),
	Tags:  kind.TagsInline,
	Details: kind.Get((*appsync.Client).ListDataSources,
		func(a graphQL) *appsync.ListDataSourcesInput {
			return &appsync.ListDataSourcesInput{ApiId: a.ApiId, MaxResults: 25}
		},
		func(a *graphQL, out *appsync.ListDataSourcesOutput) {
			a.Sources = append(a.Sources, out.DataSources...)
		}),
	Describe: func(d *kind.Draft, a graphQL) {
		d.ID, d.Name, d.ARN = val.Str(a.ApiId), val.Str(a.Name), val.Str(a.Arn)
		d.Owner(a.Owner)
		d.CalledInText(a.Uris["GRAPHQL"])
		d.AnswersAt(a.Uris["GRAPHQL"], a.Uris["REALTIME"])
		d.Note("its schema and resolvers go with it")
		if len(a.Sources) == 0 && a.ApiType != types.GraphQLApiTypeMerged {
			d.Waste("it has no data source", "its schema may be kept nowhere else")
		}
	},
	Price:  kind.Free[graphQL],
	Billed: kind.Billed(kind.Uncounted("AppSyncCacheUsage:*"), kind.Traffic("GraphQL*"), kind.Traffic("ConnectionDuration")),
	Links: kind.All(
		kind.RunsUnder("logConfig", func(a graphQL) []string {
			return val.Strs(val.Of(a.LogConfig).CloudWatchLogsRoleArn, a.MergedApiExecutionRoleArn)
		}),
		kind.LogsTo("logConfig", func(a graphQL) []string { return []string{"/aws/appsync/apis/" + val.Str(a.ApiId)} }, kind.SweepsB),
		kind.Within(graphQL.providers,
			kind.SendsTo("authorizerUri", "{a} checks callers with {b}", func(p types.AdditionalAuthenticationProvider) []string {
				return val.Strs(val.Of(p.LambdaAuthorizerConfig).AuthorizerUri)
			}),
			kind.Uses(ref.UserPool, "userPoolId", "{a} checks callers with {b}", func(p types.AdditionalAuthenticationProvider) []string {
				return val.Strs(val.Of(p.UserPoolConfig).UserPoolId)
			})),
		kind.Within(func(a graphQL) []types.DataSource { return a.Sources },
			kind.RunsUnder("serviceRoleArn", func(s types.DataSource) []string { return val.Strs(s.ServiceRoleArn) }),
			kind.Refine(kind.Uses(ref.DynamoDBTable, "dynamodbConfig", "{a} reads {b}",
				func(s types.DataSource) []string { return val.Strs(val.Of(s.DynamodbConfig).TableName) }),
				func(_ *kind.Draft, s types.DataSource, link *graph.Link) {
					link.To.Region = val.Str(s.DynamodbConfig.AwsRegion)
				}),
			kind.UsesARNs([]ref.Kind{ref.LambdaFunction, ref.EventBus, ref.DBCluster, ref.Secret}, "dataSources", "{a} calls {b}", sourceARNs)),
	),
	Mentions: func(a graphQL) []kind.Text {
		return val.Map(a.Sources, func(s types.DataSource) kind.Text {
			endpoint := cmp.Or(val.Of(s.HttpConfig).Endpoint, val.Of(s.OpenSearchServiceConfig).Endpoint, val.Of(s.ElasticsearchConfig).Endpoint)
			return kind.Text{Field: "dataSources." + val.Str(s.Name), Value: val.Str(endpoint)}
		})
	},
	Mentioned: true,
	Delete: kind.Do((*appsync.Client).DeleteGraphqlApi, func(a graphQL) *appsync.DeleteGraphqlApiInput {
		return &appsync.DeleteGraphqlApiInput{ApiId: a.ApiId}
	}),
	Retag: kind.RetagByARN((*appsync.Client).TagResource, (*appsync.Client).UntagResource, "ResourceArn"),
})

// providers returns the API's default authentication provider and its additional ones in one list.
func (a graphQL) providers() []types.AdditionalAuthenticationProvider {
	first := types.AdditionalAuthenticationProvider{
		LambdaAuthorizerConfig: a.LambdaAuthorizerConfig,
		UserPoolConfig:         &types.CognitoUserPoolConfig{UserPoolId: val.Of(a.UserPoolConfig).UserPoolId},
	}
	return append([]types.AdditionalAuthenticationProvider{first}, a.AdditionalAuthenticationProviders...)
}

func sourceARNs(s types.DataSource) []string {
	database := val.Of(val.Of(s.RelationalDatabaseConfig).RdsHttpEndpointConfig)
	return val.Strs(val.Of(s.LambdaConfig).LambdaFunctionArn, val.Of(s.EventBridgeConfig).EventBusArn,
		database.DbClusterIdentifier, database.AwsSecretStoreArn)
}
