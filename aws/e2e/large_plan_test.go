package e2e

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logtypes "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	tagging "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	taggingtypes "github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/run"
)

var oldAndFull = Tagged("stack=old").Allowing(graph.Data, graph.Breakage)

func countCalls(a *sim.Account, name string) int {
	return len(val.Where(a.Calls(), func(c sim.Call) bool { return c.Name == name }))
}

func TestALargePlanStartsSoonAndTakesAsLongAsItsReviewSays(t *testing.T) {
	t.Parallel()
	for _, m := range multitudes {
		t.Run(m.kind, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				a := paced(m.pageSize)
				m.build(a, 200)
				took := timeDelete(t, a, oldAndFull)
				if took.firstWrite > 15*time.Second {
					t.Errorf("the first write came after %s", took.firstWrite)
				}
				if off := (took.expected - took.run).Abs(); off > max(took.run/4, 3*time.Second) {
					t.Errorf("the review expected %s, and the run took %s", took.expected, took.run)
				}
			})
		})
	}
}

// withLogGroups runs a test on 300 log groups, which is too many for one look.
func withLogGroups(t *testing.T, name string, test func(t *testing.T, a *sim.Account, w *World)) {
	t.Run(name, func(t *testing.T) {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			multitudes[0].build(a, 300)
			test(t, a, w)
		})
	})
}

// The review reads the very first group in full, as a sample.
const earlyGroup, lastGroup = "/app/g00001", "/app/g00299"

// freezeIndex makes the tagging API lag: it goes on saying that each log group has the tag stack=old, and no other.
func freezeIndex(a *sim.Account) {
	var rows []taggingtypes.ResourceTagMapping
	for i := range 300 {
		rows = append(rows, taggingtypes.ResourceTagMapping{ResourceARN: new(a.ARN(fmt.Sprintf("/app/g%05d", i))),
			Tags: []taggingtypes.Tag{{Key: new("stack"), Value: new("old")}}})
	}
	sim.Handle(a, func(*tagging.GetResourcesInput) (*tagging.GetResourcesOutput, error) {
		return &tagging.GetResourcesOutput{ResourceTagMappingList: rows}, nil
	})
}

func wantOnlyLeft(t *testing.T, receipt run.Receipt, id, words string) {
	t.Helper()
	if left := receipt.Skipped; receipt.Broken() || len(left) != 1 || left[0].ID != id || !strings.Contains(left[0].Reason, words) {
		t.Errorf("want only %s to be skipped, with %q; skipped: %v; failed: %v", id, words, left, receipt.Failed)
	}
	if len(receipt.Deleted) != 299 {
		t.Errorf("%d were deleted", len(receipt.Deleted))
	}
}

func TestALargePlanIsNoLessCareful(t *testing.T) {
	t.Parallel()
	withLogGroups(t, "each is read once, and journalled whole", func(t *testing.T, a *sim.Account, w *World) {
		sim.Handle(a, func(in *logs.DescribeSubscriptionFiltersInput) (*logs.DescribeSubscriptionFiltersOutput, error) {
			return &logs.DescribeSubscriptionFiltersOutput{SubscriptionFilters: []logtypes.SubscriptionFilter{{FilterName: new("to-search")}}}, nil
		})
		w.Remove(oldAndFull)
		for _, call := range []string{"cloudwatchlogs:ListTagsForResource", "cloudwatchlogs:DescribeSubscriptionFilters"} {
			if count := countCalls(a, call); count < 300 || count > 330 {
				t.Errorf("%s was called %d times", call, count)
			}
		}
		for _, entry := range val.Where(w.Journal.Entries, func(e run.Entry) bool { return len(e.Was) > 0 }) {
			if was := entry.Was[0]; !was.Saved || was.Tags["stack"] != "old" || !strings.Contains(string(was.Raw), "to-search") {
				t.Fatalf("the journal has %+v", was)
			}
		}
	})
	withLogGroups(t, "a keep since the review stops all", func(t *testing.T, a *sim.Account, w *World) {
		plan := w.Plan(oldAndFull)
		a.Tag(lastGroup, sim.Tags{graph.KeepTag: "audit"})
		if _, err := w.Start(t.Context(), plan); !errors.As(err, new(*run.DriftError)) || len(a.Writes()) > 0 {
			t.Errorf("the run began with %v, and made %d writes", err, len(a.Writes()))
		}
	})
	for _, id := range []string{earlyGroup, lastGroup} {
		withLogGroups(t, "a keep that the tagging API lacks", func(t *testing.T, a *sim.Account, w *World) {
			freezeIndex(a)
			a.Tag(id, sim.Tags{graph.KeepTag: "audit"})
			wantOnlyLeft(t, w.Run(w.Plan(oldAndFull)), id, "kept")
		})
		withLogGroups(t, "a tag that the tagging API has wrong", func(t *testing.T, a *sim.Account, w *World) {
			freezeIndex(a)
			a.Tag(id, sim.Tags{"stack": "new"})
			wantOnlyLeft(t, w.Run(w.Plan(oldAndFull)), id, "tagging API")
		})
	}
	withLogGroups(t, "protection since the review", func(t *testing.T, a *sim.Account, w *World) {
		plan := w.Plan(oldAndFull)
		a.Protect(lastGroup)
		wantOnlyLeft(t, w.Run(plan), lastGroup, "deletion protection")
	})
	withLogGroups(t, "the tagging API is denied", func(t *testing.T, a *sim.Account, w *World) {
		plan := w.Plan(oldAndFull)
		a.Deny("resourcegroupstaggingapi:*")
		a.Tag(lastGroup, sim.Tags{graph.KeepTag: "audit"})
		wantOnlyLeft(t, w.Run(plan), lastGroup, "kept")
	})
	withLogGroups(t, "a read that the role lacks is shown in the review", func(t *testing.T, a *sim.Account, w *World) {
		a.Deny("cloudwatchlogs:DescribeSubscriptionFilters")
		wantHeld(t, w.Plan(oldAndFull), "DescribeSubscriptionFilters")
		w.Remove(Tagged("stack=old").Allowing(graph.Data, graph.Gaps))
	})
	withLogGroups(t, "empty ones need no consent, and must stay empty", func(t *testing.T, a *sim.Account, w *World) {
		written := false
		sim.Handle(a, func(in *logs.DescribeLogStreamsInput) (*logs.DescribeLogStreamsOutput, error) {
			stream := val.When(written && *in.LogGroupName == "/empty/299", logtypes.LogStream{LogStreamName: new("late")})
			return &logs.DescribeLogStreamsOutput{LogStreams: val.One(stream)}, nil
		})
		for i := range 300 {
			a.EmptyLogGroup(fmt.Sprintf("/empty/%03d", i), sim.Tags{"stack": "empty"})
		}
		plan := w.Plan(Tagged("stack=empty"))
		written = true
		wantOnlyLeft(t, w.Run(plan), "/empty/299", "holds data")
		if count := countCalls(a, "cloudwatchlogs:ListTagsForResource"); count > 330 {
			t.Errorf("tags were read %d times", count)
		}
	})
	withLogGroups(t, "a few of them are read in full", func(t *testing.T, a *sim.Account, w *World) {
		freezeIndex(a)
		a.Tag(lastGroup, sim.Tags{graph.KeepTag: "audit"})
		wantHeld(t, w.Plan(IDs(earlyGroup, lastGroup).Allowing(graph.Data)), "audit")
	})
	withLogGroups(t, "a stop", func(t *testing.T, a *sim.Account, w *World) {
		running := Must(w.Start(t.Context(), w.Plan(oldAndFull)))(t)
		time.Sleep(10 * time.Second)
		running.Stop()
		receipt := running.Wait()
		if len(receipt.Deleted) != len(a.Writes()) || len(receipt.Deleted)+len(receipt.Skipped) != 300 || len(receipt.Skipped) == 0 {
			t.Errorf("%d writes, %d deleted and %d skipped", len(a.Writes()), len(receipt.Deleted), len(receipt.Skipped))
		}
	})
}

func TestNothingIsDetachedFromWhatALaterLookFindsChanged(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		policy := a.Policy("shared", nil)
		for i := range 200 {
			a.Attach(a.Role(fmt.Sprintf("r%03d", i), oldStack), policy)
		}
		plan := w.Plan(Tagged("stack=old"))
		a.Profile("late", "r199", nil)
		confirmed := time.Now()
		receipt := w.Run(plan)
		if len(receipt.Failed) != 1 || receipt.Failed[0].ID != "r199" || len(receipt.Deleted) != 2*199 {
			t.Errorf("%d were deleted; failed: %v", len(receipt.Deleted), receipt.Failed)
		}
		if slices.ContainsFunc(a.Writes(), func(c sim.Call) bool { return strings.Contains(c.ID, "r199") }) {
			t.Error("its policy was detached")
		}
		if wait := a.Writes()[0].Time.Sub(confirmed); wait > 15*time.Second {
			t.Errorf("the first write came after %s", wait)
		}
	})
}
