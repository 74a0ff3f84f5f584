package elbv2_test

import (
	"fmt"
	"testing"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

const arn = "arn:aws:elasticloadbalancing:us-east-1:123456789012:"

func TestAListenerThatAnswersByItselfIsAtWork(t *testing.T) {
	for _, c := range []struct {
		name, action string
		orphan       bool
	}{
		{"moved", "{Type: redirect, RedirectConfig: {Host: example.com}}", false},
		{"closed", `{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}`, false},
		{"k8s-moved", "{Type: redirect, RedirectConfig: {Host: example.com}}", false},
		{"k8s-notice", `{Type: fixed-response, FixedResponseConfig: {StatusCode: "503"}}`, false},
		{"k8s-leftover", `{Type: fixed-response, FixedResponseConfig: {StatusCode: "404"}}`, true},
		{"k8s-to-https", `{Type: redirect, RedirectConfig: {Host: "#{host}", Protocol: HTTPS}}`, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := Fixtures(t)
			m.Withdraw("listener-rule", "web-acl")
			m.Add(fmt.Sprintf(`replies:
  - elasticloadbalancingv2.DescribeLoadBalancers:
      LoadBalancers: [{LoadBalancerArn: "%[1]sloadbalancer/app/%[2]s/9", LoadBalancerName: %[2]s}]
  - elasticloadbalancingv2.DescribeListeners:
      Listeners: [{ListenerArn: "%[1]slistener/app/%[2]s/9/9", LoadBalancerArn: "%[1]sloadbalancer/app/%[2]s/9", DefaultActions: [%[3]s]}]
    when: %[2]s`, arn, c.name, c.action))
			n := m.Find(m.Scan(), c.name, "load-balancer")
			if (n.Orphan != "") != c.orphan {
				t.Errorf("its orphan reason is %q", n.Orphan)
			}
		})
	}
}

func TestTheSpareOfABlueGreenPairIsOnlyASuspect(t *testing.T) {
	m := Fixtures(t)
	m.Add(fmt.Sprintf(`replies:
  - elasticloadbalancingv2.DescribeTargetGroups:
      TargetGroups:
        - {TargetGroupArn: "%[1]stargetgroup/shop-blue/7", TargetGroupName: shop-blue, LoadBalancerArns: ["%[1]sloadbalancer/app/app/1"]}
        - {TargetGroupArn: "%[1]stargetgroup/shop-green/7", TargetGroupName: shop-green}
        - {TargetGroupArn: "%[1]stargetgroup/api-tg1/7", TargetGroupName: api-tg1}
        - {TargetGroupArn: "%[1]stargetgroup/api-tg2/7", TargetGroupName: api-tg2, LoadBalancerArns: ["%[1]sloadbalancer/app/app/1"]}
        - {TargetGroupArn: "%[1]stargetgroup/old-green/7", TargetGroupName: old-green}`, arn))
	g := m.Scan()
	m.WantOrphan(m.Find(g, "old-green"), "behind no load balancer")
	for _, name := range []string{"shop-green", "api-tg1"} {
		n := m.Find(g, name)
		if n.Orphan != "" || n.Suspect == "" {
			t.Errorf("%s: orphan %q, suspect %q", name, n.Orphan, n.Suspect)
		}
	}
}

func TestARuleOfADualstackNLBBlocksItsGroup(t *testing.T) {
	m := Fixtures(t)
	m.Withdraw("listener-rule")
	m.Add(fmt.Sprintf(`replies:
  - elasticloadbalancingv2.DescribeLoadBalancers:
      LoadBalancers: [{LoadBalancerArn: "%[1]sloadbalancer/net/dual/9", LoadBalancerName: dual, Type: network, IpAddressType: dualstack}]
  - elasticloadbalancingv2.DescribeListeners:
      Listeners: [{ListenerArn: "%[1]slistener/net/dual/9/9", LoadBalancerArn: "%[1]sloadbalancer/net/dual/9", Protocol: TCP, Port: 22}]
    when: net/dual
  - elasticloadbalancingv2.DescribeRules:
      Rules: [{RuleArn: "%[1]slistener-rule/net/dual/9/9/9", Priority: "1", Actions: [{TargetGroupArn: "%[1]stargetgroup/six/9"}]}]
    when: net/dual
  - elasticloadbalancingv2.DescribeTargetGroups: {TargetGroups: [{TargetGroupArn: "%[1]stargetgroup/six/9", TargetGroupName: six}]}`, arn))
	m.WantBlocked(m.Find(m.Scan(), "six"), "TCP:22 on dual")
}

func TestABucketIsUsedByTheLoadBalancersThatLogToIt(t *testing.T) {
	m := Fixtures(t)
	key := m.Find(m.Scan(), "app-bucket", "s3-bucket").Key
	n := graph.Build(Must(m.Session.Look(t.Context(), []graph.Item{{Key: key}}, graph.ForReview))(t), graph.Settings{}).Node(key)
	m.WantUsed(n, "load balancer app")
	m.WantUsed(n, "classic load balancer app")
}
