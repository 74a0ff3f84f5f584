// Package memorydb holds the kinds of MemoryDB.
package memorydb

import (
	"github.com/aws/aws-sdk-go-v2/service/memorydb"
	"github.com/aws/aws-sdk-go-v2/service/memorydb/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

var _ = api.Register(api.Service{
	IAM:     "memorydb",
	CLI:     "memorydb",
	Calls:   api.Limit{Burst: 20, Refill: 10},
	Sparse:  true,
	Implied: map[string][]string{"DeleteCluster": {"memorydb:CreateSnapshot"}, "CreateCluster": {"kms:CreateGrant", "kms:DescribeKey"}},
}, memorydb.NewFromConfig, inJSON)

// inJSON switches from CBOR, the SDK's default for this service, to JSON on a custom endpoint. AWS accepts both; emulators only JSON.
func inJSON(o *memorydb.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New11(schemas.AmazonMemoryDB)
	}
}

// Like ElastiCache, MemoryDB returns tags only for an available resource.
var tags = kind.TagsFrom((*memorydb.Client).ListTags, func(r *graph.Resource) *memorydb.ListTagsInput {
	return val.When(!r.Deleting, memorydb.ListTagsInput{ResourceArn: &r.ARN})
}).OrIndexed()

var retag = kind.RetagByARN((*memorydb.Client).TagResource, (*memorydb.Client).UntagResource, "ResourceArn")
