package redshiftserverless

import (
	"time"

	serverless "github.com/aws/aws-sdk-go-v2/service/redshiftserverless"
	"github.com/aws/aws-sdk-go-v2/service/redshiftserverless/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type workgroup = types.Workgroup

var _ = kind.Register(kind.Spec[workgroup]{
	Kind: graph.Kind{Name: "redshift-workgroup", Noun: "Redshift workgroup", Live: true, Indexed: true, Interfaces: true,
		Wait: 3 * time.Minute, Deadline: time.Hour},
	Known: kind.Known{ARNs: "redshift-serverless:workgroup", Terraform: "aws_redshiftserverless_workgroup",
		Stack: "AWS::RedshiftServerless::Workgroup", Words: "redshiftserverlessworkgroup"},
	List: kind.List[workgroup]((*serverless.Client).ListWorkgroups, &serverless.ListWorkgroupsInput{}),
	Tags: tags,
	Describe: func(d *kind.Draft, w workgroup) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(w.WorkgroupName), val.Str(w.WorkgroupName), val.Str(w.WorkgroupArn), val.Of(w.CreationDate)
		d.State(string(w.Status), "", "DELETING")
		d.Fact("size", datastore.Number(val.Of(w.BaseCapacity))+" RPUs")
		d.MayBeIn(network(w))
		for _, e := range val.Of(w.Endpoint).VpcEndpoints {
			d.Alias(ref.MakerOf(val.Str(e.VpcEndpointId)))
		}
		datastore.AnswersAt(d, val.Str(val.Of(w.Endpoint).Address))
		if len(w.CrossAccountVpcs) > 0 {
			d.Breaks = "VPCs of other accounts may connect to it: " + text.List(w.CrossAccountVpcs)
		}
	},
	Price:  kind.Free[workgroup], // it is billed only while queries run
	Billed: kind.Billed(kind.Traffic("Redshift:ServerlessUsage")),
	Links: kind.All(
		kind.InNetwork("subnetIds", network),
		kind.Blocks(ref.RedshiftNamespace, "namespaceName", "{a} serves {b}",
			func(w workgroup) []string { return val.Strs(w.NamespaceName) }, kind.Code("ConflictException")),
		kind.Uses(ref.Certificate, "customDomainCertificateArn", "{a} presents {b}", func(w workgroup) []string {
			return val.Strs(w.CustomDomainCertificateArn)
		}),
	),
	Makes:     kind.Makes(`^RedshiftNetworkInterface`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ workgroup) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/Redshift-Serverless", Dimensions: map[string]string{"Workgroup": r.ID},
			Metrics: []kind.Metric{{Name: "ComputeSeconds", Noun: "compute second"}}}
	},
	Delete: kind.Do((*serverless.Client).DeleteWorkgroup, func(w workgroup) *serverless.DeleteWorkgroupInput {
		return &serverless.DeleteWorkgroupInput{WorkgroupName: w.WorkgroupName}
	}),
	Retag: retag,
	Watch: "redshift-serverless get-workgroup --workgroup-name {id} --query workgroup.workgroupName",
})

func network(w workgroup) kind.Network {
	return kind.Network{Subnets: w.SubnetIds, Groups: w.SecurityGroupIds}
}
