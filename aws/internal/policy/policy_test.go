package policy_test

import (
	"net/url"
	"slices"
	"testing"

	"unsnarl/aws/internal/policy"
)

const (
	short = `{"Statement": {"Effect": "Deny", "Principal": "*", "Action": "S3:Delete*", "Sid": "a+b"}}`
	long  = `{"Statement": [{"Effect": "Allow"}, {"Effect": "Deny", "Principal": {"AWS": ["*"]}, "Action": ["s3:DeleteBucket"]}]}`
)

func TestEverySpellingOfAStatementReadsAlike(t *testing.T) {
	for _, document := range []string{short, long, url.PathEscape(short)} {
		denies := policy.Denies(&document)
		if len(denies) != 1 || !slices.Equal(denies[0].Principal.AWS, []string{"*"}) {
			t.Fatalf("%s denies %+v", document, denies)
		}
		if !denies[0].Covers("s3:DeleteBucket") || denies[0].Covers("s3:GetObject") {
			t.Errorf("%s covers the wrong actions", document)
		}
	}
}

func TestEveryoneIsAGuestUnlessAConditionNamesTheCaller(t *testing.T) {
	for condition, want := range map[string]int{
		`{}`: 1, `{"Bool":{"aws:SecureTransport":"true"}}`: 1, `{"StringEquals":{"aws:PrincipalOrgID":"o-1"}}`: 1,
		`{"StringEquals":{"AWS:SourceOwner":"1"}}`: 0, `{"ArnLike":{"aws:SourceArn":"arn:aws:sns:r:1:t"}}`: 0,
	} {
		if got := policy.Guests(new(`{"Statement":{"Effect":"Allow","Principal":"*","Condition":`+condition+`}}`), "1"); len(got) != want {
			t.Errorf("with %s the guests are %v", condition, got)
		}
	}
}

func FuzzAllows(f *testing.F) {
	f.Add(short)
	f.Add(long)
	f.Fuzz(func(t *testing.T, document string) {
		for _, s := range policy.Allows(&document) {
			if s.Covers("kms:PutKeyPolicy") && len(s.Action) == 0 || s.Effect != "Allow" {
				t.Errorf("%q allows %+v", document, s)
			}
		}
	})
}
