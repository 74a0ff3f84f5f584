package awstest

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/organizations"
	orgtypes "github.com/aws/aws-sdk-go-v2/service/organizations/types"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	ststypes "github.com/aws/aws-sdk-go-v2/service/sts/types"

	"unsnarl/aws"
	"unsnarl/aws/sim"
)

const (
	suspendedAccount = "900000000001"
	// RefusingAccount is the member of Organise's organisation that refuses the role.
	RefusingAccount = "900000000002"
)

// Organise makes an organisation whose members all show this account's resources. It adds a suspended member and one that refuses the role.
func Organise(t testing.TB, a *sim.Account, members int, regions ...string) *aws.Session {
	all := []orgtypes.Account{
		{Id: new("123456789012"), State: orgtypes.AccountStateActive},
		{Id: new(suspendedAccount), State: orgtypes.AccountStateSuspended},
		{Id: new(RefusingAccount), State: orgtypes.AccountStateActive},
	}
	for i := range members {
		all = append(all, orgtypes.Account{Id: new(fmt.Sprint(200000000000 + i)), Name: new(fmt.Sprint("team-", i)),
			State: orgtypes.AccountStateActive})
	}
	sim.Handle(a, func(in *organizations.ListAccountsInput) (*organizations.ListAccountsOutput, error) {
		if in.NextToken == nil { // a page can be empty
			return &organizations.ListAccountsOutput{NextToken: new("more")}, nil
		}
		return &organizations.ListAccountsOutput{Accounts: all}, nil
	})
	sim.Handle(a, func(in *sts.AssumeRoleInput) (*sts.AssumeRoleOutput, error) {
		if strings.Contains(*in.RoleArn, RefusingAccount) || !strings.HasSuffix(*in.RoleArn, ":role/audit") {
			return nil, sim.Refuse("AccessDenied", "not authorized to perform sts:AssumeRole")
		}
		keys := ststypes.Credentials{AccessKeyId: new("k"), SecretAccessKey: new("s"), SessionToken: new("t"),
			Expiration: new(time.Now().Add(time.Hour))}
		return &sts.AssumeRoleOutput{Credentials: &keys}, nil
	})
	return Must(aws.Open(t.Context(), aws.Options{Config: new(a.Config()), Org: true, OrgRole: "audit", Regions: regions}))(t)
}
