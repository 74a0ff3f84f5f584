package graph

import (
	"testing"
	"time"
)

func TestANewIDReplacesAWholeValueOrAWholePartOfAnARN(t *testing.T) {
	const (
		balancer = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/"
		ec2      = "arn:aws:ec2:us-east-1:123456789012:"
		logs     = "arn:aws:logs:us-east-1:123456789012:log-group:"
		old, new = "app/web/1111111111111111", "app/web/2222222222222222"
	)
	here := Key{Region: "us-east-1"}
	was := &Resource{Key: Key{ID: balancer + old}, ARN: balancer + old, Aliases: []string{"Web-1.elb.amazonaws.com"}}
	now := &Resource{Key: Key{ID: balancer + new}, ARN: balancer + new, Aliases: []string{"Web-2.elb.amazonaws.com"}}
	r := newRenames()
	r.add(Item{Key: here, ARN: was.ARN}, renamesOf(was, now))
	r.add(Item{Key: here, ARN: ec2 + "security-group/sg-0000000a"}, map[string]string{"sg-0000000a": "sg-0000000b"})
	r.add(Item{Key: here, ARN: ec2 + "security-group/sg-0000000b"}, map[string]string{"sg-0000000b": "sg-0000000c"})
	r.add(Item{Key: here}, map[string]string{"webshop:1": "webshop:7"})
	carried := func(region, text string) string {
		return string(r.carry(&Resource{Key: Key{Region: region}, Raw: []byte(text)}).Raw)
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

func TestParkUntil(t *testing.T) {
	now := time.Date(2026, 3, 2, 23, 0, 0, 0, time.UTC)
	for period, want := range map[string]string{
		"14d": "2026-03-16", "2W": "2026-03-16", "3 days": "2026-03-05", "2026-04-01": "2026-04-01",
		"": "", "0d": "", "-3d": "", "12h": "", "14": "", "2026-03-02": "", "01/04/2026": "", "99999999999d": "",
	} {
		until, err := ParkUntil(period, now)
		if (err != nil) != (want == "") || err == nil && until.Format(time.DateOnly) != want {
			t.Errorf("%q: got %v, %v; want %q", period, until, err, want)
		}
	}
}
