package ecs_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/plan"
)

var old = sim.Tags{"stack": "old"}

func variables(t *testing.T, a *sim.Account, definition string) map[string]string {
	t.Helper()
	in := &ecs.DescribeTaskDefinitionInput{TaskDefinition: &definition}
	out := Must(ecs.NewFromConfig(a.Config()).DescribeTaskDefinition(t.Context(), in))(t)
	all := map[string]string{}
	for _, v := range out.TaskDefinition.ContainerDefinitions[0].Environment {
		all[*v.Name] = *v.Value
	}
	return all
}

func stepFor(p *plan.Plan, kind string) plan.Step {
	return p.Steps[slices.IndexFunc(p.Steps, func(s plan.Step) bool { return s.Kind == kind })]
}

// billing builds a service behind a listener. Its definition has a password, and names its security group.
func billing(a *sim.Account, certificates ...string) (listener, targets string) {
	vpc := a.VPC(nil)
	subnet, group := a.Subnet(vpc, nil), a.Group(vpc, "workers", old)
	targets = a.TargetGroup("tasks", vpc, "ip", 80, old)
	definition := a.Variable(a.Variable(a.TaskDefinition("billing", old), "PASSWORD", "hunter2"), "WORKER_GROUP", group)
	service := a.ECSService(a.ECSCluster("main", old), "api", definition, 3, old, subnet, group, targets)
	a.ScalableTarget(service, nil)
	return a.Listener(a.ALB("front", old, subnet), 443, targets, certificates...), targets
}

func TestAServiceComesBackWithItsVariables(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		listener, _ := billing(a)
		a.DenyRule(listener)
		receipt := w.RoundTrip(Tagged("stack=old"))
		g := w.Scan()
		w.WantUsed(w.Find(g, "billing:2"), "ECS service api")
		got := variables(t, a, "billing")
		if !receipt.Complete() || got["PASSWORD"] != "hunter2" || got["WORKER_GROUP"] != w.Find(g, "workers").ID {
			t.Errorf("its variables are %v, and the receipt %+v", got, receipt)
		}
		if journals := Must(json.Marshal(w.Runs))(t); strings.Contains(string(journals), "hunter2") {
			t.Error("a journal holds the password")
		}
	})
}

func TestADefinitionGetsTheIDsThatAnEarlierUndoGaveOut(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		billing(a)
		name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
		w.Undo(name, "workers")
		w.Undo(name)
		if got := variables(t, a, "billing")["WORKER_GROUP"]; got != w.Find(w.Scan(), "workers").ID {
			t.Errorf("it names %s", got)
		}
	})
}

func TestWithoutTheCopyOnlyADefinitionWithNoSecretsComesBack(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		plain, secret := a.TaskDefinition("plain", old), a.Variable(a.TaskDefinition("secret", old), "PASSWORD", "hunter2")
		name, _ := w.Record(w.Plan(Tagged("stack=old")), w.Run)
		a.Purge(plain)
		a.Purge(secret)
		r := w.Undo(name)
		if len(r.Restored) != 1 || r.Restored[0].ID != plain || len(r.Failed) != 1 || !strings.Contains(r.Failed[0].Reason, "no longer has") {
			t.Errorf("restored %v, failed %v", r.Restored, r.Failed)
		}
	})
}

func TestTheNewestRevisionIsStillTheNewestAfterAnUndo(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		for _, release := range strings.Split("abcdefghijk", "") {
			a.Variable(a.TaskDefinition("billing", old), "RELEASE", release)
		}
		receipt := w.RoundTrip(Tagged("stack=old"))
		if got := variables(t, a, "billing")["RELEASE"]; got != "k" || !receipt.Complete() {
			t.Errorf("the family runs release %s; the receipt is %+v", got, receipt)
		}
	})
}

func TestAnUndoSaysThatAnOldRevisionHasBecomeTheNewest(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		first := a.TaskDefinition("billing", nil)
		a.TaskDefinition("billing", nil)
		name, _ := w.Record(w.Plan(IDs(first)), w.Run)
		if r := w.Undo(name); len(r.Restored) != 1 || !slices.Equal(r.Restored[0].Differs, []string{"Newest"}) {
			t.Errorf("restored %+v", r.Restored)
		}
	})
}

func TestAServiceIsNotPromisedBackWithoutAListener(t *testing.T) {
	for name, build := range map[string]func(*sim.Account){
		"its certificate is for good": func(a *sim.Account) { billing(a, a.Certificate("example.com", old)) },
		"it stays closed": func(a *sim.Account) {
			listener, _ := billing(a)
			a.SignInRule(listener, "")
		},
	} {
		t.Run(name, func(t *testing.T) {
			Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
				build(a)
				if s := stepFor(w.Plan(Tagged("stack=old")), "ecs-service"); s.Reversal != graph.ForGood || !strings.Contains(s.Because, "listener") {
					t.Errorf("the review says %q, because %s", s.Reversal, s.Because)
				}
			})
		})
	}
}

func TestAServiceWhoseDefinitionWasDeregisteredIsForGood(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		billing(a)
		in := &ecs.DeregisterTaskDefinitionInput{TaskDefinition: new("billing:1")}
		Must(ecs.NewFromConfig(a.Config()).DeregisterTaskDefinition(t.Context(), in))(t)
		if s := stepFor(w.Plan(IDs("api")), "ecs-service"); s.Reversal != graph.ForGood {
			t.Errorf("the review says %q", s.Reversal)
		}
	})
}

func TestAServiceThatWasDeletedWhileParkedIsWokenBeforeItIsScaled(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		billing(a)
		w.Record(w.Plan(IDs("api").Parking(14)), w.Run)
		name, _ := w.Record(w.Plan(IDs("api")), w.Run)
		p := w.PlanUndo(name)
		steps := val.Map(p.Steps, func(s plan.Step) string { return string(s.Action) + " " + s.Kind })
		if !slices.Equal(steps, []string{"restore ecs-service", "wake ecs-service", "restore scalable-target", "wake scalable-target"}) {
			t.Errorf("the steps are %v", steps)
		}
		if _, r := w.Record(p, w.Run); !r.Complete() || w.Find(w.Scan(), "api").Facts["tasks"] != "3 of 3" {
			t.Errorf("the receipt is %+v", r)
		}
	})
}

func TestAWakeResumesScalingAfterSomeoneHasResizedTheService(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		billing(a)
		name, _ := w.Record(w.Plan(IDs("api").Parking(14)), w.Run)
		in := &ecs.UpdateServiceInput{Cluster: new("main"), Service: new("api"), DesiredCount: new(int32(1))}
		Must(ecs.NewFromConfig(a.Config()).UpdateService(t.Context(), in))(t)
		w.Undo(name)
		g := w.Scan()
		if w.Find(g, "service/main/api", "scalable-target").Starts == "" || !strings.HasSuffix(w.Find(g, "api").Facts["tasks"], "of 1") {
			t.Errorf("scaling is still suspended, or their size is lost: %v", w.Find(g, "api").Facts)
		}
	})
}

func TestWhatAParkCannotStopOrWouldDestroyIsHeld(t *testing.T) {
	m := Fixtures(t)
	m.Add(`replies:
  - ecs.ListServices:
      ServiceArns:
        - &agent "arn:aws:ecs:us-east-1:123456789012:service/app/agent"
        - &index "arn:aws:ecs:us-east-1:123456789012:service/app/index"
  - ecs.DescribeServices:
      Services:
        - {ServiceArn: *agent, ServiceName: agent, ClusterArn: &app "arn:aws:ecs:us-east-1:123456789012:cluster/app",
           SchedulingStrategy: DAEMON, DesiredCount: 2, RunningCount: 2}
        - {ServiceArn: *index, ServiceName: index, ClusterArn: *app,
           DesiredCount: 1, RunningCount: 1, Deployments: [{Status: PRIMARY, VolumeConfigurations: [{Name: data}]}]}`)
	m.WantHeld(m.Plan(IDs("agent").Parking(14)), "", "daemon")
	m.WantHeld(m.Plan(IDs("index").Parking(14)), graph.Data, "EBS volumes")
}

func TestAClusterComesBackWithoutAProviderThatHasGone(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		arn := a.ECSCluster("main", nil)
		cluster := &types.Cluster{ClusterArn: &arn, ClusterName: new("main"), CapacityProviders: []string{"FARGATE", "spot-fleet"}}
		sim.Handle(a, func(*ecs.DescribeClustersInput) (*ecs.DescribeClustersOutput, error) {
			return &ecs.DescribeClustersOutput{Clusters: val.One(cluster)}, nil
		})
		sim.Handle(a, func(*ecs.DeleteClusterInput) (*ecs.DeleteClusterOutput, error) {
			cluster = nil
			return nil, nil
		})
		sim.Handle(a, func(in *ecs.CreateClusterInput) (*ecs.CreateClusterOutput, error) {
			if slices.Contains(in.CapacityProviders, "spot-fleet") {
				return nil, sim.Refuse("InvalidParameterException", "The specified capacity provider is not in an ACTIVE state.")
			}
			cluster = &types.Cluster{ClusterArn: &arn, ClusterName: in.ClusterName, CapacityProviders: in.CapacityProviders}
			return &ecs.CreateClusterOutput{Cluster: cluster}, nil
		})
		name, _ := w.Record(w.Plan(IDs(arn)), w.Run)
		if r := w.Undo(name); len(r.Restored) != 1 || !strings.Contains(r.Restored[0].Lacks, "spot-fleet") {
			t.Errorf("restored %+v, failed %v", r.Restored, r.Failed)
		}
	})
}
