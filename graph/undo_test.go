package graph

import (
	"testing"
	"time"
)

func TestNewIDsAreCarriedAsWholeWords(t *testing.T) {
	const balancer = "arn:aws:elasticloadbalancing:us-east-1:123456789012:loadbalancer/"
	was := &Resource{Key: Key{ID: balancer + "app/web/1111"}, ARN: balancer + "app/web/1111", Aliases: []string{"Web-1.elb.amazonaws.com"}}
	now := &Resource{Key: Key{ID: balancer + "app/web/2222"}, ARN: balancer + "app/web/2222", Aliases: []string{"Web-2.elb.amazonaws.com"}}
	r := newRenames(renamesOf(was, now))
	r.add(map[string]string{"sg-0000000a": "sg-0000000b", "sg-0000000b": "sg-0000000c", "family/web:1": "family/web:7"})
	for old, want := range map[string]string{
		`{"Arn":"` + was.ARN + `"}`:          `{"Arn":"` + now.ARN + `"}`,
		"LoadBalancer=app/web/1111":          "LoadBalancer=app/web/2222",
		"dualstack.web-1.elb.amazonaws.com.": "dualstack.web-2.elb.amazonaws.com.",
		"sg-0000000a,sg-0000000b":            "sg-0000000b,sg-0000000c",
		"family/web:10 xsg-0000000a":         "family/web:10 xsg-0000000a",
		"family/web:1":                       "family/web:7",
	} {
		if got := r.text(old); got != want {
			t.Errorf("%s became %s, want %s", old, got, want)
		}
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
