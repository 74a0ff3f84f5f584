package aws

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

var _ = register(kind[types.EgressOnlyInternetGateway]{
	Kind: graph.Kind{Name: "egress-only-gateway", Noun: "egress-only gateway", Indexed: true, Touches: words("vpc")},
	List: list[types.EgressOnlyInternetGateway]((*ec2.Client).DescribeEgressOnlyInternetGateways, &ec2.DescribeEgressOnlyInternetGatewaysInput{MaxResults: new(int32(255))}),
	Describe: func(d *draft, g types.EgressOnlyInternetGateway) {
		d.is(g.EgressOnlyInternetGatewayId, "ec2", "egress-only-internet-gateway/")
		d.idle("no route leads to it")
		for _, a := range g.Attachments {
			d.inVPC(a.VpcId, false)
		}
	},
	Delete: writes(do((*ec2.Client).DeleteEgressOnlyInternetGateway, func(g types.EgressOnlyInternetGateway) *ec2.DeleteEgressOnlyInternetGatewayInput {
		return &ec2.DeleteEgressOnlyInternetGatewayInput{EgressOnlyInternetGatewayId: g.EgressOnlyInternetGatewayId}
	})),
})

type peering struct {
	types.VpcPeeringConnection
	Incoming bool // another account's request, which can be rejected but not deleted
}

var peerings = list[types.VpcPeeringConnection]((*ec2.Client).DescribeVpcPeeringConnections, &ec2.DescribeVpcPeeringConnectionsInput{MaxResults: ec2Page})

var _ = register(kind[peering]{
	Kind: graph.Kind{Name: "vpc-peering", Noun: "peering connection", Indexed: true, Deadline: 10 * time.Minute, Touches: words("vpc")},
	List: derive(peerings, func(l *look, all []types.VpcPeeringConnection) []peering {
		return mapped(all, func(p types.VpcPeeringConnection) peering {
			pending := val(p.Status).Code == types.VpcPeeringConnectionStateReasonCodePendingAcceptance
			return peering{p, pending && str(val(p.RequesterVpcInfo).OwnerId) != l.ID}
		})
	}),
	Find: filtered("vpc-peering-connection-id", func(p peering) *string { return p.VpcPeeringConnectionId }, peerings.origin),
	Describe: func(d *draft, p peering) {
		d.is(p.VpcPeeringConnectionId, "ec2", "vpc-peering-connection/")
		state := val(p.Status).Code
		d.state(string(state), "deleted rejected failed expired", "deleting")
		active := state == types.VpcPeeringConnectionStateReasonCodeActive
		sides := []types.VpcPeeringConnectionVpcInfo{val(p.RequesterVpcInfo), val(p.AccepterVpcInfo)}
		for i, side := range sides {
			account, region := cmp.Or(str(side.OwnerId), d.Account), cmp.Or(str(side.Region), d.Region)
			if account == d.Account && region == d.Region {
				d.blocks("vpc", "{a} joins {b} to "+str(sides[1-i].VpcId), "VpcId", str(side.VpcId)).code(dependencyViolation)
			} else if active { // the routes of the far side are out of sight
				d.Breaks = "it would cut off " + str(side.VpcId) + " of account " + account + " in " + region
			}
		}
		if active && d.Breaks == "" {
			d.idle("no route leads to it")
		}
	},
	Delete: writes(
		do((*ec2.Client).RejectVpcPeeringConnection, func(p peering) *ec2.RejectVpcPeeringConnectionInput {
			return when(p.Incoming, ec2.RejectVpcPeeringConnectionInput{VpcPeeringConnectionId: p.VpcPeeringConnectionId})
		}),
		do((*ec2.Client).DeleteVpcPeeringConnection, func(p peering) *ec2.DeleteVpcPeeringConnectionInput {
			return when(!p.Incoming, ec2.DeleteVpcPeeringConnectionInput{VpcPeeringConnectionId: p.VpcPeeringConnectionId})
		})),
	Watch: "ec2 describe-vpc-peering-connections --vpc-peering-connection-ids {id} --query VpcPeeringConnections[?!contains(['deleted','rejected'],Status.Code)].VpcPeeringConnectionId",
})

var flowLogs = list[types.FlowLog]((*ec2.Client).DescribeFlowLogs, &ec2.DescribeFlowLogsInput{MaxResults: ec2Page})

const flowLogSources = "vpc subnet network-interface transit-gateway transit-gateway-attachment"

var _ = register(kind[types.FlowLog]{
	Kind:   graph.Kind{Name: "flow-log", Noun: "flow log", Indexed: true, Touches: words(flowLogSources + " log-group s3-bucket iam-role")},
	Within: words(flowLogSources),
	List:   flowLogs,
	Find:   filtered("flow-log-id", func(f types.FlowLog) *string { return f.FlowLogId }, flowLogs.origin),
	Describe: func(d *draft, f types.FlowLog) {
		d.is(f.FlowLogId, "ec2", "vpc-flow-log/")
		d.Created = val(f.CreationTime)
		d.partOf(clue.KindOf(str(f.ResourceId)), "ResourceId", str(f.ResourceId))
		d.uses("iam-role", "{a} delivers its records as {b}", "DeliverLogsPermissionArn", tail(str(f.DeliverLogsPermissionArn), "/"))
		switch destination := str(f.LogDestination); f.LogDestinationType {
		case types.LogDestinationTypeS3:
			bucket, _, _ := strings.Cut(tail(destination, ":::"), "/")
			d.uses("s3-bucket", "{a} writes to {b}", "LogDestination", bucket)
		case types.LogDestinationTypeCloudWatchLogs:
			d.uses("log-group", "{a} writes to {b}", "LogGroupName", cmp.Or(str(f.LogGroupName), strings.TrimSuffix(tail(destination, ":log-group:"), ":*")))
		}
		if str(f.DeliverLogsStatus) == "FAILED" {
			d.idle("it cannot deliver its records: " + str(f.DeliverLogsErrorMessage))
		}
	},
	Delete: writes(doAll((*ec2.Client).DeleteFlowLogs,
		func(f types.FlowLog, _ string) []ec2.DeleteFlowLogsInput {
			return []ec2.DeleteFlowLogsInput{{FlowLogIds: single(f.FlowLogId)}}
		},
		func(out *ec2.DeleteFlowLogsOutput) (string, string) { return unsuccessful(out.Unsuccessful) })),
})

type prefixList struct {
	types.ManagedPrefixList
	Associations []types.PrefixListAssociation
	Own          bool
}

var prefixLists = list[types.ManagedPrefixList]((*ec2.Client).DescribeManagedPrefixLists, &ec2.DescribeManagedPrefixListsInput{MaxResults: new(int32(100))})

var _ = register(kind[prefixList]{
	Kind: graph.Kind{Name: "prefix-list", Noun: "prefix list", Indexed: true},
	List: derive(prefixLists, func(l *look, all []types.ManagedPrefixList) []prefixList {
		return mapped(all, func(p types.ManagedPrefixList) prefixList {
			return prefixList{ManagedPrefixList: p, Own: str(p.OwnerId) == l.ID}
		})
	}),
	Details: details(get((*ec2.Client).GetManagedPrefixListAssociations,
		func(p prefixList) *ec2.GetManagedPrefixListAssociationsInput {
			return when(p.Own, ec2.GetManagedPrefixListAssociationsInput{PrefixListId: p.PrefixListId, MaxResults: new(int32(255))})
		},
		func(p *prefixList, out *ec2.GetManagedPrefixListAssociationsOutput) {
			p.Associations = append(p.Associations, out.PrefixListAssociations...)
		})),
	Describe: func(d *draft, p prefixList) {
		d.is(p.PrefixListId, "ec2", "prefix-list/")
		d.Name, d.gone = str(p.PrefixListName), strings.EqualFold(str(p.OwnerId), "AWS")
		d.owner(p.OwnerId)
		d.state(string(p.State), "delete-complete", "delete-in-progress")
		d.idle("no route or rule names it")
		if p.State == types.PrefixListStateDeleteFailed {
			d.Failed = cmp.Or(str(p.StateMessage), string(p.State))
		}
		for _, a := range p.Associations {
			// This account's groups and route tables declare their own links.
			user, account := str(a.ResourceId), cmp.Or(str(a.ResourceOwner), d.Account)
			if kind := clue.KindOf(user); account != d.Account || kind != "security-group" && kind != "route-table" {
				d.heldBy(user, kind, user+" of account "+account+" names it; remove the reference there")
			}
		}
	},
	Delete: writes(do((*ec2.Client).DeleteManagedPrefixList, func(p prefixList) *ec2.DeleteManagedPrefixListInput {
		return &ec2.DeleteManagedPrefixListInput{PrefixListId: p.PrefixListId}
	})),
	Watch: "ec2 describe-managed-prefix-lists --prefix-list-ids {id} --query PrefixLists[?State!='delete-complete'].PrefixListId",
})
