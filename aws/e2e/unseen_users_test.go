package e2e

import (
	"encoding/base64"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func wantSuspect(t *testing.T, n *graph.Node, words string) {
	t.Helper()
	if n.Orphan != "" || !strings.Contains(n.Suspect, words) {
		t.Errorf("%s has the orphan reason %q and the suspicion %q, want only %q", n.Title(), n.Orphan, n.Suspect, words)
	}
}

func TestADeadOwnersRoleThatAStrangerElsewhereRunsUnderIsNoOrphan(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		a := sim.New(sim.Options{})
		owned := sim.Tags{"kubernetes.io/cluster/old": "owned"}
		borrowed, unused := a.Role("old-worker", owned), a.Role("old-master", owned)
		time.Sleep(100 * 24 * time.Hour)
		a.Instance(a.Subnet(a.VPC(nil), nil), nil, a.Profile("old-workers", borrowed, owned))
		w := NewWorld(t, a.Config(), func(o *aws.Options) { o.Regions = []string{"eu-west-1"} })
		g := w.Scan()
		wantSuspect(t, w.Find(g, "old-workers"), "in us-east-1 needs it")
		wantSuspect(t, w.Find(g, borrowed), "needs it")
		w.WantOrphan(w.Find(g, unused), "is dead")
	})
}

func TestADeadOwnersBucketThatLetsInAnotherAccountIsNoOrphan(t *testing.T) {
	t.Parallel()
	bucket := func(name, principal string) string {
		return fmt.Sprintf(`{s3.ListBuckets: {Buckets: [{Name: %[1]s}]}}
  - {s3.GetBucketTagging: {TagSet: [{Key: kubernetes.io/cluster/old, Value: owned}]}, when: %[1]s}
  - {s3.GetBucketPolicy: {Policy: '{"Statement": {"Effect": "Allow", "Principal": {"AWS": %[2]q}}}'}, when: %[1]s}`, name, principal)
	}
	m := withReplies(t, bucket("old-exports", "arn:aws:iam::111122223333:role/reader"), bucket("old-state", "123456789012"))
	inv := Must(m.Session.Scan(t.Context(), nil))(t)
	inv.Accounts[0].AllRegions = true
	g := graph.Build(inv, m.Settings)
	wantSuspect(t, m.Find(g, "old-exports"), "lets in account 111122223333")
	m.WantOrphan(m.Find(g, "old-state"), "is dead")
	if warnings := fmt.Sprint(m.Plan(IDs("old-exports")).Warnings); !strings.Contains(warnings, "111122223333") {
		t.Errorf("the review does not name the account: %s", warnings)
	}
}

func TestWhatOnlyAPathOrABootScriptNamesIsInUse(t *testing.T) {
	t.Parallel()
	script := base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\naws s3 cp s3://boot-files/setup ."))
	m := withReplies(t, `{s3.ListBuckets: {Buckets: [{Name: uploads}, {Name: boot-files}]}}`,
		`{apigateway.GetResources: {Items: [{ResourceMethods: {
      PUT: {MethodIntegration: {Uri: "arn:aws:apigateway:us-east-1:s3:path/uploads/{key}"}},
      POST: {MethodIntegration: {Uri: "arn:aws:apigateway:us-east-1:sqs:path/123456789012/app-failed"}}}}]}}`,
		`{ec2.DescribeLaunchTemplateVersions: {LaunchTemplateVersions: [{VersionNumber: 2, LaunchTemplateData: {UserData: "`+script+`"}}]},
      when: lt-00000001}`)
	g := m.Scan()
	for name, user := range map[string]string{"uploads": "rest-api", "app-failed": "rest-api", "boot-files": "launch-template"} {
		if !slices.ContainsFunc(m.Find(g, name).Users(), func(e *graph.Edge) bool { return e.A.Kind == user }) {
			t.Errorf("no %s uses %s", user, name)
		}
	}
}

func TestAReviewedOrphanStaysOnceSomethingSpeaksAgainstIt(t *testing.T) {
	t.Parallel()
	for news, change := range map[string]func(a *sim.Account, vpc, volume string){
		"its VPC is now kept":     func(a *sim.Account, vpc, _ string) { a.Tag(vpc, sim.Tags{graph.KeepTag: "yes"}) },
		"Kubernetes now holds it": func(a *sim.Account, _, id string) { a.Tag(id, sim.Tags{"kubernetes.io/created-for/pvc/name": "db"}) },
	} {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			vpc, volume := a.VPC(nil), a.Volume("", 1, nil)
			a.SetAge(volume, 200*day)
			plan := w.Plan(IDs(a.Group(vpc, "loose", nil), volume).Allowing(graph.Data))
			change(a, vpc, volume)
			_, err := w.Start(t.Context(), plan)
			if !strings.Contains(fmt.Sprint(err), news) || len(a.Writes()) > 0 {
				t.Errorf("want %q and no write, got %v and %v", news, err, a.Writes())
			}
		})
	}
}

func TestAQuietDeadLetterQueueIsNoSuspect(t *testing.T) {
	t.Parallel()
	m := Fixtures(t)
	inv := Must(m.Session.Scan(t.Context(), nil))(t)
	for _, r := range inv.Resources {
		r.Activity = &graph.Activity{State: graph.Inactive, Evidence: "no message"}
	}
	g := graph.Build(inv, m.Settings)
	if failed := m.Find(g, "app-failed"); failed.Suspect != "" {
		t.Errorf("it is a suspect: %s", failed.Suspect)
	}
}

func TestASweepTakesALogGroupOnlyIfItIsNamedAfterItsWriter(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		web := a.TaskDefinition("web", nil, a.LogGroup("/ecs/web", nil))
		jobs := a.TaskDefinition("jobs", nil, a.LogGroup("/everything", nil))
		offers := w.Plan(IDs(web, jobs)).Offers
		if len(offers) != 1 || offers[0].ID != "/ecs/web" {
			t.Errorf("the sweep offers %v", offers)
		}
	})
}

func TestABucketIsPricedByItsMetricsEvenAfterAnotherLook(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{s3.ListBuckets: {Buckets: [{Name: archive}]}}`,
		`{s3.ListObjectVersions: {Versions: [{Key: a, Size: 1}], IsTruncated: true}, when: archive}`,
		fmt.Sprintf(`{cloudwatch.GetMetricData: {MetricDataResults: [{Id: m0, StatusCode: Complete, Timestamps: [%q], Values: [%d]}]}}`,
			time.Now().Add(-day).Format(time.RFC3339), 1000<<30))
	g := m.Scan()
	if !m.Find(g, "archive").Unpriced {
		t.Error("it has a price before its size is known")
	}
	measured := m.Find(g.Measured(t.Context(), m.Session, []*graph.Node{m.Find(g, "archive")}), "archive").Resource
	for _, r := range append(m.Session.Inspect(t.Context(), []*graph.Resource{measured}, graph.ForReview), measured) {
		if r.Unpriced || math.Abs(r.Monthly-23) > 0.01 || r.Activity.State != graph.UseUnknown {
			t.Errorf("it costs %.2f (unpriced: %t), with the activity %+v", r.Monthly, r.Unpriced, r.Activity)
		}
	}
}

func TestARuleThatOnlyFeedsAQueueStartsNothing(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{eventbridge.ListRules: {Rules: [{Name: interruptions, State: ENABLED, EventPattern: "{}"}]}, when: '"default"'}`,
		`{eventbridge.ListTargetsByRule: {Targets: [{Id: q, Arn: "arn:aws:sqs:us-east-1:123456789012:app-jobs"}]}, when: interruptions}`)
	if rule := m.Find(m.Scan(), "interruptions"); rule.Starts != "" || rule.Working == "" {
		t.Errorf("it starts %q, and is at work %q", rule.Starts, rule.Working)
	}
}

func TestAHealthChecksQueryIsNotStored(t *testing.T) {
	t.Parallel()
	m := withReplies(t, `{route53.ListHealthChecks: {HealthChecks: [{Id: subject, HealthCheckConfig: {ResourcePath: "/up?token=hunter2"}}]}}`)
	if n := m.Find(m.Scan(), "subject"); strings.Contains(string(n.Raw), "hunter2") || n.ForGood == "" {
		t.Errorf("it is stored as %s, and for good because %q", n.Raw, n.ForGood)
	}
}
