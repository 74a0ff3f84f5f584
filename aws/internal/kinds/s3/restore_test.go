package s3_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/aws-sdk-go-v2/service/s3control"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/query"
)

const day = 24 * time.Hour

func TestAParkedBucketIsDueOnlyIfNothingWasWrittenToIt(t *testing.T) {
	for name, c := range map[string]struct {
		versions, writtenOnDay int
		why                    string
	}{
		"written until it was parked": {5, 0, ""},
		"written since":               {5, 3, "an object was written on"},
		"as many as can be dated":     {9_999, 0, ""},
		"too many to date":            {10_000, 0, "cannot list them by date"},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				bucket := a.Bucket("exports", c.versions, nil)
				w.Run(w.Plan(IDs(bucket).Parking(7)))
				time.Sleep(time.Duration(c.writtenOnDay) * day)
				a.Put(bucket)
				time.Sleep(10 * day)
				g, plan := w.PlanIn(w.Scan(), Order{Selection: query.Selection{Due: true}}.Allowing(graph.Data))
				if why := w.Find(g, bucket).NotDue(); plan.Runnable() != (c.why == "") || !strings.Contains(why, c.why) {
					t.Errorf("it is due: %t; %s", plan.Runnable(), why)
				}
			})
		})
	}
}

func TestAnOldPublicBucketComesBackWithoutTheBlockOfANewOne(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		const public = `{"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "s3:GetObject"}]}`
		blocked, policy, payer := false, public, types.PayerRequester
		a.OnCall(func(call sim.Call) {
			if call.Name == "s3:CreateBucket" {
				blocked, policy, payer = true, "", types.PayerBucketOwner
			}
		})
		sim.Handle(a, func(*s3.GetPublicAccessBlockInput) (*s3.GetPublicAccessBlockOutput, error) {
			if blocked {
				block := &types.PublicAccessBlockConfiguration{BlockPublicPolicy: new(true)}
				return &s3.GetPublicAccessBlockOutput{PublicAccessBlockConfiguration: block}, nil
			}
			return nil, sim.Refuse("NoSuchPublicAccessBlockConfiguration", "It has none.")
		})
		sim.Handle(a, func(*s3.DeletePublicAccessBlockInput) (*s3.DeletePublicAccessBlockOutput, error) {
			blocked = false
			return nil, nil
		})
		sim.Handle(a, func(*s3.GetBucketPolicyInput) (*s3.GetBucketPolicyOutput, error) {
			return &s3.GetBucketPolicyOutput{Policy: new(policy)}, nil
		})
		sim.Handle(a, func(in *s3.PutBucketPolicyInput) (*s3.PutBucketPolicyOutput, error) {
			if blocked || payer != types.PayerRequester {
				t.Errorf("it was made public while blocked (%t), or at the cost of %s", blocked, payer)
			}
			policy = *in.Policy
			return nil, nil
		})
		sim.Handle(a, func(*s3.GetBucketRequestPaymentInput) (*s3.GetBucketRequestPaymentOutput, error) {
			return &s3.GetBucketRequestPaymentOutput{Payer: payer}, nil
		})
		sim.Handle(a, func(in *s3.PutBucketRequestPaymentInput) (*s3.PutBucketRequestPaymentOutput, error) {
			payer = in.RequestPaymentConfiguration.Payer
			return nil, nil
		})
		w.RoundTrip(IDs(a.Bucket("open-data", 3, nil)).Allowing(graph.Data))
		if policy != public {
			t.Errorf("its policy is %q", policy)
		}
	})
}

func TestABucketOfTheAccountsNamespaceIsMadeThere(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		names := []string{"reports-123456789012-us-east-1-an", "reports-an"}
		run, _ := w.Record(w.Plan(IDs(a.Bucket(names[0], 0, nil), a.Bucket(names[1], 0, nil))), w.Run)
		var regional []string
		sim.Handle(a, func(in *s3.CreateBucketInput) (*s3.CreateBucketOutput, error) {
			if in.BucketNamespace == types.BucketNamespaceAccountRegional {
				regional = append(regional, a.Bucket(*in.Bucket, 0, nil))
			}
			return nil, nil
		})
		if w.Undo(run); !slices.Equal(regional, names[:1]) {
			t.Errorf("made in the account's namespace: %v", regional)
		}
	})
}

func TestABucketWhoseTagsControlAccessIsParkedByTagResource(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		sim.Handle(a, func(*s3.GetBucketAbacInput) (*s3.GetBucketAbacOutput, error) {
			return &s3.GetBucketAbacOutput{AbacStatus: &types.AbacStatus{Status: types.BucketAbacStatusEnabled}}, nil
		})
		var keys []string
		sim.Handle(a, func(in *s3control.TagResourceInput) (*s3control.TagResourceOutput, error) {
			for _, tag := range in.Tags {
				keys = append(keys, val.Str(tag.Key))
			}
			return nil, nil
		})
		w.Run(w.Plan(IDs(a.Bucket("lake", 0, nil)).Parking(7)))
		if !slices.Equal(keys, graph.ParkTags) || len(a.Writes()) != 1 {
			t.Errorf("it got the tags %v, by %v", keys, CallNames(a.Writes()))
		}
	})
}

func TestAnUndoNamesWhatHalfABucketsDeleteDestroyed(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		a.Deny("s3:DeleteBucket")
		run, _ := w.Record(w.Plan(IDs(a.Bucket("exports", 3, nil)).Allowing(graph.Data)), w.Run)
		if lost := w.Undo(run).Lost; len(lost) != 1 || !strings.Contains(lost[0].Reason, "some of its objects") {
			t.Errorf("lost: %v", lost)
		}
	})
}
