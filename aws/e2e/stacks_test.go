package e2e

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// stackModel is CloudFormation. A minute after DeleteStack, a stack's members go, unless one is stuck.
type stackModel struct {
	*sim.Account
	stacks    []*modelledStack
	importers map[string]string // by export
	stuck     map[string]bool   // members that CloudFormation cannot delete
}

type modelledStack struct {
	types.Stack
	members  []types.StackResourceSummary
	template string
}

func modelStacks(a *sim.Account) *stackModel {
	m := &stackModel{Account: a, importers: map[string]string{}, stuck: map[string]bool{}}
	sim.Handle(a, func(in *cfn.DescribeStacksInput) (*cfn.DescribeStacksOutput, error) {
		if in.StackName != nil {
			return &cfn.DescribeStacksOutput{Stacks: []types.Stack{m.named(*in.StackName).Stack}}, nil
		}
		var out cfn.DescribeStacksOutput
		for _, s := range m.stacks {
			if listed := s.Stack; s.StackStatus != types.StackStatusDeleteComplete {
				listed.EnableTerminationProtection = nil
				out.Stacks = append(out.Stacks, listed)
			}
		}
		return &out, nil
	})
	sim.Handle(a, func(in *cfn.ListStackResourcesInput) (*cfn.ListStackResourcesOutput, error) {
		return &cfn.ListStackResourcesOutput{StackResourceSummaries: slices.Clone(m.named(*in.StackName).members)}, nil
	})
	sim.Handle(a, func(in *cfn.GetTemplateInput) (*cfn.GetTemplateOutput, error) {
		return &cfn.GetTemplateOutput{TemplateBody: new(cmp.Or(m.named(*in.StackName).template, "{}"))}, nil
	})
	sim.Handle(a, func(in *cfn.ListImportsInput) (*cfn.ListImportsOutput, error) {
		if !m.imported(*in.ExportName) {
			return nil, sim.Refuse("ValidationError", "Export '"+*in.ExportName+"' is not imported by any stack.")
		}
		return &cfn.ListImportsOutput{Imports: []string{m.importers[*in.ExportName]}}, nil
	})
	sim.Handle(a, func(in *cfn.UpdateTerminationProtectionInput) (*cfn.UpdateTerminationProtectionOutput, error) {
		m.named(*in.StackName).EnableTerminationProtection = in.EnableTerminationProtection
		return nil, nil
	})
	sim.Handle(a, func(in *cfn.DeleteStackInput) (*cfn.DeleteStackOutput, error) {
		s := m.named(*in.StackName)
		if *s.EnableTerminationProtection || slices.ContainsFunc(s.Outputs, func(o types.Output) bool { return m.imported(*o.ExportName) }) {
			return nil, sim.Refuse("ValidationError", "The stack is protected, or one of its exports is in use.")
		}
		s.StackStatus = types.StackStatusDeleteInProgress
		a.Later(time.Minute, func() { m.finish(s) })
		return nil, nil
	})
	return m
}

func (m *stackModel) named(name string) *modelledStack {
	return m.stacks[slices.IndexFunc(m.stacks, func(s *modelledStack) bool { return *s.StackId == name || *s.StackName == name })]
}

func (m *stackModel) imported(export string) bool {
	return m.importers[export] != "" && m.named(m.importers[export]).StackStatus != types.StackStatusDeleteComplete
}

func (m *stackModel) finish(s *modelledStack) bool {
	s.StackStatus = types.StackStatusDeleteComplete
	for i, member := range slices.Backward(s.members) {
		id := *member.PhysicalResourceId
		switch {
		case member.ResourceStatus == types.ResourceStatusDeleteComplete:
		case strings.Contains(s.template, *member.LogicalResourceId):
			s.members[i].ResourceStatus = types.ResourceStatusDeleteSkipped
			continue
		case m.stuck[id] && m.Alive()[id], strings.HasSuffix(*member.ResourceType, "::Stack") && !m.finish(m.named(id)):
			s.StackStatus, s.members[i].ResourceStatus = types.StackStatusDeleteFailed, types.ResourceStatusDeleteFailed
			s.members[i].ResourceStatusReason = new("resource " + id + " has a dependent object")
			return false
		case m.Alive()[id] && !strings.HasSuffix(*member.ResourceType, "Policy"):
			m.Remove(id)
		}
		s.members[i].ResourceStatus = types.ResourceStatusDeleteComplete
	}
	return true
}

// stack adds a stack with members, each "TYPE PHYSICALID", in the order of their creation. Their logical ids are Member0, Member1...
func (m *stackModel) stack(name string, members ...string) *modelledStack {
	s := &modelledStack{Stack: types.Stack{StackName: &name,
		StackId:     new("arn:aws:cloudformation:us-east-1:123456789012:stack/" + name + "/1"),
		StackStatus: types.StackStatusCreateComplete, EnableTerminationProtection: new(false)}}
	for i, member := range members {
		sort, id, _ := strings.Cut(member, " ")
		s.members = append(s.members, types.StackResourceSummary{LogicalResourceId: new(fmt.Sprint("Member", i)), PhysicalResourceId: &id,
			ResourceType: new("AWS::" + sort), ResourceStatus: types.ResourceStatusCreateComplete})
	}
	m.stacks = append(m.stacks, s)
	return s
}

func simulateStacks(t *testing.T, test func(t *testing.T, m *stackModel, w *World)) {
	t.Helper()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) { test(t, modelStacks(a), w) })
}

func TestMembersGoThroughTheirStackUnderTheSameConsents(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
		vpc, role := m.VPC(nil), m.Role("worker", nil)
		m.Attach(role, m.Policy("reader", nil))
		s := m.stack("app", "EC2::VPC "+vpc, "EC2::Subnet "+m.Subnet(vpc, nil), "Logs::LogGroup "+m.LogGroup("events", nil), "IAM::Role "+role)
		s.EnableTerminationProtection = new(true)
		w.Conform(w.Scan())
		w.WantHeld(w.Plan(IDs(vpc).WithSubtree()), graph.Breakage, "stack app stays and manages it")
		w.WantHeld(w.Plan(IDs("app").Allowing(graph.Unprotect)), graph.Data, "log group events")
		w.WantHeld(w.Plan(IDs("app").Allowing(graph.Data)), graph.Unprotect, "stack app")
		w.Remove(IDs("app").Allowing(graph.Data, graph.Unprotect))
		WantAlive(t, m.Account, false, vpc, role, "events")
		if writes := m.Writes(); len(writes) != 2 {
			t.Errorf("want only the stack's own two writes, got %v", writes)
		}
	})
}

func TestWhatHoldsAMemberBackHoldsItsStack(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
		m.stack("kept", "EC2::VPC "+m.VPC(sim.Tags{graph.KeepTag: ""}))
		m.stack("stream", "KinesisVideo::Stream clicks", "CDK::Metadata 1")
		m.stack("unseen", "Logs::LogGroup "+m.LogGroup("events", nil))
		m.Unmodelled("kinesisvideo", "stream/orders",
			sim.Tags{graph.KeepTag: "", "aws:cloudformation:stack-id": *m.stack("uncovered", "KinesisVideo::Stream orders").StackId})
		w.WantHeld(w.Plan(IDs("uncovered").Allowing(graph.Consents...)), "", "kinesisvideo stream/orders is kept")
		m.Deny("cloudwatchlogs:DescribeLogGroups")
		w.WantHeld(w.Plan(IDs("kept").Allowing(graph.Consents...)), "", "it is tagged "+graph.KeepTag)
		w.WantHeld(w.Plan(IDs("stream")), graph.Data, "whatever is in Member0 (AWS::KinesisVideo::Stream)")
		w.WantHeld(w.Plan(IDs("unseen")), graph.Gaps, "stack unseen")
	})
}

func TestAStackTakesNeitherNamesakesNorWhatItRetains(t *testing.T) {
	t.Parallel()
	for format, template := range map[string]string{
		"JSON": "{\n\t\"Resources\": {\"Member0\": {\"DeletionPolicy\": \"Retain\"}}\n}",
		"YAML": "Resources:\n  Member0:\n    DeletionPolicy: Retain\n    Properties:\n      BucketName: !Sub ${Name}\n",
	} {
		t.Run(format, func(t *testing.T) {
			simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
				m.stack("app", "S3::Bucket "+m.Bucket("archive", 3, nil), "S3::BucketPolicy "+m.Bucket("assets", 3, nil)).template = template
				if receipt := w.Remove(IDs("app")); len(receipt.Deleted) != 1 {
					t.Errorf("deleted %v, want only the stack", receipt.Deleted)
				}
				WantAlive(t, m.Account, true, "archive", "assets")
			})
		})
	}
}

func TestAFailedStackIsExplainedByTheRealBlocker(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
		vpc := m.VPC(nil)
		subnet := m.Subnet(vpc, nil)
		s := m.stack("network", "EC2::VPC "+vpc, "EC2::Subnet "+subnet, "Logs::LogGroup "+m.LogGroup("events", nil))
		m.ALB("stray", nil, subnet)
		m.stuck[subnet] = true
		m.finish(s)
		m.LogGroup("events", nil) // a later namesake of a member that has gone

		n := w.Find(w.Scan(), "network")
		w.WantBlocked(n, "stack network failed to delete subnet "+subnet)
		w.WantBlocked(n, "load balancer stray (through eni-")
		if !strings.Contains(n.Failed, "Member1: resource "+subnet) {
			t.Errorf("the failure reads %q, want the member's own error", n.Failed)
		}
		w.WantHeld(w.Plan(IDs("network")), "", "load balancer stray")
		w.Remove(IDs("network").WithSubtree())
		WantAlive(t, m.Account, false, vpc)
		WantAlive(t, m.Account, true, "events")
		if s.StackStatus != types.StackStatusDeleteComplete {
			t.Errorf("the stack is %s", s.StackStatus)
		}
	})
}

func TestAFullBucketGoesBeforeItsStack(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
		inner := m.stack("inner", "S3::Bucket "+m.Bucket("full", 5, nil), "S3::Bucket "+m.Bucket("empty", 0, nil))
		inner.ParentId = m.stack("outer", "CloudFormation::Stack "+*inner.StackId).StackId
		m.stuck["full"] = true
		w.WantBlocked(w.Find(w.Scan(), "inner"), "bucket full is not empty")
		w.WantHeld(w.Plan(IDs("inner").Allowing(graph.Data)), graph.Breakage, "stack outer stays and manages it")
		w.WantHeld(w.Plan(IDs("outer")), graph.Data, "bucket full")
		w.Remove(IDs("outer").Allowing(graph.Data))
		WantAlive(t, m.Account, false, "full", "empty")
		if buckets, stacks := WritesNamed(m.Account, "s3:DeleteBucket"), WritesNamed(m.Account,
			"cloudformation:DeleteStack"); len(buckets) != 1 || len(stacks) != 1 {
			t.Errorf("want a call for the full bucket and one for the outer stack, got %v and %v", buckets, stacks)
		}
	})
}

func TestAnExportIsExplainedByItsImporter(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
		m.stack("network").Outputs = []types.Output{{ExportName: new("unused")}, {ExportName: new("network-vpc")}}
		m.stack("app")
		m.importers["network-vpc"] = "app"
		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, "network"), "stack app imports network-vpc, an export of stack network")
		w.WantHeld(w.Plan(IDs("network").WithSubtree()), "", "stack app imports")
		if receipt := w.Remove(IDs("network", "app")); len(receipt.Deleted) != 2 {
			t.Errorf("deleted %v, want both stacks", receipt.Deleted)
		}
	})
}

func TestTheMembersOfAStackOnItsWayOutAreToo(t *testing.T) {
	t.Parallel()
	simulateStacks(t, func(t *testing.T, m *stackModel, w *World) {
		vpc := m.VPC(nil)
		m.stack("app", "EC2::VPC "+vpc).StackStatus = types.StackStatusDeleteInProgress
		if n := w.Find(w.Scan(), vpc); n.State != graph.Deleting {
			t.Errorf("%s is %s, want deleting", n.Title(), n.State)
		}
	})
}
