package aws

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/efs/types"

	"unsnarl/graph"
)

type fileSystem struct {
	types.FileSystemDescription
	Replicated bool
}

var fileSystems = listBy((*efs.Client).DescribeFileSystems, &efs.DescribeFileSystemsInput{MaxItems: new(int32(100))},
	func(out *efs.DescribeFileSystemsOutput) []fileSystem {
		return mapped(out.FileSystems, func(f types.FileSystemDescription) fileSystem { return fileSystem{FileSystemDescription: f} })
	})

var _ = register(kind[fileSystem]{
	Kind: graph.Kind{Name: "efs-file-system", Noun: "file system", Indexed: true, Wait: 5 * time.Second, Deadline: 10 * time.Minute, Touches: words("kms-key")},
	List: fileSystems,
	Late: details(get((*efs.Client).DescribeReplicationConfigurations,
		func(f fileSystem) *efs.DescribeReplicationConfigurationsInput {
			return &efs.DescribeReplicationConfigurationsInput{FileSystemId: f.FileSystemId}
		},
		func(f *fileSystem, out *efs.DescribeReplicationConfigurationsOutput) {
			f.Replicated = f.Replicated || len(out.Replications) > 0
		})),
	Describe: func(d *draft, f fileSystem) {
		d.is(f.FileSystemId, "elasticfilesystem", "file-system/")
		d.state(string(f.LifeCycleState), "deleted", "deleting")
		stored := val(f.SizeInBytes)
		cold := val(stored.ValueInIA) + val(stored.ValueInArchive)
		d.Created, d.Data = val(f.CreationTime), size(stored.Value)+" of files"
		d.Monthly = priceFileStorage*inGiB(stored.Value-cold) + priceInfrequentFile*inGiB(cold)
		d.encryptedWith("KmsKeyId", f.KmsKeyId)
		if f.Replicated {
			d.heldBy(d.ID, "replication", "it is being replicated; delete its replication configuration first")
		}
		if f.NumberOfMountTargets == 0 {
			d.idle("it has no mount targets, so nothing can mount it")
		}
	},
	Delete: writes(do((*efs.Client).DeleteFileSystem, func(f fileSystem) *efs.DeleteFileSystemInput {
		return &efs.DeleteFileSystemInput{FileSystemId: f.FileSystemId}
	})),
	Watch: "efs describe-file-systems --file-system-id {id} --query FileSystems[].FileSystemId",
})

type mountTarget struct {
	types.MountTargetDescription
	SecurityGroups []string
}

var mountedFileSystems = expand(fileSystems, func(f fileSystem) []string {
	return single(when(f.NumberOfMountTargets > 0, str(f.FileSystemId)))
})

var _ = register(kind[mountTarget]{
	Kind: graph.Kind{Name: "efs-mount-target", Noun: "mount target", Interfaces: true, Wait: 20 * time.Second, Deadline: 10 * time.Minute,
		Touches: words("subnet security-group efs-file-system")},
	Within: words("efs-file-system"),
	List: each(mountedFileSystems, (*efs.Client).DescribeMountTargets,
		func(id string) *efs.DescribeMountTargetsInput {
			return &efs.DescribeMountTargetsInput{FileSystemId: &id}
		},
		func(_ string, out *efs.DescribeMountTargetsOutput) []mountTarget {
			return mapped(out.MountTargets, func(m types.MountTargetDescription) mountTarget { return mountTarget{MountTargetDescription: m} })
		}),
	Find: under(mountedFileSystems, func(m mountTarget) string { return str(m.FileSystemId) }),
	Details: details(get((*efs.Client).DescribeMountTargetSecurityGroups,
		func(m mountTarget) *efs.DescribeMountTargetSecurityGroupsInput {
			return &efs.DescribeMountTargetSecurityGroupsInput{MountTargetId: m.MountTargetId}
		},
		func(m *mountTarget, out *efs.DescribeMountTargetSecurityGroupsOutput) {
			m.SecurityGroups = out.SecurityGroups
		})),
	Describe: func(d *draft, m mountTarget) {
		d.ID, d.VPC = str(m.MountTargetId), str(m.VpcId)
		d.state(string(m.LifeCycleState), "deleted", "deleting")
		d.note("whatever has %s mounted through it is cut off", str(m.FileSystemId))
		d.inNetwork("SubnetId", []string{str(m.SubnetId)}, m.SecurityGroups)
		d.partOf("efs-file-system", "FileSystemId", str(m.FileSystemId))
		d.blocks("efs-file-system", "{a} serves {b}", "FileSystemId", str(m.FileSystemId)).code("FileSystemInUse")
	},
	Delete: writes(do((*efs.Client).DeleteMountTarget, func(m mountTarget) *efs.DeleteMountTargetInput {
		return &efs.DeleteMountTargetInput{MountTargetId: m.MountTargetId}
	})),
	Watch: "efs describe-mount-targets --mount-target-id {id} --query MountTargets[].MountTargetId",
})

var _ = register(kind[types.AccessPointDescription]{
	Kind:   graph.Kind{Name: "efs-access-point", Noun: "access point", Indexed: true, Touches: words("efs-file-system")},
	Within: words("efs-file-system"),
	List:   list[types.AccessPointDescription]((*efs.Client).DescribeAccessPoints, &efs.DescribeAccessPointsInput{MaxResults: new(int32(100))}),
	Describe: func(d *draft, p types.AccessPointDescription) {
		d.ID, d.ARN = str(p.AccessPointId), str(p.AccessPointArn)
		d.state(string(p.LifeCycleState), "deleted", "deleting")
		d.partOf("efs-file-system", "FileSystemId", str(p.FileSystemId))
	},
	Delete: writes(do((*efs.Client).DeleteAccessPoint, func(p types.AccessPointDescription) *efs.DeleteAccessPointInput {
		return &efs.DeleteAccessPointInput{AccessPointId: p.AccessPointId}
	})),
	Watch: "efs describe-access-points --access-point-id {id} --query AccessPoints[].AccessPointId",
})
