package aws

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"

	"unsnarl/graph"
)

type stack struct {
	types.Stack
	Members []stackMember
	Imports []stackImport
	Seen    bool // its members were read
}

type stackImport struct{ Export, Importer string }

// By name, DescribeStacks could answer for a later stack.
func stackByID(s stack) *cfn.DescribeStacksInput {
	return &cfn.DescribeStacksInput{StackName: s.StackId}
}

var _ = register(kind[stack]{
	// A stack can manage any kind. The model reads its members' stack-id tag in place of Touches.
	Kind: graph.Kind{Name: "stack", Noun: "stack", Live: true, Indexed: true, Wait: 30 * time.Second, Deadline: 2 * time.Hour},
	List: listBy((*cfn.Client).DescribeStacks, &cfn.DescribeStacksInput{}, func(out *cfn.DescribeStacksOutput) []stack {
		return mapped(out.Stacks, func(s types.Stack) stack { return stack{Stack: s} })
	}),
	Find: ask((*cfn.Client).DescribeStacks, stackByID, func(s stack, out *cfn.DescribeStacksOutput) []stack {
		return mapped(out.Stacks, func(now types.Stack) stack { s.Stack = now; return s })
	}),
	Details: details(
		detail[stack]{listMembers.action, readMembers},
		detail[stack]{getTemplate.action, readDeletionPolicies},
		detail[stack]{listImports.action, readImports}),
	// The listing of all stacks leaves the flag out.
	Late: details(get((*cfn.Client).DescribeStacks, stackByID, func(s *stack, out *cfn.DescribeStacksOutput) {
		for _, now := range out.Stacks {
			s.EnableTerminationProtection = now.EnableTerminationProtection
		}
	})),
	Describe: func(d *draft, s stack) {
		d.ID, d.Name, d.ARN, d.Version, d.Created = str(s.StackName), str(s.StackName), str(s.StackId), str(s.StackId), val(s.CreationTime)
		d.state(string(s.StackStatus), "DELETE_COMPLETE", "DELETE_IN_PROGRESS")
		// Nothing more is read of what is on its way out, and its members are on their way out with it.
		d.Deleting = d.Deleting && s.Seen
		if val(s.EnableTerminationProtection) && s.ParentId == nil { // a nested stack only shows its root's
			d.Protection = "EnableTerminationProtection"
		}
		if s.StackStatus == types.StackStatusRollbackComplete {
			d.Idle = &graph.Idle{Reason: "its creation failed and was rolled back", Leaked: true}
		}
		if s.StackStatus == types.StackStatusDeleteFailed {
			d.Failed = s.failure()
		}
		d.managedBy("stack", "ParentId", str(s.ParentId)).guard()
		d.uses("iam-role", "CloudFormation needs {b} in order to change or delete {a}", "RoleARN", tail(str(s.RoleARN), "/"))
		for _, i := range s.Imports {
			d.blockedBy("stack", "{a} imports "+i.Export+", an export of {b}", "ListImports", i.Importer).code("ValidationError").guard()
		}
		d.stackMembers(s)
	},
	Unprotect: writes(do((*cfn.Client).UpdateTerminationProtection, func(s stack) *cfn.UpdateTerminationProtectionInput {
		return &cfn.UpdateTerminationProtectionInput{StackName: s.StackId, EnableTerminationProtection: new(false)}
	})),
	Delete: writes(do((*cfn.Client).DeleteStack, func(s stack) *cfn.DeleteStackInput { return &cfn.DeleteStackInput{StackName: s.StackId} })),
	Watch:  "cloudformation describe-stacks --stack-name {arn} --query Stacks[?StackStatus!='DELETE_COMPLETE'].StackId",
})

// failure prefers the members' own errors: the stack's only lists their names.
func (s stack) failure() string {
	failed := where(s.Members, func(m stackMember) bool { return m.Status == types.ResourceStatusDeleteFailed })
	reasons := mapped(failed, func(m stackMember) string { return m.LogicalID + ": " + strings.TrimSuffix(m.Reason, ".") })
	return cmp.Or(strings.Join(reasons, "; "), str(s.StackStatusReason), string(s.StackStatus))
}

var listImports = api((*cfn.Client).ListImports)

func readImports(l *look, s *stack) (err error) {
	exports := where(s.Outputs, func(o types.Output) bool { return str(o.ExportName) != "" })
	s.Imports, err = gather(exports, func(o types.Output) (found []stackImport, _ error) {
		err := listImports.pages(l.ctx, l.site, &cfn.ListImportsInput{ExportName: o.ExportName}, func(out *cfn.ListImportsOutput) bool {
			found = slices.Concat(found, mapped(out.Imports, func(name string) stackImport { return stackImport{str(o.ExportName), name} }))
			return true
		})
		// CloudFormation says "none" with an error.
		if refusal := new(apiError); errors.As(err, &refusal) && strings.Contains(refusal.message, "not imported") {
			return nil, nil
		}
		return found, unlessGone(err)
	})
	return err
}
