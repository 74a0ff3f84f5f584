// Package cloudmap holds the kinds of Cloud Map.
package cloudmap

import (
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery"
	"github.com/aws/aws-sdk-go-v2/service/servicediscovery/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:   "servicediscovery",
	CLI:   "servicediscovery",
	Calls: api.Limit{Burst: 20, Refill: 10},
	// Cloud Map writes an instance's records and health check in the caller's name.
	Implied: map[string][]string{"RegisterInstance": {"route53:ChangeResourceRecordSets", "route53:CreateHealthCheck",
		"route53:GetHealthCheck", "route53:UpdateHealthCheck", "ec2:DescribeInstances"}},
}, servicediscovery.NewFromConfig, inJSON)

// inJSON is for emulators. The SDK speaks CBOR to this service, and AWS also takes JSON, which is all that they do.
func inJSON(o *servicediscovery.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New11(schemas.Route53AutoNaming_v20170314)
	}
}
