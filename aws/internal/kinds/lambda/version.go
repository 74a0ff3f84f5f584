package lambda

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// version is a published version that uses a network or role that its function no longer does. Other versions are not listed.
type version struct {
	FunctionName, FunctionArn, Version, LastModified *string
	Role                                             *string
	VpcConfig                                        *types.VpcConfigResponse
	AliasNames                                       []string
}

func placesOf(config *types.VpcConfigResponse) []string {
	network := networkOf(config)
	return val.Map(network.Subnets, func(subnet string) string { return ref.PlacedIn(subnet, network.Groups) })
}

func leftBehind(_ *kind.Look, all []types.FunctionConfiguration) []version {
	latest := val.Index(val.Where(all, isLatest), func(v types.FunctionConfiguration) *string { return v.FunctionName })
	var found []version
	for _, v := range all {
		now := latest[val.Str(v.FunctionName)]
		moved := slices.ContainsFunc(placesOf(v.VpcConfig), func(place string) bool { return !slices.Contains(placesOf(now.VpcConfig), place) })
		if moved || val.Str(v.Role) != val.Str(now.Role) {
			found = append(found, version{v.FunctionName, v.FunctionArn, v.Version, v.LastModified, v.Role, v.VpcConfig, nil})
		}
	}
	return found
}

func (v version) function() []string { return val.One(v.FunctionName) }

var _ = kind.Register(kind.Spec[version]{
	Kind:  graph.Kind{Name: "lambda-version", Noun: "function version", Numbered: true},
	Known: kind.Known{Stack: "AWS::Lambda::Version"},
	List:  kind.Derive(allVersions, leftBehind),
	Find: kind.Ask((*lambda.Client).GetFunction,
		func(v version) *lambda.GetFunctionInput {
			return &lambda.GetFunctionInput{FunctionName: v.FunctionName, Qualifier: v.Version}
		},
		func(v version, _ *lambda.GetFunctionOutput) []version { return []version{v} }),
	Tags: kind.NoTags,
	// An alias holds back only its own version.
	WhileFew: kind.Shows("aliases", kind.Unlinked(kind.Get((*lambda.Client).ListAliases,
		func(v version) *lambda.ListAliasesInput {
			return &lambda.ListAliasesInput{FunctionName: v.FunctionName, FunctionVersion: v.Version}
		},
		func(v *version, out *lambda.ListAliasesOutput) {
			v.AliasNames = val.Union(v.AliasNames, val.Map(out.Aliases, func(a types.AliasConfiguration) string { return val.Str(a.Name) }))
		}))),
	Describe: func(d *kind.Draft, v version) {
		d.ID = val.Str(v.FunctionName) + ":" + val.Str(v.Version)
		d.Name, d.ARN, d.VPC, d.Created = d.ID, val.Str(v.FunctionArn), val.Str(val.Of(v.VpcConfig).VpcId), changed(v.LastModified)
		d.Revised(d.Name)
		d.MayBeIn(networkOf(v.VpcConfig))
	},
	Price: kind.Free[version],
	Links: kind.All(
		kind.PartOf(ref.LambdaFunction, "FunctionName", version.function),
		kind.InNetwork("VpcConfig", func(v version) kind.Network { return networkOf(v.VpcConfig) }),
		kind.RunsUnder("Role", func(v version) []string { return val.One(v.Role) }),
		kind.When(func(v version) bool { return len(v.AliasNames) > 0 },
			kind.Saying(kind.UsedBy(ref.LambdaFunction, "Aliases", "", version.function, kind.Loose), func(v version) string {
				return "alias " + v.AliasNames[0] + " of {a} runs {b}"
			})),
	),
	Makes: interfaces,
	Delete: kind.Do((*lambda.Client).DeleteFunction, func(v version) *lambda.DeleteFunctionInput {
		// Without a qualifier this call would delete the whole function.
		return val.When(val.Str(v.Version) != "", lambda.DeleteFunctionInput{FunctionName: v.FunctionName, Qualifier: v.Version})
	}),
})
