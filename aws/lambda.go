package aws

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

// lambdaLinger is how long Lambda typically keeps an interface after its last function has gone.
const lambdaLinger = 20 * time.Minute

type function struct {
	types.FunctionConfiguration
	Published []functionVersion
	ImageURI  *string
}

// functionVersion is what a version holds on to, long after $LATEST has moved on.
type functionVersion struct {
	Role      *string
	VpcConfig *types.VpcConfigResponse
}

var functions = derive(
	list[types.FunctionConfiguration]((*lambda.Client).ListFunctions, &lambda.ListFunctionsInput{FunctionVersion: types.FunctionVersionAll, MaxItems: new(int32(50))}),
	func(_ *look, versions []types.FunctionConfiguration) []function {
		latest := func(v types.FunctionConfiguration) bool { return cmp.Or(str(v.Version), "$LATEST") == "$LATEST" }
		published := map[string][]functionVersion{}
		for _, v := range versions {
			if name := str(v.FunctionName); !latest(v) {
				published[name] = append(published[name], functionVersion{v.Role, v.VpcConfig})
			}
		}
		return mapped(where(versions, latest), func(v types.FunctionConfiguration) function {
			return function{FunctionConfiguration: v, Published: published[str(v.FunctionName)]}
		})
	})

// unqualified cuts the version or alias from a function's ARN.
func unqualified(arn string) string {
	part := strings.Split(arn, ":")
	return strings.Join(part[:min(len(part), 7)], ":")
}

func functionInput(f function) *lambda.GetFunctionInput {
	return &lambda.GetFunctionInput{FunctionName: f.FunctionName}
}

var lambdaTags = tagsFrom((*lambda.Client).ListTags, func(r *graph.Resource) *lambda.ListTagsInput {
	return when(r.ARN != "", lambda.ListTagsInput{Resource: &r.ARN})
})

var _ = register(kind[function]{
	Kind: graph.Kind{Name: "lambda-function", Noun: "function", Live: true, Indexed: true, Interfaces: true,
		Touches: words("subnet security-group iam-role log-group kms-key ecr-repository efs-access-point sqs-queue sns-topic")},
	List: functions,
	Find: ask((*lambda.Client).GetFunction, functionInput, func(f function, out *lambda.GetFunctionOutput) []function {
		f.FunctionConfiguration = val(out.Configuration)
		return []function{f}
	}),
	Tags: lambdaTags,
	Details: details(get((*lambda.Client).GetFunction,
		func(f function) *lambda.GetFunctionInput {
			return when(f.PackageType == types.PackageTypeImage, *functionInput(f))
		},
		func(f *function, out *lambda.GetFunctionOutput) { f.ImageURI = val(out.Code).ImageUri })),
	Describe: func(d *draft, f function) {
		d.ID, d.Name, d.ARN, d.VPC = str(f.FunctionName), str(f.FunctionName), unqualified(str(f.FunctionArn)), str(val(f.VpcConfig).VpcId)
		// Lambda keeps no creation time. The last change never makes a function seem older than it is.
		d.Created, _ = time.Parse("2006-01-02T15:04:05.999Z0700", str(f.LastModified))
		d.state(string(f.State), "Deleted", "Deleting")
		for _, v := range append([]functionVersion{{f.Role, f.VpcConfig}}, f.Published...) {
			network := val(v.VpcConfig)
			d.inNetwork("VpcConfig", network.SubnetIds, network.SecurityGroupIds)
			d.mayBeIn(network.SubnetIds, network.SecurityGroupIds)
			d.runsUnder("Role", v.Role)
		}
		if len(f.Published) > 0 {
			d.note("it takes %s with it", graph.Count(len(f.Published), "published version"))
		}
		d.uses("log-group", "{a} logs to {b}", "LoggingConfig", cmp.Or(str(val(f.LoggingConfig).LogGroup), "/aws/lambda/"+d.ID))
		d.uses("ecr-repository", "{a} pulls its image from {b}", "Code.ImageUri", repositoryURI(str(f.ImageURI)))
		d.encryptedWith("KMSKeyArn", f.KMSKeyArn)
		d.sendsTo("{a} sends failed events to {b}", "DeadLetterConfig", str(val(f.DeadLetterConfig).TargetArn))
		for _, mount := range f.FileSystemConfigs {
			d.uses("efs-access-point", "{a} mounts {b}", "FileSystemConfigs", str(mount.Arn))
		}
	},
	Delete: writes(do((*lambda.Client).DeleteFunction, func(f function) *lambda.DeleteFunctionInput {
		return &lambda.DeleteFunctionInput{FunctionName: f.FunctionName}
	})),
})

type eventMapping = types.EventSourceMappingConfiguration

var _ = register(kind[eventMapping]{
	Kind: graph.Kind{Name: "event-source-mapping", Noun: "event source mapping", Indexed: true, Interfaces: true, Wait: 10 * time.Second, Deadline: 10 * time.Minute,
		Touches: words("lambda-function sqs-queue dynamodb-table msk-cluster db-cluster secret subnet security-group")},
	Within: words("lambda-function"),
	List:   list[eventMapping]((*lambda.Client).ListEventSourceMappings, &lambda.ListEventSourceMappingsInput{MaxItems: new(int32(100))}),
	Tags:   lambdaTags,
	Describe: func(d *draft, m eventMapping) {
		target := unqualified(str(m.FunctionArn))
		source, _, _ := strings.Cut(str(m.EventSourceArn), "/stream/")
		d.ID, d.ARN, d.Name = str(m.UUID), str(m.EventSourceMappingArn), cmp.Or(tail(source, ":"), "Kafka")+" to "+tail(target, ":")
		d.state(str(m.State), "", "Deleting")
		d.partOf("lambda-function", "FunctionArn", target).dangling("its function is gone")
		// AWS would delete the function, and leave the mapping polling for it.
		d.blocks("lambda-function", "{a} invokes {b}", "FunctionArn", target)
		if kind := clue.KindOf(source); kind != "" {
			d.uses(kind, "{a} reads from {b}", "EventSourceArn", source)
		}
		access := map[types.SourceAccessType][]string{}
		for _, a := range m.SourceAccessConfigurations {
			access[a.Type] = append(access[a.Type], tail(str(a.URI), ":"))
			if clue.KindOf(str(a.URI)) == "secret" {
				d.uses("secret", "{a} reads {b}", "SourceAccessConfigurations", str(a.URI))
			}
		}
		subnets, groups := access[types.SourceAccessTypeVpcSubnet], access[types.SourceAccessTypeVpcSecurityGroup]
		d.inNetwork("SourceAccessConfigurations", subnets, groups)
		d.mayBeIn(subnets, groups)
	},
	Delete: writes(do((*lambda.Client).DeleteEventSourceMapping, func(m eventMapping) *lambda.DeleteEventSourceMappingInput {
		return &lambda.DeleteEventSourceMappingInput{UUID: m.UUID}
	})),
	Watch: "lambda get-event-source-mapping --uuid {id} --query UUID",
})
