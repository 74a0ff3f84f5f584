package cli

import (
	"slices"
	"testing"
)

func TestWhySaysWhatAResourceUses(t *testing.T) {
	inDemo(t, func(sh *shell) {
		// Both are asked for by ARN, which starts with a narrow look.
		for name, wanted := range map[string][]string{
			"orders-api":            {"orders-api-role", "orders-db", "orders-receipts", "orders-placed"},
			"HTTPS:443 on shop-alb": {"shop-web", "shop.example.com"},
		} {
			arn := sh.listing(0, "list", name).Resources[0].ARN
			uses := sh.listing(0, "why", arn).Resources[0].Uses
			for _, used := range wanted {
				sh.want(0, used, "why", arn)
				if !slices.ContainsFunc(uses, func(l linkJSON) bool { return l.Name == used && l.Kind != "" && l.Reason != "" }) {
					t.Errorf("%s does not use %s: %+v", name, used, uses)
				}
			}
		}
	})
}

func TestWithUsedAndSpareNewestShapeAListAndAPlanAlike(t *testing.T) {
	inDemo(t, func(sh *shell) {
		if rows := sh.listing(0, "list", "orders-fulfil", "--with-used").Resources; len(rows) != 3 {
			t.Errorf("listed %+v", rows)
		}
		sh.want(0, "used only by function orders-api", "plan", "k3x9q2m7ab", "--with-used", "--allow", "data")
		if rows := sh.listing(0, "list", "--kind", "task-definition", "--where", "checkout", "--spare-newest", "31").Resources; len(rows) != 9 ||
			rows[8].Name != "checkout:9" {
			t.Errorf("listed %+v", rows)
		}
		sh.want(0, "4 resources in 4 steps", "plan", "--kind", "image", "--spare-newest", "3", "--sweep", "--allow", "data")
		sh.want(2, "nothing is selected", "plan", "--spare-newest", "3")
		sh.want(2, "0 or more", "plan", "--kind", "image", "--spare-newest", "-1")
		sh.wantNoWrites()
		sh.want(0, "Changed the tags of 3 resources", "contact", "ops", "orders-fulfil", "--with-used", "--confirm", "123456789012")
	})
}
