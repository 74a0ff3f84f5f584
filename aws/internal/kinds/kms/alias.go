package kms

import (
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type alias = types.AliasListEntry

func keyOf(a alias) []string { return val.One(a.TargetKeyId) }

var _ = kind.Register(kind.Spec[alias]{
	Kind:  graph.Kind{Name: "kms-alias", Noun: "KMS alias", Attachment: true, Plumbing: true},
	Known: kind.Known{ARNs: "kms:alias", Terraform: "aws_kms_alias", Stack: "AWS::KMS::Alias"},
	List:  aliases,
	Tags:  kind.NoTags,
	Describe: func(d *kind.Draft, a alias) {
		// Whoever says "alias/orders" means the key, so the alias itself goes by a longer name.
		d.ID, d.Name = val.Str(a.TargetKeyId)+"/"+val.Str(a.AliasName), val.Str(a.AliasName)+" of "+val.Str(a.TargetKeyId)
		d.ARN, d.Created = d.MakeARN("kms", val.Str(a.AliasName)), val.Of(a.CreationDate)
		d.Alias(val.Str(a.AliasName))
		d.Gone = isAWSAlias(val.Str(a.AliasName)) || a.TargetKeyId == nil
	},
	Price: kind.Free[alias],
	Links: kind.All(
		kind.PartOf(ref.KMSKey, "TargetKeyId", keyOf, kind.Dangling("its key is scheduled for deletion, and it keeps its name taken", "")),
		// KMS would schedule the key's deletion, and keep the alias until the wait is over.
		kind.Blocks(ref.KMSKey, "TargetKeyId", "{a} would keep its name taken for as long as {b} waits to go", keyOf),
	),
	Delete: kind.Do((*kms.Client).DeleteAlias, func(a alias) *kms.DeleteAliasInput { return &kms.DeleteAliasInput{AliasName: a.AliasName} }),
	Restore: kind.Restore[alias]{Calls: kind.Make((*kms.Client).CreateAlias,
		func(_ *kind.Job, a alias) *kms.CreateAliasInput {
			return &kms.CreateAliasInput{AliasName: a.AliasName, TargetKeyId: a.TargetKeyId}
		},
		func(a *alias, _ *kms.CreateAliasOutput) { a.CreationDate = nil })},
})
