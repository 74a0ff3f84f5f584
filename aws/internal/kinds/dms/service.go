// Package dms holds the kinds of the Database Migration Service.
package dms

import (
	dms "github.com/aws/aws-sdk-go-v2/service/databasemigrationservice"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
)

var _ = api.Register(api.Service{
	IAM:   "dms",
	CLI:   "dms",
	Calls: api.Limit{Burst: 20, Refill: 4},
}, dms.NewFromConfig)

var page = new(int32(100))

var tags = kind.TagsByARN((*dms.Client).ListTagsForResource, "ResourceArn")

var retag = kind.RetagByARN((*dms.Client).AddTagsToResource, (*dms.Client).RemoveTagsFromResource, "ResourceArn")

const inUse = "InvalidResourceStateFault"
