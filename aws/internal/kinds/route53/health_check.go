package route53

import (
	"cmp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Monthly prices for an endpoint in AWS. An endpoint outside costs more, and an account's first fifty checks in AWS may be free.
const (
	priceCheck        = 0.50
	priceCheckFeature = 1.00
)

type healthCheck struct {
	types.HealthCheck
	Query string // the query string of its path, which may hold a token
}

func splitQuery(c types.HealthCheck) healthCheck {
	config := val.Of(c.HealthCheckConfig)
	path, query, found := strings.Cut(val.Str(config.ResourcePath), "?")
	if found {
		config.ResourcePath, c.HealthCheckConfig = &path, &config
	}
	return healthCheck{c, query}
}

var healthChecks = kind.List[types.HealthCheck]((*route53.Client).ListHealthChecks,
	&route53.ListHealthChecksInput{MaxItems: new(int32(1000))})

func configOf(c healthCheck) types.HealthCheckConfig { return val.Of(c.HealthCheckConfig) }

var _ = kind.Register(kind.Spec[healthCheck]{
	Kind: graph.Kind{Name: "health-check", Noun: "health check", Global: true,
		// CloudWatchAlarmConfiguration is only Route 53's copy of the alarm's settings.
		Differs: []string{"CallerReference", "HealthCheckVersion", "CloudWatchAlarmConfiguration"}, Names: kind.Addresses},
	Known:   kind.Known{ARNs: "route53:healthcheck", Terraform: "aws_route53_health_check", Stack: "AWS::Route53::HealthCheck"},
	List:    kind.Convert(healthChecks, splitQuery),
	Secrets: []string{"Query"},
	Tags:    tagsOf(types.TagResourceTypeHealthcheck),
	Describe: func(d *kind.Draft, c healthCheck) {
		config := configOf(c)
		d.ID = val.Str(c.Id)
		d.ARN = "arn:" + d.Site.Account.Partition + ":route53:::healthcheck/" + d.ID
		d.Fact("type", string(config.Type))
		d.Fact("attached_to", cmp.Or(val.Str(config.FullyQualifiedDomainName), val.Str(config.IPAddress)))
		// Skip Cloud Map's health checks: it creates and deletes one with each registered instance.
		d.Gone = strings.HasPrefix(val.Str(val.Of(c.LinkedService).ServicePrincipal), "servicediscovery.")
		if c.LinkedService != nil {
			d.Default, d.Locked = true, val.Str(c.LinkedService.ServicePrincipal)+" manages it"
		}
		d.Suspect("no record is routed by it", "a dashboard, or a record in another account, may use it")
	},
	Price:  healthCheckPrice,
	Billed: kind.Billed(kind.Uncounted("Health-Check-*")),
	Links: kind.All(
		kind.Blocks(ref.HealthCheck, "ChildHealthChecks", "{a} is calculated from {b}", func(c healthCheck) []string {
			return configOf(c).ChildHealthChecks
		}, kind.Code("HealthCheckInUse"), kind.Boundary),
		kind.Uses(ref.ElasticIP, "IPAddress", "{a} probes {b}", func(c healthCheck) []string { return val.One(configOf(c).IPAddress) }),
		kind.Refine(
			kind.Uses(ref.Alarm, "AlarmIdentifier", "{a} follows {b}", func(c healthCheck) []string {
				return val.One(val.Of(configOf(c).AlarmIdentifier).Name)
			}),
			func(_ *kind.Draft, c healthCheck, link *graph.Link) {
				link.To.Region = string(configOf(c).AlarmIdentifier.Region)
			}),
	),
	Delete: kind.Do((*route53.Client).DeleteHealthCheck, func(c healthCheck) *route53.DeleteHealthCheckInput {
		return &route53.DeleteHealthCheckInput{HealthCheckId: c.Id}
	}),
	Restore: kind.Restore[healthCheck]{Calls: kind.Make((*route53.Client).CreateHealthCheck,
		func(_ *kind.Job, c healthCheck) *route53.CreateHealthCheckInput {
			return &route53.CreateHealthCheckInput{CallerReference: callerReference(), HealthCheckConfig: c.HealthCheckConfig}
		},
		func(c *healthCheck, out *route53.CreateHealthCheckOutput) { c.HealthCheck = val.Of(out.HealthCheck) })},
	Retag: retagOf(types.TagResourceTypeHealthcheck),
})

func healthCheckPrice(c healthCheck) kind.Cost {
	config := configOf(c)
	secure := strings.HasPrefix(string(config.Type), "HTTPS")
	features := []bool{secure, config.SearchString != nil, val.Of(config.RequestInterval) == 10, val.Of(config.MeasureLatency)}
	return kind.Cost{USD: priceCheck + priceCheckFeature*float64(len(val.Where(features, func(on bool) bool { return on })))}
}
