package text

import (
	"encoding/json"
	"testing"
)

func TestWithoutURLSecrets(t *testing.T) {
	for given, want := range map[string]string{
		"https://ci:s3cret@github.com/acme/lab.git":       "https://github.com/acme/lab.git",
		"https://s3cret@github.com/lab":                   "https://github.com/lab",
		"amqp://app:a/b@c@mq.internal":                    "amqp://mq.internal",
		"HTTP:80/health?token=s3cret":                     "HTTP:80/health",
		"see https://wiki/run?s3cret and call":            "see https://wiki/run and call",
		`{"A":"https://x/?a=1\u0026b=s3cret","B":"kept"}`: `{"A":"https://x/","B":"kept"}`,
		`"{\"A\":\"https://x/?a=s3cret\",\"B\":1}"`:       `"{\"A\":\"https://x/\",\"B\":1}"`,
	} {
		if got := WithoutURLSecrets(given); got != want {
			t.Errorf("%s became %s, want %s", given, got, want)
		}
	}
	for _, harmless := range []string{"/img/?.png", "cron(0/5 * ? * *)", "v=spf1 ip4:192.0.2.0/24 ?all", "ops@example.com",
		"docker://registry:5000/app@sha256:0f", `{"A":"https://x","B":"a@b"}`} {
		if got := WithoutURLSecrets(harmless); got != harmless {
			t.Errorf("%s became %s", harmless, got)
		}
	}
}

func FuzzWithoutURLSecrets(f *testing.F) {
	f.Add(`https://a:b@c/d?e="f"&g`)
	f.Add(`/a?b=\u0026\`)
	f.Fuzz(func(t *testing.T, value string) {
		document, _ := json.Marshal([]string{value, "kept"})
		var cut []string
		if err := json.Unmarshal([]byte(WithoutURLSecrets(string(document))), &cut); err != nil || len(cut) != 2 || cut[1] != "kept" {
			t.Errorf("%s became %s", document, WithoutURLSecrets(string(document)))
		}
	})
}
