package sagemaker

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type endpoint struct {
	sagemaker.DescribeEndpointOutput
	Config   config
	Networks []kind.Network // where its models run
}

var endpointNames = kind.List[types.EndpointSummary]((*sagemaker.Client).ListEndpoints,
	&sagemaker.ListEndpointsInput{MaxResults: new(int32(100))})

var endpoints = kind.Each(endpointNames, (*sagemaker.Client).DescribeEndpoint,
	func(e types.EndpointSummary) *sagemaker.DescribeEndpointInput {
		return &sagemaker.DescribeEndpointInput{EndpointName: e.EndpointName}
	},
	func(_ types.EndpointSummary, out *sagemaker.DescribeEndpointOutput) []endpoint {
		return []endpoint{{DescribeEndpointOutput: *out}}
	})

var _ = kind.Register(kind.Spec[endpoint]{
	Kind: graph.Kind{Name: "sagemaker-endpoint", Noun: "SageMaker endpoint", Live: true, Indexed: true, Wait: time.Minute,
		Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "sagemaker:endpoint", Terraform: "aws_sagemaker_endpoint", Stack: "AWS::SageMaker::Endpoint"},
	List:  endpoints,
	Find:  kind.Under(endpointNames, func(e endpoint) types.EndpointSummary { return types.EndpointSummary{EndpointName: e.EndpointName} }),
	Tags:  tags,

	Details: kind.Shows("configuration", kind.Details(
		kind.Get((*sagemaker.Client).DescribeEndpointConfig,
			func(e endpoint) *sagemaker.DescribeEndpointConfigInput {
				return val.When(e.EndpointConfigName != nil, sagemaker.DescribeEndpointConfigInput{EndpointConfigName: e.EndpointConfigName})
			},
			func(e *endpoint, out *config) { e.Config = *out }),
		kind.NewDetail(readNetworks, api.For((*sagemaker.Client).DescribeModel))), ref.Subnet, ref.SecurityGroup),
	Describe: func(d *kind.Draft, e endpoint) {
		d.ID, d.ARN, d.Created = val.Str(e.EndpointName), val.Str(e.EndpointArn), val.Of(e.CreationTime)
		d.State(string(e.EndpointStatus), "", "Deleting")
		d.Running = e.EndpointStatus != types.EndpointStatusFailed
		d.CalledInText(d.ID)
		if !d.Running {
			d.Waste("it has failed", "someone may be finding out why")
		}
		for _, v := range e.Config.ProductionVariants {
			d.Fact("type", string(v.InstanceType))
		}
		for _, n := range e.Networks {
			d.MayBeIn(n)
		}
	},
	Price: endpoint.cost,
	Billed: kind.Billed(kind.Hours("Host:ml.*", "instance"), kind.Hours("AsyncInf:ml.*", "instance"),
		kind.Uncounted("Host:VolumeUsage*"), kind.Uncounted("ProvisionedConcurrency:*"), kind.Traffic("ServerlessInf:*"),
		kind.Traffic("Hst:Data-Bytes-*")),
	Links: kind.All(
		// SageMaker deletes the endpoint's interfaces using the model's role, which outlasts it through the chain endpoint, config, model, role.
		kind.Uses(ref.SageMakerEndpointConfig, "EndpointConfigName", "{a} is made from {b}",
			func(e endpoint) []string { return val.Strs(e.EndpointConfigName) }, kind.SweepsB),
		kind.Within(func(e endpoint) []kind.Network { return e.Networks },
			kind.InNetwork("VpcConfig", func(n kind.Network) kind.Network { return n })),
	),
	Makes:     kind.Makes(`SageMaker.*(?i:hosting|endpoint)`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, e endpoint) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/SageMaker"}
		for _, v := range e.ProductionVariants {
			gauge.Metrics = append(gauge.Metrics, kind.Metric{Name: "Invocations", Noun: "invocation",
				Dimensions: map[string]string{"EndpointName": r.ID, "VariantName": val.Str(v.VariantName)}})
		}
		// A variant without a model hosts inference components.
		if len(gauge.Metrics) == 0 || e.AsyncInferenceConfig != nil || slices.Contains(modelsOf(e.Config), "") {
			gauge.Unmeasured = "it takes its requests in a way that the metric Invocations does not count"
		}
		return gauge
	},
	Delete: kind.Do((*sagemaker.Client).DeleteEndpoint, func(e endpoint) *sagemaker.DeleteEndpointInput {
		return &sagemaker.DeleteEndpointInput{EndpointName: e.EndpointName}
	}),
	Retag: retag,
	Watch: "sagemaker list-endpoints --name-contains {id} --query Endpoints[?EndpointName=='{id}'].EndpointName",
})

func readNetworks(l *kind.Look, e *endpoint) error {
	e.Networks = []kind.Network{networkOf(e.Config.VpcConfig)}
	for _, name := range val.Union(modelsOf(e.Config)) {
		if name == "" {
			continue
		}
		m, err := api.Call(l.Ctx, l.Site, (*sagemaker.Client).DescribeModel, &sagemaker.DescribeModelInput{ModelName: &name})
		if api.UnlessGone(err) != nil {
			return err
		}
		e.Networks = append(e.Networks, networkOf(val.Of(m).VpcConfig))
	}
	return nil
}

// cost takes instance types from the endpoint config, which may have been deleted, and counts from the endpoint, which may have scaled.
func (e endpoint) cost() kind.Cost {
	configured := val.Index(e.Config.ProductionVariants, func(v types.ProductionVariant) *string { return v.VariantName })
	usage := "Host:"
	if e.Config.AsyncInferenceConfig != nil {
		usage = "AsyncInf:"
	}
	var total kind.Cost
	for _, v := range e.ProductionVariants {
		if v.CurrentServerlessConfig != nil {
			total = total.Plus(kind.Lump("ProvisionedConcurrency:*", 0, val.Of(v.CurrentServerlessConfig.ProvisionedConcurrency) == 0))
			continue
		}
		total = total.Plus(machines(usage, string(configured[val.Str(v.VariantName)].InstanceType), val.Of(v.CurrentInstanceCount)))
	}
	return total
}
