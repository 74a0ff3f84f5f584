package names

import "testing"

func TestKindOf(t *testing.T) {
	const at = ":us-east-1:123456789012:"
	for ref, want := range map[string]string{
		"":                             "",
		"vpc-1a2b3c4d":                 "vpc",
		"tgw-attach-0123456789abcdef0": "transit-gateway-attachment",
		"vpce-svc-0123456789abcdef0":   "endpoint-service",
		"vpc-1a2b3c4":                  "",
		"my-vpc-1a2b3c4d":              "",
		"arn:aws:ec2":                  "",

		"arn:aws-cn:ec2:cn-north-1:123456789012:natgateway/nat-1a2b3c4d": "nat-gateway",
		"arn:aws-us-gov:iam::123456789012:role/path/r":                   "iam-role",
		"arn:aws:elasticloadbalancing" + at + "loadbalancer/a":           "classic-load-balancer",
		"arn:aws:elasticloadbalancing" + at + "loadbalancer/net/a/1":     "load-balancer",
		"arn:aws:logs" + at + "log-group:/aws/x:*":                       "log-group",
		"arn:aws:logs" + at + "log-group:x:log-stream:y":                 "",
		"arn:aws:rds" + at + "cluster-pg:x":                              "db-cluster-parameter-group",
		"arn:aws:sns" + at + "topic":                                     "sns-topic",
		"arn:aws:sns" + at + "topic:subscription":                        "sns-subscription",
		"arn:aws:s3:::bucket":                                            "s3-bucket",
		"arn:aws:s3:::bucket/key":                                        "",
		"arn:aws:apigateway:us-east-1::/domainnames/example.com":         "api-domain",
	} {
		if got := KindOf(ref); got != want {
			t.Errorf("KindOf(%q) = %q, want %q", ref, got, want)
		}
	}
}

func TestARNPatterns(t *testing.T) {
	rule := Entry{Kind: "rule", ARNs: "events:rule/**"}
	l := newLookups([]Entry{rule, rule, {Kind: "acl", ARNs: "wafv2:*/webacl/**"}, {Kind: "api", ARNs: "apigateway:/restapis/*"}})
	for ref, want := range map[string]string{
		"arn:aws:events:us-east-1:123456789012:rule/bus/r":         "rule",
		"arn:aws:wafv2:us-east-1:123456789012:regional/webacl/a/1": "acl",
		"arn:aws:wafv2:us-east-1:123456789012:regional/ipset/a/1":  "",
		"arn:aws:apigateway:us-east-1::/restapis/abc":              "api",
		"arn:aws:apigateway:us-east-1::/restapis/abc/stages/prod":  "",
	} {
		a, _ := ParseARN(ref)
		if got := l.kindOfARN(a); got != want {
			t.Errorf("%s is a %q, want %q", ref, got, want)
		}
	}
}
