package kms

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/policy"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

const (
	priceKey = 1.00
	// recoveryDays is the longest window that KMS offers.
	recoveryDays = 30
	unusedFor    = 90 * 24 * time.Hour
)

type key struct {
	types.KeyMetadata
	AliasNames []string
	Policy     *string
	// Administrators are the only principals that may change the key's policy. It is empty if the account itself may.
	Administrators         []string
	Guests                 []string
	LastUsed, TrackedSince *time.Time

	unread string // why KMS would not describe it
}

var aliases = kind.List[types.AliasListEntry]((*kms.Client).ListAliases, &kms.ListAliasesInput{Limit: new(int32(100))})

func isAWSAlias(name string) bool { return strings.HasPrefix(name, "alias/aws/") }

// customerKeys recognises AWS managed keys by their aliases, which saves a call per key.
var customerKeys = kind.Join(kind.List[types.KeyListEntry]((*kms.Client).ListKeys, &kms.ListKeysInput{Limit: new(int32(1000))}), aliases,
	func(keys []types.KeyListEntry, aliases []types.AliasListEntry) []key {
		names := map[string][]string{}
		for _, a := range aliases {
			names[val.Str(a.TargetKeyId)] = append(names[val.Str(a.TargetKeyId)], val.Str(a.AliasName))
		}
		all := val.Map(keys, func(k types.KeyListEntry) key {
			return key{KeyMetadata: types.KeyMetadata{KeyId: k.KeyId, Arn: k.KeyArn}, AliasNames: names[val.Str(k.KeyId)]}
		})
		return val.Where(all, func(k key) bool { return !slices.ContainsFunc(k.AliasNames, isAWSAlias) })
	})

func (k key) policy() *string { return k.Policy }

var readPolicy = kind.Get((*kms.Client).GetKeyPolicy,
	func(k key) *kms.GetKeyPolicyInput {
		return &kms.GetKeyPolicyInput{KeyId: k.KeyId, PolicyName: new("default")}
	},
	func(k *key, out *kms.GetKeyPolicyOutput) {
		k.Policy, k.Administrators = out.Policy, administrators(out.Policy, val.Str(k.AWSAccountId))
		k.Guests = policy.Guests(out.Policy, val.Str(k.AWSAccountId))
	})

var putPolicy = kind.PutPolicy((*kms.Client).PutKeyPolicy, key.policy, func(k key, document *string) *kms.PutKeyPolicyInput {
	return &kms.PutKeyPolicyInput{KeyId: k.KeyId, PolicyName: new("default"), Policy: document}
})

var _ = kind.Register(kind.Spec[key]{
	Kind: graph.Kind{Name: "kms-key", Noun: "KMS key", Supports: true, Indexed: true, Recovers: true,
		Differs: []string{"AliasNames"}},
	Known: kind.Known{ARNs: "kms:key", Terraform: "aws_kms_key aws_kms_external_key aws_kms_replica_key",
		Stack: "AWS::KMS::Key AWS::KMS::ReplicaKey"},
	// IAM policies have no force on a key unless its own policy says so, and ListKeys returns it all the same.
	List: kind.EachOrUnread(customerKeys, (*kms.Client).DescribeKey,
		func(k key) *kms.DescribeKeyInput { return &kms.DescribeKeyInput{KeyId: k.KeyId} },
		func(k key, out *kms.DescribeKeyOutput) []key {
			k.KeyMetadata = val.Of(out.KeyMetadata)
			return []key{k}
		},
		func(k key, why string) key {
			k.unread = why
			return k
		}),
	Find:    kind.Under(customerKeys, func(k key) key { return k }),
	Names:   customerKeys,
	Tags:    kind.TagsByID((*kms.Client).ListResourceTags, "KeyId"),
	Details: kind.Shows("policy", readPolicy, ref.IAMRole, ref.IAMUser),
	Late: kind.Optional(kind.Get((*kms.Client).GetKeyLastUsage,
		func(k key) *kms.GetKeyLastUsageInput { return &kms.GetKeyLastUsageInput{KeyId: k.KeyId} },
		func(k *key, out *kms.GetKeyLastUsageOutput) {
			k.LastUsed, k.TrackedSince = val.Of(out.KeyLastUsage).Timestamp, out.TrackingStartDate
		})),
	Describe: describeKey,
	Price:    kind.Flat[key](priceKey),
	Billed:   kind.Billed(kind.Months("KMS-Keys", ""), kind.Traffic("KMS-Requests*")),
	Links: kind.All(managedThrough(ref.IAMRole, ":role/"), managedThrough(ref.IAMUser, ":user/"),
		kind.NamesPrincipals("Policy", func(k key) []*string { return []*string{k.Policy} })),
	Mentioned: true,
	Delete: kind.Do((*kms.Client).ScheduleKeyDeletion, func(k key) *kms.ScheduleKeyDeletionInput {
		return &kms.ScheduleKeyDeletionInput{KeyId: k.KeyId, PendingWindowInDays: new(int32(recoveryDays))}
	}),
	// CancelKeyDeletion leaves a key disabled. It is enabled only after its policy again names the roles that it allows and denies.
	Restore: kind.Restore[key]{Calls: kind.Writes(
		kind.Do((*kms.Client).CancelKeyDeletion, func(k key) *kms.CancelKeyDeletionInput { return &kms.CancelKeyDeletionInput{KeyId: k.KeyId} }),
		kind.IfForgotten(readPolicy, key.policy, putPolicy),
		kind.Do((*kms.Client).EnableKey, func(k key) *kms.EnableKeyInput { return val.When(k.Enabled, kms.EnableKeyInput{KeyId: k.KeyId}) }))},
	Retag: kind.RetagWith(
		(*kms.Client).TagResource, func(r *graph.Resource, tags map[string]string) *kms.TagResourceInput {
			tag := func(key, value *string) types.Tag { return types.Tag{TagKey: key, TagValue: value} }
			return &kms.TagResourceInput{KeyId: &r.ID, Tags: kind.TagList(tags, tag)}
		},
		(*kms.Client).UntagResource, func(r *graph.Resource, keys []string) *kms.UntagResourceInput {
			return &kms.UntagResourceInput{KeyId: &r.ID, TagKeys: keys}
		}),
})

func describeKey(d *kind.Draft, k key) {
	d.ID, d.ARN, d.Created = val.Str(k.KeyId), val.Str(k.Arn), val.Of(k.CreationDate)
	d.Gone = k.KeyManager == types.KeyManagerTypeAws
	d.State(string(k.KeyState), "PendingDeletion PendingReplicaDeletion", "")
	d.Fact("type", string(k.KeySpec))
	d.CalledInText(d.ID)
	d.Guests = k.Guests
	if k.unread != "" {
		d.NotDescribed(k.unread, ref.IAMRole, ref.IAMUser)
	}
	for _, name := range slices.Backward(k.AliasNames) {
		d.Name = name
		d.Alias(name, d.MakeARN("kms", name))
		d.CalledInText(name, d.MakeARN("kms", name))
	}
	d.Data = "all that was encrypted with it, wherever that is kept"
	d.Note("it is unusable at once, and its deletion can be cancelled for %d days", recoveryDays)
	regions := val.Of(k.MultiRegionConfiguration)
	if regions.MultiRegionKeyType == types.MultiRegionKeyTypePrimary && len(regions.ReplicaKeys) > 0 {
		replicas := val.Map(regions.ReplicaKeys, func(replica types.MultiRegionKey) string { return val.Str(replica.Region) })
		d.Note("those days begin only once its replicas in %s are deleted", text.List(replicas))
	}

	const doubt = "data that it encrypted may be kept anywhere"
	if k.TrackedSince != nil {
		d.LastUsedIfActive(k.LastUsed, "used")
	}
	if k.KeyState == types.KeyStateDisabled {
		d.Suspect("it is disabled", doubt)
	} else if k.TrackedSince != nil && time.Since(*k.TrackedSince) > unusedFor && time.Since(val.Of(k.LastUsed)) > unusedFor {
		d.Suspect("it has not been used in 90 days", doubt)
	}
}

// administrators returns who may change a key's policy, unless that is the account. No IAM policy can stand in for them.
func administrators(document *string, account string) []string {
	var all []string
	for _, s := range policy.Allows(document) {
		if s.Covers("kms:PutKeyPolicy") {
			all = append(all, s.Principal.AWS...)
		}
	}
	isAccount := func(principal string) bool {
		return principal == "*" || principal == account || strings.HasSuffix(principal, ":"+account+":root")
	}
	if slices.ContainsFunc(all, isAccount) {
		return nil
	}
	return val.Union(all)
}

func managedThrough(to ref.Kind, sort string) kind.Links[key] {
	return kind.Uses(to, "Policy", "the policy of {a} lets {b} manage it, and not the account", func(k key) []string {
		return val.Where(k.Administrators, func(arn string) bool { return strings.Contains(arn, sort) })
	})
}
