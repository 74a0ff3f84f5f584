package elb_test

import (
	"strings"
	"testing"

	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	"github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAClassicLoadBalancerGetsNoInstancesBeforeItsPolicies(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		subnet := a.Subnet(a.VPC(nil), nil)
		balancer := a.Classic("intranet", nil, subnet, a.Instance(subnet, nil))
		sim.Handle(a, func(*elb.DescribeLoadBalancerPoliciesInput) (*elb.DescribeLoadBalancerPoliciesOutput, error) {
			strict := types.PolicyDescription{PolicyName: new("strict"), PolicyTypeName: new("SSLNegotiationPolicyType")}
			return &elb.DescribeLoadBalancerPoliciesOutput{PolicyDescriptions: []types.PolicyDescription{strict}}, nil
		})
		name, _ := w.Record(w.Plan(IDs(balancer)), w.Run)
		a.Deny("elb:CreateLoadBalancerPolicy")
		if r := w.Undo(name); len(r.Failed) != 1 || w.Find(w.Scan(), balancer).Facts["targets"] != "0" {
			t.Errorf("failed %v, after the writes %v", r.Failed, CallNames(a.Writes()))
		}
	})
}

func TestARecordThatStaysIsSaidToLoseItsClassicLoadBalancer(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		balancer := a.Classic("intranet", nil, a.Subnet(a.VPC(nil), nil))
		a.Alias(a.Zone("example.com", "", nil), "staff.example.com", balancer)
		if s := w.Plan(IDs(balancer).Allowing(graph.Breakage)).Steps[0]; !strings.Contains(s.Strands, "staff.example.com") {
			t.Errorf("the review says %+v", s.Promise)
		}
	})
}
