package ec2

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

var _ = kind.Register(kind.Spec[types.KeyPairInfo]{
	Kind: graph.Kind{Name: "key-pair", Noun: "key pair", Supports: true, Indexed: true, Plumbing: true,
		// EC2 derives both fields from the public key, which is compared instead. It computes an imported key's fingerprint differently.
		Differs: []string{"KeyFingerprint", "KeyType"}},
	Known: kind.Known{IDs: "key", ARNs: "ec2:key-pair", Terraform: "aws_key_pair", Stack: "AWS::EC2::KeyPair"},
	List:  kind.List[types.KeyPairInfo]((*ec2.Client).DescribeKeyPairs, &ec2.DescribeKeyPairsInput{IncludePublicKey: new(true)}),
	Tags:  kind.TagsInline,
	Retag: retagByVersion,
	Describe: func(d *kind.Draft, k types.KeyPairInfo) {
		d.Is(k.KeyPairId, "ec2", "key-pair/")
		d.ID, d.Name, d.Version, d.Created = val.Str(k.KeyName), val.Str(k.KeyName), val.Str(k.KeyPairId), val.Of(k.CreateTime)
		d.Alias(val.Str(k.KeyPairId))
		d.Fact("type", string(k.KeyType))
		d.Waste("no instance was launched with it, and nothing names it", "someone may launch with it by hand")
		if val.Str(k.PublicKey) == "" {
			d.ForGood = "AWS did not give its public key"
		}
	},
	Price: kind.Free[types.KeyPairInfo],
	Links: kind.NoLinks[types.KeyPairInfo](),
	Delete: kind.Do((*ec2.Client).DeleteKeyPair, func(k types.KeyPairInfo) *ec2.DeleteKeyPairInput {
		return &ec2.DeleteKeyPairInput{KeyName: k.KeyName}
	}),
	Restore: kind.Restore[types.KeyPairInfo]{Calls: kind.Make((*ec2.Client).ImportKeyPair,
		func(_ *kind.Job, k types.KeyPairInfo) *ec2.ImportKeyPairInput {
			return &ec2.ImportKeyPairInput{KeyName: k.KeyName, PublicKeyMaterial: []byte(val.Str(k.PublicKey))}
		},
		func(k *types.KeyPairInfo, out *ec2.ImportKeyPairOutput) {
			k.KeyPairId, k.CreateTime = out.KeyPairId, nil
		})},
})

const placementInUse = "InvalidPlacementGroup.InUse"

var _ = kind.Register(kind.Spec[types.PlacementGroup]{
	Kind: graph.Kind{Name: "placement-group", Noun: "placement group", Supports: true, Indexed: true, Deadline: 5 * time.Minute,
		Plumbing: true},
	Known: kind.Known{IDs: "pg", ARNs: "ec2:placement-group", Terraform: "aws_placement_group", Stack: "AWS::EC2::PlacementGroup"},
	List:  kind.List[types.PlacementGroup]((*ec2.Client).DescribePlacementGroups, &ec2.DescribePlacementGroupsInput{}),
	Tags:  kind.TagsInline,
	Retag: retagByVersion,
	Describe: func(d *kind.Draft, g types.PlacementGroup) {
		d.Is(g.GroupName, "ec2", "placement-group/")
		d.Name, d.Version, d.ARN = d.ID, val.Str(g.GroupId), cmp.Or(val.Str(g.GroupArn), d.ARN)
		arn, _ := names.ParseARN(d.ARN) // only the ARN shows the owning account
		d.Owner(&arn.Account)
		d.Alias(val.Str(g.GroupId))
		d.State(string(g.State), "deleted", "deleting")
		d.Fact("type", string(g.Strategy))
		d.Orphan("no instance is in it, and nothing names it")
		holdIfOperated(d, g.Operator)
	},
	Price: kind.Free[types.PlacementGroup],
	Links: kind.Blocks(ref.PlacementGroup, "ParentGroupId", "{a} is in {b}",
		func(g types.PlacementGroup) []string { return val.Strs(g.ParentGroupId) }, kind.Code(placementInUse)),
	Delete: kind.Do((*ec2.Client).DeletePlacementGroup, func(g types.PlacementGroup) *ec2.DeletePlacementGroupInput {
		return &ec2.DeletePlacementGroupInput{GroupName: g.GroupName}
	}),
	Restore: kind.Restore[types.PlacementGroup]{Calls: kind.Make((*ec2.Client).CreatePlacementGroup,
		func(_ *kind.Job, g types.PlacementGroup) *ec2.CreatePlacementGroupInput {
			return &ec2.CreatePlacementGroupInput{
				GroupName: g.GroupName, Strategy: g.Strategy, SpreadLevel: g.SpreadLevel, PartitionCount: g.PartitionCount,
				ParentGroupId: g.ParentGroupId, LinkedGroupId: g.LinkedGroupId,
			}
		},
		func(g *types.PlacementGroup, out *ec2.CreatePlacementGroupOutput) {
			g.GroupId = val.Of(out.PlacementGroup).GroupId
		})},
})
