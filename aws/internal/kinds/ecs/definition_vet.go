package ecs

import (
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// A scan does not describe a deregistered definition, which a task may still be running. Among very many revisions it also skips
// the old ones, although a rule or a schedule may run one. A service reads its own definitions.
var _ = kind.RegisterQuestion(kind.Question{What: "old task definitions that something runs", Ask: askOldDefinitions,
	About: func(r *graph.Resource) bool { return slices.Contains(usedByDefinitions(), r.Kind) }, Calls: []api.Op{describeDefinition}})

var runnerKinds = []ref.Kind{ref.ECSTask, ref.EventTarget, ref.Schedule, ref.Pipe, ref.StateMachine}

func usedByDefinitions() []string { return kind.Named(ref.TaskDefinition.String()).Info().Touches }

func askOldDefinitions(a *kind.Asking) error {
	all, listErr := api.Gather(val.Where(runnerKinds, func(name ref.Kind) bool { return !a.Failed(name) }), a.Resources)
	runners := runnersOfUndescribed(a, all)
	a.NothingToAsk(len(runners) == 0)
	users, err := kind.ReadEach(a, slices.Sorted(maps.Keys(runners)), func(name string) ([]kind.User, error) {
		texts, err := kind.Remember(a, "task definition "+name, func() ([]kind.Text, error) { return textsOfDefinition(a.Look, name) })
		return val.Map(runners[name], func(r *graph.Resource) kind.User { return kind.User{Resource: r, Texts: texts} }), err
	})
	a.Found(users...)
	return api.Worst(listErr, err)
}

// runnersOfUndescribed groups resources by the definitions that they run, and that the inventory has no description of.
func runnersOfUndescribed(a *kind.Asking, all []*graph.Resource) map[string][]*graph.Resource {
	runners := map[string][]*graph.Resource{}
	for _, r := range all {
		ofService := slices.ContainsFunc(r.Links, func(link graph.Link) bool { return link.Relation == graph.Manages && link.Reverse })
		for _, link := range r.Links {
			if link.To.Kind == ref.TaskDefinition.String() && !r.Deleting && !ofService {
				runners[link.To.ID] = append(runners[link.To.ID], r)
			}
		}
	}
	for _, r := range a.Inventory.Resources {
		if r.Kind == ref.TaskDefinition.String() && r.Account == a.Account.ID && r.Region == a.Region && !r.Undescribed {
			delete(runners, r.ID)
			for _, alias := range r.Aliases {
				delete(runners, alias)
			}
		}
	}
	return runners
}

func textsOfDefinition(l *kind.Look, name string) ([]kind.Text, error) {
	found, err := describeAll(l, []definition{{TaskDefinition: types.TaskDefinition{TaskDefinitionArn: &name}}})
	return val.Flat(found, func(t definition) []kind.Text {
		self := &graph.Resource{ARN: val.Str(t.TaskDefinitionArn), Name: val.Str(t.Family)}
		return val.Map(kind.Named(ref.TaskDefinition.String()).TextsOf(self, &t), func(one kind.Text) kind.Text {
			one.Field, one.Uses = "its task definition's "+one.Field, usedByDefinitions()
			return one
		})
	}), err
}
