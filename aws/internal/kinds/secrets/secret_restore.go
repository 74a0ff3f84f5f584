package secrets

import (
	"slices"

	secrets "github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

func (s secret) policy() *string { return s.Policy }

var readPolicy = kind.Get((*secrets.Client).GetResourcePolicy,
	func(s secret) *secrets.GetResourcePolicyInput {
		return &secrets.GetResourcePolicyInput{SecretId: s.ARN}
	},
	func(s *secret, out *secrets.GetResourcePolicyOutput) { s.Policy = out.ResourcePolicy })

var putPolicy = kind.PutPolicy((*secrets.Client).PutResourcePolicy, secret.policy,
	func(s secret, document *string) *secrets.PutResourcePolicyInput {
		return &secrets.PutResourcePolicyInput{SecretId: s.ARN, ResourcePolicy: document}
	})

var restoreSecret = kind.Restore[secret]{
	// Optional, since AWS keeps the policy with a deleted secret. If it cannot be read, a review that deletes a role warns of that.
	Needs: kind.Optional(readPolicy),
	Calls: kind.Writes(
		kind.Do((*secrets.Client).RestoreSecret, func(s secret) *secrets.RestoreSecretInput {
			return &secrets.RestoreSecretInput{SecretId: s.ARN}
		}),
		kind.IfForgotten(readPolicy, secret.policy, putPolicy),
		replicate),
}

var replicate = kind.NewWrite(addMissingReplicas, nil,
	api.For((*secrets.Client).DescribeSecret), api.For((*secrets.Client).ReplicateSecretToRegions))

// addMissingReplicas never overwrites a secret that has taken a replica's name.
func addMissingReplicas(j *kind.Job, s *secret) error {
	if len(s.Replicas) == 0 {
		return nil
	}
	out, err := api.Call(j.Ctx, j.Site, (*secrets.Client).DescribeSecret, describeInput(*s))
	if err != nil {
		return err
	}
	var now secret
	now.storeCopies(out)
	missing := val.Where(s.Replicas, func(r types.ReplicaRegionType) bool { return !slices.Contains(now.ReplicaRegions, val.Str(r.Region)) })
	if len(missing) == 0 {
		return nil
	}
	in := &secrets.ReplicateSecretToRegionsInput{SecretId: s.ARN, AddReplicaRegions: missing}
	_, err = api.Call(j.Ctx, j.Site, (*secrets.Client).ReplicateSecretToRegions, in)
	return err
}
