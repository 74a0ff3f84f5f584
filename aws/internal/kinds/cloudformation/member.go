package cloudformation

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"go.yaml.in/yaml/v3"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// member is a resource that a stack made and has not deleted.
type member struct {
	LogicalID, PhysicalID, Type string
	Status                      types.ResourceStatus
	Reason                      string
	Fate                        fate
}

// fate is what happens to a member when its stack is deleted, according to its DeletionPolicy.
type fate string

const (
	fateDeleted     fate = ""
	fateSnapshot    fate = "snapshot"
	fateRetained    fate = "retained"
	fateConditional fate = "conditional"
)

var (
	listMembers = api.For((*cfn.Client).ListStackResources)
	getTemplate = api.For((*cfn.Client).GetTemplate)
)

func readMembers(l *kind.Look, s *stack) (err error) {
	s.Seen = true
	s.Members, err = membersOf(l, s.StackId)
	return err
}

// readOwnFate reads whether a nested stack is retained when its parent stack is deleted.
func readOwnFate(l *kind.Look, s *stack) error {
	if s.ParentId == nil {
		return nil
	}
	siblings, err := membersOf(l, s.ParentId)
	s.Retained = slices.ContainsFunc(siblings, func(m member) bool { return m.PhysicalID == val.Str(s.StackId) && m.Fate == fateRetained })
	return err
}

func membersOf(l *kind.Look, stackID *string) ([]member, error) {
	in := &cfn.ListStackResourcesInput{StackName: stackID}
	listed, err := kind.Rows[types.StackResourceSummary](l.Ctx, l.Site, (*cfn.Client).ListStackResources, in)
	var members []member
	for _, r := range listed {
		// Skip deleted members: a resource with that name now is not the stack's. A member that failed to delete may have no physical id.
		exists := r.ResourceStatus != types.ResourceStatusDeleteComplete && val.Str(r.PhysicalResourceId) != ""
		if exists || r.ResourceStatus == types.ResourceStatusDeleteFailed {
			members = append(members, member{LogicalID: val.Str(r.LogicalResourceId), PhysicalID: val.Str(r.PhysicalResourceId),
				Type: val.Str(r.ResourceType), Status: r.ResourceStatus, Reason: val.Str(r.ResourceStatusReason)})
		}
	}
	if err == nil && len(members) > 0 {
		err = readFates(l, stackID, members)
	}
	return members, api.UnlessGone(err)
}

// readFates reads each member's DeletionPolicy from the template. Nothing else is kept, since a template may hold secrets.
func readFates(l *kind.Look, stackID *string, members []member) error {
	in := &cfn.GetTemplateInput{StackName: stackID, TemplateStage: types.TemplateStageProcessed}
	out, err := api.Call(l.Ctx, l.Site, (*cfn.Client).GetTemplate, in)
	if err != nil {
		return err
	}
	var template struct {
		Resources map[string]struct {
			DeletionPolicy any `yaml:"DeletionPolicy"` // a string, or a function such as Fn::If
		} `yaml:"Resources"`
	}
	body := []byte(val.Str(out.TemplateBody))
	if json.Unmarshal(body, &template) != nil && yaml.Unmarshal(body, &template) != nil {
		return fmt.Errorf("the template of %s is neither JSON nor YAML, so what it retains is unknown", val.Str(stackID))
	}
	for i, m := range members {
		members[i].Fate = m.fateBy(template.Resources[m.LogicalID].DeletionPolicy)
	}
	return nil
}

func (m member) fateBy(deletionPolicy any) fate {
	database := m.Type == "AWS::RDS::DBInstance" || m.Type == "AWS::RDS::DBCluster"
	switch {
	case m.Status == types.ResourceStatusDeleteSkipped, deletionPolicy == "Retain", deletionPolicy == "RetainExceptOnCreate":
		return fateRetained
	case deletionPolicy == "Snapshot", deletionPolicy == nil && database:
		return fateSnapshot
	case deletionPolicy == nil, deletionPolicy == "Delete":
		return fateDeleted
	}
	return fateConditional
}

func (m member) custom() bool {
	return strings.HasPrefix(m.Type, "Custom::") || m.Type == "AWS::CloudFormation::CustomResource"
}

// title names a member, with its id as a separate word: the graph searches for that id to learn what a stack would leave behind.
func (m member) title() string {
	return strings.TrimSpace(m.id() + " (" + m.LogicalID + ", " + m.Type + ")")
}

func (m member) id() string {
	_, id := m.resource()
	return id
}

func (m member) service() string {
	service, _, _ := strings.Cut(strings.TrimPrefix(m.Type, "AWS::"), "::")
	return service
}

// mayHoldData is true of any type that is not known to be mere configuration.
func (m member) mayHoldData() bool {
	return !slices.Contains(configurationServices, m.service()) && !slices.ContainsFunc(configurationSuffixes, func(suffix string) bool {
		return strings.HasPrefix(m.Type, "AWS::") && strings.HasSuffix(m.Type, suffix)
	})
}

var (
	configurationServices = strings.Fields(`ApiGateway ApiGatewayV2 ApplicationAutoScaling AutoScaling CDK CloudFront CloudWatch CodeBuild
		CodeDeploy CodePipeline EC2 ECS EKS ElasticLoadBalancingV2 IAM Lambda Route53 Route53Resolver Scheduler ServiceDiscovery SNS
		StepFunctions WAFv2`)
	configurationSuffixes = strings.Fields(`Policy Attachment Association Alias Filter Rule Schedule SubnetGroup ParameterGroup TargetGroup
		WaitCondition WaitConditionHandle`)
)
