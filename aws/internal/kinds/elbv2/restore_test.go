package elbv2_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestProtectionIsPutBackOnALoadBalancerThatStayed(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		balancer := a.Protect(a.ALB("wiki", nil, a.Subnet(a.VPC(nil), nil)))
		a.Deny("elbv2:DeleteLoadBalancer")
		name, _ := w.Record(w.Plan(IDs(balancer).Allowing(graph.Unprotect)), w.Run)
		if receipt := w.Undo(name); len(receipt.Mended) != 1 || !receipt.Complete() {
			t.Errorf("the receipt is %+v", receipt)
		}
		w.WantHeld(w.Plan(IDs(balancer)), graph.Unprotect, "wiki")
	})
}

func TestALoadBalancerComesBackWithoutTheLogsOfABucketThatHasGone(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		wiki(a)
		attribute := func(key, value string) types.LoadBalancerAttribute {
			return types.LoadBalancerAttribute{Key: &key, Value: &value}
		}
		set := map[string][]types.LoadBalancerAttribute{w.Find(w.Scan(), "wiki", "load-balancer").ID: {
			attribute("access_logs.s3.enabled", "true"), attribute("access_logs.s3.bucket", "gone"), attribute("idle_timeout.timeout_seconds", "9"),
		}}
		sim.Handle(a, func(in *elb.DescribeLoadBalancerAttributesInput) (*elb.DescribeLoadBalancerAttributesOutput, error) {
			return &elb.DescribeLoadBalancerAttributesOutput{Attributes: set[*in.LoadBalancerArn]}, nil
		})
		sim.Handle(a, func(in *elb.ModifyLoadBalancerAttributesInput) (*elb.ModifyLoadBalancerAttributesOutput, error) {
			if slices.ContainsFunc(in.Attributes, func(a types.LoadBalancerAttribute) bool { return *a.Value == "gone" }) {
				return nil, sim.Refuse("InvalidConfigurationRequest", "S3Bucket: gone does not exist")
			}
			set[*in.LoadBalancerArn] = in.Attributes
			return nil, nil
		})
		name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
		receipt := w.Undo(name)
		wantOpen(t, w, receipt)
		var differs []string
		for _, back := range receipt.Restored {
			differs = append(differs, back.Differs...)
		}
		if !slices.Equal(differs, []string{"Settings.access_logs.s3.bucket", "Settings.access_logs.s3.enabled"}) {
			t.Errorf("the undo found that %v differ", differs)
		}
	})
}

func inspected(m *Modelled, ref string, kinds ...string) *graph.Resource {
	return m.Session.Inspect(m.T.Context(), []*graph.Resource{m.Find(m.Scan(), ref, kinds...).Resource}, graph.ForReview)[0].Stored()
}

func TestWhatACopyWouldLackIsSaidAndNoQueryIsStored(t *testing.T) {
	m := Fixtures(t)
	m.Add(fmt.Sprintf(`replies:
  - elasticloadbalancingv2.DescribeTargetGroups:
      TargetGroups: [{TargetGroupArn: "%[1]stargetgroup/probed/4", TargetGroupName: probed, HealthCheckPath: "/up?key=hunter2"}]
  - elasticloadbalancingv2.DescribeRules:
      Rules:
        - RuleArn: "%[1]slistener-rule/app/app/1/1/4"
          Priority: "4"
          Actions: [{Type: redirect, RedirectConfig: {Host: docs.example.com, Query: "key=hunter2"}}]
  - elasticloadbalancingv2.DescribeCapacityReservation: {MinimumLoadBalancerCapacity: {CapacityUnits: 100}}`, arn))
	for ref, lacks := range map[string]string{"probed": "HealthCheckPath", "4 of HTTPS:443 on app": "redirect", "k8s-front": "reserved"} {
		r := inspected(m, ref)
		if r.ForGood != "" || !strings.Contains(r.Lacks, lacks) || strings.Contains(string(r.Raw), "hunter2") {
			t.Errorf("%s: for good %q, lacks %q, stored as %s", ref, r.ForGood, r.Lacks, r.Raw)
		}
	}
}

func TestAFunctionIsPromisedBackOnlyIfACopyOfItsGroupMayInvokeIt(t *testing.T) {
	from := func(source string) string {
		return `, "Condition": {"ArnLike": {"AWS:SourceArn": "` + arn + source + `"}}`
	}
	for condition, promised := range map[string]bool{
		"": true, from("targetgroup/hooks/*"): true, from("targetgroup/hooks/3"): false, from("targetgroup/other/*"): false,
	} {
		m := Fixtures(t)
		m.Add(`replies:
  - lambda.GetPolicy:
      Policy: '{"Statement": [{"Effect": "Allow", "Principal": {"Service": "elasticloadbalancing.amazonaws.com"}` + condition + `}]}'`)
		r := inspected(m, arn+"targetgroup/hooks/3,arn:aws:lambda:us-east-1:123456789012:function:app-function,0")
		if (r.ForGood == "") != promised {
			t.Errorf("with%s it is for good: %q", condition, r.ForGood)
		}
	}
}
