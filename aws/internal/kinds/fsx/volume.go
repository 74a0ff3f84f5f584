package fsx

import (
	"time"

	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type machine = types.StorageVirtualMachine

var _ = kind.Register(kind.Spec[machine]{
	Kind: graph.Kind{Name: "fsx-svm", Noun: "storage virtual machine", Indexed: true, Wait: 2 * time.Minute, Deadline: 30 * time.Minute},
	Known: kind.Known{IDs: "svm", ARNs: "fsx:storage-virtual-machine", Terraform: "aws_fsx_ontap_storage_virtual_machine",
		Stack: "AWS::FSx::StorageVirtualMachine"},
	List: kind.List[machine]((*fsx.Client).DescribeStorageVirtualMachines, &fsx.DescribeStorageVirtualMachinesInput{}),
	Tags: tags,
	Describe: func(d *kind.Draft, m machine) {
		d.ID, d.ARN, d.Name, d.Created = val.Str(m.StorageVirtualMachineId), val.Str(m.ResourceARN), val.Str(m.Name), val.Of(m.CreationTime)
		d.State(string(m.Lifecycle), "", "DELETING")
	},
	Price: kind.Free[machine],
	Links: goesFirst(ref.FSxFileSystem, "FileSystemId", func(m machine) []string { return val.Strs(m.FileSystemId) }),
	Delete: kind.Do((*fsx.Client).DeleteStorageVirtualMachine, func(m machine) *fsx.DeleteStorageVirtualMachineInput {
		return &fsx.DeleteStorageVirtualMachineInput{StorageVirtualMachineId: m.StorageVirtualMachineId}
	}),
	Retag: retag,
	Watch: "fsx describe-storage-virtual-machines --storage-virtual-machine-ids {id} --query StorageVirtualMachines[].Name",
})

// goesFirst links a part that is kept whenever its parent is, but needs its own delete call before the parent's.
func goesFirst[T any](whole ref.Kind, field string, ids func(T) []string) kind.Links[T] {
	return kind.All(kind.PartOf(whole, field, ids), kind.Blocks(whole, field, "{a} is in {b}", ids, kind.Code(refused)))
}

type volume = types.Volume

var _ = kind.Register(kind.Spec[volume]{
	Kind: graph.Kind{Name: "fsx-volume", Noun: "FSx volume", Indexed: true, Wait: 2 * time.Minute, Deadline: 3 * time.Hour,
		Snapshot: graph.SnapshotDefault},
	Known: kind.Known{IDs: "fsvol", ARNs: "fsx:volume", Terraform: "aws_fsx_ontap_volume aws_fsx_openzfs_volume",
		Stack: "AWS::FSx::Volume"},
	List:     kind.List[volume]((*fsx.Client).DescribeVolumes, &fsx.DescribeVolumesInput{}),
	Tags:     tags,
	Secrets:  []string{"AdministrativeActions"}, // they embed the file system's description
	Describe: describeVolume,
	Price:    kind.Free[volume], // its file system is priced instead
	Links: kind.All(
		kind.When(isRoot, kind.GoesWith(ref.FSxSVM, "StorageVirtualMachineId", time.Second, machineOf)),
		kind.When(func(v volume) bool { return !isRoot(v) }, goesFirst(ref.FSxSVM, "StorageVirtualMachineId", machineOf)),
		// OpenZFS backs up only whole file systems, so a volume must remain until its file system is deleted.
		kind.When(isZFS, kind.GoesWith(ref.FSxFileSystem, "FileSystemId", time.Second, func(v volume) []string {
			return val.Strs(v.FileSystemId)
		})),
	),
	Delete: kind.DoAll((*fsx.Client).DeleteVolume, func(v volume, snapshot string) []fsx.DeleteVolumeInput {
		skip, named := finalBackup(snapshot)
		ontap := types.DeleteVolumeOntapConfiguration{SkipFinalBackup: skip, FinalBackupTags: named}
		return []fsx.DeleteVolumeInput{{VolumeId: v.VolumeId, OntapConfiguration: val.When(!isZFS(v), ontap)}}
	}, nil),
	Retag: retag,
	Watch: "fsx describe-volumes --volume-ids {id} --query Volumes[].VolumeId",
})

func describeVolume(d *kind.Draft, v volume) {
	d.ID, d.ARN, d.Name, d.Created = val.Str(v.VolumeId), val.Str(v.ResourceARN), val.Str(v.Name), val.Of(v.CreationTime)
	d.State(string(v.Lifecycle), "", "DELETING")
	if isZFS(v) || isRoot(v) {
		d.NoSnapshot = true
		return
	}
	ontap := val.Of(v.OntapConfiguration)
	d.Data = "its files and snapshots"
	d.Fact("size", val.Size(val.Of(ontap.SizeInBytes)))
	if ontap.OntapVolumeType != "" && ontap.OntapVolumeType != types.OntapVolumeTypeRw {
		d.NoFinalSnapshot("FSx backs up no mirror")
	}
	if ontap.SnaplockConfiguration != nil {
		d.Note("SnapLock refuses the delete while any of its files is retained")
	}
}

func isZFS(v volume) bool  { return v.VolumeType == types.VolumeTypeOpenzfs }
func isRoot(v volume) bool { return val.Of(val.Of(v.OntapConfiguration).StorageVirtualMachineRoot) }
func machineOf(v volume) []string {
	return val.Strs(val.Of(v.OntapConfiguration).StorageVirtualMachineId)
}
