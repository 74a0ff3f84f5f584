//go:build moto

package moto

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/apigateway"
	"github.com/aws/aws-sdk-go-v2/service/apigatewayv2"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront"
	"github.com/aws/aws-sdk-go-v2/service/cloudfront/types"
	cognito "github.com/aws/aws-sdk-go-v2/service/cognitoidentityprovider"
	"github.com/aws/aws-sdk-go-v2/service/wafv2"
	waf "github.com/aws/aws-sdk-go-v2/service/wafv2/types"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/graph"
)

func TestAPIs(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, v2, pools := t.Context(), apigateway.NewFromConfig(cfg), apigatewayv2.NewFromConfig(cfg), cognito.NewFromConfig(cfg)
	pool := Must(pools.CreateUserPool(ctx, &cognito.CreateUserPoolInput{PoolName: new("customers"), DeletionProtection: "ACTIVE"}))(t).UserPool
	Must(pools.CreateUserPoolDomain(ctx, &cognito.CreateUserPoolDomainInput{Domain: new("shop-login"), UserPoolId: pool.Id}))(t)
	rest := Must(c.CreateRestApi(ctx, &apigateway.CreateRestApiInput{Name: new("orders")}))(t).Id
	Must(c.CreateAuthorizer(ctx, &apigateway.CreateAuthorizerInput{RestApiId: rest, Name: new("login"), Type: "COGNITO_USER_POOLS",
		ProviderARNs: []string{*pool.Arn}}))(t)
	Must(c.CreateDomainName(ctx, &apigateway.CreateDomainNameInput{DomainName: new("api.example.com")}))(t)
	Must(c.CreateBasePathMapping(ctx,
		&apigateway.CreateBasePathMappingInput{DomainName: new("api.example.com"), RestApiId: rest, BasePath: new("orders")}))(t)
	Must(v2.CreateApi(ctx, &apigatewayv2.CreateApiInput{Name: new("shop"), ProtocolType: "HTTP"}))(t)

	g := w.Scan()
	w.Conform(g)
	w.WantUsed(w.Find(g, "customers"), "REST API orders")
	w.WantBlocked(w.Find(g, *rest), "API mapping api.example.com/orders")
	w.WantHeld(w.Plan(IDs("api.example.com/orders")), graph.Breakage, "REST API orders")
	w.RoundTrip(IDs("api.example.com/orders").Allowing(graph.Breakage))
	all := IDs(*rest, "shop", "customers", "api.example.com")
	w.WantHeld(w.Plan(all), graph.Unprotect, "customers")
	w.WantGone(w.Remove(all.Allowing(graph.Unprotect)))
}

func TestDistribution(t *testing.T) {
	w, cfg := onMoto(t)
	ctx, c, firewall := t.Context(), cloudfront.NewFromConfig(cfg), wafv2.NewFromConfig(cfg)
	Must(c.CreateOriginAccessControl(
		ctx, &cloudfront.CreateOriginAccessControlInput{OriginAccessControlConfig: &types.OriginAccessControlConfig{
			Name: new("site-access"), OriginAccessControlOriginType: "s3", SigningBehavior: "always", SigningProtocol: "sigv4"}}))(t)
	set := Must(firewall.CreateIPSet(ctx, &wafv2.CreateIPSetInput{Name: new("office"), Scope: "REGIONAL", IPAddressVersion: "IPV4",
		Addresses: []string{"192.0.2.0/24"}}))(t).Summary.ARN
	quiet := &waf.VisibilityConfig{MetricName: new("site")}
	rule := waf.Rule{Name: new("office"), VisibilityConfig: quiet, Action: &waf.RuleAction{Allow: &waf.AllowAction{}},
		Statement: &waf.Statement{IPSetReferenceStatement: &waf.IPSetReferenceStatement{ARN: set}}}
	acl := Must(firewall.CreateWebACL(ctx, &wafv2.CreateWebACLInput{Name: new("site-acl"), Scope: "REGIONAL", VisibilityConfig: quiet,
		DefaultAction: &waf.DefaultAction{Block: &waf.BlockAction{}}, Rules: []waf.Rule{rule}}))(t).Summary.ARN
	w.RoundTrip(IDs("site-access", "office", *acl))

	acl = &w.Find(w.Scan(), "site-acl").ARN
	origin := types.Origin{Id: new("site"), DomainName: new("site-files.s3.amazonaws.com"),
		S3OriginConfig: &types.S3OriginConfig{OriginAccessIdentity: new("")}}
	site := Must(c.CreateDistribution(ctx, &cloudfront.CreateDistributionInput{DistributionConfig: &types.DistributionConfig{
		CallerReference: new("site"), Comment: new("site"), Enabled: new(true), WebACLId: acl,
		Origins:              &types.Origins{Quantity: new(int32(1)), Items: []types.Origin{origin}},
		DefaultCacheBehavior: &types.DefaultCacheBehavior{TargetOriginId: origin.Id, ViewerProtocolPolicy: "allow-all"},
	}}))(t).Distribution.Id
	g := w.Scan()
	w.Conform(g)
	w.WantBlocked(w.Find(g, "office"), "web ACL site-acl")
	w.WantHeld(w.Plan(IDs(*acl).WithSubtree()), "", "a subtree never takes that")
	w.WantGone(w.Remove(IDs(*site, *acl, "office", "site-access")))
}
