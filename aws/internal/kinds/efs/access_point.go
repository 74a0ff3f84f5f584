package efs

import (
	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/efs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type accessPoint = types.AccessPointDescription

var _ = kind.Register(kind.Spec[accessPoint]{
	Kind: graph.Kind{Name: "efs-access-point", Noun: "access point", Indexed: true, Plumbing: true,
		Differs: []string{"ClientToken"}},
	Known: kind.Known{IDs: "fsap", ARNs: "elasticfilesystem:access-point", Terraform: "aws_efs_access_point", Stack: "AWS::EFS::AccessPoint"},
	List:  kind.List[accessPoint]((*efs.Client).DescribeAccessPoints, &efs.DescribeAccessPointsInput{MaxResults: new(int32(100))}),
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, p accessPoint) {
		d.ID, d.ARN = val.Str(p.AccessPointId), val.Str(p.AccessPointArn)
		d.State(string(p.LifeCycleState), "deleted", "deleting")
	},
	Price: kind.Free[accessPoint],
	Links: kind.PartOf(ref.EFSFileSystem, "FileSystemId", func(p accessPoint) []string { return val.Strs(p.FileSystemId) }),
	Delete: kind.Do((*efs.Client).DeleteAccessPoint, func(p accessPoint) *efs.DeleteAccessPointInput {
		return &efs.DeleteAccessPointInput{AccessPointId: p.AccessPointId}
	}),
	Restore: kind.Restore[accessPoint]{Calls: kind.Make((*efs.Client).CreateAccessPoint,
		func(_ *kind.Job, p accessPoint) *efs.CreateAccessPointInput {
			return &efs.CreateAccessPointInput{FileSystemId: p.FileSystemId, PosixUser: p.PosixUser, RootDirectory: p.RootDirectory}
		},
		func(p *accessPoint, out *efs.CreateAccessPointOutput) {
			p.AccessPointId, p.AccessPointArn = out.AccessPointId, out.AccessPointArn
		})},
	Retag: retag,
	Watch: "efs describe-access-points --access-point-id {id} --query AccessPoints[].AccessPointId",
})
