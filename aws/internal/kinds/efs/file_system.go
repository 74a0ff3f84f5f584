package efs

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/efs"
	"github.com/aws/aws-sdk-go-v2/service/efs/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Monthly prices of one GiB.
const (
	priceStandard   = 0.30
	priceOneZone    = 0.16
	priceInfrequent = 0.016
)

const priceThroughput = 6.00 // for one MiB a second

type fileSystem struct {
	types.FileSystemDescription
}

var fileSystems = kind.ListWrapped[fileSystem](
	(*efs.Client).DescribeFileSystems, &efs.DescribeFileSystemsInput{MaxItems: new(int32(100))})

var _ = kind.Register(kind.Spec[fileSystem]{
	Kind: graph.Kind{Name: "efs-file-system", Noun: "file system", Supports: true, Indexed: true, Wait: 5 * time.Second,
		Deadline:  10 * time.Minute,
		AssumesAs: "elasticfilesystem"},
	Known: kind.Known{IDs: "fs", ARNs: "elasticfilesystem:file-system", Terraform: "aws_efs_file_system", Stack: "AWS::EFS::FileSystem",
		Words: "filesystem"},
	List:    fileSystems,
	Tags:    kind.TagsInline,
	Details: kind.Opens("mount targets", mountTargets, fileSystem.idIfMounted, ref.EFSMountTarget),
	Policy: kind.Searched((*efs.Client).DescribeFileSystemPolicy, func(f fileSystem) *efs.DescribeFileSystemPolicyInput {
		return &efs.DescribeFileSystemPolicyInput{FileSystemId: f.FileSystemId}
	}),
	Describe: func(d *kind.Draft, f fileSystem) {
		d.Is(f.FileSystemId, "elasticfilesystem", "file-system/")
		d.State(string(f.LifeCycleState), "deleted", "deleting")
		size := val.Size(val.Of(f.SizeInBytes).Value)
		d.Created, d.Data = val.Of(f.CreationTime), size+" of files"
		d.Fact("size", size)
		d.CalledInText(d.ID)
		datastore.AnswersAt(d, d.ID+".efs."+d.Region+".amazonaws.com")
		if f.NumberOfMountTargets == 0 && !f.replica() {
			d.Suspect("it has no mount targets, so nothing can mount it", "Transfer Family and AWS Backup reach it without one")
		}
	},
	Price: func(f fileSystem) kind.Cost {
		stored, usage, rate := val.Of(f.SizeInBytes), "TimedStorage-ByteHrs", priceStandard
		if f.AvailabilityZoneName != nil {
			usage, rate = "TimedStorage-Z-ByteHrs", priceOneZone
		}
		infrequent, archived := val.Of(stored.ValueInIA), val.Of(stored.ValueInArchive)
		return kind.Charged(usage, val.GiB(stored.Value-infrequent-archived), rate).Plus(
			kind.Lump("IATimedStorage-*", priceInfrequent*val.GiB(infrequent), true),
			kind.Lump("ArchiveTimedStorage-*", priceInfrequent*val.GiB(archived), true),
			kind.Lump("ProvisionedTP-MiBpsHrs", priceThroughput*val.Of(f.ProvisionedThroughputInMibps), true))
	},
	Billed: kind.Billed(kind.Months("TimedStorage-*ByteHrs", "GB"), kind.Uncounted("IATimedStorage-*"),
		kind.Uncounted("ArchiveTimedStorage-*"), kind.Uncounted("ProvisionedTP-MiBpsHrs"), kind.Traffic("*DataAccess-*Bytes")),
	Links:     kind.EncryptedWith("KmsKeyId", func(f fileSystem) *string { return f.KmsKeyId }),
	Mentioned: true,
	Activity: func(r *graph.Resource, f fileSystem) kind.Gauge {
		gauge := kind.Gauge{Namespace: "AWS/EFS", Dimensions: map[string]string{"FileSystemId": r.ID},
			Metrics: []kind.Metric{{Name: "ClientConnections", Noun: "connection", SilentWhenIdle: true}}}
		if f.replica() {
			gauge.Standby = "it is a replica"
		}
		return gauge
	},
	Delete: kind.Do((*efs.Client).DeleteFileSystem, func(f fileSystem) *efs.DeleteFileSystemInput {
		return &efs.DeleteFileSystemInput{FileSystemId: f.FileSystemId}
	}),
	Retag: retag,
	Watch: "efs describe-file-systems --file-system-id {id} --query FileSystems[].FileSystemId",
})

func (f fileSystem) idIfMounted() string {
	return val.Of(val.When(f.NumberOfMountTargets > 0, val.Str(f.FileSystemId)))
}

func (f fileSystem) replica() bool {
	return val.Of(f.FileSystemProtection).ReplicationOverwriteProtection == types.ReplicationOverwriteProtectionReplicating
}

var retag = kind.RetagByID((*efs.Client).TagResource, (*efs.Client).UntagResource, "ResourceId")
