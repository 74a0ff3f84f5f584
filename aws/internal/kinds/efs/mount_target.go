package efs

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/efs/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type mountTarget struct {
	types.MountTargetDescription
	SecurityGroups []string
}

var mounted = kind.Convert(fileSystems, fileSystem.idIfMounted)

var mountTargets = kind.ContentsOf(mounted, func(id string) string { return id }, (*efs.Client).DescribeMountTargets,
	func(id string) *efs.DescribeMountTargetsInput {
		return val.When(id != "", efs.DescribeMountTargetsInput{FileSystemId: &id})
	},
	func(_ string, out *efs.DescribeMountTargetsOutput) []mountTarget {
		return val.Map(out.MountTargets, func(m types.MountTargetDescription) mountTarget { return mountTarget{MountTargetDescription: m} })
	})

var _ = kind.Register(kind.Spec[mountTarget]{
	Kind: graph.Kind{Name: "efs-mount-target", Noun: "mount target", Interfaces: true, Wait: 20 * time.Second, Deadline: 10 * time.Minute,
		Plumbing: true, Differs: []string{"NetworkInterfaceId"}},
	Known: kind.Known{IDs: "fsmt", Terraform: "aws_efs_mount_target", Stack: "AWS::EFS::MountTarget", Words: "mounttarget"},
	List:  mountTargets.Source,
	Find:  kind.Under(mounted, func(m mountTarget) string { return val.Str(m.FileSystemId) }),
	Tags:  kind.NoTags,
	// If this fails, its network interface still shows its groups.
	Details: kind.Shows("security groups", kind.Get((*efs.Client).DescribeMountTargetSecurityGroups,
		func(m mountTarget) *efs.DescribeMountTargetSecurityGroupsInput {
			return &efs.DescribeMountTargetSecurityGroupsInput{MountTargetId: m.MountTargetId}
		},
		func(m *mountTarget, out *efs.DescribeMountTargetSecurityGroupsOutput) {
			m.SecurityGroups = out.SecurityGroups
		})),
	Describe: func(d *kind.Draft, m mountTarget) {
		d.ID, d.VPC = val.Str(m.MountTargetId), val.Str(m.VpcId)
		d.State(string(m.LifeCycleState), "deleted", "deleting")
		d.Note("whatever has %s mounted through it is cut off", val.Str(m.FileSystemId))
	},
	Price: kind.Free[mountTarget],
	Links: kind.All(
		kind.InNetwork("SubnetId", func(m mountTarget) kind.Network {
			return kind.Network{Subnets: val.Strs(m.SubnetId), Groups: m.SecurityGroups}
		}),
		kind.PartOf(ref.EFSFileSystem, "FileSystemId", mountTarget.fileSystem),
		kind.Blocks(ref.EFSFileSystem, "FileSystemId", "{a} serves {b}", mountTarget.fileSystem, kind.Code("FileSystemInUse")),
	),
	Makes: kind.Makes(`^(?:EFS m|M)ount target .*\b(fsmt-\w+)`, time.Second),
	Delete: kind.Do((*efs.Client).DeleteMountTarget, func(m mountTarget) *efs.DeleteMountTargetInput {
		return &efs.DeleteMountTargetInput{MountTargetId: m.MountTargetId}
	}),
	Restore: kind.Restore[mountTarget]{Calls: kind.Make((*efs.Client).CreateMountTarget,
		func(_ *kind.Job, m mountTarget) *efs.CreateMountTargetInput {
			in := &efs.CreateMountTargetInput{FileSystemId: m.FileSystemId, SubnetId: m.SubnetId, SecurityGroups: m.SecurityGroups,
				IpAddress: m.IpAddress, Ipv6Address: m.Ipv6Address}
			if m.Ipv6Address != nil && m.IpAddress != nil {
				in.IpAddressType = types.IpAddressTypeDualStack
			} else if m.Ipv6Address != nil {
				in.IpAddressType = types.IpAddressTypeIpv6Only
			}
			return in
		},
		func(m *mountTarget, out *efs.CreateMountTargetOutput) {
			m.MountTargetId, m.NetworkInterfaceId = out.MountTargetId, out.NetworkInterfaceId
		})},
	Watch: "efs describe-mount-targets --mount-target-id {id} --query MountTargets[].MountTargetId",
})

func (m mountTarget) fileSystem() []string { return val.Strs(m.FileSystemId) }
