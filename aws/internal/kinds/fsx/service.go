// Package fsx holds the kinds of FSx.
package fsx

import (
	"github.com/aws/aws-sdk-go-v2/service/fsx"
	"github.com/aws/aws-sdk-go-v2/service/fsx/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:    "fsx",
	CLI:    "fsx",
	Calls:  api.Limit{Burst: 20, Refill: 10},
	Sparse: true,
	Implied: map[string][]string{
		"DeleteFileSystem": {"fsx:CreateBackup", "fsx:TagResource"},
		"DeleteVolume":     {"fsx:CreateBackup", "fsx:TagResource"},
	},
}, fsx.NewFromConfig)

// Tags need their own call: the descriptions of volumes and storage virtual machines have a tags field, but AWS leaves it empty.
var tags = kind.TagsByARN((*fsx.Client).ListTagsForResource, "ResourceARN")

var retag = kind.RetagByARN((*fsx.Client).TagResource, (*fsx.Client).UntagResource, "ResourceARN")

// finalBackup returns a delete call's final backup arguments. An FSx backup has no name, so the snapshot name is put in its tags.
func finalBackup(snapshot string) (skip *bool, named []types.Tag) {
	if snapshot == "" {
		return new(true), nil
	}
	return new(false), []types.Tag{{Key: new("Name"), Value: &snapshot}, {Key: new(graph.FinalSnapshotTag), Value: &snapshot}}
}

// refused is FSx's code for nearly every refusal.
const refused = "BadRequest"
