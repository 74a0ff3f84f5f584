package ec2

import (
	"cmp"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

var flowLogs = kind.List[types.FlowLog]((*ec2.Client).DescribeFlowLogs, &ec2.DescribeFlowLogsInput{MaxResults: page})

// flowSources maps each kind whose traffic can be logged to its ResourceType in CreateFlowLogs.
var flowSources = map[ref.Kind]types.FlowLogsResourceType{
	ref.VPC:                      types.FlowLogsResourceTypeVpc,
	ref.Subnet:                   types.FlowLogsResourceTypeSubnet,
	ref.NetworkInterface:         types.FlowLogsResourceTypeNetworkInterface,
	ref.NATGateway:               types.FlowLogsResourceTypeRegionalNatGateway,
	ref.TransitGateway:           types.FlowLogsResourceTypeTransitGateway,
	ref.TransitGatewayAttachment: types.FlowLogsResourceTypeTransitGatewayAttachment,
}

func flowSource(f types.FlowLog) ref.Kind { return ref.Kind(names.KindOf(val.Str(f.ResourceId))) }

var logsTrafficOf = kind.Shape{
	Link:  graph.Link{Relation: graph.PartOf, Field: "ResourceId", Why: "{a} goes with {b}"},
	Kinds: slices.Sorted(maps.Keys(flowSources)),
}

func deliversTo(destination types.LogDestinationType, links kind.Links[types.FlowLog]) kind.Links[types.FlowLog] {
	return kind.When(func(f types.FlowLog) bool { return f.LogDestinationType == destination }, links)
}

var _ = kind.Register(kind.Spec[types.FlowLog]{
	Kind: graph.Kind{Name: "flow-log", Noun: "flow log", Indexed: true, Plumbing: true,
		Differs: []string{"DeliverLogsStatus", "DeliverLogsErrorMessage"}},
	Known: kind.Known{IDs: "fl", ARNs: "ec2:vpc-flow-log", Terraform: "aws_flow_log", Stack: "AWS::EC2::FlowLog"},
	List:  flowLogs,
	Find:  kind.Filtered("flow-log-id", func(f types.FlowLog) *string { return f.FlowLogId }, flowLogs.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, f types.FlowLog) {
		d.Is(f.FlowLogId, "ec2", "vpc-flow-log/")
		d.Created = val.Of(f.CreationTime)
		d.Fact("attached_to", val.Str(f.ResourceId))
		failure := val.Str(f.DeliverLogsErrorMessage)
		if val.Str(f.DeliverLogsStatus) == "FAILED" {
			d.Orphan("it cannot deliver its records: " + failure)
		}
		if failure == "Rate limited" || failure == "Unknown error" { // two of the three values that AWS documents
			d.Doubt("that may pass")
		}
	},
	Price:  kind.Free[types.FlowLog],
	Billed: kind.Billed(kind.Traffic("VendedLog-Bytes"), kind.Traffic("S3-Egress-*Bytes")),
	Links: kind.All(
		kind.Custom(logsTrafficOf, func(_ *kind.Draft, f types.FlowLog, shape kind.Shape) []graph.Link {
			return shape.To(flowSource(f), val.Str(f.ResourceId))
		}),
		kind.Uses(ref.IAMRole, "DeliverLogsPermissionArn", "{a} delivers its records as {b}",
			func(f types.FlowLog) []string { return []string{ref.RoleName(val.Str(f.DeliverLogsPermissionArn))} }),
		deliversTo(types.LogDestinationTypeS3, kind.Uses(ref.S3Bucket, "LogDestination", "{a} writes to {b}",
			func(f types.FlowLog) []string { return []string{ref.BucketName(val.Str(f.LogDestination))} })),
		deliversTo(types.LogDestinationTypeCloudWatchLogs, kind.Uses(ref.LogGroup, "LogGroupName", "{a} writes to {b}",
			func(f types.FlowLog) []string {
				return []string{cmp.Or(val.Str(f.LogGroupName), ref.LogGroupName(val.Str(f.LogDestination)))}
			})),
	),
	Delete: kind.DoAll((*ec2.Client).DeleteFlowLogs,
		func(f types.FlowLog, _ string) []ec2.DeleteFlowLogsInput {
			return []ec2.DeleteFlowLogsInput{{FlowLogIds: val.One(f.FlowLogId)}}
		},
		func(out *ec2.DeleteFlowLogsOutput) (string, string) { return unsuccessful(out.Unsuccessful) }),
	Restore: kind.Restore[types.FlowLog]{Calls: kind.NewWrite(createFlowLog, nil, api.For((*ec2.Client).CreateFlowLogs))},
})

func createFlowLog(j *kind.Job, f *types.FlowLog) error {
	in := val.Recast[ec2.CreateFlowLogsInput](f)
	in.ResourceIds, in.ResourceType = val.One(f.ResourceId), flowSources[flowSource(*f)]
	if val.Str(in.LogDestination) != "" { // AWS also returns LogGroupName, but accepts only one of the two
		in.LogGroupName = nil
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).CreateFlowLogs, in)
	if err != nil {
		return err
	}
	if len(out.FlowLogIds) == 0 {
		code, message := unsuccessful(out.Unsuccessful)
		return api.Answered(api.For((*ec2.Client).CreateFlowLogs).Operation, cmp.Or(code, "Unsuccessful"), message)
	}
	f.FlowLogId = &out.FlowLogIds[0]
	return nil
}
