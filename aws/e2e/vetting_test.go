package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/cloudtrail"
	trail "github.com/aws/aws-sdk-go-v2/service/cloudtrail/types"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	config "github.com/aws/aws-sdk-go-v2/service/configservice"
	configtypes "github.com/aws/aws-sdk-go-v2/service/configservice/types"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ram"
	ramtypes "github.com/aws/aws-sdk-go-v2/service/ram/types"
	"github.com/aws/aws-sdk-go-v2/service/ssm"
	ssmtypes "github.com/aws/aws-sdk-go-v2/service/ssm/types"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/run"
)

var allOrphans = Order{Selection: query.Selection{Orphans: true}}

// listed is the account as list shows it, with its orphans vetted.
func listed(w *World) *graph.Graph {
	w.Settings.MustVet = true
	return query.ReadFor(w.T.Context(), w.Scan(), query.Reads{From: w.Session}, query.Selection{})
}

// planByID plans as the command line does for an id, from a narrow look.
func planByID(w *World, id string, consents ...graph.Consent) *plan.Plan {
	inv, narrow, err := w.Session.ScanAround(w.T.Context(), aws.Around{Refs: []string{id}})
	if err != nil || !narrow {
		w.T.Fatalf("no narrow look at %s: %v", id, err)
	}
	_, p := w.PlanIn(graph.Build(inv, w.Settings), IDs(id).Allowing(consents...))
	return p
}

func plannedIDs(p *plan.Plan) []string {
	return val.Union(val.Map(p.Steps, func(s plan.Step) string { return s.ID }))
}

const secretInScript = "hunter2-in-a-script"

func serveRunbook(a *sim.Account, content *string) {
	sim.Handle(a, func(*ssm.ListDocumentsInput) (*ssm.ListDocumentsOutput, error) {
		return &ssm.ListDocumentsOutput{DocumentIdentifiers: []ssmtypes.DocumentIdentifier{{Name: new("failover")}}}, nil
	})
	sim.Handle(a, func(*ssm.GetDocumentInput) (*ssm.GetDocumentOutput, error) {
		return &ssm.GetDocumentOutput{Content: new(*content)}, nil
	})
}

func TestAScriptThatNamesAResourceUsesItAndIsNotKept(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		inBootScript, inRunbook, loose := a.Address(nil), a.Address(nil), a.Address(nil)
		server := a.Instance(a.Subnet(a.VPC(nil), nil), nil)
		var packed bytes.Buffer
		packer := gzip.NewWriter(&packed)
		Must(fmt.Fprintf(packer, "#!/bin/sh\nPASSWORD=%s\nEIP=%s\n", secretInScript, inBootScript))(t)
		Must(0, packer.Close())(t)
		sim.Handle(a, func(*ec2.DescribeInstanceAttributeInput) (*ec2.DescribeInstanceAttributeOutput, error) {
			script := base64.StdEncoding.EncodeToString(packed.Bytes())
			return &ec2.DescribeInstanceAttributeOutput{UserData: &ec2types.AttributeValue{Value: &script}}, nil
		})
		serveRunbook(a, new(`{"AllocationId": "`+inRunbook+`", "Password": "`+secretInScript+`"}`))
		time.Sleep(2 * time.Hour)

		g := listed(w)
		w.WantUsed(w.Find(g, inBootScript), "instance "+server)
		w.WantUsed(w.Find(g, inRunbook), "AWS::SSM::Document failover")
		looked := w.Find(g, loose).Vetted.Asked
		if !slices.Contains(looked, "SSM documents") || !slices.Contains(looked, "instances' user data") {
			t.Errorf("an orphan's users were looked for in %q", looked)
		}
		if bytes.Contains(Must(json.Marshal(g.Inventory))(t), []byte(secretInScript)) {
			t.Error("a script's text is in the snapshot")
		}
		if got := plannedIDs(w.Plan(allOrphans)); !slices.Equal(got, []string{loose}) {
			t.Errorf("the orphans' plan has %v, want only %s", got, loose)
		}
		w.WantHeld(planByID(w, inBootScript), graph.Breakage, server)
		w.WantHeld(planByID(w, inRunbook), graph.Breakage, "failover")
	})
}

func TestASavedPlanIsVettedAgain(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		address, runbook := a.Address(nil), new("")
		serveRunbook(a, runbook)
		saved := planByID(w, address)
		a.Later(time.Minute, func() { *runbook = address })
		time.Sleep(time.Hour)
		_, err := run.Runner{Cloud: w.Session, Journal: &w.Journal}.Start(t.Context(), run.Job{Plan: saved, FromFile: true})
		if err == nil || !strings.Contains(err.Error(), "failover") {
			t.Errorf("it started, or did not name the new user: %v", err)
		}
	})
}

func TestADeleteByIDNamesAWeakLinkFromAnyKind(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		address := a.Address(nil)
		a.LogGroup("/failover", sim.Tags{"standby": address})
		const link = "log group /failover names Elastic IP"
		wantSuspect(t, w.Find(listed(w), address), link)
		if p := planByID(w, address); !p.Runnable() || !strings.Contains(strings.Join(p.Warnings, "\n"), link) {
			t.Errorf("it warns of %q, and holds back:\n%s", p.Warnings, Holds(p))
		}
	})
}

func TestAShareOrAChannelHoldsWhatItNames(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		group, bucket := a.Group(a.VPC(nil), "shared", nil), a.Bucket("audit", 0, nil)
		arn := a.ARN(group)
		sim.Handle(a, func(*ram.ListResourcesInput) (*ram.ListResourcesOutput, error) {
			return &ram.ListResourcesOutput{Resources: []ramtypes.Resource{{Arn: &arn}}}, nil
		})
		sim.Handle(a, func(*config.DescribeDeliveryChannelsInput) (*config.DescribeDeliveryChannelsOutput, error) {
			channel := configtypes.DeliveryChannel{Name: new("compliance"), S3BucketName: &bucket}
			return &config.DescribeDeliveryChannelsOutput{DeliveryChannels: []configtypes.DeliveryChannel{channel}}, nil
		})
		wantSuspect(t, w.Find(listed(w), group), "shared through RAM")
		w.WantHeld(w.Plan(IDs(group)), graph.Breakage, "shared through RAM")
		w.WantHeld(w.Plan(IDs(bucket)), graph.Breakage, "compliance")
	})
}

func TestAWSsOwnIndexesNameUsers(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	m.Add(`
replies:
  - ec2.DescribeImageReferences:
      ImageReferences: [{ImageId: ami-00000001, ResourceType: "ssm:Parameter", Arn: "arn:aws:ssm:us-east-1:123456789012:parameter/golden"}]
  - ec2.GetEbsDefaultKmsKeyId: {KmsKeyId: 11111111-1111-1111-1111-111111111111}
  - ec2.DescribeVpcEndpointServicePermissions: {AllowedPrincipals: [{Principal: "arn:aws:iam::210987654321:root"}]}
  - route53domains.ListDomains: {Domains: [{DomainName: signed.example.com}]}
  - route53domains.GetDomainDetail: {Nameservers: [{Name: NS-1.awsdns-01.org.}]}`)
	g := m.Scan()
	service := g.NodesThat(func(n *graph.Node) bool { return n.Kind == "endpoint-service" })[0]
	subjects := []*graph.Node{m.Find(g, "ami-00000001"), m.Find(g, "11111111-1111-1111-1111-111111111111"), m.Find(g, "Z3"), service}
	g = query.Reads{From: m.Session}.Reviewed(t.Context(), g, subjects, graph.Vetting{})
	m.WantUsed(g.Node(subjects[0].Key), "ssm:Parameter parameter/golden")
	m.WantUsed(g.Node(subjects[1].Key), "EBS setting default key of us-east-1")
	m.WantUsed(g.Node(subjects[2].Key), "registered domain signed.example.com")
	if shared := g.Node(service.Key).SharedOrBreaks(); !strings.Contains(shared, "210987654321") {
		t.Errorf("the service's sharing is %q", shared)
	}
}

func TestCloudTrailIsAskedInTheReviewAndOnlySoOften(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc := a.VPC(nil)
		used, edited := a.Group(vpc, "exports", nil), a.Group(vpc, "edited", nil)
		lookups := 0
		sim.Handle(a, func(in *cloudtrail.LookupEventsInput) (*cloudtrail.LookupEventsOutput, error) {
			lookups++
			names := map[string][]string{used: {"CreateNetworkInterface"}, edited: {"CreateTags", "CreateSecurityGroup"}}
			events := val.Map(names[*in.LookupAttributes[0].AttributeValue], func(name string) trail.Event {
				return trail.Event{EventName: &name, EventTime: new(time.Now().AddDate(0, 0, -20))}
			})
			return &cloudtrail.LookupEventsOutput{Events: events}, nil
		})
		if w.WantOrphan(w.Find(listed(w), used), "nothing uses"); lookups > 0 {
			t.Errorf("a list made %d lookups", lookups)
		}
		p := w.Plan(allOrphans)
		if !slices.Equal(plannedIDs(p), []string{edited}) || !strings.Contains(strings.Join(p.Warnings, ""), "CreateNetworkInterface") {
			t.Errorf("it plans %v, and warns of %q", plannedIDs(p), p.Warnings)
		}
		for i := range 70 {
			a.Group(vpc, fmt.Sprint("loose-", i), nil)
		}
		lookups = 0
		p = w.Plan(allOrphans)
		if lookups != 60 || len(p.Steps) < 59 || len(p.Steps) > 60 || !strings.Contains(strings.Join(p.Warnings, ""), "run again") {
			t.Errorf("after %d lookups it plans %d deletes, and warns of %q", lookups, len(p.Steps), p.Warnings)
		}
	})
}

func TestUnreadEvidenceMakesASuspectAndHoldsNothing(t *testing.T) {
	t.Parallel()
	for call, source := range map[string]string{"cloudwatch:GetMetricData": "metrics", "ssm:ListDocuments": "SSM documents"} {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			volume := a.Volume("", 8, nil)
			a.Fail(call)
			g := listed(w)
			wantSuspect(t, w.Find(g, volume), source+" could not be read")
			p := w.Plan(IDs(volume).Allowing(graph.Data))
			if len(g.Inventory.Gaps) > 0 || len(g.BlindSpots()) != 1 || !p.Runnable() || len(p.Blind) != 1 {
				t.Errorf("gaps %v; blind spots %v, and in the plan %v; held:\n%s", g.Inventory.Gaps, g.BlindSpots(), p.Blind, Holds(p))
			}
		})
	}
}

func TestADeniedKindHoldsWhatItCouldUseWithoutAnInterface(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		group := a.Group(a.VPC(nil), "spare", nil)
		lift := a.Deny("elbv2:*")
		if n := w.Find(w.Scan(), group); n.State != graph.Ready {
			t.Errorf("a load balancer would show its interfaces, and the group is %s", n.State)
		}
		lift()
		a.Deny("lambda:*")
		w.WantHeld(w.Plan(IDs(group)), graph.Gaps, "lambda:List")
	})
}

func TestPagesThatGoRoundAreAGap(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		sim.Handle(a, func(in *cloudwatchlogs.DescribeLogGroupsInput) (*cloudwatchlogs.DescribeLogGroupsOutput, error) {
			next := map[string]string{"": "a", "a": "b", "b": "a"}[val.Str(in.NextToken)]
			return &cloudwatchlogs.DescribeLogGroupsOutput{NextToken: &next}, nil
		})
		if gaps := w.Scan().Inventory.Gaps; len(gaps) != 1 || gaps[0].Kind != "log-group" {
			t.Errorf("the gaps are %v", gaps)
		}
	})
}

func TestPlainWasteIsASuspect(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		empty, used := a.VPC(nil), a.VPC(nil)
		a.RouteTable(empty, a.Gateway(empty, nil), nil, a.Subnet(empty, nil))
		a.Instance(a.Subnet(used, nil), nil)
		group, key, role := a.Group(used, "old", nil), a.KeyPair("old", nil), a.Role("never-assumed", nil)
		waste := []string{empty, a.ACL(used, nil), a.DHCP(nil), a.Zone("unused.example", "", nil), a.Policy("loose", nil),
			a.LaunchTemplate("old", nil, group, key, a.Profile("old-profile", role, nil)), group, role}
		time.Sleep(30 * 24 * time.Hour)
		g := listed(w)
		for _, id := range waste {
			if n := w.Find(g, id); n.Suspect == "" {
				t.Errorf("%s is no suspect; as an orphan: %q", n.Title(), n.Orphan)
			}
		}
		if n := w.Find(g, used); n.Suspect != "" {
			t.Errorf("a VPC with an instance is a suspect: %s", n.Suspect)
		}
	})
}
