package ecs

import (
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type definition struct {
	types.TaskDefinition
	Tags []types.Tag
	// Logs holds each container's awslogs options. Other log drivers' options may hold a token, and are dropped.
	Logs        map[string]map[string]string
	Newest      bool // the newest revision of its family
	Undescribed bool
	Copied      bool // an undo has just registered it

	tagsUnread string
}

var _ = kind.Register(kind.Spec[definition]{
	Kind: graph.Kind{Name: "task-definition", Noun: "task definition", Numbered: true, Supports: true, Verb: "deregister", Indexed: true,
		Differs: []string{"Revision", "RegisteredBy", "RequiresAttributes", "Compatibilities"}},
	Known: kind.Known{ARNs: "ecs:task-definition", Terraform: "aws_ecs_task_definition", Stack: "AWS::ECS::TaskDefinition",
		Words: "ecstaskdefinition"},
	List: kind.NewSource(listDefinitions, definitionARNs.Origin, families.Origin, services.Origin, tasks.Origin,
		kind.Calling(describeDefinition)),
	Find:    kind.FindWith(findDefinitions, describeDefinition),
	Tags:    kind.TagsInline,
	Secrets: []string{"EntryPoint", "DockerLabels", "Options", "DriverOpts", "Labels"},
	// Who registered it.
	Provenance: []string{"RegisteredBy"},
	Describe: func(d *kind.Draft, t definition) {
		d.ID, d.ARN, d.Created = val.Str(t.TaskDefinitionArn), val.Str(t.TaskDefinitionArn), val.Of(t.RegisteredAt)
		d.Name = val.Tail(d.ARN, "/")
		d.State(string(t.Status), "INACTIVE DELETE_IN_PROGRESS", "")
		d.Alias(d.Name)
		d.Revised(d.Name)
		if t.Newest { // a family name without a revision refers to the newest
			family, _ := revisionOf(d.ARN)
			d.Alias(family, val.Tail(family, "/"))
		}
		d.Undescribed, d.Late, d.TagsUnread = t.Undescribed, t.Undescribed, t.tagsUnread
		if t.Undescribed {
			d.ForGood = "it was not described"
		}
	},
	Price:    kind.Free[definition],
	Links:    kind.Within(func(t definition) []types.TaskDefinition { return []types.TaskDefinition{t.whole()} }, definitionLinks),
	Mentions: func(t definition) []kind.Text { return textsIn(t.TaskDefinition) },
	Delete: kind.Do((*ecs.Client).DeregisterTaskDefinition, func(t definition) *ecs.DeregisterTaskDefinitionInput {
		return &ecs.DeregisterTaskDefinitionInput{TaskDefinition: t.TaskDefinitionArn}
	}),
	Restore: kind.Restore[definition]{FromCopy: true, Calls: registerAgain},
	Retag:   retag,
})

// setLogsAside moves log options that are known not to be secret into Logs, so that they are stored and can be restored.
func (t *definition) setLogsAside() {
	mayBeSecret := func(option string) bool {
		return !strings.HasPrefix(option, "awslogs-") && option != "mode" && option != "max-buffer-size"
	}
	for _, c := range t.ContainerDefinitions {
		options := val.Of(c.LogConfiguration).Options
		if len(options) == 0 || slices.ContainsFunc(slices.Collect(maps.Keys(options)), mayBeSecret) {
			continue
		}
		if t.Logs == nil {
			t.Logs = map[string]map[string]string{}
		}
		t.Logs[val.Str(c.Name)] = options
		c.LogConfiguration.Options = nil
	}
}

// whole is the definition as AWS has it, with its log options in place.
func (t definition) whole() types.TaskDefinition {
	whole := t.TaskDefinition
	whole.ContainerDefinitions = val.Map(t.ContainerDefinitions, func(c types.ContainerDefinition) types.ContainerDefinition {
		options, aside := t.Logs[val.Str(c.Name)]
		if aside {
			c.LogConfiguration = new(val.Of(c.LogConfiguration))
			c.LogConfiguration.Options = options
		}
		return c
	})
	return whole
}
