package fsx

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// priceStorage is the monthly price of one GiB of SSD in one zone. Throughput is extra.
var priceStorage = map[types.FileSystemType]float64{
	types.FileSystemTypeWindows: 0.13, types.FileSystemTypeLustre: 0.14, types.FileSystemTypeOntap: 0.125, types.FileSystemTypeOpenzfs: 0.09,
}

type fileSystem struct {
	types.FileSystem
	Repositories []string // the paths in S3 that it is associated with
}

var _ = kind.Register(kind.Spec[fileSystem]{
	Kind: graph.Kind{Name: "fsx-file-system", Noun: "FSx file system", Interfaces: true, Live: true, Indexed: true,
		Wait: 10 * time.Minute, Deadline: 3 * time.Hour, Snapshot: graph.SnapshotDefault},
	Known: kind.Known{ARNs: "fsx:file-system", Stack: "AWS::FSx::FileSystem",
		Terraform: "aws_fsx_windows_file_system aws_fsx_lustre_file_system aws_fsx_ontap_file_system aws_fsx_openzfs_file_system"},
	List: kind.ListWrapped[fileSystem]((*fsx.Client).DescribeFileSystems, &fsx.DescribeFileSystemsInput{}),
	Details: kind.Shows("data repositories", kind.Get((*fsx.Client).DescribeDataRepositoryAssociations,
		func(f fileSystem) *fsx.DescribeDataRepositoryAssociationsInput {
			own := types.Filter{Name: types.FilterNameFileSystemId, Values: val.One(f.FileSystemId)}
			return val.When(f.FileSystemType == types.FileSystemTypeLustre,
				fsx.DescribeDataRepositoryAssociationsInput{Filters: []types.Filter{own}})
		},
		func(f *fileSystem, out *fsx.DescribeDataRepositoryAssociationsOutput) {
			for _, a := range out.Associations {
				f.Repositories = val.Union(f.Repositories, val.One(a.DataRepositoryPath))
			}
		}), ref.S3Bucket),
	Tags:    kind.TagsInline,
	Secrets: []string{"FsxAdminPassword", "AdministrativeActions"},
	// Its past updates.
	Provenance: []string{"AdministrativeActions"},
	Describe:   describeFileSystem,
	Price: func(f fileSystem) kind.Cost {
		if f.StorageType != "" && f.StorageType != types.StorageTypeSsd {
			return kind.Cost{Unknown: true}
		}
		usd := priceStorage[f.FileSystemType] * float64(val.Of(f.StorageCapacity)) * float64(max(1, len(f.SubnetIds)))
		return kind.Cost{USD: usd, Unknown: f.FileSystemType != types.FileSystemTypeLustre}
	},
	Billed: kind.Billed(kind.Uncounted("Storage*"), kind.Uncounted("ThroughputCapacity*"), kind.Uncounted("Provisioned*IOPS*")),
	Links: kind.All(
		// A file system's description has no security groups. Only its network interfaces show them.
		kind.Blocks(ref.Subnet, "SubnetIds", "{a} is in {b}", func(f fileSystem) []string { return f.SubnetIds },
			kind.Code(kind.DependencyViolation)),
		kind.LockedBy("KmsKeyId", func(f fileSystem) *string { return f.KmsKeyId }),
		kind.Uses(ref.S3Bucket, "DataRepositoryConfiguration", "{a} is backed by {b}", func(f fileSystem) []string {
			imported := val.Of(val.Of(f.LustreConfiguration).DataRepositoryConfiguration).ImportPath
			return val.Map(val.Union(val.One(imported), f.Repositories), ref.BucketName)
		}),
		kind.Blocks(ref.Directory, "ActiveDirectoryId", "{a} is joined to {b}", func(f fileSystem) []string {
			return val.Strs(val.Of(f.WindowsConfiguration).ActiveDirectoryId)
		}, kind.Boundary),
		kind.Uses(ref.RouteTable, "RouteTableIds", "{a} is reached through {b}", func(f fileSystem) []string {
			return slices.Concat(val.Of(f.OntapConfiguration).RouteTableIds, val.Of(f.OpenZFSConfiguration).RouteTableIds)
		}),
	),
	Makes:     kind.Makes(`FSx.*\b(fs-[0-9a-f]+)`, time.Minute),
	Mentioned: true,
	Activity: func(r *graph.Resource, _ fileSystem) kind.Gauge {
		return kind.Gauge{Namespace: "AWS/FSx", Dimensions: map[string]string{"FileSystemId": r.ID},
			Metrics: []kind.Metric{{Name: "DataReadBytes", Noun: "byte"}, {Name: "DataWriteBytes", Noun: "byte"}}}
	},
	Delete: kind.DoAll((*fsx.Client).DeleteFileSystem, deleteFileSystem, nil),
	Retag:  retag,
	Watch:  "fsx describe-file-systems --file-system-ids {id} --query FileSystems[].FileSystemId",
})

func describeFileSystem(d *kind.Draft, f fileSystem) {
	d.ID, d.ARN, d.VPC, d.Created = val.Str(f.FileSystemId), val.Str(f.ResourceARN), val.Str(f.VpcId), val.Of(f.CreationTime)
	d.State(string(f.Lifecycle), "", "DELETING")
	d.Running = !d.Deleting && f.Lifecycle != types.FileSystemLifecycleFailed
	d.Data = "its files, and its automatic backups"
	d.Fact("type", strings.ToLower(string(f.FileSystemType)))
	d.Fact("size", datastore.GiB(f.StorageCapacity))
	d.CalledInText(d.ID)
	datastore.AnswersAt(d, val.Str(f.DNSName))
	lustre := val.Of(f.LustreConfiguration)
	switch {
	case f.FileSystemType == types.FileSystemTypeOntap:
		d.NoFinalSnapshot("its volumes hold the data")
	case f.Lifecycle == types.FileSystemLifecycleFailed:
		d.NoFinalSnapshot("it has failed")
	case strings.HasPrefix(string(lustre.DeploymentType), "SCRATCH"):
		d.NoFinalSnapshot("FSx backs up no scratch file system")
	case lustre.DataRepositoryConfiguration != nil || len(f.Repositories) > 0:
		d.NoFinalSnapshot("FSx backs up none that is linked to a bucket, and what has not been exported is lost")
	}
}

func deleteFileSystem(f fileSystem, snapshot string) []fsx.DeleteFileSystemInput {
	in := fsx.DeleteFileSystemInput{FileSystemId: f.FileSystemId}
	skip, named := finalBackup(snapshot)
	switch f.FileSystemType {
	case types.FileSystemTypeWindows:
		in.WindowsConfiguration = &types.DeleteFileSystemWindowsConfiguration{SkipFinalBackup: skip, FinalBackupTags: named}
	case types.FileSystemTypeLustre:
		// Lustre takes no final backup by default, and a scratch file system rejects the option with either value.
		in.LustreConfiguration = val.When(!*skip, types.DeleteFileSystemLustreConfiguration{SkipFinalBackup: skip, FinalBackupTags: named})
	case types.FileSystemTypeOpenzfs:
		in.OpenZFSConfiguration = &types.DeleteFileSystemOpenZFSConfiguration{SkipFinalBackup: skip, FinalBackupTags: named,
			Options: []types.DeleteFileSystemOpenZFSOption{types.DeleteFileSystemOpenZFSOptionDeleteChildVolumesAndSnapshots}}
	}
	return []fsx.DeleteFileSystemInput{in}
}
