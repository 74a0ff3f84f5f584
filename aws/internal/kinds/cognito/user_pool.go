package cognito

import (
	"strconv"

	cognito "github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider"
	"github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

type pool struct {
	types.UserPoolType
	Tags map[string]string
}

var poolIDs = kind.ListBy((*cognito.Client).ListUserPools, &cognito.ListUserPoolsInput{MaxResults: new(int32(60))},
	func(out *cognito.ListUserPoolsOutput) []*string {
		return val.Map(out.UserPools, func(p types.UserPoolDescriptionType) *string { return p.Id })
	})

var pools = kind.Each(poolIDs, (*cognito.Client).DescribeUserPool,
	func(id *string) *cognito.DescribeUserPoolInput { return &cognito.DescribeUserPoolInput{UserPoolId: id} },
	func(_ *string, out *cognito.DescribeUserPoolOutput) []pool {
		return val.Map(val.One(out.UserPool), func(p types.UserPoolType) pool { return pool{p, p.UserPoolTags} })
	})

var _ = kind.Register(kind.Spec[pool]{
	Kind: graph.Kind{Name: "user-pool", Noun: "user pool", Indexed: true, Differs: []string{"EstimatedNumberOfUsers"}},
	Known: kind.Known{ARNs: "cognito-idp:userpool", Terraform: "aws_cognito_user_pool", Stack: "AWS::Cognito::UserPool",
		Words: "cognitouserpool"},
	List: pools,
	Find: kind.Under(poolIDs, func(p pool) *string { return p.Id }),
	Tags: kind.TagsInline,
	Describe: func(d *kind.Draft, p pool) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(p.Id), val.Str(p.Arn), val.Str(p.Name), val.Of(p.CreationDate)
		d.CalledInText(d.ID)
		d.Fact("users", strconv.Itoa(int(p.EstimatedNumberOfUsers)))
		if p.EstimatedNumberOfUsers > 0 {
			d.Data = "about " + text.Count(int(p.EstimatedNumberOfUsers), "user")
		} else {
			d.Waste("it has no users", "machines may sign in through its app clients")
		}
		d.Note("its app clients and their secrets go with it")
		if p.DeletionProtection == types.DeletionProtectionTypeActive {
			d.Protection = "DeletionProtection"
		}
	},
	Price:  kind.Free[pool], // only active users are billed
	Billed: kind.Billed(kind.Traffic("Cognito*MAU*"), kind.Traffic("CUPM2M*")),
	Links: kind.All(
		kind.UsesARNs([]ref.Kind{ref.LambdaFunction}, "LambdaConfig", "{a} calls {b}", pool.triggers),
		kind.RunsUnder("SmsConfiguration", func(p pool) []string { return val.Strs(val.Of(p.SmsConfiguration).SnsCallerArn) }),
		kind.EncryptedWith("LambdaConfig", func(p pool) *string { return val.Of(p.LambdaConfig).KMSKeyID }),
		kind.EncryptedWith("KeyConfiguration", func(p pool) *string { return val.Of(p.KeyConfiguration).KmsKeyArn }),
	),
	Mentioned: true,
	Delete: kind.Do((*cognito.Client).DeleteUserPool, func(p pool) *cognito.DeleteUserPoolInput {
		return &cognito.DeleteUserPoolInput{UserPoolId: p.Id}
	}),
	Unprotect: setProtection(types.DeletionProtectionTypeInactive),
	Mend:      kind.Mend[pool]{Protect: setProtection(types.DeletionProtectionTypeActive)},
	Retag:     kind.RetagByARN((*cognito.Client).TagResource, (*cognito.Client).UntagResource, "ResourceArn"),
})

func (p pool) triggers() []string {
	c := val.Of(p.LambdaConfig)
	return val.Strs(c.CreateAuthChallenge, c.CustomMessage, c.DefineAuthChallenge, c.PostAuthentication, c.PostConfirmation,
		c.PreAuthentication, c.PreSignUp, c.PreTokenGeneration, c.UserMigration, c.VerifyAuthChallengeResponse,
		val.Of(c.CustomEmailSender).LambdaArn, val.Of(c.CustomSMSSender).LambdaArn, val.Of(c.InboundFederation).LambdaArn,
		val.Of(c.PreTokenGenerationConfig).LambdaArn)
}

// setProtection reads the pool first, since the stored description lacks the external id of its SMS role.
func setProtection(to types.DeletionProtectionType) kind.Write[pool] {
	update := api.For((*cognito.Client).UpdateUserPool)
	run := func(j *kind.Job, p *pool) error {
		now, err := api.Call(j.Ctx, j.Site, (*cognito.Client).DescribeUserPool, &cognito.DescribeUserPoolInput{UserPoolId: p.Id})
		if err == nil {
			_, err = update.Call(j.Ctx, j.Site, withProtection(val.Of(now.UserPool), to))
		}
		return err
	}
	script := func(p pool, _ string) []kind.Command {
		return []kind.Command{kind.CommandFor(update.Operation, withProtection(p.UserPoolType, to))}
	}
	return kind.NewWrite(run, script, api.For((*cognito.Client).DescribeUserPool), update)
}

// withProtection resends every setting, because UpdateUserPool resets any that is omitted, and the pool survives if the delete then fails.
func withProtection(p types.UserPoolType, to types.DeletionProtectionType) *cognito.UpdateUserPoolInput {
	// AWS returns UnusedAccountValidityDays with its successor, TemporaryPasswordValidityDays, but rejects an update that has both.
	creation := val.Of(p.AdminCreateUserConfig)
	creation.UnusedAccountValidityDays = 0
	return &cognito.UpdateUserPoolInput{
		UserPoolId: p.Id, PoolName: p.Name, DeletionProtection: to, AdminCreateUserConfig: &creation,
		AccountRecoverySetting: p.AccountRecoverySetting, AcrConfiguration: p.AcrConfiguration, DcrConfiguration: p.DcrConfiguration,
		AutoVerifiedAttributes: p.AutoVerifiedAttributes, DeviceConfiguration: p.DeviceConfiguration, EmailConfiguration: p.EmailConfiguration,
		EmailVerificationMessage: p.EmailVerificationMessage, EmailVerificationSubject: p.EmailVerificationSubject,
		IssuerConfiguration: p.IssuerConfiguration, KeyConfiguration: p.KeyConfiguration, LambdaConfig: p.LambdaConfig,
		MfaConfiguration: p.MfaConfiguration, Policies: p.Policies, SmsAuthenticationMessage: p.SmsAuthenticationMessage,
		SmsConfiguration: p.SmsConfiguration, SmsVerificationMessage: p.SmsVerificationMessage,
		UserAttributeUpdateSettings: p.UserAttributeUpdateSettings, UserPoolAddOns: p.UserPoolAddOns, UserPoolTags: p.UserPoolTags,
		UserPoolTier: p.UserPoolTier, VerificationMessageTemplate: p.VerificationMessageTemplate,
	}
}
