package ecs

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ecs"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// registerAgain registers a copy and stores only the new revision, so that environment variables and commands never reach the journal.
var registerAgain = kind.NewWrite(func(j *kind.Job, t *definition) error {
	in, err := registration(j, *t)
	if err != nil {
		return err
	}
	out, err := api.Call(j.Ctx, j.Site, (*ecs.Client).RegisterTaskDefinition, in)
	if err == nil {
		t.TaskDefinitionArn, t.Revision, t.Copied = val.Of(out.TaskDefinition).TaskDefinitionArn, val.Of(out.TaskDefinition).Revision, true
	}
	return err
}, nil, describeDefinition, api.For((*ecs.Client).RegisterTaskDefinition))

// registration builds the register call from the deregistered definition, which ECS still describes until someone deletes it. After that it
// falls back to the journal, but only if the journal has the complete definition.
func registration(j *kind.Job, t definition) (*ecs.RegisterTaskDefinitionInput, error) {
	out, err := api.Call(j.Ctx, j.Site, (*ecs.Client).DescribeTaskDefinition,
		&ecs.DescribeTaskDefinitionInput{TaskDefinition: t.TaskDefinitionArn})
	kept := val.Of(out).TaskDefinition
	switch {
	case err != nil && !errors.Is(err, graph.ErrGone):
		return nil, err
	case kept == nil && (j.Resource.NeedsCopy || !j.Resource.Saved):
		return nil, errors.New("ECS no longer has the deregistered one, and its variables and commands are in no journal; register it by hand")
	case kept == nil:
		kept = new(t.whole())
	}
	document, err := json.Marshal(kept)
	in := new(ecs.RegisterTaskDefinitionInput)
	if err == nil {
		// RegisterTaskDefinition's fields have the same names as the description's, so JSON converts between them.
		err = json.Unmarshal([]byte(j.Respell(string(document))), in)
	}
	if err != nil {
		return nil, fmt.Errorf("reading the deregistered definition: %w", err)
	}
	return in, nil
}

// findDefinitions also checks whether a restored old revision is now its family's newest, which runs wherever no revision is given.
func findDefinitions(l *kind.Look, known []definition) ([]definition, error) {
	return api.Gather(known, func(was definition) ([]definition, error) {
		if was.Copied && !was.Newest {
			out, err := api.Call(l.Ctx, l.Site, (*ecs.Client).DescribeTaskDefinition, &ecs.DescribeTaskDefinitionInput{TaskDefinition: was.Family})
			if api.UnlessGone(err) != nil {
				return nil, err
			}
			was.Newest = val.Of(val.Of(out).TaskDefinition).Revision == was.Revision
		}
		return describeAll(l, []definition{was})
	})
}
