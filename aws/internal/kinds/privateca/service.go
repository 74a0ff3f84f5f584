// Package privateca holds the kinds of Private Certificate Authority.
package privateca

import (
	"github.com/aws/aws-sdk-go-v2/service/acmpca"
	"github.com/aws/aws-sdk-go-v2/service/acmpca/schemas"
	"github.com/aws/smithy-go/transport/http/protocol/awsjson"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM: "acm-pca", CLI: "acm-pca", Sparse: true,
	Calls: api.Limit{Burst: 10, Refill: 10},
}, acmpca.NewFromConfig, inJSON)

// inJSON switches from CBOR, the SDK's default for this service, to JSON on a custom endpoint. AWS accepts both; emulators only JSON.
func inJSON(o *acmpca.Options) {
	if o.BaseEndpoint != nil {
		o.Protocol = awsjson.New11(schemas.ACMPrivateCA)
	}
}
