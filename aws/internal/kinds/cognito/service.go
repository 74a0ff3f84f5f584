// Package cognito holds the kinds of Cognito's user pools.
package cognito

import (
	cognito "github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider"

	"unsnarl/aws/internal/api"
)

var _ = api.Register(api.Service{
	IAM:     "cognito-idp",
	CLI:     "cognito-idp",
	Calls:   api.Limit{Burst: 10, Refill: 5},
	Sparse:  true,
	Implied: map[string][]string{"CreateUserPoolDomain": {"cloudfront:UpdateDistribution"}},
}, cognito.NewFromConfig)
