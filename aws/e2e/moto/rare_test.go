//go:build moto

package moto

import (
	"context"
	"net/url"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/comprehend"
	"github.com/aws/aws-sdk-go-v2/service/dax"
	"github.com/aws/aws-sdk-go-v2/service/directoryservice"
	dstypes "github.com/aws/aws-sdk-go-v2/service/directoryservice/types"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tables "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/glue"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3control"
	"github.com/aws/aws-sdk-go-v2/service/workspaces"
	desktops "github.com/aws/aws-sdk-go-v2/service/workspaces/types"
	endpoints "github.com/aws/smithy-go/endpoints"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

func TestDedicatedHost(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), ec2.NewFromConfig(cfg)
	host := Must(c.AllocateHosts(ctx, &ec2.AllocateHostsInput{AvailabilityZone: new("us-east-1a"), InstanceType: new("m5.large"),
		Quantity: new(int32(1))}))(t).HostIds[0]
	if n := w.Find(w.Scan(), host); n.Suspect == "" || n.Monthly < 3000 || n.Created.IsZero() {
		t.Errorf("suspect %q, $%v, created %s", n.Suspect, n.Monthly, n.Created)
	}
	Must(c.RunInstances(ctx, &ec2.RunInstancesInput{ImageId: new("ami-12c6146b"), InstanceType: "m5.large", MinCount: new(int32(1)),
		MaxCount: new(int32(1)), Placement: &ec2types.Placement{HostId: &host}}))(t)
	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, host), "runs on")
	w.WantGone(w.Remove(IDs(host).WithSubtree().Allowing(graph.Data)))
}

func TestIdleClusterAndEndpoints(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, role, net := t.Context(), newRole(t, cfg, "rare-role"), newNetwork(t, cfg)
	Must(dax.NewFromConfig(cfg).CreateCluster(ctx, &dax.CreateClusterInput{ClusterName: new("hot-items"), NodeType: new("dax.t3.small"),
		ReplicationFactor: 3, IamRoleArn: &role}))(t)
	Must(comprehend.NewFromConfig(cfg).CreateEndpoint(ctx, &comprehend.CreateEndpointInput{EndpointName: new("triage"),
		ModelArn: new("arn:aws:comprehend:us-east-1:123456789012:document-classifier/tickets"), DesiredInferenceUnits: new(int32(1)),
		DataAccessRoleArn: &role}))(t)
	Must(glue.NewFromConfig(cfg).CreateDevEndpoint(ctx, &glue.CreateDevEndpointInput{EndpointName: new("scratch"), RoleArn: &role,
		SubnetId: &net.subnets[0]}))(t)

	g := w.Scan()
	w.Conform(g)
	for _, name := range []string{"hot-items", "triage", "scratch"} {
		w.WantUsed(w.Find(g, role), w.Find(g, name).Title())
		if n := w.Find(g, name); n.Monthly < 80 || n.Unpriced {
			t.Errorf("%s costs $%v", name, n.Monthly)
		}
	}
	w.WantBlocked(w.Find(g, net.subnets[0]), "scratch")
	w.WantGone(w.Remove(IDs("hot-items", "triage", "scratch", role)))
}

func TestWorkSpacesAndTheirDirectory(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, net := t.Context(), workspaces.NewFromConfig(cfg), newNetwork(t, cfg)
	directory := Must(directoryservice.NewFromConfig(cfg).CreateDirectory(ctx, &directoryservice.CreateDirectoryInput{
		Name: new("corp.example.com"), Password: new("Not-a-secret-1"), Size: "Small",
		VpcSettings: &dstypes.DirectoryVpcSettings{VpcId: &net.vpc, SubnetIds: net.subnets[:2]}}))(t).DirectoryId
	Must(c.RegisterWorkspaceDirectory(ctx, &workspaces.RegisterWorkspaceDirectoryInput{DirectoryId: directory}))(t)
	Must(c.CreateWorkspaces(ctx, &workspaces.CreateWorkspacesInput{Workspaces: []desktops.WorkspaceRequest{
		{DirectoryId: directory, UserName: new("priya"), BundleId: new("wsb-bh8rsxt14")}}}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, *directory), "WorkSpace")
	w.WantHeld(w.Plan(IDs(*directory).WithSubtree().Allowing(graph.Breakage)), graph.Data, "priya")
	w.WantGone(w.Remove(IDs(*directory).WithSubtree().Allowing(graph.Data, graph.Breakage)))
}

func TestTableBackup(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c := t.Context(), dynamodb.NewFromConfig(cfg)
	Must(c.CreateTable(ctx, &dynamodb.CreateTableInput{TableName: new("orders"), BillingMode: "PAY_PER_REQUEST",
		KeySchema:            []tables.KeySchemaElement{{AttributeName: new("id"), KeyType: "HASH"}},
		AttributeDefinitions: []tables.AttributeDefinition{{AttributeName: new("id"), AttributeType: "S"}}}))(t)
	Must(c.CreateBackup(ctx, &dynamodb.CreateBackupInput{TableName: new("orders"), BackupName: new("before-migration")}))(t)
	w.Conform(w.Scan())
	w.WantGone(w.Remove(IDs("orders").Allowing(graph.Data)))
	if n := w.Find(w.Scan(), "before-migration"); n.Suspect == "" {
		t.Error("the backup of a table that has gone is no suspect")
	}
	w.WantHeld(w.Plan(IDs("before-migration")), graph.Data, "a backup of orders")
	w.WantGone(w.Remove(IDs("before-migration").Allowing(graph.Data)))
}

func TestAccessPoints(t *testing.T) {
	w, cfg := onMoto(t)
	ctx := t.Context()
	Must(s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = true }).CreateBucket(ctx,
		&s3.CreateBucketInput{Bucket: new("reports")}))(t)
	for _, name := range []string{"front-door", "back-door"} {
		Must(s3control.NewFromConfig(cfg, withoutAccountInHost).CreateAccessPoint(ctx,
			&s3control.CreateAccessPointInput{AccountId: new("123456789012"), Bucket: new("reports"), Name: &name}))(t)
	}
	w.Conform(w.Scan())
	w.WantGone(w.Remove(IDs("back-door")))
	w.WantHeld(w.Plan(IDs("reports")), graph.Breakage, "front-door")
	w.WantGone(w.Remove(IDs("reports").Allowing(graph.Breakage)))
}

// withoutAccountInHost keeps the client on the loopback address.
func withoutAccountInHost(o *s3control.Options) {
	o.EndpointResolverV2 = fixedEndpoint(*o.BaseEndpoint)
}

type fixedEndpoint string

func (address fixedEndpoint) ResolveEndpoint(context.Context, s3control.EndpointParameters) (endpoints.Endpoint, error) {
	parsed, err := url.Parse(string(address))
	return endpoints.Endpoint{URI: val.Of(parsed)}, err
}
