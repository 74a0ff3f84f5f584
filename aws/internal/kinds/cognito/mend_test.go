package cognito_test

import (
	"testing"

	cognito "github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider"
	"github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/val"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestAPoolThatStayedGetsItsProtectionBackAndKeepsItsExternalID(t *testing.T) {
	Simulate(t, func(t *testing.T, a *sim.Account, w *World) {
		pool := types.UserPoolType{Id: new("us-east-1_staff"), Name: new("staff"), DeletionProtection: "ACTIVE",
			SmsConfiguration: &types.SmsConfigurationType{SnsCallerArn: new("arn:aws:iam::123456789012:role/texts"), ExternalId: new("agreed")}}
		sim.Handle(a, func(*cognito.ListUserPoolsInput) (*cognito.ListUserPoolsOutput, error) {
			return &cognito.ListUserPoolsOutput{UserPools: []types.UserPoolDescriptionType{{Id: pool.Id}}}, nil
		})
		sim.Handle(a, func(*cognito.DescribeUserPoolInput) (*cognito.DescribeUserPoolOutput, error) {
			return &cognito.DescribeUserPoolOutput{UserPool: new(pool)}, nil
		})
		sim.Handle(a, func(in *cognito.UpdateUserPoolInput) (*cognito.UpdateUserPoolOutput, error) {
			pool.DeletionProtection, pool.SmsConfiguration = in.DeletionProtection, in.SmsConfiguration
			return nil, nil
		})
		a.Deny("*:DeleteUserPool")
		name, _ := w.Record(w.Plan(IDs("staff").Allowing(graph.Unprotect)), w.Run)
		r := w.Undo(name)
		if len(r.Mended) != 1 || pool.DeletionProtection != "ACTIVE" || val.Str(pool.SmsConfiguration.ExternalId) != "agreed" {
			t.Errorf("its protection is %s, its external id %q, and the receipt %+v", pool.DeletionProtection,
				val.Str(pool.SmsConfiguration.ExternalId), r)
		}
	})
}
