package e2e

import (
	"cmp"
	"slices"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// lambdaModel is Lambda in one VPC: functions in a subnet share an interface,
// which Lambda removes 20 minutes after the last, if that one's role still lets it.
type lambdaModel struct {
	*sim.Account
	vpc, subnet, group, eni string
	versions                []types.FunctionConfiguration
	attachments             map[string]string // by role
	strands                 bool              // Lambda fails to remove it even so
	stranded                bool
}

func modelLambda(a *sim.Account) *lambdaModel {
	m := &lambdaModel{Account: a, vpc: a.VPC(nil), attachments: map[string]string{}}
	m.subnet, m.group = a.Subnet(m.vpc, nil), a.Group(m.vpc, "functions", nil)
	m.eni = a.AddInterface(sim.ServiceInterface{Description: "AWS Lambda VPC ENI-first", Type: "lambda", Subnet: m.subnet,
		Groups: []string{m.group}})
	sim.Handle(a, func(in *lambda.ListFunctionsInput) (*lambda.ListFunctionsOutput, error) {
		return &lambda.ListFunctionsOutput{Functions: slices.DeleteFunc(slices.Clone(m.versions), func(v types.FunctionConfiguration) bool {
			return in.FunctionVersion != types.FunctionVersionAll && *v.Version != "$LATEST"
		})}, nil
	})
	sim.Handle(a, func(in *lambda.GetFunctionInput) (*lambda.GetFunctionOutput, error) {
		latest, err := m.version(*in.FunctionName, in.Qualifier)
		return &lambda.GetFunctionOutput{Configuration: &latest}, err
	})
	sim.Handle(a, m.deleteFunction)
	return m
}

func (m *lambdaModel) version(name string, qualifier *string) (types.FunctionConfiguration, error) {
	for _, v := range m.versions {
		if *v.FunctionName == name && *v.Version == *cmp.Or(qualifier, new("$LATEST")) {
			return v, nil
		}
	}
	return types.FunctionConfiguration{}, sim.Refuse("ResourceNotFoundException", "Function not found: "+name)
}

func (m *lambdaModel) deleteFunction(in *lambda.DeleteFunctionInput) (*lambda.DeleteFunctionOutput, error) {
	name := *in.FunctionName
	if _, err := m.version(name, in.Qualifier); err != nil {
		return nil, err
	}
	m.versions = slices.DeleteFunc(m.versions, func(v types.FunctionConfiguration) bool {
		return *v.FunctionName == name && (in.Qualifier == nil || *in.Qualifier == *v.Version)
	})
	if !slices.ContainsFunc(m.versions, func(v types.FunctionConfiguration) bool { return v.VpcConfig != nil }) {
		m.Later(20*time.Minute, func() {
			if m.stranded = m.strands || !m.Alive()[m.attachments[name+"-role"]]; m.stranded {
				m.Strand(m.eni)
			} else {
				m.Remove(m.eni)
			}
		})
	}
	return nil, nil
}

// function adds a function in the VPC, with a role and a policy of its own.
func (m *lambdaModel) function(name string) {
	role := m.Role(name+"-role", nil)
	m.attachments[role] = m.Attach(role, m.Policy(name+"-policy", nil))
	m.versions = append(m.versions, types.FunctionConfiguration{
		FunctionName: &name, FunctionArn: new("arn:aws:lambda:us-east-1:123456789012:function:" + name + ":$LATEST"), Version: new("$LATEST"),
		Role:      new(m.ARN(role)),
		VpcConfig: &types.VpcConfigResponse{VpcId: &m.vpc, SubnetIds: []string{m.subnet}, SecurityGroupIds: []string{m.group}},
	})
}

func TestAFunctionsRoleOutlivesItsInterface(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		m := modelLambda(a)
		m.function("resize")
		g := w.Scan()
		w.Conform(g)
		w.WantBlocked(w.Find(g, m.subnet), "function resize (through "+m.eni+")")
		w.WantHeld(w.Plan(IDs("resize-role")), graph.Breakage, "function resize")

		began := time.Now()
		w.Remove(IDs(m.vpc, "resize-role", "resize-policy").WithSubtree())
		WantAlive(t, a, false, m.vpc, m.eni, "resize-role")
		if m.stranded {
			t.Error("the role lost its policy before Lambda had removed the interface")
		}
		if took := time.Since(began); took > 21*time.Minute {
			t.Errorf("the run took %s of simulated time, want little more than Lambda's 20 minutes", took)
		}
	})
}

func TestAnInterfaceStrandedDuringARunIsDeleted(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		m := modelLambda(a)
		m.function("resize")
		m.strands = true
		w.Remove(IDs(m.vpc).WithSubtree())
		WantAlive(t, a, false, m.vpc, m.eni)
		WantAlive(t, a, true, "resize-role", m.attachments["resize-role"])
		if calls := WritesNamed(a, "ec2:DeleteNetworkInterface"); len(calls) != 1 {
			t.Errorf("the interface got %d calls, want 1", len(calls))
		}
	})
}

func TestAnInterfaceThatLambdaStrandedIsAnOrphan(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		m := modelLambda(a)
		w.WantBlocked(w.Find(w.Scan(), m.eni), "owner not found")
		a.Strand(m.eni)
		if n := w.Find(w.Scan(), m.eni); n.State != graph.Ready || n.Orphan == "" {
			t.Errorf("the stranded interface is %s with the reason %q, want a ready orphan", n.State, n.Orphan)
		}
		w.Remove(IDs(m.subnet).WithSubtree())
		WantAlive(t, a, false, m.subnet, m.eni)
	})
}

func TestFunctionsShareAnInterface(t *testing.T) {
	t.Parallel()
	t.Run("it stays while one does", func(t *testing.T) {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			m := modelLambda(a)
			m.function("first")
			m.function("second")
			w.WantHeld(w.Plan(IDs("first", m.group)), "", "security group functions: it is blocked")
			began := time.Now()
			w.Remove(IDs("first", "first-role"))
			if took := time.Since(began); took > time.Minute {
				t.Errorf("the run waited %s for an interface that stays", took)
			}
			// The description still names the function that has gone.
			w.WantBlocked(w.Find(w.Scan(), m.subnet), "function second (through "+m.eni+")")
		})
	})
	t.Run("it goes after both", func(t *testing.T) {
		Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
			m := modelLambda(a)
			m.function("first")
			m.function("second")
			w.Remove(IDs(m.vpc, "first-role", "second-role").WithSubtree())
			WantAlive(t, a, false, m.vpc, "first-role", "second-role")
			if m.stranded {
				t.Error("a role lost its policy before Lambda had removed the interface")
			}
		})
	})
}

func TestAnOldVersionHoldsItsSubnet(t *testing.T) {
	t.Parallel()
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		m := modelLambda(a)
		m.function("moved")
		old := m.versions[0]
		old.Version, m.versions[0].VpcConfig = new("1"), nil
		m.versions = append(m.versions, old)
		w.WantBlocked(w.Find(w.Scan(), m.subnet), "function version moved:1 (through "+m.eni+")")
		w.Remove(IDs(m.subnet).WithSubtree())
		WantAlive(t, a, false, m.subnet)
		if len(m.versions) != 1 || *m.versions[0].Version != "$LATEST" {
			t.Errorf("%d versions are left, want only the live function", len(m.versions))
		}
	})
}
