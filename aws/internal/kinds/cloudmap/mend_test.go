package cloudmap_test

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	cloudmap "github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAServiceThatStayedGetsItsInstancesBackOrNamesThem(t *testing.T) {
	SimulateRefusals(t, func(t *testing.T, a *sim.Account, w *World) {
		instances := map[string]map[string]string{
			"plain":  {"AWS_INSTANCE_IPV4": "10.0.0.5", "AWS_INSTANCE_PORT": "5432"},
			"custom": {"AWS_INSTANCE_IPV4": "10.0.0.6", "token": "made-up"},
		}
		sim.Handle(a, func(*cloudmap.ListNamespacesInput) (*cloudmap.ListNamespacesOutput, error) {
			return &cloudmap.ListNamespacesOutput{Namespaces: []types.NamespaceSummary{{Id: new("ns-ledger")}}}, nil
		})
		sim.Handle(a, func(*cloudmap.ListServicesInput) (*cloudmap.ListServicesOutput, error) {
			return &cloudmap.ListServicesOutput{Services: []types.ServiceSummary{{Id: new("srv-ledger"), Name: new("ledger")}}}, nil
		})
		sim.Handle(a, func(*cloudmap.ListInstancesInput) (*cloudmap.ListInstancesOutput, error) {
			return &cloudmap.ListInstancesOutput{Instances: val.Map(slices.Sorted(maps.Keys(instances)), func(id string) types.InstanceSummary {
				return types.InstanceSummary{Id: &id, Attributes: instances[id]}
			})}, nil
		})
		sim.Handle(a, func(in *cloudmap.DeregisterInstanceInput) (*cloudmap.DeregisterInstanceOutput, error) {
			delete(instances, *in.InstanceId)
			return nil, nil
		})
		sim.Handle(a, func(in *cloudmap.RegisterInstanceInput) (*cloudmap.RegisterInstanceOutput, error) {
			instances[*in.InstanceId] = in.Attributes
			return nil, nil
		})
		a.Deny("servicediscovery:DeleteService")
		name, _ := w.Record(w.Plan(IDs("srv-ledger").Allowing(graph.Breakage)), w.Run)
		r := w.Undo(name)
		if len(instances) != 1 || instances["plain"]["AWS_INSTANCE_PORT"] != "5432" {
			t.Errorf("registered: %v", instances)
		}
		if len(r.Mended) != 1 || !strings.Contains(r.Mended[0].Lacks, "custom") {
			t.Errorf("the undo does not name the other instance: %+v", r)
		}
		if strings.Contains(string(Must(json.Marshal(w.Journal.Entries))(t)), "made-up") {
			t.Error("the journal has an attribute that may be a secret")
		}
	})
}
