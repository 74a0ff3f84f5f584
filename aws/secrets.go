package aws

import (
	"strings"
	"time"

	secrets "github.com/aws/aws-sdk-go-v2/service/secretsmanager"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager/types"

	"unsnarl/graph"
)

// recoveryDays is the longest window that Secrets Manager and KMS offer.
const recoveryDays = 30

type secret struct {
	types.SecretListEntry
	ReplicaRegions []string
}

// primary reports whether the secret is the original of some replicas.
func (s secret) primary() bool {
	return str(s.PrimaryRegion) != "" && strings.Contains(str(s.ARN), ":secretsmanager:"+str(s.PrimaryRegion)+":")
}

var _ = register(kind[secret]{
	Kind: graph.Kind{Name: "secret", Noun: "secret", Indexed: true, Touches: words("secret kms-key lambda-function")},
	List: listBy((*secrets.Client).ListSecrets, &secrets.ListSecretsInput{MaxResults: new(int32(100))}, func(out *secrets.ListSecretsOutput) []secret {
		return mapped(out.SecretList, func(s types.SecretListEntry) secret { return secret{SecretListEntry: s} })
	}),
	// The listing can lag by five minutes.
	Find: ask((*secrets.Client).DescribeSecret,
		func(s secret) *secrets.DescribeSecretInput { return &secrets.DescribeSecretInput{SecretId: s.ARN} },
		func(s secret, out *secrets.DescribeSecretOutput) []secret {
			s.Tags, s.DeletedDate = out.Tags, out.DeletedDate
			return []secret{s}
		}),
	Details: details(get((*secrets.Client).DescribeSecret,
		func(s secret) *secrets.DescribeSecretInput {
			return when(s.primary(), secrets.DescribeSecretInput{SecretId: s.ARN})
		},
		func(s *secret, out *secrets.DescribeSecretOutput) {
			s.ReplicaRegions = mapped(out.ReplicationStatus, func(r types.ReplicationStatusType) string { return str(r.Region) })
		})),
	Describe: func(d *draft, s secret) {
		d.ID, d.ARN, d.Name, d.Created, d.Monthly = str(s.ARN), str(s.ARN), str(s.Name), val(s.CreatedDate), priceSecret
		service := str(s.OwningService)
		// A database's own password goes with the database.
		d.gone = s.DeletedDate != nil || service == "rds" || service == "redshift"
		d.alias(d.Name, d.arn("secretsmanager", "secret:"+d.Name))
		d.encryptedWith("KmsKeyId", s.KmsKeyId)
		if val(s.RotationEnabled) {
			d.uses("lambda-function", "{a} is rotated by {b}", "RotationLambdaARN", unqualified(str(s.RotationLambdaARN))).loose()
		}
		if home := str(s.PrimaryRegion); home != "" && !s.primary() {
			d.note("it is a replica of the secret in %s", home)
			d.goesWith("secret", 0, "PrimaryRegion", strings.Replace(d.ARN, ":"+d.Region+":", ":"+home+":", 1))
			return
		}
		d.Data = "its value"
		d.note("it is unreadable at once, and can be restored for %d days; its name stays taken until then", recoveryDays)
		if len(s.ReplicaRegions) > 0 {
			d.Breaks = "its replicas in " + strings.Join(s.ReplicaRegions, ", ") + " are deleted for good"
		}
		if service != "" {
			d.Default, d.Locked = true, "the service "+service+" manages it"
		}
		if time.Since(d.Created) > unusedFor && time.Since(val(s.LastAccessedDate)) > unusedFor && len(s.ReplicaRegions) == 0 {
			d.idle("it has not been read in 90 days")
		}
	},
	Delete: writes(
		do((*secrets.Client).RemoveRegionsFromReplication, func(s secret) *secrets.RemoveRegionsFromReplicationInput {
			return when(len(s.ReplicaRegions) > 0, secrets.RemoveRegionsFromReplicationInput{SecretId: s.ARN, RemoveReplicaRegions: s.ReplicaRegions})
		}),
		do((*secrets.Client).DeleteSecret, func(s secret) *secrets.DeleteSecretInput {
			return &secrets.DeleteSecretInput{SecretId: s.ARN, RecoveryWindowInDays: new(int64(recoveryDays))}
		})),
})
