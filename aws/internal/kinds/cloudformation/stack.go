package cloudformation

import (
	"cmp"
	"errors"
	"strings"
	"time"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/tags"
)

type stack struct {
	types.Stack
	Members  []member
	Imports  []stackImport
	Seen     bool // its members were read
	Retained bool // its DeletionPolicy in the parent stack retains it
	RoleGone bool
}

type stackImport struct{ Export, Importer string }

// stackByID asks by id, because a newer stack may have reused the name.
func stackByID(s stack) *cfn.DescribeStacksInput {
	return &cfn.DescribeStacksInput{StackName: s.StackId}
}

var _ = kind.Register(kind.Spec[stack]{
	Kind: graph.Kind{Name: "stack", Noun: "stack", Live: true, Indexed: true, Wait: 30 * time.Second, Deadline: 2 * time.Hour,
		Stack: true, NamesAnything: true, Owner: tags.Stack},
	Known: kind.Known{ARNs: "cloudformation:stack", Terraform: "aws_cloudformation_stack", Stack: "AWS::CloudFormation::Stack",
		Words: "cloudformationstack"},
	List: kind.ListWrapped[stack]((*cfn.Client).DescribeStacks, &cfn.DescribeStacksInput{}),
	Find: kind.Ask((*cfn.Client).DescribeStacks, stackByID, func(s stack, out *cfn.DescribeStacksOutput) []stack {
		return val.Map(out.Stacks, func(now types.Stack) stack {
			s.Stack = now
			return s
		})
	}),
	Index: stacksByMember,
	Tags:  kind.TagsInline,
	Details: kind.Details(
		// CloudFormation tags most members, which shows whose they are. It does not tag roles.
		kind.Shows("members", kind.Details(
			kind.NewDetail(readMembers, listMembers, getTemplate),
			kind.NewDetail(readOwnFate, listMembers, getTemplate)), ref.Stack, ref.IAMRole),
		kind.Shows("importers", kind.NewDetail(readImports, api.For((*cfn.Client).ListImports)))),
	Late: kind.Details(
		// DescribeStacks omits termination protection unless it is asked for a single stack.
		kind.Get((*cfn.Client).DescribeStacks, stackByID, func(s *stack, out *cfn.DescribeStacksOutput) {
			for _, now := range out.Stacks {
				s.EnableTerminationProtection = now.EnableTerminationProtection
			}
		}),
		kind.NewDetail(readRole, getRole)),
	Secrets: []string{"ParameterValue", "ResolvedValue", "OutputValue"},
	// Past events, and the stacks that use this one.
	Provenance: []string{"StackStatusReason", "ResourceStatusReason", "Members.Reason", "Imports"},
	Describe:   describeStack,
	Price:      kind.Free[stack],
	Billed:     kind.Billed(kind.Traffic("Resource-*-Count"), kind.Traffic("Resource-*-Time")),
	Links: kind.All(
		kind.When(func(s stack) bool { return !s.Retained },
			kind.ManagedBy(ref.Stack, "ParentId", func(s stack) []string { return val.One(s.ParentId) }, kind.Boundary)),
		kind.Uses(ref.IAMRole, "RoleARN", "CloudFormation needs {b} in order to change or delete {a}", func(s stack) []string {
			return []string{s.roleName()}
		}),
		kind.Within(func(s stack) []stackImport { return s.Imports }, kind.Saying(
			kind.BlockedBy(ref.Stack, "ListImports", "", func(i stackImport) []string { return []string{i.Importer} },
				kind.Code("ValidationError"), kind.Boundary),
			func(i stackImport) string { return "{a} imports " + i.Export + ", an export of {b}" })),
		kind.Uses(ref.SNSTopic, "NotificationARNs", "{a} reports its events to {b}", func(s stack) []string { return s.NotificationARNs },
			kind.Standby),
		memberLinks,
	),
	Unprotect: kind.Do((*cfn.Client).UpdateTerminationProtection, func(s stack) *cfn.UpdateTerminationProtectionInput {
		return &cfn.UpdateTerminationProtectionInput{StackName: s.StackId, EnableTerminationProtection: new(false)}
	}),
	Mend: kind.Mend[stack]{Protect: kind.Do((*cfn.Client).UpdateTerminationProtection, func(s stack) *cfn.UpdateTerminationProtectionInput {
		return &cfn.UpdateTerminationProtectionInput{StackName: s.StackId, EnableTerminationProtection: new(true)}
	})},
	Delete: kind.Do((*cfn.Client).DeleteStack, func(s stack) *cfn.DeleteStackInput { return &cfn.DeleteStackInput{StackName: s.StackId} }),
	GiveUp: kind.Do((*cfn.Client).DeleteStack, func(s stack) *cfn.DeleteStackInput {
		return &cfn.DeleteStackInput{StackName: s.StackId, RetainResources: val.Map(s.failed(), func(m member) string { return m.LogicalID })}
	}),
	Watch: "cloudformation describe-stacks --stack-name {arn} --query Stacks[?StackStatus!='DELETE_COMPLETE'].StackId",
})

func describeStack(d *kind.Draft, s stack) {
	d.ID, d.Name, d.ARN = val.Str(s.StackName), val.Str(s.StackName), val.Str(s.StackId)
	d.Version, d.Created = d.ARN, val.Of(s.CreationTime)
	status := string(s.StackStatus)
	d.State(status, "DELETE_COMPLETE", "DELETE_IN_PROGRESS")
	// Details are not read for a resource marked Deleting, so mark the stack only once its members, which are being deleted too, are known.
	d.Deleting = d.Deleting && s.Seen
	if val.Of(s.EnableTerminationProtection) && s.ParentId == nil { // a nested stack only reflects its root stack's setting
		d.Protection = "EnableTerminationProtection"
	}
	switch {
	case strings.HasPrefix(d.ID, "AWSControlTower"), strings.HasPrefix(d.ID, "StackSet-AWSControlTower"):
		d.Default, d.Locked = true, "Control Tower manages it"
	case strings.HasPrefix(d.ID, "StackSet-"):
		d.Default, d.Locked = true, "a stack set manages it; remove its instance from the set instead"
	case s.StackStatus == types.StackStatusRollbackComplete:
		d.OrphanRule = &graph.OrphanRule{Reason: "its creation failed and was rolled back", Leaked: true}
	case s.StackStatus == types.StackStatusReviewInProgress:
		d.Waste("it was never deployed", "its change set may be waiting for approval")
		d.OrphanRule.Leaked = true // a stack is its own live owner
	}
	if s.StackStatus == types.StackStatusDeleteFailed {
		d.Failed = s.failure()
		d.Abandons, d.AbandonIDs = val.Map(s.failed(), member.title), val.Map(s.failed(), member.id)
		s.nameUncoveredFailures(d)
	}

	// Hold the stack in these two cases. Otherwise its buckets would be emptied, and then its delete would be refused.
	if s.RoleGone {
		d.HeldBy(val.Str(s.RoleARN), "service-role", "its service role, "+s.roleName()+
			", is gone, and CloudFormation cannot delete it without", kind.Run(
			"make a role of that name again, and attach a policy that lets it delete the stack's members", s.roleCreation()))
	}
	if strings.HasSuffix(status, "_IN_PROGRESS") && (strings.HasPrefix(status, "UPDATE_") || strings.HasPrefix(status, "IMPORT_")) {
		d.HeldBy(d.ID, "stack-operation", "CloudFormation is changing it ("+status+")", s.endOfChange())
	}
	s.describeMembers(d)
}

func (s stack) roleName() string { return ref.RoleName(val.Str(s.RoleARN)) }

func (s stack) failed() []member {
	return val.Where(s.Members, func(m member) bool { return m.Status == types.ResourceStatusDeleteFailed })
}

// failure says why the stack failed. It prefers the members' errors, since the stack's own reason only lists their names.
func (s stack) failure() string {
	reasons := val.Map(s.failed(), func(m member) string { return m.LogicalID + ": " + strings.TrimSuffix(m.Reason, ".") })
	return cmp.Or(strings.Join(reasons, "; "), val.Str(s.StackStatusReason), string(s.StackStatus))
}

var getRole = api.For((*iam.Client).GetRole)

// readRole looks up the stack's service role. The role counts as gone only if IAM answers that it does not exist.
func readRole(l *kind.Look, s *stack) error {
	if s.RoleARN == nil {
		return nil
	}
	_, err := getRole.Call(l.Ctx, l.Account.Site(graph.Global), &iam.GetRoleInput{RoleName: new(s.roleName())})
	s.RoleGone = errors.Is(err, graph.ErrGone)
	if errors.Is(err, graph.ErrDenied) {
		return nil // many callers can delete a stack but cannot read IAM
	}
	return api.UnlessGone(err)
}

func readImports(l *kind.Look, s *stack) (err error) {
	exports := val.Where(s.Outputs, func(o types.Output) bool { return val.Str(o.ExportName) != "" })
	s.Imports, err = api.Gather(exports, func(o types.Output) ([]stackImport, error) {
		stacks, err := kind.Rows[string](l.Ctx, l.Site, (*cfn.Client).ListImports, &cfn.ListImportsInput{ExportName: o.ExportName})
		return val.Map(stacks, func(name string) stackImport { return stackImport{*o.ExportName, name} }), api.UnlessGone(err)
	})
	return err
}
