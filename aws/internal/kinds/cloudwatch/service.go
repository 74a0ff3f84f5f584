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

// inJSON is for emulators. The SDK speaks CBOR to this service, and AWS also takes JSON, which is all that they do.
func inJSON(o *cloudwatch.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New10(schemas.GraniteServiceVersion20100801)
	}
}
