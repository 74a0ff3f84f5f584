package redshiftserverless

import (
	"time"

	serverless "github.com/aws/aws-sdk-go-v2/service/redshiftserverless"
	"github.com/aws/aws-sdk-go-v2/service/redshiftserverless/types"

	"unsnarl/aws/internal/datastore"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

const priceBackup = 0.024 // for one GiB

type snapshot struct {
	types.Snapshot
	SourceGone bool
}

var _ = kind.Register(kind.Spec[snapshot]{
	Kind: graph.Kind{Name: "redshift-namespace-snapshot", Noun: "namespace snapshot", Backup: true, Indexed: true, Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "redshift-serverless:snapshot", Terraform: "aws_redshiftserverless_snapshot",
		Stack: "AWS::RedshiftServerless::Snapshot"},
	List: kind.ListWrapped[snapshot]((*serverless.Client).ListSnapshots, &serverless.ListSnapshotsInput{}),
	Tags: tags,
	Details: datastore.FindSource(namespaces,
		func(s snapshot, n namespace) bool { return val.Str(s.NamespaceName) == val.Str(n.NamespaceName) },
		func(s *snapshot, gone bool) { s.SourceGone = gone }),
	Provenance: []string{"NamespaceArn", "NamespaceName"},
	Describe: func(d *kind.Draft, s snapshot) {
		d.ID, d.Name, d.ARN, d.Created = val.Str(s.SnapshotName), val.Str(s.SnapshotName), val.Str(s.SnapshotArn), val.Of(s.SnapshotCreateTime)
		d.State(string(s.Status), "DELETED", "")
		d.Owner(s.OwnerAccount)
		d.BackupOf(ref.RedshiftNamespace, val.Str(s.NamespaceName))
		d.ApartBy(s.NamespaceArn)
		if s.SourceGone && !datastore.FromElsewhere(d, s.NamespaceArn) {
			datastore.SourceIsGone(d, "namespace", s.NamespaceName)
		}
		d.Data = "a backup of " + val.Str(s.NamespaceName)
		datastore.SharedWith(d, val.Union(s.AccountsWithRestoreAccess, s.AccountsWithProvisionedRestoreAccess))
	},
	Price: func(s snapshot) kind.Cost {
		return kind.Charged("Redshift:PaidSnapshots", val.Of(s.TotalBackupSizeInMegaBytes)/1024, priceBackup).SharedBy(val.Str(s.NamespaceName))
	},
	Billed: kind.Billed(kind.AtMostGB("Redshift:PaidSnapshots")),
	Links:  kind.LockedBy("kmsKeyId", func(s snapshot) *string { return s.KmsKeyId }),
	Delete: kind.Do((*serverless.Client).DeleteSnapshot, func(s snapshot) *serverless.DeleteSnapshotInput {
		return &serverless.DeleteSnapshotInput{SnapshotName: s.SnapshotName}
	}),
	Retag: retag,
})
