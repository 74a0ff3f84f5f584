package secrets

import (
	"slices"
	"strings"
	"time"

	secrets "github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

const (
	priceSecret = 0.40
	// recoveryDays is the longest window that Secrets Manager offers.
	recoveryDays = 30
	unusedFor    = 90 * 24 * time.Hour
)

type secret struct {
	types.SecretListEntry
	ReplicaRegions []string
	// Replicas are the replica regions with their KMS keys. Earlier journals lack them, and then no replica is restored, to avoid a wrong key.
	Replicas []types.ReplicaRegionType
	Policy   *string
	// Twins are the secret's primary or replicas in other accounts.
	Twins  []string
	Copied bool // its one twin is its primary
}

// primary reports whether the secret is the primary of a replicated secret.
func (s secret) primary() bool {
	return val.Str(s.PrimaryRegion) != "" && strings.Contains(val.Str(s.ARN), ":secretsmanager:"+val.Str(s.PrimaryRegion)+":")
}

func (s secret) replica() bool { return val.Str(s.PrimaryRegion) != "" && !s.primary() }

func describeInput(s secret) *secrets.DescribeSecretInput {
	return &secrets.DescribeSecretInput{SecretId: s.ARN}
}

func (s *secret) storeCopies(out *secrets.DescribeSecretOutput) {
	s.ReplicaRegions = val.Map(out.ReplicationStatus, func(r types.ReplicationStatusType) string { return val.Str(r.Region) })
	isFailed := func(r types.ReplicationStatusType) bool { return r.Status == types.StatusTypeFailed }
	s.Replicas = *val.Recast[[]types.ReplicaRegionType](slices.DeleteFunc(slices.Clone(out.ReplicationStatus), isFailed))
	s.Twins = val.One(val.Of(out.CrossAccountPrimary).PrimarySecretARN)
	s.Copied = len(s.Twins) > 0
	for _, replica := range out.CrossAccountReplicas {
		s.Twins = append(s.Twins, val.Str(replica.ReplicaSecretARN))
	}
}

var _ = kind.Register(kind.Spec[secret]{
	Kind: graph.Kind{Name: "secret", Noun: "secret", Supports: true, AssumesAs: "secretsmanager", NamedInText: true, Indexed: true,
		Recovers: true},
	Known: kind.Known{ARNs: "secretsmanager:secret", Terraform: "aws_secretsmanager_secret", Stack: "AWS::SecretsManager::Secret",
		Words: "secretsmanagersecret"},
	List: kind.ListWrapped[secret]((*secrets.Client).ListSecrets, &secrets.ListSecretsInput{MaxResults: new(int32(100))}),
	// Polls use DescribeSecret, since the listing can lag by five minutes.
	Find: kind.Ask((*secrets.Client).DescribeSecret, describeInput, func(s secret, out *secrets.DescribeSecretOutput) []secret {
		s.Tags, s.DeletedDate, s.LastAccessedDate = out.Tags, out.DeletedDate, out.LastAccessedDate
		return []secret{s}
	}),
	Tags: kind.TagsInline,
	// Each replica is listed in its own region, with its key, so this read holds no link.
	Details: kind.Shows("replicas", kind.Unlinked(kind.Get((*secrets.Client).DescribeSecret,
		func(s secret) *secrets.DescribeSecretInput { return val.When(s.primary(), *describeInput(s)) }, (*secret).storeCopies))),
	Late: kind.Get((*secrets.Client).DescribeSecret,
		func(s secret) *secrets.DescribeSecretInput { return val.When(!s.primary(), *describeInput(s)) }, (*secret).storeCopies),
	Policy:   readPolicy,
	Describe: describeSecret,
	Price:    kind.Flat[secret](priceSecret),
	Billed:   kind.Billed(kind.Months("AWSSecretsManager-Secret*", ""), kind.Traffic("AWSSecretsManager*APIRequest*")),
	Links: kind.All(
		kind.EncryptedWith("KmsKeyId", func(s secret) *string { return s.KmsKeyId }),
		kind.NamesPrincipals("ResourcePolicy", func(s secret) []*string { return []*string{s.Policy} }),
		kind.When(func(s secret) bool { return val.Of(s.RotationEnabled) },
			kind.Uses(ref.LambdaFunction, "RotationLambdaARN", "{a} is rotated by {b}", func(s secret) []string {
				return []string{names.WholeARN(val.Str(s.RotationLambdaARN))}
			}, kind.Loose)),
		kind.Uses(ref.IAMRole, "ExternalSecretRotationRoleArn", "{a} is rotated under {b}", func(s secret) []string {
			return []string{ref.RoleName(val.Str(s.ExternalSecretRotationRoleArn))}
		}),
		kind.When(secret.replica, kind.GoesWith(ref.Secret, "PrimaryRegion", 0, func(s secret) []string {
			before, after, _ := strings.Cut(val.Str(s.ARN), ":secretsmanager:")
			_, after, _ = strings.Cut(after, ":")
			return []string{before + ":secretsmanager:" + val.Str(s.PrimaryRegion) + ":" + after}
		})),
	),
	Mentioned: true,
	Delete: kind.Writes(
		kind.Do((*secrets.Client).RemoveRegionsFromReplication, func(s secret) *secrets.RemoveRegionsFromReplicationInput {
			in := secrets.RemoveRegionsFromReplicationInput{SecretId: s.ARN, RemoveReplicaRegions: s.ReplicaRegions}
			return val.When(len(s.ReplicaRegions) > 0, in)
		}),
		kind.Do((*secrets.Client).DeleteSecret, func(s secret) *secrets.DeleteSecretInput {
			return &secrets.DeleteSecretInput{SecretId: s.ARN, RecoveryWindowInDays: new(int64(recoveryDays))}
		})),
	Restore: restoreSecret,
	Mend:    kind.Mend[secret]{Calls: replicate},
	Retag:   kind.RetagByARN((*secrets.Client).TagResource, (*secrets.Client).UntagResource, "SecretId"),
})

// parting ends the replication between the secret and a twin. The two sides have different calls for that.
func (s secret) parting(twin string) kind.Command {
	if s.Copied {
		return kind.CLI(&secrets.StopReplicationToReplicaInput{SecretId: s.ARN})
	}
	return kind.CLI(&secrets.DisassociateCrossAccountReplicaInput{SecretId: s.ARN, CrossAccountReplicaARN: &twin})
}

func describeSecret(d *kind.Draft, s secret) {
	d.ID, d.ARN, d.Name, d.Created = val.Str(s.ARN), val.Str(s.ARN), val.Str(s.Name), val.Of(s.CreatedDate)
	service := val.Str(s.OwningService)
	// Skip a secret that is managed for a database or an EventBridge connection, since it is deleted with its owner.
	d.Gone = s.DeletedDate != nil || service == "rds" || service == "redshift" || service == "events"
	shortARN := d.MakeARN("secretsmanager", "secret:"+d.Name)
	d.Alias(d.Name, shortARN)
	d.CalledInText(d.Name, shortARN)
	d.Tally("replicas", len(s.ReplicaRegions))
	if s.replica() {
		d.Note("it is a replica of the secret in %s", val.Str(s.PrimaryRegion))
		return
	}
	d.Data, d.Guests = "its value", policy.Guests(s.Policy, d.Account)
	d.HeldIfDenied(s.Policy, &secrets.DeleteResourcePolicyInput{SecretId: s.ARN}, "secretsmanager:DeleteSecret")
	d.Note("it is unreadable at once, and can be restored for %d days; its name stays taken until then", recoveryDays)
	for _, twin := range s.Twins {
		d.HeldBy(twin, "secret-replication", "it is replicated across accounts, with "+twin, kind.Run(
			"end that replication first", s.parting(twin)))
	}
	if service != "" {
		d.Default, d.Locked = true, "the service "+service+" manages it"
	}
	if len(s.ReplicaRegions) > 0 {
		// Each region records only its own reads, so an old date here does not prove that the replicas are unused.
		d.LastUsedIfActive(s.LastAccessedDate, "read")
		d.Busy = "its replicas in " + strings.Join(s.ReplicaRegions, ", ")
		d.Breaks = d.Busy + " are deleted at once"
		return
	}
	d.LastUsed(s.LastAccessedDate, "read")
	if time.Since(val.Of(s.LastAccessedDate)) > unusedFor {
		d.Suspect("it has not been read in 90 days", "it may be read only at a start or in an emergency")
		d.OrphanRule.Period = unusedFor
	}
}
