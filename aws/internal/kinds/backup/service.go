// Package backup holds the kinds of AWS Backup.
package backup

import (
	"github.com/aws/aws-sdk-go-v2/service/backup"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "backup",
	CLI:     "backup",
	Calls:   api.Limit{Burst: 15, Refill: 5},
	Implied: map[string][]string{"CreateBackupSelection": {"iam:PassRole"}},
	Worded:  map[string]error{"contains recovery points": graph.ErrInUse, "selections must be deleted": graph.ErrInUse},
	Sparse:  true,
}, backup.NewFromConfig)

// refused is AWS Backup's error code for deleting a resource that is in use.
const refused = "InvalidRequestException"

// efsPrefix starts the names of the vault and the plan that EFS makes. Their policies forbid deleting them.
const efsPrefix = "aws/efs/"

// A recovery point that is another service's snapshot has no ARN of Backup's, and its tags are the snapshot's.
var tags = kind.TagsFrom((*backup.Client).ListTags, func(r *graph.Resource) *backup.ListTagsInput {
	return val.When(r.ARN != "", backup.ListTagsInput{ResourceArn: &r.ARN})
})

var retag = kind.RetagByARN((*backup.Client).TagResource, (*backup.Client).UntagResource, "ResourceArn")
