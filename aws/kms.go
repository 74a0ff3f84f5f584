package aws

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"

	"unsnarl/graph"
)

type kmsKey struct {
	types.KeyMetadata
	AliasNames []string
}

// customerKeys tells AWS's own keys by their aliases, which saves a call for each.
var customerKeys = join(
	list[types.KeyListEntry]((*kms.Client).ListKeys, &kms.ListKeysInput{Limit: new(int32(1000))}),
	list[types.AliasListEntry]((*kms.Client).ListAliases, &kms.ListAliasesInput{Limit: new(int32(100))}),
	func(keys []types.KeyListEntry, aliases []types.AliasListEntry) []kmsKey {
		names := map[string][]string{}
		for _, a := range aliases {
			names[str(a.TargetKeyId)] = append(names[str(a.TargetKeyId)], str(a.AliasName))
		}
		all := mapped(keys, func(k types.KeyListEntry) kmsKey {
			return kmsKey{types.KeyMetadata{KeyId: k.KeyId}, names[str(k.KeyId)]}
		})
		return where(all, func(k kmsKey) bool {
			return !slices.ContainsFunc(k.AliasNames, func(name string) bool { return strings.HasPrefix(name, "alias/aws/") })
		})
	})

var _ = register(kind[kmsKey]{
	Kind: graph.Kind{Name: "kms-key", Noun: "KMS key", Indexed: true},
	List: each(customerKeys, (*kms.Client).DescribeKey,
		func(k kmsKey) *kms.DescribeKeyInput { return &kms.DescribeKeyInput{KeyId: k.KeyId} },
		func(k kmsKey, out *kms.DescribeKeyOutput) []kmsKey {
			return []kmsKey{{val(out.KeyMetadata), k.AliasNames}}
		}),
	Find: under(customerKeys, func(k kmsKey) kmsKey { return k }),
	Tags: tagsFrom((*kms.Client).ListResourceTags, func(r *graph.Resource) *kms.ListResourceTagsInput { return &kms.ListResourceTagsInput{KeyId: &r.ID} }),
	Describe: func(d *draft, k kmsKey) {
		d.ID, d.ARN, d.Created, d.Monthly = str(k.KeyId), str(k.Arn), val(k.CreationDate), priceKey
		d.gone = k.KeyManager == types.KeyManagerTypeAws
		d.state(string(k.KeyState), "PendingDeletion PendingReplicaDeletion", "")
		for _, name := range slices.Backward(k.AliasNames) {
			d.Name = name
			d.alias(name, d.arn("kms", name))
		}
		d.Data = "all that was encrypted with it, wherever that is kept"
		d.note("it is unusable at once, and its deletion can be cancelled for %d days", recoveryDays)
		if k.KeyState == types.KeyStateDisabled {
			d.idle("it is disabled")
		}
	},
	Delete: writes(do((*kms.Client).ScheduleKeyDeletion, func(k kmsKey) *kms.ScheduleKeyDeletionInput {
		return &kms.ScheduleKeyDeletionInput{KeyId: k.KeyId, PendingWindowInDays: new(int32(recoveryDays))}
	})),
})
