package cloudformation

import (
	"slices"
	"strings"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

var stacksByMember = kind.NewIndex(stacksOf, api.For((*cfn.Client).DescribeStackResources))

// guess is what a stack may call a resource.
type guess struct {
	physicalID string
	of         *graph.Resource
}

// stacksOf finds the stacks that have some resources as members, by asking for each physical id that they could have.
func stacksOf(l *kind.Look, stacks, subjects []*graph.Resource) ([]*graph.Resource, bool) {
	var guesses []guess
	for _, r := range subjects {
		ids, known := physicalIDs(r)
		if !known {
			return nil, false
		}
		guesses = append(guesses, val.Map(ids, func(id string) guess { return guess{id, r} })...)
	}
	if len(guesses) >= len(stacks) {
		return nil, false
	}
	// A nil stands for an answer that settles nothing.
	found, err := api.GatherEach(l.Ctx, guesses, func(g guess) ([]*graph.Resource, error) {
		rows, err := g.ask(l)
		if len(rows) == 0 {
			return nil, err
		}
		return []*graph.Resource{g.stackIn(rows, stacks)}, nil
	})
	return found, err == nil && !slices.Contains(found, nil)
}

// ask returns the members of a stack that has the id, or none if no stack has.
func (g guess) ask(l *kind.Look) ([]types.StackResource, error) {
	in := &cfn.DescribeStackResourcesInput{PhysicalResourceId: &g.physicalID}
	out, err := api.Call(l.Ctx, l.Site, (*cfn.Client).DescribeStackResources, in)
	// An emulator that ignores the id also says that a stack does not exist, but does not quote the id.
	if err != nil && strings.Contains(err.Error(), "Stack for "+g.physicalID+" does not exist") {
		return nil, nil
	}
	return val.Of(out).StackResources, err
}

// stackIn returns the stack that the rows show to have the resource, or nil. CloudFormation tells of only one stack. If that is
// a deleted one, or has the id for something else, as a bucket's policy has the bucket's name, another may have the resource.
func (g guess) stackIn(rows []types.StackResource, stacks []*graph.Resource) *graph.Resource {
	for _, row := range rows {
		same := val.Str(row.PhysicalResourceId) == g.physicalID && names.KindOfStackType(val.Str(row.ResourceType)) == g.of.Kind
		i := slices.IndexFunc(stacks, func(s *graph.Resource) bool { return s.ARN == val.Str(row.StackId) })
		if same && i >= 0 && row.ResourceStatus != types.ResourceStatusDeleteComplete {
			return stacks[i]
		}
	}
	return nil
}

// physicalIDs is the reverse of member.resource. It reports false if the ids cannot be worked out.
func physicalIDs(r *graph.Resource) (ids []string, known bool) {
	if k := kind.Named(r.Kind); k == nil || k.Declared().Known.Stack == "" {
		return nil, true
	}
	ids = append([]string{r.ID, r.ARN}, r.Aliases...)
	respelling, respelled := respellings[ref.Kind(r.Kind)]
	switch {
	case respelled && respelling.physical == nil:
		return nil, false
	case respelled:
		ids = append(ids, respelling.physical(r)...)
	}
	return val.Union(val.Where(ids, func(id string) bool { return id != "" })), true
}
