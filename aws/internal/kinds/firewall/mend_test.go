package firewall_test

import (
	"slices"
	"testing"

	fw "github.com/aws/aws-sdk-go-v2/service/networkfirewall"
	"github.com/aws/aws-sdk-go-v2/service/networkfirewall/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAFirewallThatStayedLogsAndIsProtectedAgain(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		const arn = "arn:aws:network-firewall:us-east-1:123456789012:firewall/edge"
		firewall := types.Firewall{FirewallArn: new(arn), FirewallName: new("edge"), FirewallId: new("1"), DeleteProtection: true}
		logs := []types.LogDestinationConfig{
			{LogType: "ALERT", LogDestinationType: "CloudWatchLogs", LogDestination: map[string]string{"logGroup": "alerts"}},
			{LogType: "FLOW", LogDestinationType: "S3", LogDestination: map[string]string{"bucketName": "flows"}},
		}
		sim.Handle(a, func(*fw.ListFirewallsInput) (*fw.ListFirewallsOutput, error) {
			return &fw.ListFirewallsOutput{Firewalls: []types.FirewallMetadata{{FirewallArn: new(arn)}}}, nil
		})
		sim.Handle(a, func(*fw.DescribeFirewallInput) (*fw.DescribeFirewallOutput, error) {
			return &fw.DescribeFirewallOutput{Firewall: new(firewall)}, nil
		})
		sim.Handle(a, func(*fw.DescribeLoggingConfigurationInput) (*fw.DescribeLoggingConfigurationOutput, error) {
			now := &types.LoggingConfiguration{LogDestinationConfigs: slices.Clone(logs)}
			return &fw.DescribeLoggingConfigurationOutput{LoggingConfiguration: now}, nil
		})
		sim.Handle(a, func(in *fw.UpdateLoggingConfigurationInput) (*fw.UpdateLoggingConfigurationOutput, error) {
			asked := val.Of(in.LoggingConfiguration).LogDestinationConfigs
			if change := len(asked) - len(logs); change != 1 && change != -1 {
				return nil, sim.Refuse("InvalidRequestException", "one destination at a time")
			}
			logs = asked
			return nil, nil
		})
		sim.Handle(a, func(in *fw.UpdateFirewallDeleteProtectionInput) (*fw.UpdateFirewallDeleteProtectionOutput, error) {
			firewall.DeleteProtection = in.DeleteProtection
			return nil, nil
		})
		a.Deny("networkfirewall:DeleteFirewall")
		name, _ := w.Record(w.Plan(IDs(arn).Allowing(graph.Unprotect)), w.Run)
		if len(logs) > 0 || firewall.DeleteProtection {
			t.Fatalf("the delete was not begun: %v", logs)
		}
		if r := w.Undo(name); len(r.Mended) != 1 || !r.Complete() || len(logs) != 2 || !firewall.DeleteProtection {
			t.Errorf("it logs to %v after %+v", logs, r)
		}
	})
}
