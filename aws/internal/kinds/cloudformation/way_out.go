package cloudformation

import (
	"strings"
	"time"

	cfn "github.com/aws/aws-sdk-go-v2/service/cloudformation"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// roleCreation makes the stack's service role again, under its old path, since the stack knows the role by its ARN.
func (s stack) roleCreation() kind.Command {
	const trust = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow",` +
		`"Principal":{"Service":"cloudformation.amazonaws.com"},"Action":"sts:AssumeRole"}]}`
	_, path, _ := strings.Cut(val.Str(s.RoleARN), ":role")
	path = strings.TrimSuffix(path, s.roleName())
	return kind.CLI(&iam.CreateRoleInput{RoleName: new(s.roleName()), Path: val.When(len(path) > 1, path),
		AssumeRolePolicyDocument: new(trust)})
}

// endOfChange offers to cancel only an update. A rollback, a cleanup or an import must run to its end.
func (s stack) endOfChange() kind.WayOut {
	const customTimeout = time.Hour // how long CloudFormation waits for a custom resource that does not answer
	if s.StackStatus != types.StackStatusUpdateInProgress || s.ParentId != nil {
		return kind.WaitFor("wait until that has ended", customTimeout)
	}
	return kind.Run("wait until that has ended, or roll it back", kind.CLI(&cfn.CancelUpdateStackInput{StackName: s.StackId})).
		Taking(customTimeout)
}

// nameUncoveredFailures says how to get rid of each member that the stack failed to delete, and that unsnarl cannot delete either.
func (s stack) nameUncoveredFailures(d *kind.Draft) {
	for _, m := range s.failed() {
		if to, _ := m.resource(); to != "" {
			continue
		}
		out := kind.Removing(m.Type, m.PhysicalID, kind.ByHand("deal with AWS's reason in "+m.service()))
		reason := ", which unsnarl cannot delete"
		if m.custom() {
			out = kind.ByHand("its function must report the delete as a success, so repair that, or leave the member behind")
		} else if _, command := cftypes.Removal(m.Type, m.PhysicalID); command != nil {
			reason += " without --allow generic"
		}
		d.FailedOn = append(d.FailedOn, graph.Holder{ID: m.PhysicalID, Kind: m.Type, WayOut: out.From(d.Site), Reason: m.title() + reason})
	}
}
