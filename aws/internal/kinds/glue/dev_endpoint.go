package glue

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/glue/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type devEndpoint = types.DevEndpoint

const (
	priceDPU = 0.44 * price.HoursAMonth // not checked against AWS's price list
	dpuHours = "DEVED-DPU-Hour"
)

var _ = kind.Register(kind.Spec[devEndpoint]{
	Kind: graph.Kind{Name: "glue-dev-endpoint", Noun: "Glue dev endpoint", Rare: true, Live: true, Indexed: true, Interfaces: true,
		Wait: 30 * time.Second, Deadline: 30 * time.Minute},
	Known:   kind.Known{ARNs: "glue:devEndpoint", Terraform: "aws_glue_dev_endpoint", Stack: "AWS::Glue::DevEndpoint"},
	List:    kind.List[devEndpoint]((*glue.Client).GetDevEndpoints, &glue.GetDevEndpointsInput{}),
	Tags:    tags,
	Secrets: []string{"Arguments"},
	Describe: func(d *kind.Draft, e devEndpoint) {
		named(d, "devEndpoint", e.EndpointName)
		d.Created, d.VPC = val.Of(e.CreatedTimestamp), val.Str(e.VpcId)
		d.State(val.Str(e.Status), "", "TERMINATING")
		d.Running = dpus(e) > 0
		d.Tally("dpus", dpus(e))
		d.AnswersAt(val.Strs(e.PrivateAddress, e.PublicAddress)...)
		d.MayBeIn(networkOf(e))
		if val.Str(e.Status) == "FAILED" {
			d.Waste("it has failed", "someone may be finding out why")
		}
	},
	Price:  func(e devEndpoint) kind.Cost { return kind.Charged(dpuHours, float64(dpus(e)), priceDPU) },
	Billed: kind.Billed(kind.Hours(dpuHours, "DPU")),
	Links: kind.All(
		kind.InNetwork("SubnetId", networkOf),
		// Glue deletes the endpoint's interfaces under this role, so the role must outlast it.
		kind.RunsUnder("RoleArn", func(e devEndpoint) []string { return val.Strs(e.RoleArn) }),
		kind.Uses(ref.S3Bucket, "ExtraPythonLibsS3Path", "{a} loads libraries from {b}", func(e devEndpoint) []string {
			paths := strings.Split(val.Str(e.ExtraPythonLibsS3Path)+","+val.Str(e.ExtraJarsS3Path), ",")
			return val.Union(val.Map(paths, ref.BucketName))
		}),
	),
	// A job run's interfaces have the same description.
	Makes: kind.MayMake(`^Attached to Glue using role`, 5*time.Minute),
	Delete: kind.Do((*glue.Client).DeleteDevEndpoint, func(e devEndpoint) *glue.DeleteDevEndpointInput {
		return &glue.DeleteDevEndpointInput{EndpointName: e.EndpointName}
	}),
	Retag: retag,
	Watch: "glue get-dev-endpoint --endpoint-name {id} --query DevEndpoint.EndpointName",
})

func networkOf(e devEndpoint) kind.Network {
	return kind.Network{Subnets: val.One(e.SubnetId), Groups: e.SecurityGroupIds}
}

// dpus returns the data processing units that it is billed for. It is sized either in those or in workers.
func dpus(e devEndpoint) int {
	workers := int(val.Of(e.NumberOfWorkers))
	switch {
	case val.Str(e.Status) == "FAILED":
		return 0
	case e.WorkerType == types.WorkerTypeG2x && workers > 0:
		return 2 * workers
	case e.WorkerType == types.WorkerTypeG1x && workers > 0:
		return workers
	}
	const byDefault = 5
	return cmp.Or(int(e.NumberOfNodes), workers, byDefault)
}
