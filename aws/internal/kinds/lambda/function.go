package lambda

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

type function struct {
	types.FunctionConfiguration
	Published    []holdings
	ImageURI     *string
	Destinations []string // the destinations of its asynchronous invocations
	Replicated   bool     // Lambda@Edge has replicas of it
	Reserved     *int32   // its reserved concurrency
	Warm         *int32   // the provisioned concurrency of all its versions and aliases; nil if that was not read
	SnapStartMB  int32    // the memory of the versions whose snapshots are billed

	warmIsDue bool // a scan reads Warm
}

// holdings are the resources that a version uses. A published version keeps them even after $LATEST has changed.
type holdings struct {
	Role                *string
	VpcConfig           *types.VpcConfigResponse
	KMSKeyArn           *string
	DeadLetterConfig    *types.DeadLetterConfig
	FileSystemConfigs   []types.FileSystemConfig
	Environment         *types.EnvironmentResponse
	ImageConfigResponse *types.ImageConfigResponse
	LoggingConfig       *types.LoggingConfig
}

func holdingsOf(v types.FunctionConfiguration) holdings {
	return holdings{v.Role, v.VpcConfig, v.KMSKeyArn, v.DeadLetterConfig, v.FileSystemConfigs, v.Environment, v.ImageConfigResponse,
		v.LoggingConfig}
}

// versions returns $LATEST and then the published ones, any of which an alias or a caller may run.
func (f function) versions() []holdings {
	return append([]holdings{holdingsOf(f.FunctionConfiguration)}, f.Published...)
}

func networkOf(config *types.VpcConfigResponse) kind.Network {
	return kind.Network{Subnets: val.Of(config).SubnetIds, Groups: val.Of(config).SecurityGroupIds}
}

// Lambda typically keeps a network interface for 20 minutes after the last function that uses it is deleted.
var interfaces = kind.Makes(`^AWS Lambda VPC ENI`, 20*time.Minute)

var allVersions = kind.List[types.FunctionConfiguration]((*lambda.Client).ListFunctions,
	&lambda.ListFunctionsInput{FunctionVersion: types.FunctionVersionAll, MaxItems: new(int32(50))})

func isLatest(v types.FunctionConfiguration) bool {
	return cmp.Or(val.Str(v.Version), "$LATEST") == "$LATEST"
}

var functions = kind.Derive(allVersions, func(_ *kind.Look, versions []types.FunctionConfiguration) []function {
	published, cached := map[string][]holdings{}, map[string]int32{}
	for _, v := range versions {
		if !isLatest(v) {
			published[val.Str(v.FunctionName)] = append(published[val.Str(v.FunctionName)], holdingsOf(v))
			cached[val.Str(v.FunctionName)] += snapStartMB(v)
		}
	}
	return val.Map(val.Where(versions, isLatest), func(v types.FunctionConfiguration) function {
		name := val.Str(v.FunctionName)
		return function{FunctionConfiguration: v, Published: published[name], SnapStartMB: cached[name],
			warmIsDue: len(published) <= kind.FewUpTo}
	})
})

func functionInput(f function) *lambda.GetFunctionInput {
	return &lambda.GetFunctionInput{FunctionName: f.FunctionName}
}

var _ = kind.Register(kind.Spec[function]{
	Kind: graph.Kind{Name: "lambda-function", Noun: "function", Supports: true, AssumesAs: "lambda", Live: true, Indexed: true,
		Redated: true},
	Known: kind.Known{ARNs: "lambda:function:*", Terraform: "aws_lambda_function", Stack: "AWS::Lambda::Function"},
	List:  functions,
	Find: kind.Ask((*lambda.Client).GetFunction, functionInput, func(f function, out *lambda.GetFunctionOutput) []function {
		f.FunctionConfiguration, f.Reserved = val.Of(out.Configuration), val.Of(out.Concurrency).ReservedConcurrentExecutions
		return []function{f}
	}),
	Tags: tags,
	Details: kind.Details(kind.Unlinked(kind.Shows("replicas", readReplicas)), kind.Shows("image", readImage, ref.ECRRepository),
		kind.Unlinked(kind.IfAbout(ref.LambdaFunction, readWarm(func(f function) bool { return f.warmIsDue })))),
	WhileFew: kind.Shows("destinations", kind.Get((*lambda.Client).ListFunctionEventInvokeConfigs,
		func(f function) *lambda.ListFunctionEventInvokeConfigsInput {
			return &lambda.ListFunctionEventInvokeConfigsInput{FunctionName: f.FunctionName}
		},
		func(f *function, out *lambda.ListFunctionEventInvokeConfigsOutput) {
			for _, config := range out.FunctionEventInvokeConfigs {
				f.Destinations = val.Union(f.Destinations, destinations(config.DestinationConfig))
			}
		}), destinationKinds...),
	Late: kind.Details(readWarm(func(f function) bool { return f.Warm == nil }), kind.Get((*lambda.Client).GetFunctionConcurrency,
		func(f function) *lambda.GetFunctionConcurrencyInput {
			return &lambda.GetFunctionConcurrencyInput{FunctionName: f.FunctionName}
		},
		func(f *function, out *lambda.GetFunctionConcurrencyOutput) {
			f.Reserved = out.ReservedConcurrentExecutions
		})),
	Policy: kind.Searched((*lambda.Client).GetPolicy, func(f function) *lambda.GetPolicyInput {
		return &lambda.GetPolicyInput{FunctionName: f.FunctionName}
	}),
	Describe: describeFunction,
	Price:    function.price,
	Billed: kind.Billed(kind.Uncounted("Lambda-Provisioned-Concurrency*"), kind.Uncounted("Lambda-SnapStart-Cached-*"),
		kind.Traffic("Lambda-*GB-Second*"), kind.Traffic("Request*"), kind.Traffic("Lambda-Edge-Request"),
		kind.Traffic("Lambda-SnapStart-Restored-*"), kind.Traffic("Lambda-Streaming-*")),
	Links:     functionLinks,
	Makes:     interfaces,
	Mentions:  function.environments,
	Mentioned: true,
	Activity: func(r *graph.Resource, f function) kind.Gauge {
		if f.Replicated {
			return kind.Gauge{Unmeasured: "its Lambda@Edge replicas report in other regions"}
		}
		metrics := []kind.Metric{
			{Name: "Invocations", Noun: "invocation", SilentWhenIdle: true},
			{Name: "Throttles", Noun: "invocation", SilentWhenIdle: true},
		}
		if f.Reserved != nil && *f.Reserved == 0 {
			slices.Reverse(metrics) // throttles are the only sign that a parked function is being called
		}
		metrics = append(metrics, kind.Metric{Name: "AsyncEventsReceived", Noun: "invocation", SilentWhenIdle: true, Lost: true})
		return kind.Gauge{Namespace: "AWS/Lambda", Dimensions: map[string]string{"FunctionName": r.ID}, Metrics: metrics}
	},
	Delete: deleteFunction,
	Park: kind.Switch[function]{
		Off: reserve(func(function) *int32 { return new(int32(0)) }),
		On: kind.Writes(
			reserve(func(f function) *int32 { return f.Reserved }),
			kind.Do((*lambda.Client).DeleteFunctionConcurrency, func(f function) *lambda.DeleteFunctionConcurrencyInput {
				return val.When(f.Reserved == nil, lambda.DeleteFunctionConcurrencyInput{FunctionName: f.FunctionName})
			})),
	},
	Retag: retag,
})

// changed parses LastModified. Lambda has no creation time, and this stand-in never makes a version look older than it is.
func changed(when *string) time.Time {
	parsed, _ := time.Parse("2006-01-02T15:04:05.999Z0700", val.Str(when)) // a time that does not parse stays unknown
	return parsed
}

func describeFunction(d *kind.Draft, f function) {
	d.Tally("provisioned_concurrency", int(val.Of(f.Warm)))
	d.ID, d.Name, d.ARN = val.Str(f.FunctionName), val.Str(f.FunctionName), names.WholeARN(val.Str(f.FunctionArn))
	d.VPC, d.Created = val.Str(val.Of(f.VpcConfig).VpcId), changed(f.LastModified)
	d.CalledInText(d.ID)
	d.State(string(f.State), "Deleted", "Deleting")
	d.MayBeIn(networkOf(f.VpcConfig))
	f.noteSealed(d)
	d.Fact("engine", string(f.Runtime))
	if f.MemorySize != nil {
		d.Fact("size", strconv.Itoa(int(*f.MemorySize))+" MB")
	}
	off := f.Reserved != nil && *f.Reserved == 0
	d.Running = d.Inspected && !off
	d.MayLose = "asynchronous events" // Lambda keeps a throttled event for at most six hours
	if off {
		d.Fact("status", "off")
	}
	if len(f.Published) > 0 {
		d.Note("it takes %s with it", text.Count(len(f.Published), "published version"))
	}
	if f.Replicated {
		d.HeldBy(d.ARN, "lambda-edge-replica", replicasRemain, kind.WaitFor(replicasGo, 6*time.Hour))
	}
	if f.MasterArn != nil {
		d.Default, d.Locked = true, "it is a Lambda@Edge replica, which only CloudFront removes"
	}
}

func (f function) ownLogGroup() string { return "/aws/lambda/" + val.Str(f.FunctionName) }

var functionLinks = kind.All(
	kind.InNetwork("VpcConfig", func(f function) kind.Network { return networkOf(f.VpcConfig) }),
	kind.RunsUnder("Role", func(f function) []string { return val.One(f.Role) }),
	kind.LogsTo("LoggingConfig", func(f function) []string {
		return val.Union(val.Map(f.versions(), func(v holdings) string {
			return cmp.Or(val.Str(val.Of(v.LoggingConfig).LogGroup), f.ownLogGroup())
		}))
	}),
	kind.Uses(ref.ECRRepository, "Code.ImageUri", "{a} pulls its image from {b}", func(f function) []string {
		return []string{ref.RepositoryURI(val.Str(f.ImageURI))}
	}),
	kind.Within(function.versions,
		kind.EncryptedWith("KMSKeyArn", func(v holdings) *string { return v.KMSKeyArn }),
		kind.SendsTo("DeadLetterConfig", "{a} sends failed events to {b}", func(v holdings) []string {
			return val.One(val.Of(v.DeadLetterConfig).TargetArn)
		}, kind.Standby),
		kind.Uses(ref.EFSAccessPoint, "FileSystemConfigs", "{a} mounts {b}", func(v holdings) []string {
			return val.Map(v.FileSystemConfigs, func(mount types.FileSystemConfig) string { return val.Str(mount.Arn) })
		})),
	kind.UsesARNs(destinationKinds, "DestinationConfig", "{a} sends its results to {b}",
		func(f function) []string { return f.Destinations }, kind.Standby),
	// A function runs on its own copy of each layer, and needs the original only for its next update.
	kind.Uses(ref.LayerVersion, "Layers", "{a} is built on {b}", func(f function) []string {
		return val.Map(f.Layers, func(layer types.Layer) string { return val.Str(layer.Arn) })
	}, kind.Loose),
)

var destinationKinds = []ref.Kind{ref.SQSQueue, ref.SNSTopic, ref.LambdaFunction, ref.S3Bucket, ref.EventBus}

func destinations(config *types.DestinationConfig) []string {
	both := val.Of(config)
	return slices.Concat(val.One(val.Of(both.OnFailure).Destination), val.One(val.Of(both.OnSuccess).Destination))
}

// reserve sets the function's reserved concurrency. It makes no call if the concurrency is nil.
func reserve(concurrency func(function) *int32) kind.Write[function] {
	return kind.Do((*lambda.Client).PutFunctionConcurrency, func(f function) *lambda.PutFunctionConcurrencyInput {
		in := lambda.PutFunctionConcurrencyInput{FunctionName: f.FunctionName, ReservedConcurrentExecutions: concurrency(f)}
		return val.When(in.ReservedConcurrentExecutions != nil, in)
	})
}
