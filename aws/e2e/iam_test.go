package e2e

import (
	"testing"
	"testing/synctest"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
)

func TestTheCallersUserAndGroupsAreLocked(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const arn = "arn:aws:iam::123456789012:"
		a := sim.New(sim.Options{Caller: arn + "user/ops/deployer"})
		attached := func(name string) []types.AttachedPolicy {
			return []types.AttachedPolicy{{PolicyArn: new(arn + "policy/" + name)}}
		}
		sim.Handle(a, func(*iam.GetAccountAuthorizationDetailsInput) (*iam.GetAccountAuthorizationDetailsOutput, error) {
			return &iam.GetAccountAuthorizationDetailsOutput{
				UserDetailList: []types.UserDetail{
					{UserName: new("deployer"), GroupList: []string{"admins"}, AttachedManagedPolicies: attached("own")},
					{UserName: new("deployer-old"), GroupList: []string{"admins", "auditors"}},
				},
				GroupDetailList: []types.GroupDetail{
					{GroupName: new("admins"), Arn: new(arn + "group/admins"), AttachedManagedPolicies: attached("shared")},
					{GroupName: new("auditors"), Arn: new(arn + "group/auditors")},
				},
				Policies: []types.ManagedPolicyDetail{{Arn: new(arn + "policy/own")}, {Arn: new(arn + "policy/shared")}},
			}, nil
		})
		w := NewWorld(t, a.Config())
		g := w.Scan()
		for id, locked := range map[string]bool{
			"deployer": true, "admins": true, "admins/deployer": true, arn + "policy/own": true, arn + "policy/shared": true,
			"deployer/" + arn + "policy/own": true, "admins/" + arn + "policy/shared": true,
			"deployer-old": false, "auditors": false, "admins/deployer-old": false,
		} {
			if n := w.Find(g, id); (n.Kept != "") != locked {
				t.Errorf("%s is kept for the reason %q, want locked %t", n.Title(), n.Kept, locked)
			}
		}
	})
}
