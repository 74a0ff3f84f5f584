package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	tabletypes "github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"unsnarl/aws"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// crowd is an account in which one resource is deleted, among many that could hold it.
type crowd struct {
	name  string
	size  int
	each  int // the calls that each of the others may cost
	build func(a *sim.Account, count int) (ref string)
}

var crowds = []crowd{
	{"a queue among queues", 600, 0, func(a *sim.Account, count int) string {
		for i := range count {
			a.Queue(fmt.Sprint("q", i), "", nil)
		}
		return a.Queue("doomed", "", nil)
	}},
	{"an address among stacks", 200, 0, func(a *sim.Account, count int) string {
		serveStacks(a, count, nil)
		return a.Address(nil)
	}},
	{"a bucket among buckets", 2000, 2, func(a *sim.Account, count int) string {
		for i := range count {
			a.Bucket(fmt.Sprint("bucket-", i), 0, nil)
		}
		return a.ARN(a.Bucket("doomed", 0, nil))
	}},
	{"a topic among topics", 200, 0, serveTopics},
	{"a table among tables", 200, 0, serveTables},
	{"a key among keys", 200, 0, serveKeys},
	{"a certificate among certificates", 200, 0, func(a *sim.Account, count int) string {
		for i := range count {
			a.Certificate(fmt.Sprint("site", i, ".example.com"), nil)
		}
		return a.Certificate("doomed.example.com", nil)
	}},
	{"a load balancer among load balancers", 200, 0, func(a *sim.Account, count int) string {
		_, balancer, _ := buildBalancers(a, count)
		return balancer
	}},
	{"a target group among load balancers", 200, 0, func(a *sim.Account, count int) string {
		vpc, _, _ := buildBalancers(a, count)
		return a.TargetGroup("doomed", vpc, "ip", 80, nil)
	}},
	{"a state machine among state machines", 200, 1, serveMachines},
	{"a rule among rules", 200, 1, serveRules},
}

// buildBalancers makes some load balancers in one VPC, each with a listener, a rule and a target. It returns the last, and its group.
func buildBalancers(a *sim.Account, count int) (vpc, balancer, group string) {
	vpc = a.VPC(nil)
	subnet := a.Subnet(vpc, nil)
	for i := range count {
		balancer, group = a.ALB(fmt.Sprint("web", i), nil, subnet), a.TargetGroup(fmt.Sprint("pool", i), vpc, "ip", 80, nil)
		a.Rule(a.Listener(balancer, 80, group), group)
		a.Register(group, fmt.Sprint("10.0.0.", i), 80)
	}
	return vpc, balancer, group
}

// serveStacks makes some stacks. members has those of each, by its number.
func serveStacks(a *sim.Account, count int, members map[int]cfntypes.StackResource) {
	idOf := func(i int) *string {
		return new(fmt.Sprintf("arn:aws:cloudformation:us-east-1:123456789012:stack/s%d/1", i))
	}
	sim.Handle(a, func(*cfn.DescribeStacksInput) (*cfn.DescribeStacksOutput, error) {
		out := &cfn.DescribeStacksOutput{}
		for i := range count {
			out.Stacks = append(out.Stacks, cfntypes.Stack{StackName: new(fmt.Sprint("s", i)), StackId: idOf(i), StackStatus: "CREATE_COMPLETE"})
		}
		return out, nil
	})
	sim.Handle(a, func(*cfn.GetTemplateInput) (*cfn.GetTemplateOutput, error) {
		return &cfn.GetTemplateOutput{TemplateBody: new("{}")}, nil
	})
	sim.Handle(a, func(in *cfn.ListStackResourcesInput) (*cfn.ListStackResourcesOutput, error) {
		for i, m := range members {
			if *idOf(i) == *in.StackName {
				return &cfn.ListStackResourcesOutput{StackResourceSummaries: val.One(val.Recast[cfntypes.StackResourceSummary](m))}, nil
			}
		}
		return nil, nil
	})
	// Like CloudFormation, it tells of only one stack.
	sim.Handle(a, func(in *cfn.DescribeStackResourcesInput) (*cfn.DescribeStackResourcesOutput, error) {
		for i := range count {
			if m := members[i]; val.Str(m.PhysicalResourceId) == *in.PhysicalResourceId {
				m.StackId = idOf(i)
				return &cfn.DescribeStackResourcesOutput{StackResources: []cfntypes.StackResource{m}}, nil
			}
		}
		return nil, sim.Refuse("ValidationError", "Stack for "+*in.PhysicalResourceId+" does not exist")
	})
}

func unattended(o *aws.Options) { o.Unattended = true }

func (c crowd) calls(t *testing.T, count int) int {
	a := sim.New(sim.Options{PageSize: 10_000})
	w := NewWorld(t, a.Config(), unattended)
	if receipt := w.Run(planByID(w, c.build(a, count), graph.Data, graph.Breakage)); !receipt.Complete() {
		t.Errorf("the receipt is %+v", receipt)
	}
	return len(a.Calls())
}

func TestOneDeleteCostsLittleMoreInACrowd(t *testing.T) {
	t.Parallel()
	const slack = 5 // two listings that need the same reply at the same moment may both ask for it
	for _, c := range crowds {
		t.Run(c.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				if some, more := c.calls(t, 50), c.calls(t, 150); more-some > 100*c.each+slack {
					t.Errorf("%d calls among 50, and %d among 150", some, more)
				}
			})
		})
	}
}

func wantHeld(t *testing.T, p *plan.Plan, words string) {
	t.Helper()
	if p.Runnable() || !strings.Contains(Holds(p), words) {
		t.Errorf("want a hold that says %q, and have %d steps and:\n%s", words, len(p.Steps), Holds(p))
	}
}

func TestACrowdHidesNoHolder(t *testing.T) {
	t.Parallel()
	member := func(sort, id string) cfntypes.StackResource {
		return cfntypes.StackResource{LogicalResourceId: new("It"), PhysicalResourceId: &id, ResourceType: &sort,
			ResourceStatus: "CREATE_COMPLETE"}
	}
	for name, c := range map[string]struct {
		index string // the call that saves reading the crowd
		build func(*sim.Account) (ref, holder string)
	}{
		"a queue's source": {"sqs:ListDeadLetterSourceQueues", func(a *sim.Account) (string, string) {
			arn := a.ARN(crowds[0].build(a, 50))
			a.Queue("feeder", arn, nil)
			return arn, "feeder"
		}},
		"a role's stack": {"cloudformation:DescribeStackResources", func(a *sim.Account) (string, string) {
			role := a.Role("deploy", nil)
			serveStacks(a, 50, map[int]cfntypes.StackResource{31: member("AWS::IAM::Role", "deploy")})
			return a.ARN(role), "s31"
		}},
		"a rule's stack, which names its bus": {"cloudformation:DescribeStackResources", func(a *sim.Account) (string, string) {
			serveStacks(a, 50, map[int]cfntypes.StackResource{31: member("AWS::Events::Rule", *arnIn("events", "event-bus/default|doomed"))})
			return serveRules(a, 0), "s31"
		}},
		"a bucket's stack, behind that of its policy": {"cloudformation:DescribeStackResources", func(a *sim.Account) (string, string) {
			serveStacks(a, 50, map[int]cfntypes.StackResource{3: member("AWS::S3::BucketPolicy", "site"), 31: member("AWS::S3::Bucket", "site")})
			return a.ARN(a.Bucket("site", 0, nil)), "s31"
		}},
		"a bucket that logs to another": {"s3:GetBucketEncryption", func(a *sim.Account) (string, string) {
			sim.Handle(a, func(in *s3.GetBucketLoggingInput) (*s3.GetBucketLoggingOutput, error) {
				target := val.When(*in.Bucket == "bucket-31", s3types.LoggingEnabled{TargetBucket: new("doomed")})
				return &s3.GetBucketLoggingOutput{LoggingEnabled: target}, nil
			})
			return crowds[2].build(a, 50), "bucket-31"
		}},
	} {
		for _, denied := range []bool{false, true} {
			if denied && !strings.Contains(c.index, "List") && !strings.Contains(c.index, "Describe") {
				continue
			}
			t.Run(fmt.Sprint(name, ", with the index denied: ", denied), func(t *testing.T) {
				Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
					ref, holder := c.build(a)
					if denied {
						a.Deny(c.index)
					}
					wantHeld(t, planByID(w, ref), holder)
					if !slices.ContainsFunc(a.Calls(), func(call sim.Call) bool { return call.Name == c.index }) {
						t.Errorf("%s was not called", c.index)
					}
				})
			})
		}
	}
}

func TestACrowdOfLoadBalancersHidesNoHolder(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		vpc, balancer, group := buildBalancers(a, 30)
		wantHeld(t, planByID(w, group), "web29")
		a.Register(a.TargetGroup("front", vpc, "alb", 80, nil), balancer, 80)
		inFront := func(id string) bool { return strings.Contains(id, "targetgroup/front/") }
		if planned := plannedIDs(planByID(w, balancer, graph.Breakage)); !slices.ContainsFunc(planned, inFront) {
			t.Errorf("the plan does not deregister the load balancer: %v", planned)
		}
	})
}

func TestAKeyMadeAgainInACrowdHasComeBack(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		serveKeys(a, 50)
		deleted := graph.Item{Key: graph.Key{Account: "123456789012", Region: "us-east-1", Kind: "kms-key", ID: "gone"}, Name: "alias/n31"}
		found := Must(w.Session.Recount(t.Context(), []graph.Item{deleted}))(t).Resources
		if len(found) != 1 || found[0].ID != "n31" {
			t.Errorf("the recount has %d keys, and should have the one with the alias", len(found))
		}
	})
}

func TestATableThatDeniesTheCallerInACrowdIsNoGap(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		arn := serveTables(a, 50)
		sim.Handle(a, func(in *dynamodb.DescribeTableInput) (*dynamodb.DescribeTableOutput, error) {
			if *in.TableName == "doomed" {
				return nil, sim.Refuse("AccessDeniedException", "no")
			}
			return &dynamodb.DescribeTableOutput{Table: &tabletypes.TableDescription{TableName: in.TableName}}, nil
		})
		inv, _, err := w.Session.ScanAround(t.Context(), aws.Around{Refs: []string{arn}})
		if err != nil || len(inv.Gaps) > 0 || w.Find(graph.Build(inv, w.Settings), arn).Unread == "" {
			t.Errorf("want the table as unread, and have the gaps %v and the error %v", inv.Gaps, err)
		}
	})
}

func TestAfterAWaitForAPersonACrowdIsReadAgain(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		plan := planByID(w, crowds[2].build(a, 50))
		sim.Handle(a, func(in *s3.GetBucketLoggingInput) (*s3.GetBucketLoggingOutput, error) {
			target := val.When(*in.Bucket == "bucket-31", s3types.LoggingEnabled{TargetBucket: new("doomed")})
			return &s3.GetBucketLoggingOutput{LoggingEnabled: target}, nil
		})
		if _, err := w.Start(t.Context(), plan); err == nil || !strings.Contains(err.Error(), "bucket-31") {
			t.Errorf("the run began with %v", err)
		}
	})
}
