package policy

import (
	"slices"
	"testing"

	"unsnarl/aws/internal/val"
)

const (
	worker  = `"arn:aws:iam::123456789012:role/worker"`
	admin   = `"arn:aws:iam::123456789012:role/admin"`
	deleted = `"AROAJQABLZS4A3QDU576Q"`
)

func document(effect, field, principals string) *string {
	return new(`{"Statement":[{"Effect":"` + effect + `","` + field + `":{"AWS":` + principals + `}}]}`)
}

func TestWithoutDeletedAllowsAndDeniesTheSame(t *testing.T) {
	for _, c := range []struct{ given, want *string }{
		{document("Allow", "Principal", worker), document("Allow", "Principal", worker)},
		{document("Allow", "Principal", "["+deleted+","+worker+"]"), document("Allow", "Principal", "["+worker+"]")},
		{document("Allow", "Principal", deleted), nil},
		{document("Deny", "NotPrincipal", deleted), new(`{"Statement":[{"Effect":"Deny","Principal":"*"}]}`)},
		{document("Allow", "Principal", "["+deleted+",123456789012]"), document("Allow", "Principal", "["+deleted+",123456789012]")},
		{nil, nil},
	} {
		if got := WithoutDeleted(c.given); val.Str(got) != val.Str(c.want) {
			t.Errorf("%s became %s, want %s", val.Str(c.given), val.Str(got), val.Str(c.want))
		}
	}
}

func TestForgotTellsALostPrincipalFromAnEdit(t *testing.T) {
	was := document("Allow", "Principal", "["+worker+","+admin+"]")
	for now, want := range map[*string]bool{
		was: false,
		document("Allow", "Principal", "["+admin+","+deleted+"]"): true,
		document("Allow", "Principal", deleted):                   false,
		document("Deny", "Principal", "["+admin+","+deleted+"]"):  false,
	} {
		if Forgot(was, now) != want {
			t.Errorf("Forgot is %t of %s", !want, *now)
		}
	}
}

func TestNamedHasDeniedPrincipalsAndIDsInConditions(t *testing.T) {
	got := Named(new(`{"Statement":{"Effect":"Deny","NotPrincipal":{"AWS":` + admin + `},
		"Condition":{"StringNotLike":{"aws:userId":"AROAJQABLZS4A3QDU576Q:*"}}}}`))
	if want := []string{"AROAJQABLZS4A3QDU576Q", "arn:aws:iam::123456789012:role/admin"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
