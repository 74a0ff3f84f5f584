package run

import (
	"testing"

	"unsnarl/graph"
)

func TestANewIDReplacesAWholeValueOrAWholePartOfAnARN(t *testing.T) {
	const (
		balancer = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/"
		ec2      = "arn:aws:ec2:us-east-1:123456789012:"
		logs     = "arn:aws:logs:us-east-1:123456789012:log-group:"
		old, new = "app/web/1111111111111111", "app/web/2222222222222222"
	)
	here := graph.Key{Region: "us-east-1"}
	was := &graph.Resource{Key: graph.Key{ID: balancer + old}, ARN: balancer + old, Aliases: []string{"Web-1.elb.amazonaws.com"}}
	now := &graph.Resource{Key: graph.Key{ID: balancer + new}, ARN: balancer + new, Aliases: []string{"Web-2.elb.amazonaws.com"}}
	r := newRenames()
	r.add(graph.Item{Key: here, ARN: was.ARN}, renamesOf(was, now))
	r.add(graph.Item{Key: here, ARN: ec2 + "security-group/sg-0000000a"}, map[string]string{"sg-0000000a": "sg-0000000b"})
	r.add(graph.Item{Key: here, ARN: ec2 + "security-group/sg-0000000b"}, map[string]string{"sg-0000000b": "sg-0000000c"})
	r.add(graph.Item{Key: here}, map[string]string{"webshop:1": "webshop:7"})
	carried := func(region, text string) string {
		return string(r.carry(&graph.Resource{Key: graph.Key{Region: region}, Raw: []byte(text)}).Raw)
	}
	for text, want := range map[string]string{
		`{"Arn":"` + was.ARN + `"}`:                    `{"Arn":"` + now.ARN + `"}`,
		`"` + old + `/targetgroup/app/0123"`:           `"` + new + `/targetgroup/app/0123"`,
		`"dualstack.web-1.elb.amazonaws.com."`:         `"dualstack.web-2.elb.amazonaws.com."`,
		`"sg-0000000a,sg-0000000b"`:                    `"sg-0000000c,sg-0000000c"`,
		`"{\"Group\":\"sg-0000000a\"}"`:                `"{\"Group\":\"sg-0000000c\"}"`,
		`"arn:aws:ec2:*:*:security-group/sg-0000000a"`: `"arn:aws:ec2:*:*:security-group/sg-0000000c"`,
		`"webshop:1"`: `"webshop:7"`,
	} {
		if got := carried("us-east-1", text); got != want {
			t.Errorf("%s became %s, want %s", text, got, want)
		}
	}
	for _, name := range []string{`"webshop:10"`, `"xsg-0000000a"`, `"/flow/sg-0000000a"`, `"logs-sg-0000000a"`, `"rules of sg-0000000a"`,
		`"` + logs + `/flow/sg-0000000a:*"`, `"arn:aws:s3:::logs/sg-0000000a/*"`, `{"LogGroupName":"sg-0000000a"}`, `"registry/webshop:1"`} {
		if got := carried("us-east-1", name); got != name {
			t.Errorf("the name %s became %s", name, got)
		}
	}
	if got := carried("eu-west-1", `"webshop:1"`); got != `"webshop:1"` {
		t.Errorf("another region's revision became %s", got)
	}
}
