// Package cloudwatch holds the kinds of CloudWatch.
package cloudwatch

import (
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatch/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:     "cloudwatch",
	CLI:     "cloudwatch",
	Calls:   api.Limit{Burst: 10, Refill: 9},
	Home:    "us-east-1",
	Implied: map[string][]string{"PutLogAlarm": {"iam:PassRole"}},
}, cloudwatch.NewFromConfig, inJSON)

// inJSON switches from CBOR, the SDK's default for this service, to JSON on a custom endpoint. AWS accepts both; emulators only JSON.
func inJSON(o *cloudwatch.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New10(schemas.GraniteServiceVersion20100801)
	}
}
