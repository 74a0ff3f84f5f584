package lambda

import (
	"strconv"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type layerVersion struct {
	types.LayerVersionsListItem
	LayerName *string
}

var layers = kind.List[types.LayersListItem]((*lambda.Client).ListLayers, &lambda.ListLayersInput{MaxItems: new(int32(50))})

var _ = kind.Register(kind.Spec[layerVersion]{
	Kind:  graph.Kind{Name: "layer-version", Noun: "layer version", Numbered: true, Supports: true},
	Known: kind.Known{ARNs: "lambda:layer", Terraform: "aws_lambda_layer_version", Stack: "AWS::Lambda::LayerVersion"},
	List: kind.Each(layers, (*lambda.Client).ListLayerVersions,
		func(l types.LayersListItem) *lambda.ListLayerVersionsInput {
			return &lambda.ListLayerVersionsInput{LayerName: l.LayerName, MaxItems: new(int32(50))}
		},
		func(l types.LayersListItem, out *lambda.ListLayerVersionsOutput) []layerVersion {
			return val.Map(out.LayerVersions, func(v types.LayerVersionsListItem) layerVersion { return layerVersion{v, l.LayerName} })
		}),
	Find: kind.Under(layers, func(v layerVersion) types.LayersListItem { return types.LayersListItem{LayerName: v.LayerName} }),
	Tags: kind.NoTags,
	Describe: func(d *kind.Draft, v layerVersion) {
		d.ID, d.ARN, d.Created = val.Str(v.LayerVersionArn), val.Str(v.LayerVersionArn), changed(v.CreatedDate)
		d.Name = val.Str(v.LayerName) + ":" + strconv.FormatInt(v.Version, 10)
		d.Revised(d.Name)
		d.Suspect("no function is built on it", "a template or another account may name it")
		d.OrphanRule.Period = graph.ActivityPeriod
	},
	Price: kind.Free[layerVersion],
	Links: kind.NoLinks[layerVersion](),
	Delete: kind.Do((*lambda.Client).DeleteLayerVersion, func(v layerVersion) *lambda.DeleteLayerVersionInput {
		return &lambda.DeleteLayerVersionInput{LayerName: v.LayerName, VersionNumber: &v.Version}
	}),
})
