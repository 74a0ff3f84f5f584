// Package tagging holds the kinds of the tagging API.
package tagging

import (
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi"
	"github.com/aws/aws-sdk-go-v2/service/resourcegroupstaggingapi/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "tag",
	CLI:   "resourcegroupstaggingapi",
	Calls: api.Limit{Burst: 15, Refill: 15},
	Home:  "us-east-1",
}, resourcegroupstaggingapi.NewFromConfig, inJSON)

// inJSON switches from CBOR, the SDK's default for this service, to JSON on a custom endpoint. AWS accepts both; emulators only JSON.
func inJSON(o *resourcegroupstaggingapi.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New11(schemas.ResourceGroupsTaggingAPI_20170126)
	}
}
