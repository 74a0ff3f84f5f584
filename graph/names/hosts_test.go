package names_test

import (
	"testing"

	"unsnarl/graph/names"
)

func TestEverySpellingOfAHostIsTheSame(t *testing.T) {
	for want, spellings := range map[string][]string{
		"10.0.1.7": {"10.0.1.7", " 10.0.1.7,", "10.0.1.7.", "10.0.1.7:8080", "10.0.1.7/32", "http://10.0.1.7/health", "::ffff:10.0.1.7",
			"ip-10-0-1-7", "IP-10-0-1-7.eu-west-1.compute.internal", "ec2-user@10.0.1.7"},
		"203.0.113.9":  {"ec2-203-0-113-9.compute-1.amazonaws.com."},
		"2600:1f18::a": {"2600:1F18:0:0:0:0:0:000A", "[2600:1f18::a]:443", "https://[2600:1f18::a]/", "2600:1f18::a/128"},
		"db.c1.us-east-1.rds.amazonaws.com": {"DB.c1.us-east-1.rds.amazonaws.com.", "db.c1.us-east-1.rds.amazonaws.com:5432",
			"jdbc:postgresql://db.c1.us-east-1.rds.amazonaws.com:5432/app?ssl=true", "postgres://app:made-up@db.c1.us-east-1.rds.amazonaws.com/app"},
		"web-1.us-east-1.elb.amazonaws.com": {"dualstack.web-1.us-east-1.elb.amazonaws.com."},
		"":                                  {"", "web", "10.0.0.0/16", "two words.com", "ip-10-0-1-777", "arn:aws:s3:::a.b", "s3://a.b/key"},
	} {
		for _, spelling := range spellings {
			if got := names.Host(spelling); got != want {
				t.Errorf("%q is the host %q, want %q", spelling, got, want)
			}
		}
	}
}

func FuzzHost(f *testing.F) {
	for _, seed := range []string{"https://u:p@[::1%25eth0]:80/a", "IP-10-0-0-1.ec2.internal.", "dualstack.a.elb.amazonaws.com"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, pasted string) {
		if host := names.Host(pasted); names.Host(host) != host {
			t.Errorf("%q is the host %q, which is the host %q", pasted, host, names.Host(host))
		}
	})
}
