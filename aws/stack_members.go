package aws

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"go.yaml.in/yaml/v3"
)

// stackMember is a resource that a stack made and has not deleted.
type stackMember struct {
	LogicalID, PhysicalID, Type string
	Status                      types.ResourceStatus
	Reason                      string
	Fate                        fate
}

// fate is what a member's DeletionPolicy says that the stack's deletion does to it.
type fate string

const (
	fateDeleted     fate = ""
	fateRetained    fate = "retained"
	fateConditional fate = "conditional"
)

var (
	listMembers = api((*cfn.Client).ListStackResources)
	getTemplate = api((*cfn.Client).GetTemplate)
)

func readMembers(l *look, s *stack) error {
	s.Members, s.Seen = nil, true
	return unlessGone(listMembers.pages(l.ctx, l.site, &cfn.ListStackResourcesInput{StackName: s.StackId}, func(out *cfn.ListStackResourcesOutput) bool {
		for _, r := range out.StackResourceSummaries {
			// Whatever now has a deleted member's name is somebody else's.
			if r.ResourceStatus != types.ResourceStatusDeleteComplete && r.ResourceStatus != types.ResourceStatusDeleteSkipped && str(r.PhysicalResourceId) != "" {
				s.Members = append(s.Members, stackMember{LogicalID: str(r.LogicalResourceId), PhysicalID: str(r.PhysicalResourceId),
					Type: str(r.ResourceType), Status: r.ResourceStatus, Reason: str(r.ResourceStatusReason)})
			}
		}
		return true
	}))
}

// readDeletionPolicies keeps nothing else of the template, which may hold secrets.
func readDeletionPolicies(l *look, s *stack) error {
	if len(s.Members) == 0 {
		return nil
	}
	out, err := getTemplate.call(l.ctx, l.site, &cfn.GetTemplateInput{StackName: s.StackId, TemplateStage: types.TemplateStageProcessed})
	if err != nil {
		return unlessGone(err)
	}
	var template struct {
		Resources map[string]struct {
			DeletionPolicy any `yaml:"DeletionPolicy"` // a word, or a function that chooses one
		} `yaml:"Resources"`
	}
	if body := []byte(str(out.TemplateBody)); json.Unmarshal(body, &template) != nil && yaml.Unmarshal(body, &template) != nil {
		return fmt.Errorf("the template of stack %s is neither JSON nor YAML, so what it retains is unknown", str(s.StackName))
	}
	for i, m := range s.Members {
		switch template.Resources[m.LogicalID].DeletionPolicy {
		case nil, "Delete", "Snapshot":
		case "Retain", "RetainExceptOnCreate":
			s.Members[i].Fate = fateRetained
		default:
			s.Members[i].Fate = fateConditional
		}
	}
	return nil
}

func (m stackMember) custom() bool {
	return strings.HasPrefix(m.Type, "Custom::") || m.Type == "AWS::CloudFormation::CustomResource"
}

// needs reports whether CloudFormation may need a member in order to delete the others.
func (s stack) needs(kind, id string) bool {
	if kind == "iam-role" && id == tail(str(s.RoleARN), "/") {
		return true
	}
	return slices.Contains(words("lambda-function sns-topic iam-role iam-policy"), kind) && slices.ContainsFunc(s.Members, stackMember.custom)
}

func (d *draft) stackMembers(s stack) {
	const field = "ListStackResources"
	var uncovered, data []string
	for _, m := range s.Members {
		kind, id := m.resource()
		switch {
		case kind == "" && m.Fate == fateRetained:
			continue
		case kind == "":
			if uncovered = append(uncovered, m.LogicalID+" ("+m.Type+")"); m.mayHoldData() {
				data = append(data, uncovered[len(uncovered)-1])
			}
			continue
		case m.Fate == fateRetained:
			d.uses(kind, "{a} made {b}, and would leave it behind", "DeletionPolicy", id)
			d.note("it leaves %s behind, as its DeletionPolicy says", m.PhysicalID)
			continue
		}
		d.manages(kind, field, id).guard()
		switch {
		case m.Status == types.ResourceStatusDeleteFailed && s.StackStatus == types.StackStatusDeleteFailed:
			d.blockedBy(kind, "{b} failed to delete {a}", field, id)
		case m.Fate == fateConditional: // only CloudFormation knows whether it is to stay
		case s.StackStatus == types.StackStatusDeleteFailed && !s.needs(kind, id):
			d.blockedBy(kind, "{b} has yet to delete {a}", field, id)
		case kind == "s3-bucket" || kind == "ecr-repository":
			d.blockedBy(kind, "{a} is not empty, so {b} cannot delete it", field, id).ifData()
		}
	}
	if len(uncovered) > 0 {
		d.note("it also deletes what unsnarl cannot look into: %s", strings.Join(uncovered, ", "))
	}
	if len(data) > 0 {
		d.Data = "whatever is in " + strings.Join(data, ", ")
	}
}
