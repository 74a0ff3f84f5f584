package ec2

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type peering struct {
	types.VpcPeeringConnection
	Incoming bool // another account's request, which can be rejected but not deleted
	inbound
}

var peerings = kind.List[types.VpcPeeringConnection]((*ec2.Client).DescribeVpcPeeringConnections,
	&ec2.DescribeVpcPeeringConnectionsInput{MaxResults: page})

var joinsVPCs = graph.Link{Relation: graph.Blocks, Field: "VpcId", Code: kind.DependencyViolation}

var _ = kind.Register(kind.Spec[peering]{
	Kind: graph.Kind{Name: "vpc-peering", Noun: "peering connection", Indexed: true, Deadline: 10 * time.Minute, Plumbing: true,
		Differs: []string{"Status.Message", "InboundRoutes"}},
	Known: kind.Known{IDs: "pcx", ARNs: "ec2:vpc-peering-connection", Terraform: "aws_vpc_peering_connection",
		Stack: "AWS::EC2::VPCPeeringConnection", Words: "vpcpeeringconnection"},
	List: kind.Derive(peerings, func(l *kind.Look, all []types.VpcPeeringConnection) []peering {
		return val.Map(all, func(p types.VpcPeeringConnection) peering {
			pending := val.Of(p.Status).Code == types.VpcPeeringConnectionStateReasonCodePendingAcceptance
			return peering{VpcPeeringConnection: p, Incoming: pending && val.Str(val.Of(p.RequesterVpcInfo).OwnerId) != l.Account.ID}
		})
	}),
	Find:  kind.Filtered("vpc-peering-connection-id", func(p peering) *string { return p.VpcPeeringConnectionId }, peerings.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	Describe: func(d *kind.Draft, p peering) {
		d.Is(p.VpcPeeringConnectionId, "ec2", "vpc-peering-connection/")
		d.State(string(val.Of(p.Status).Code), "deleted rejected failed expired", "deleting")
		for _, side := range p.sides() {
			if isHere(d, side) {
				continue
			}
			d.ForGood = "its other side would have to accept it again"
			if p.active() { // the scan cannot see the other side's routes
				where := " of account " + cmp.Or(val.Str(side.OwnerId), d.Account) + " in " + cmp.Or(val.Str(side.Region), d.Region)
				d.Breaks = "it would cut off " + val.Str(side.VpcId) + where
			}
		}
		if p.active() && d.Breaks == "" {
			d.Orphan("no route leads to it")
		}
	},
	Price:  kind.Free[peering],
	Billed: kind.Billed(kind.Traffic("VpcPeering-*-Bytes")),
	Links: kind.Custom(kind.Shape{Link: joinsVPCs, Kinds: []ref.Kind{ref.VPC}}, func(d *kind.Draft, p peering, shape kind.Shape) []graph.Link {
		var links []graph.Link
		for i, side := range p.sides() {
			if isHere(d, side) {
				shape.Why = "{a} joins {b} to " + val.Str(p.sides()[1-i].VpcId)
				links = append(links, shape.To(ref.VPC, val.Str(side.VpcId))...)
			}
		}
		return links
	}),
	Delete: kind.Writes(
		kind.Do((*ec2.Client).RejectVpcPeeringConnection, func(p peering) *ec2.RejectVpcPeeringConnectionInput {
			return val.When(p.Incoming, ec2.RejectVpcPeeringConnectionInput{VpcPeeringConnectionId: p.VpcPeeringConnectionId})
		}),
		kind.Do((*ec2.Client).DeleteVpcPeeringConnection, func(p peering) *ec2.DeleteVpcPeeringConnectionInput {
			return val.When(!p.Incoming, ec2.DeleteVpcPeeringConnectionInput{VpcPeeringConnectionId: p.VpcPeeringConnectionId})
		}),
	),
	Mend: oneCall[peering](),
	Restore: kind.Restore[peering]{
		Needs: kind.NewDetail(func(l *kind.Look, p *peering) error { return p.read(l, p.VpcPeeringConnectionId, p.vpcs()...) }, readRoutes),
		Calls: kind.Writes(
			kind.Make((*ec2.Client).CreateVpcPeeringConnection,
				func(_ *kind.Job, p peering) *ec2.CreateVpcPeeringConnectionInput {
					return &ec2.CreateVpcPeeringConnectionInput{VpcId: p.sides()[0].VpcId, PeerVpcId: p.sides()[1].VpcId}
				},
				func(p *peering, out *ec2.CreateVpcPeeringConnectionOutput) {
					p.VpcPeeringConnectionId = val.Of(out.VpcPeeringConnection).VpcPeeringConnectionId
				}),
			kind.Do((*ec2.Client).AcceptVpcPeeringConnection, func(p peering) *ec2.AcceptVpcPeeringConnectionInput {
				return val.When(p.active(), ec2.AcceptVpcPeeringConnectionInput{VpcPeeringConnectionId: p.VpcPeeringConnectionId})
			}),
			// A peering connection accepts options only once it is active.
			kind.Await(kind.Wait{For: "it to be active", Patience: 5 * time.Minute}, (*ec2.Client).DescribeVpcPeeringConnections,
				func(_ *kind.Job, p peering) *ec2.DescribeVpcPeeringConnectionsInput {
					return val.When(p.active(), ec2.DescribeVpcPeeringConnectionsInput{VpcPeeringConnectionIds: val.One(p.VpcPeeringConnectionId)})
				},
				func(_ *peering, out *ec2.DescribeVpcPeeringConnectionsOutput) (bool, error) {
					isActive := func(now types.VpcPeeringConnection) bool { return peering{VpcPeeringConnection: now}.active() }
					return slices.ContainsFunc(out.VpcPeeringConnections, isActive), nil
				}),
			kind.Do((*ec2.Client).ModifyVpcPeeringConnectionOptions, func(p peering) *ec2.ModifyVpcPeeringConnectionOptionsInput {
				return val.When(cmp.Or(optionsOf(p.sides()[0]), optionsOf(p.sides()[1])) != nil, ec2.ModifyVpcPeeringConnectionOptionsInput{
					VpcPeeringConnectionId: p.VpcPeeringConnectionId, RequesterPeeringConnectionOptions: optionsOf(p.sides()[0]),
					AccepterPeeringConnectionOptions: optionsOf(p.sides()[1]),
				})
			}),
			kind.NewWrite(func(j *kind.Job, p *peering) error {
				return p.repoint(j, ec2.ReplaceRouteInput{VpcPeeringConnectionId: p.VpcPeeringConnectionId}, p.vpcs()...)
			}, nil, readRoutes, replaceRoute),
		),
	},
	Watch: "ec2 describe-vpc-peering-connections --vpc-peering-connection-ids {id} " +
		"--query VpcPeeringConnections[?!contains(['deleted','rejected'],Status.Code)].VpcPeeringConnectionId",
})

func (p peering) active() bool {
	return val.Of(p.Status).Code == types.VpcPeeringConnectionStateReasonCodeActive
}

// sides returns the requester's VPC, then the accepter's.
func (p peering) sides() []types.VpcPeeringConnectionVpcInfo {
	return []types.VpcPeeringConnectionVpcInfo{val.Of(p.RequesterVpcInfo), val.Of(p.AccepterVpcInfo)}
}

func (p peering) vpcs() []string { return val.Strs(p.sides()[0].VpcId, p.sides()[1].VpcId) }

func isHere(d *kind.Draft, side types.VpcPeeringConnectionVpcInfo) bool {
	return cmp.Or(val.Str(side.OwnerId), d.Account) == d.Account && cmp.Or(val.Str(side.Region), d.Region) == d.Region
}

// optionsOf returns nil for a side that has the defaults.
func optionsOf(side types.VpcPeeringConnectionVpcInfo) *types.PeeringConnectionOptionsRequest {
	was := val.Of(side.PeeringOptions)
	options := types.PeeringConnectionOptionsRequest{AllowDnsResolutionFromRemoteVpc: onlyIfSet(was.AllowDnsResolutionFromRemoteVpc)}
	if val.Of(was.AllowMultipathResilience) {
		options.AllowMultipathResilience, options.MultipathResilienceMode = new(true), was.MultipathResilienceMode
	}
	return val.When(cmp.Or(options.AllowDnsResolutionFromRemoteVpc, options.AllowMultipathResilience) != nil, options)
}
