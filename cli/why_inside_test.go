package cli

import (
	"slices"
	"strings"
	"testing"
	"time"

	"unsnarl/aws/sim"
)

func TestALookInsideIsReadOnlyOnDemand(t *testing.T) {
	inDemo(t, func(sh *shell) {
		sh.want(0, "", "scan", "--out", "all.json")
		plain := sh.listing(0, "why", "shop-orders", "/shop/web")
		streams := slices.ContainsFunc(sh.account.Calls(), func(c sim.Call) bool { return strings.Contains(c.Name, "DescribeLogStreams") })
		if plain.Resources[0].Inside != nil || streams || strings.Contains(sh.read("all.json"), "invoices/") {
			sh.Error("contents were read or stored unasked")
		}
		sh.want(0, "invoices/  2 objects, 2 MiB", "why", "shop-orders", "--inside")
		logs := sh.listing(0, "why", "/shop/web", "--inside").Resources[0].Inside
		if time.Since(logs.Written) > time.Hour || len(logs.Lists[0].Entries) != 3 {
			sh.Errorf("the log group holds %+v", logs.Contents)
		}
		sh.want(0, "cannot look into volume jenkins-home", "why", "jenkins-home", "--inside")
		sh.want(2, "a snapshot stores no contents", "why", "shop-orders", "--inside", "--from", "all.json")
		sh.want(0, "logs:DescribeLogStreams", "kinds", "-o", "json")
		sh.account.Deny("*:DescribeLogStreams")
		sh.want(3, "the IAM action logs:DescribeLogStreams is missing", "why", "/shop/web", "--inside")
	})
}
