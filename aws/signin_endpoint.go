package aws

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	awsmiddleware "github.com/aws/aws-sdk-go-v2/aws/middleware"
	"github.com/aws/aws-sdk-go-v2/service/sso"
	"github.com/aws/aws-sdk-go-v2/service/ssooidc"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// detour sends the calls that get credentials to the custom endpoint, if there is one. The SDK builds their clients before
// it has read the endpoint, and so would send them to AWS while every other call goes elsewhere.
type detour struct {
	endpoints map[string]*string // by service id
}

// aim records each credential service's endpoint, from the fully loaded configuration.
func (d *detour) aim(cfg aws.Config) {
	d.endpoints = map[string]*string{
		sts.ServiceID:     sts.NewFromConfig(cfg).Options().BaseEndpoint,
		sso.ServiceID:     sso.NewFromConfig(cfg).Options().BaseEndpoint,
		ssooidc.ServiceID: ssooidc.NewFromConfig(cfg).Options().BaseEndpoint,
		"Signin":          cfg.BaseEndpoint,
	}
}

func (d *detour) install(stack *middleware.Stack) error {
	const resolver = "ResolveEndpointV2"
	_, resolves := stack.Finalize.Get(resolver)
	if !resolves {
		return nil // the client for instance or container credentials has no resolver
	}
	return stack.Finalize.Insert(middleware.FinalizeMiddlewareFunc("Detour", d.redirect), resolver, middleware.After)
}

func (d *detour) redirect(ctx context.Context, in middleware.FinalizeInput, next middleware.FinalizeHandler) (
	middleware.FinalizeOutput, middleware.Metadata, error,
) {
	endpoint := d.endpoints[awsmiddleware.GetServiceID(ctx)]
	request, isHTTP := in.Request.(*smithyhttp.Request)
	if endpoint == nil || !isHTTP || strings.HasPrefix(request.URL.String(), strings.TrimSuffix(*endpoint, "/")+"/") {
		return next.HandleFinalize(ctx, in)
	}
	to, err := url.Parse(*endpoint)
	if err != nil {
		return middleware.FinalizeOutput{}, middleware.Metadata{}, fmt.Errorf("the custom endpoint is not a URL: %w", err)
	}
	request.URL.Scheme, request.URL.Host = to.Scheme, to.Host
	request.URL.Path, request.URL.RawPath = smithyhttp.JoinPath(to.Path, request.URL.Path), ""
	return next.HandleFinalize(ctx, in)
}
