package cloudformation

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const membersField = "ListStackResources"

var memberLinks = kind.All(
	toMembers(graph.Link{Relation: graph.Manages, Field: membersField, Why: "{a} manages {b}", InDelete: graph.InDelete{Boundary: true}},
		takes),
	toMembers(graph.Link{Relation: graph.Uses, Field: "DeletionPolicy", Why: "{a} made {b}, and would leave it behind",
		InStack: graph.InStack{Retained: true}},
		func(_ stack, m member, _ *graph.Link) bool { return m.Fate == fateRetained }),
	toMembers(graph.Link{Relation: graph.Blocks, Reverse: true, Field: membersField}, waitsFor),
)

// toMembers links a stack to each member for which applies returns true. applies may also edit the link.
func toMembers(link graph.Link, applies func(stack, member, *graph.Link) bool) kind.Links[stack] {
	return kind.Custom(kind.Shape{Link: link, Reach: kind.ToAnyKind}, func(_ *kind.Draft, s stack, declared kind.Shape) []graph.Link {
		return val.Flat(s.Members, func(m member) []graph.Link {
			shape := declared
			to, id := m.resource()
			if to == "" || !applies(s, m, &shape.Link) {
				return nil
			}
			return shape.To(to, id)
		})
	})
}

// takes notes on the link where CloudFormation deletes a member differently from unsnarl: a secret, for example, gets no recovery window.
func takes(_ stack, m member, link *graph.Link) bool {
	to, _ := m.resource()
	link.Snapshots = m.Fate == fateSnapshot
	switch {
	case to == ref.Secret:
		link.Terms, link.Final = "its stack deletes it at once, with no days in which to restore it", true
	case to == ref.KMSKey:
		link.Terms = "it is unusable at once, and its deletion can be cancelled for as long as its template says, which may be only 7 days"
	case m.Type == globalTable:
		link.Terms = "its stack deletes its replicas in every region too"
	}
	if m.Fate == fateConditional {
		link.Terms = strings.TrimSuffix("its template decides by a condition whether it stays; "+link.Terms, "; ")
	}
	return m.Fate != fateRetained
}

const globalTable = "AWS::DynamoDB::GlobalTable"

// waitsFor reports whether unsnarl must delete a member before its stack.
func waitsFor(s stack, m member, link *graph.Link) bool {
	to, id := m.resource()
	failed := s.StackStatus == types.StackStatusDeleteFailed
	switch {
	case m.Fate == fateRetained:
	case failed && m.Status == types.ResourceStatusDeleteFailed:
		link.Why = "{b} failed to delete {a}"
	case m.Fate == fateConditional: // only CloudFormation can evaluate the DeletionPolicy
	case failed && !s.needs(to, id):
		link.Why = "{b} has yet to delete {a}"
	case to == ref.S3Bucket || to == ref.ECRRepository:
		link.Why, link.IfData = "{a} is not empty, so {b} cannot delete it", true
	}
	return link.Why != ""
}

// needs reports whether CloudFormation may need a member to delete the other members, such as the function behind a custom resource.
func (s stack) needs(to ref.Kind, id string) bool {
	if to == ref.IAMRole && id == s.roleName() {
		return true
	}
	servesCustom := []ref.Kind{ref.LambdaFunction, ref.SNSTopic, ref.SNSSubscription, ref.IAMRole, ref.IAMPolicy}
	return slices.Contains(servesCustom, to) && slices.ContainsFunc(s.Members, member.custom)
}

// describeMembers reports what links cannot show: members that are retained, and members that are deleted without appearing in the plan.
func (s stack) describeMembers(d *kind.Draft) {
	var uncovered, data []string
	for _, m := range s.Members {
		to, _ := m.resource()
		name := m.LogicalID + " (" + m.Type + ")"
		if m.Fate == fateRetained {
			d.Note("it leaves %s behind, as its DeletionPolicy says", m.PhysicalID)
			continue
		}
		if to == "" {
			uncovered = append(uncovered, name)
		}
		if to == "" && m.mayHoldData() || m.Type == globalTable {
			data = append(data, name)
		}
	}
	if len(uncovered) > 0 {
		d.Note("it also deletes what unsnarl cannot look into: %s", strings.Join(uncovered, ", "))
	}
	if len(data) > 0 {
		d.Data = "whatever is in " + strings.Join(data, ", ")
	}
}
