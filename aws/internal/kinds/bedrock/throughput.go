package bedrock

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/bedrock"
	"github.com/aws/aws-sdk-go-v2/service/bedrock/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type throughput = types.ProvisionedModelSummary

const modelUnits = "*ProvisionedThroughput*"

var _ = kind.Register(kind.Spec[throughput]{
	Kind: graph.Kind{Name: "bedrock-throughput", Noun: "Bedrock provisioned throughput", Rare: true, Live: true, Indexed: true,
		Deadline: 10 * time.Minute},
	Known: kind.Known{ARNs: "bedrock:provisioned-model", Terraform: "aws_bedrock_provisioned_model_throughput"},
	List:  kind.List[throughput]((*bedrock.Client).ListProvisionedModelThroughputs, &bedrock.ListProvisionedModelThroughputsInput{}),
	Tags:  kind.TagsByARN((*bedrock.Client).ListTagsForResource, "ResourceARN"),
	Describe: func(d *kind.Draft, t throughput) {
		d.ID, d.ARN, d.Name = val.Str(t.ProvisionedModelArn), val.Str(t.ProvisionedModelArn), val.Str(t.ProvisionedModelName)
		d.Created, d.Running = val.Of(t.CreationTime), t.Status != types.ProvisionedModelStatusFailed
		d.State(string(t.Status), "", "")
		d.Fact("model", modelOf(t))
		d.Tally("units", int(val.Of(t.ModelUnits)))
		if ends := val.Of(t.CommitmentExpirationTime); d.Running && time.Until(ends) > 0 {
			d.HeldBy(d.ID, "commitment", "its commitment term is not over", kind.WaitUntil(ends).Then(", and see that the term is not renewed"))
		}
		if !d.Running {
			d.Waste("it has failed", "someone may be finding out why")
		}
	},
	Price:     throughputPrice,
	Billed:    kind.Billed(kind.Hours(modelUnits, "model unit")),
	Links:     kind.NoLinks[throughput](),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ throughput) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/Bedrock", Dimensions: map[string]string{"ModelId": r.ARN},
			Metrics: []kind.Metric{{Name: "Invocations", Noun: "invocation", SilentWhenIdle: true}}}
	},
	Delete: kind.Do((*bedrock.Client).DeleteProvisionedModelThroughput, func(t throughput) *bedrock.DeleteProvisionedModelThroughputInput {
		return &bedrock.DeleteProvisionedModelThroughputInput{ProvisionedModelId: t.ProvisionedModelArn}
	}),
	Retag: kind.RetagByARN((*bedrock.Client).TagResource, (*bedrock.Client).UntagResource, "ResourceARN"),
})

// modelOf returns the base model's id, which also sets the price of a custom model.
func modelOf(t throughput) string { return val.Tail(val.Str(t.FoundationModelArn), "/") }

// unitHourly is the price of one model unit with no commitment, by the start of a model's id. None has been checked,
// and AWS publishes none for most models.
var unitHourly = map[string]float64{"amazon.nova-micro": 60.5, "amazon.nova-lite": 60.5, "amazon.nova-pro": 60.5,
	"amazon.nova-2-lite": 60.5, "amazon.titan-text-lite": 7.1, "amazon.titan-text-express": 20.5, "meta.llama3-1": 24,
	"anthropic.claude-instant": 44, "anthropic.claude-v2": 70}

func throughputPrice(t throughput) kind.Cost {
	if t.Status == types.ProvisionedModelStatusFailed {
		return kind.Cost{}
	}
	var usd float64
	for model, hourly := range unitHourly {
		if strings.HasPrefix(modelOf(t), model) && t.CommitmentDuration == "" {
			usd = hourly * price.HoursAMonth
		}
	}
	return kind.ChargedIf(modelUnits, float64(max(val.Of(t.ModelUnits), 1)), usd, usd > 0)
}
