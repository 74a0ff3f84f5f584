package rds

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/rds"
	"github.com/aws/aws-sdk-go-v2/service/rds/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type proxy struct {
	types.DBProxy
	Targets []types.DBProxyTarget
}

const connectsTo = "{a} connects to {b}"

var _ = kind.Register(kind.Spec[proxy]{
	Kind: graph.Kind{Name: "db-proxy", Noun: "database proxy", Supports: true, Interfaces: true, Indexed: true,
		Wait: 3 * time.Minute, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "rds:db-proxy", Terraform: "aws_db_proxy", Stack: "AWS::RDS::DBProxy"},
	List:  kind.ListWrapped[proxy]((*rds.Client).DescribeDBProxies, &rds.DescribeDBProxiesInput{MaxRecords: page}),
	Tags:  tags,
	Details: kind.Shows("targets", kind.Get((*rds.Client).DescribeDBProxyTargets,
		func(p proxy) *rds.DescribeDBProxyTargetsInput {
			return &rds.DescribeDBProxyTargetsInput{DBProxyName: p.DBProxyName}
		},
		func(p *proxy, out *rds.DescribeDBProxyTargetsOutput) { p.Targets = append(p.Targets, out.Targets...) }),
		ref.DBInstance, ref.DBCluster),
	Describe: func(d *kind.Draft, p proxy) {
		d.ID, d.Name, d.ARN = val.Str(p.DBProxyName), val.Str(p.DBProxyName), val.Str(p.DBProxyArn)
		d.VPC, d.Created = val.Str(p.VpcId), val.Of(p.CreatedDate)
		d.State(string(p.Status), "", "deleting")
		d.Fact("engine", strings.ToLower(val.Str(p.EngineFamily)))
		datastore.AnswersAt(d, val.Str(p.Endpoint))
		if len(p.Targets) == 0 {
			d.Orphan("it has no database behind it")
		}
	},
	// A proxy is billed per vCPU of its target databases.
	Price:  func(p proxy) kind.Cost { return kind.Cost{Unknown: len(p.Targets) > 0} },
	Billed: kind.Billed(kind.Uncounted("RDS:Proxy*Usage")),
	Links: kind.All(
		kind.InNetwork("VpcSubnetIds", func(p proxy) kind.Network {
			return kind.Network{Subnets: p.VpcSubnetIds, Groups: p.VpcSecurityGroupIds}
		}),
		kind.RunsUnder("RoleArn", func(p proxy) []string { return val.Strs(p.RoleArn) }),
		kind.Uses(ref.Secret, "Auth", "{a} reads {b}", func(p proxy) []string {
			return val.Map(p.Auth, func(a types.UserAuthConfigInfo) string { return val.Str(a.SecretArn) })
		}),
		// A proxy tracks a cluster's members automatically, so it links to the cluster and not to each member.
		kind.Within(func(p proxy) []types.DBProxyTarget { return p.Targets },
			kind.Uses(ref.DBCluster, "Targets", connectsTo, func(t types.DBProxyTarget) []string {
				return val.One(val.When(t.Type == types.TargetTypeTrackedCluster, val.Str(t.RdsResourceId)))
			}, kind.Loose),
			kind.Uses(ref.DBInstance, "Targets", connectsTo, func(t types.DBProxyTarget) []string {
				alone := t.Type != types.TargetTypeTrackedCluster && val.Str(t.TrackedClusterId) == ""
				return val.One(val.When(alone, val.Str(t.RdsResourceId)))
			}, kind.Loose)),
	),
	Makes:     kind.Makes(`^Network interface for DBProxy (\S+)`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ proxy) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/RDS", Dimensions: map[string]string{"ProxyName": r.ID},
			Metrics: []kind.Metric{{Name: "ClientConnections", Noun: "connection", Peak: true}}}
	},
	Delete: kind.Do((*rds.Client).DeleteDBProxy, func(p proxy) *rds.DeleteDBProxyInput {
		return &rds.DeleteDBProxyInput{DBProxyName: p.DBProxyName}
	}),
	Retag: retag,
	Watch: "rds describe-db-proxies --db-proxy-name {id} --query DBProxies[].DBProxyName",
})
