package firewall

import (
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/networkfirewall"
	"github.com/aws/aws-sdk-go-v2/service/networkfirewall/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type firewall struct {
	types.Firewall
	Status    types.FirewallStatusValue
	Endpoints []string
	Logs      []types.LogDestinationConfig
	Dashboard bool // the monitoring dashboard, which is drawn from its logs
}

const priceEndpoint = 0.395 * price.HoursAMonth

var firewallARNs = kind.List[types.FirewallMetadata]((*networkfirewall.Client).ListFirewalls, &networkfirewall.ListFirewallsInput{})

var _ = kind.Register(kind.Spec[firewall]{
	Kind: graph.Kind{Name: "network-firewall", Noun: "network firewall", Interfaces: true, Landmark: true, Indexed: true,
		Wait: 6 * time.Minute, Deadline: time.Hour, Differs: []string{"Status"}},
	Known: kind.Known{ARNs: "network-firewall:firewall", Terraform: "aws_networkfirewall_firewall", Stack: "AWS::NetworkFirewall::Firewall"},
	List: kind.Each(firewallARNs, (*networkfirewall.Client).DescribeFirewall,
		func(f types.FirewallMetadata) *networkfirewall.DescribeFirewallInput {
			return &networkfirewall.DescribeFirewallInput{FirewallArn: f.FirewallArn}
		}, readFirewall),
	Find: kind.Under(firewallARNs, func(f firewall) types.FirewallMetadata { return types.FirewallMetadata{FirewallArn: f.FirewallArn} }),
	Tags: kind.TagsInline,
	Details: kind.Shows("log settings", kind.Get((*networkfirewall.Client).DescribeLoggingConfiguration,
		func(f firewall) *networkfirewall.DescribeLoggingConfigurationInput {
			return &networkfirewall.DescribeLoggingConfigurationInput{FirewallArn: f.FirewallArn}
		},
		func(f *firewall, out *networkfirewall.DescribeLoggingConfigurationOutput) {
			f.Logs, f.Dashboard = val.Of(out.LoggingConfiguration).LogDestinationConfigs, val.Of(out.EnableMonitoringDashboard)
		}), ref.FirehoseStream, ref.LogGroup, ref.S3Bucket),
	Describe: func(d *kind.Draft, f firewall) {
		d.ID, d.Name, d.ARN = val.Str(f.FirewallArn), val.Str(f.FirewallName), val.Str(f.FirewallArn)
		d.VPC, d.Version, d.Running = val.Str(f.VpcId), val.Str(f.FirewallId), true
		d.State(string(f.Status), "", "DELETING")
		d.Tally("log destinations", len(f.Logs))
		if f.TransitGatewayId != nil || f.NoSourcePreservation {
			d.Breaks = "the traffic that reaches it through a transit gateway or as a proxy"
		} else {
			d.Waste("no route leads to its endpoints", "it may be waiting for a cut-over")
		}
		if f.DeleteProtection {
			d.Protection = "delete protection"
		}
		if val.Of(f.NumberOfAssociations) > 0 {
			each := kind.ForEach(kind.CLI(&networkfirewall.ListVpcEndpointAssociationsInput{FirewallArn: f.FirewallArn}),
				"VpcEndpointAssociations[].VpcEndpointAssociationArn",
				kind.CLI(&networkfirewall.DeleteVpcEndpointAssociationInput{}), "--vpc-endpoint-association-arn")
			d.HeldBy(d.ID, "endpoint association", "it has "+text.Count(int(*f.NumberOfAssociations), "endpoint association")+" in other subnets",
				kind.Run("remove the routes to those endpoints, and then delete the associations", each))
		}
	},
	Price: func(f firewall) kind.Cost {
		return kind.Charged("Endpoint-Hour", float64(len(f.SubnetMappings)+len(f.AvailabilityZoneMappings)), priceEndpoint)
	},
	Billed: kind.Billed(kind.Hours("Endpoint-Hour", "firewall endpoint"), kind.Uncounted("Advanced-Inspection-Endpoint-Hour"),
		kind.Traffic("*Traffic-GB-Processed")),
	Links: kind.All(
		// A route to one of its endpoints blocks that endpoint, and so the firewall.
		kind.Manages(ref.VPCEndpoint, "SyncStates.Attachment.EndpointId", func(f firewall) []string { return f.Endpoints }),
		kind.Blocks(ref.Subnet, "SubnetMappings", "{a} is in {b}", func(f firewall) []string {
			return val.Map(f.SubnetMappings, func(m types.SubnetMapping) string { return val.Str(m.SubnetId) })
		}, kind.Code(kind.DependencyViolation)),
		kind.Blocks(ref.FirewallPolicy, "FirewallPolicyArn", "{a} enforces {b}",
			func(f firewall) []string { return val.Strs(f.FirewallPolicyArn) }, kind.Code("InvalidOperationException"), kind.SweepsB),
		kind.Uses(ref.NATGateway, "NatGatewayMappings", "{a} sends traffic through {b}", func(f firewall) []string {
			return val.Map(f.NatGatewayMappings, func(m types.NatGatewayMapping) string { return val.Str(m.NatGatewayId) })
		}),
		kind.EncryptedWith("EncryptionConfiguration", func(f firewall) *string { return val.Of(f.EncryptionConfiguration).KeyId }),
		kind.Uses(ref.FirehoseStream, "LogDestination.deliveryStream", "{a} logs to {b}",
			func(f firewall) []string { return f.destinations("deliveryStream") }),
		kind.LogsTo("LogDestination.logGroup", func(f firewall) []string { return f.destinations("logGroup") }),
		kind.Uses(ref.S3Bucket, "LogDestination.bucketName", "{a} logs to {b}", func(f firewall) []string {
			return f.destinations("bucketName")
		}),
	),
	Delete: kind.Writes(
		kind.DoEach((*networkfirewall.Client).UpdateLoggingConfiguration, firewall.stopLogging),
		kind.Do((*networkfirewall.Client).DeleteFirewall, func(f firewall) *networkfirewall.DeleteFirewallInput {
			return &networkfirewall.DeleteFirewallInput{FirewallArn: f.FirewallArn}
		})),
	Unprotect: protect(false),
	Mend: kind.Mend[firewall]{Calls: kind.Compared((*networkfirewall.Client).UpdateLoggingConfiguration, logAgain),
		Protect: protect(true)},
	Retag: retag,
	Watch: "network-firewall describe-firewall --firewall-arn {id} --query Firewall.FirewallId",
})

func readFirewall(_ types.FirewallMetadata, out *networkfirewall.DescribeFirewallOutput) []firewall {
	status := val.Of(out.FirewallStatus)
	var endpoints []string
	for _, zone := range status.SyncStates {
		endpoints = append(endpoints, val.Str(val.Of(zone.Attachment).EndpointId))
	}
	return val.Map(val.One(out.Firewall), func(f types.Firewall) firewall {
		return firewall{Firewall: f, Status: status.Status, Endpoints: val.Union(endpoints)}
	})
}

func (f firewall) destinations(key string) []string {
	return val.Map(f.Logs, func(c types.LogDestinationConfig) string { return c.LogDestination[key] })
}

// stopLogging removes the log destinations one per call, as AWS requires. AWS refuses to delete a firewall that still has any.
func (f firewall) stopLogging() []networkfirewall.UpdateLoggingConfigurationInput {
	var calls []networkfirewall.UpdateLoggingConfigurationInput
	for i := range f.Logs {
		rest := val.When(i+1 < len(f.Logs), types.LoggingConfiguration{LogDestinationConfigs: f.Logs[i+1:]})
		calls = append(calls, networkfirewall.UpdateLoggingConfigurationInput{FirewallArn: f.FirewallArn, LoggingConfiguration: rest})
	}
	return calls
}

// logAgain restores the log destinations one per call. It skips a log type that has been given a destination since.
func logAgain(was, now firewall) []networkfirewall.UpdateLoggingConfigurationInput {
	var calls []networkfirewall.UpdateLoggingConfigurationInput
	logs := now.Logs
	for _, old := range was.Logs {
		if !slices.ContainsFunc(logs, func(c types.LogDestinationConfig) bool { return c.LogType == old.LogType }) {
			logs = append(slices.Clip(logs), old)
			calls = append(calls, networkfirewall.UpdateLoggingConfigurationInput{FirewallArn: was.FirewallArn,
				LoggingConfiguration:      &types.LoggingConfiguration{LogDestinationConfigs: logs},
				EnableMonitoringDashboard: val.When(was.Dashboard, true)})
		}
	}
	return calls
}

func protect(on bool) kind.Write[firewall] {
	return kind.Do((*networkfirewall.Client).UpdateFirewallDeleteProtection,
		func(f firewall) *networkfirewall.UpdateFirewallDeleteProtectionInput {
			return &networkfirewall.UpdateFirewallDeleteProtectionInput{FirewallArn: f.FirewallArn, DeleteProtection: on}
		})
}
