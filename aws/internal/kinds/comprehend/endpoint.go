package comprehend

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/comprehend"
	"github.com/aws/aws-sdk-go-v2/service/comprehend/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type endpoint = types.EndpointProperties

const (
	// priceUnit is for one inference unit, at $0.0005 a second. It has not been checked against AWS's price list.
	priceUnit = 0.0005 * 3600 * price.HoursAMonth
	// unitTime is billed in seconds, so the bill's quantity is no count of hours.
	unitTime = "*Endpoint-Time"
)

var _ = kind.Register(kind.Spec[endpoint]{
	Kind: graph.Kind{Name: "comprehend-endpoint", Noun: "Comprehend endpoint", Rare: true, Live: true, Indexed: true,
		Wait: 2 * time.Minute, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "comprehend:document-classifier-endpoint comprehend:entity-recognizer-endpoint"},
	List:  kind.List[endpoint]((*comprehend.Client).ListEndpoints, &comprehend.ListEndpointsInput{}),
	Tags:  kind.TagsByARN((*comprehend.Client).ListTagsForResource, "ResourceArn"),
	Describe: func(d *kind.Draft, e endpoint) {
		d.ID, d.ARN, d.Created = val.Str(e.EndpointArn), val.Str(e.EndpointArn), val.Of(e.CreationTime)
		_, path, _ := strings.Cut(d.ARN, "/")
		d.Name = text.UpTo(path, "/")
		d.State(string(e.Status), "", "DELETING")
		d.Running = e.Status != types.EndpointStatusFailed
		d.Tally("units", units(e))
		if !d.Running {
			d.Waste("it has failed", "someone may be finding out why")
		}
	},
	Price:  func(e endpoint) kind.Cost { return kind.Lump(unitTime, float64(units(e))*priceUnit, true) },
	Billed: kind.Billed(kind.Uncounted(unitTime)),
	Links: kind.RunsUnder("DataAccessRoleArn", func(e endpoint) []string {
		return val.Union(val.Strs(e.DataAccessRoleArn, e.DesiredDataAccessRoleArn))
	}),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ endpoint) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/Comprehend", Dimensions: map[string]string{"EndpointArn": r.ARN},
			Metrics: []kind.Metric{{Name: "ConsumedInferenceUnits", Noun: "inference unit", SilentWhenIdle: true}}}
	},
	Delete: kind.Do((*comprehend.Client).DeleteEndpoint, func(e endpoint) *comprehend.DeleteEndpointInput {
		return &comprehend.DeleteEndpointInput{EndpointArn: e.EndpointArn}
	}),
	Retag: kind.RetagByARN((*comprehend.Client).TagResource, (*comprehend.Client).UntagResource, "ResourceArn"),
	Watch: "comprehend describe-endpoint --endpoint-arn {arn} --query EndpointProperties.EndpointArn",
})

// units returns the inference units that it has, or is about to get.
func units(e endpoint) int {
	if e.Status == types.EndpointStatusFailed {
		return int(val.Of(e.CurrentInferenceUnits))
	}
	return int(cmp.Or(val.Of(e.CurrentInferenceUnits), val.Of(e.DesiredInferenceUnits)))
}
