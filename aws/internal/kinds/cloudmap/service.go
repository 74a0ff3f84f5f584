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
	// Cloud Map creates an instance's DNS records and health check with the caller's permissions.
	Implied: map[string][]string{"RegisterInstance": {"route53:ChangeResourceRecordSets", "route53:CreateHealthCheck",
		"route53:GetHealthCheck", "route53:UpdateHealthCheck", "ec2:DescribeInstances"}},
}, servicediscovery.NewFromConfig, inJSON)

// inJSON switches from CBOR, the SDK's default for this service, to JSON on a custom endpoint. AWS accepts both; emulators only JSON.
func inJSON(o *servicediscovery.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New11(schemas.Route53AutoNaming_v20170314)
	}
}
