package graph_test

import (
	"regexp"
	"strings"
	"testing"

	"unsnarl/graph"
)

func TestAUsageTypeLosesOnlyItsRegion(t *testing.T) {
	for usageType, want := range map[string]string{
		"NatGateway-Hours": "NatGateway-Hours", "EU-NatGateway-Hours": "NatGateway-Hours", "APS3-BoxUsage:m5.large": "BoxUsage:m5.large",
		"us-gov-west-1-KMS-Keys": "KMS-Keys", "Global-WebACLV2": "WebACLV2", "VPN-Usage-Hours:ipsec.1": "VPN-Usage-Hours:ipsec.1",
		"USE1-Tables-TimedStorage-ByteHrs": "Tables-TimedStorage-ByteHrs", "EBS:VolumeUsage.gp3": "EBS:VolumeUsage.gp3",
	} {
		if got := (&graph.BillLine{UsageType: usageType}).Usage(); got != want {
			t.Errorf("%s is %s, want %s", usageType, got, want)
		}
	}
}

func FuzzMatchUsage(f *testing.F) {
	f.Add("BoxUsage:*", "boxusage:m5.large")
	f.Add("*Usage:db.r5.*l", "Multi-AZUsage:db.r5.large")
	f.Add("KMS-Keys", "KMS-Keys-Extra")
	printable := regexp.MustCompile(`^[ -~]{0,40}$`)
	f.Fuzz(func(t *testing.T, pattern, usage string) {
		if printable.MatchString(pattern) && printable.MatchString(usage) && strings.Count(pattern, "*") < 5 {
			expression := "(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*") + "$"
			if got := graph.MatchUsage(pattern, usage); got != regexp.MustCompile(expression).MatchString(usage) {
				t.Errorf("%q against %q is %v", pattern, usage, got)
			}
		}
	})
}
