package graph_test

import (
	"testing"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
)

var undeclared = graph.Link{Weak: true, Undeclared: true, Mention: true}

func unseen(cause graph.UnseenCause, kinds ...string) []graph.Unseen {
	return []graph.Unseen{{Cause: cause, What: "settings", Why: "denied", Kinds: kinds}}
}

func TestWhatWasNotReadOrNotDeclaredRaisesADoubt(t *testing.T) {
	build := func(a *Account) *graph.Resource { return a.Loose("security-group", "group") }
	tagged := func(pair string) func(*Account, *graph.Resource) {
		return func(_ *Account, r *graph.Resource) { r.Tags = Tagged(pair) }
	}
	partly := func(cause graph.UnseenCause, kinds ...string) func(*Account, *graph.Resource) {
		return func(a *Account, _ *graph.Resource) { a.Add("build", "b").Unseen = unseen(cause, kinds...) }
	}
	farGap := func(hasText bool, deniedBy string) func(*Account, *graph.Resource) {
		return func(a *Account, _ *graph.Resource) {
			a.Kind("function").NamesAnything = hasText
			a.Gaps = []graph.Gap{{Account: "1", Region: "far", Kind: "function", Denied: true, DeniedBy: deniedBy}}
		}
	}
	judge(t, build, []judgement{
		{"a survivor names it", func(a *Account, _ *graph.Resource) {
			a.Add("thing", "note", LinkWith(graph.Uses, "group", undeclared))
		}, "suspect"},
		{"an orphan names it", func(a *Account, _ *graph.Resource) {
			a.Loose("thing", "note", LinkWith(graph.Uses, "group", undeclared))
		}, "orphan"},
		{"what a survivor names names it", func(a *Account, _ *graph.Resource) {
			a.Loose("thing", "note", LinkWith(graph.Uses, "group", undeclared))
			a.Add("thing", "other", LinkWith(graph.Uses, "note", undeclared))
		}, "suspect"},
		{"a failed read", partly(graph.ReadFailed), "suspect"},
		{"sealed text", partly(graph.TextSealed), "suspect"},
		{"a deferred read", partly(graph.ReadDeferred), "suspect"},
		{"missing evidence", partly(graph.EvidenceMissing), "suspect"},
		{"a failed read of links to other kinds", partly(graph.ReadFailed, "volume"), "orphan"},
		{"a far gap in a kind with free text", farGap(true, ""), "suspect"},
		{"a far gap in a kind without", farGap(false, ""), "orphan"},
		{"a far region that the organisation has closed", farGap(true, "a service control policy"), "orphan"},
		{"a gap in a kind that names its kind", func(a *Account, _ *graph.Resource) {
			a.Kind("thing").Names, a.Gaps = []string{"security-group"}, []graph.Gap{{Account: "1", Region: "r", Kind: "thing"}}
		}, "suspect"},
		{"sealed text of a far resource that has no link to its kind", func(a *Account, _ *graph.Resource) {
			far := a.Add("function", "f")
			a.Kind("function").NamesAnything, far.Region, far.Unseen = true, "far", unseen(graph.TextSealed)
		}, "suspect"},
		{"only a forgotten template's script names it", func(a *Account, _ *graph.Resource) {
			a.Add("thing", "template", LinkWith(graph.Uses, "group", graph.Link{Mention: true})).OrphanRule =
				&graph.OrphanRule{Reason: "nothing launches from it", UnseenUser: "a script may", Waste: true}
		}, "suspect"},
		{"unread metrics", func(_ *Account, r *graph.Resource) {
			r.Activity = &graph.Activity{State: graph.UseUnknown, Unread: true}
		}, "suspect"},
		{"not yet vetted", func(a *Account, _ *graph.Resource) { a.Settings.MustVet = true }, "suspect"},
		{"vetted", func(a *Account, r *graph.Resource) { a.Settings.MustVet, r.Vetted = true, &graph.Vetted{} }, "orphan"},
		{"vetted in part", func(_ *Account, r *graph.Resource) { r.Vetted = &graph.Vetted{Blind: []graph.Gap{{Kind: "shares"}}} }, "suspect"},
		{"Terraform's", tagged("ManagedBy=Terraform Cloud"), "suspect"},
		{"Terraform's, by a flag", tagged("Terraform=true"), "suspect"},
		{"Terraform's, by a prefix", tagged("tf:workspace=prod"), "suspect"},
		{"Terraform's, by a key", tagged("TFWorkspace=prod"), "suspect"},
		{"Terraform's, by any value", tagged("Description=Managed by Terraform"), "suspect"},
		{"Pulumi's", tagged("pulumi:stack=prod"), "suspect"},
		{"ACK's", tagged("services.k8s.aws/namespace=shop"), "suspect"},
		{"an unknown tool's", tagged("app.kubernetes.io/managed-by=argocd"), "suspect"},
		{"no tool's", tagged("managed_by=manual"), "orphan"},
		{"not Terraform's", tagged("terraform=false"), "orphan"},
		{"only named like a tool", tagged("Name=terraform"), "orphan"},
		{"the newest of its family", func(_ *Account, r *graph.Resource) {
			r.OrphanRule.ByName, r.Family = true, &graph.Family{Name: "web"}
		}, "suspect"},
		{"an older one of its family", func(a *Account, r *graph.Resource) {
			newer := a.Loose("security-group", "newer")
			newer.OrphanRule.ByName, newer.Family, newer.Created = true, &graph.Family{Name: "web"}, Today.Add(-Day)
			r.OrphanRule.ByName, r.Family, r.Created = true, newer.Family, Today.Add(-2*Day)
		}, "orphan"},
	})
}

func TestADeadOwnerOverrulesNothing(t *testing.T) {
	build := func(a *Account) *graph.Resource {
		a.Owned("vpc", "vpc")
		r := a.Owned("thing", "left")
		r.Created = Today.Add(-30 * Day)
		return r
	}
	rule := func(rule graph.OrphanRule) func(*Account, *graph.Resource) {
		rule.Reason = "nothing uses it"
		return func(_ *Account, r *graph.Resource) { r.OrphanRule = &rule }
	}
	usedAgo := func(days int) func(*Account, *graph.Resource) {
		return func(_ *Account, r *graph.Resource) {
			r.Activity = &graph.Activity{State: graph.UseUnknown, LastUsed: Today.AddDate(0, 0, -days)}
		}
	}
	judge(t, build, []judgement{
		{"nothing", func(*Account, *graph.Resource) {}, "orphan"},
		{"its kind's doubt", rule(graph.OrphanRule{UnseenUser: "a person may assume it"}), "suspect"},
		{"its kind's period", rule(graph.OrphanRule{Period: 90 * Day}), "suspect"},
		{"plain waste", rule(graph.OrphanRule{UnseenUser: "someone may want it", Waste: true, Period: 90 * Day}), "orphan"},
		{"used three weeks ago", usedAgo(21), "suspect"},
		{"used last year", usedAgo(300), "orphan"},
		{"data", func(_ *Account, r *graph.Resource) { r.Data = "3 objects" }, "suspect"},
		{"data that its kind calls an orphan", func(_ *Account, r *graph.Resource) {
			r.Data, r.OrphanRule = "8 GiB", &graph.OrphanRule{Reason: "it is attached to nothing"}
		}, "orphan"},
		{"a backup", func(a *Account, _ *graph.Resource) { a.Kind("thing").Backup = true }, "suspect"},
		{"a tool's tag", func(_ *Account, r *graph.Resource) { r.Tags["velero.io/backup"] = "nightly" }, "suspect"},
	})
}

func TestWhatOnlyWasteNeedsIsASuspect(t *testing.T) {
	build := func(a *Account) *graph.Resource {
		a.Add("build", "template", Link(graph.Uses, "image")).OrphanRule = &graph.OrphanRule{Reason: "unused", UnseenUser: "a script"}
		a.Loose("thing", "image", Link(graph.Blocks, "snapshot"))
		return a.Loose("volume", "snapshot")
	}
	judge(t, build, []judgement{
		{"nothing else", func(*Account, *graph.Resource) {}, "suspect"},
		{"the template is in use", func(a *Account, _ *graph.Resource) { a.Add("thing", "group", Link(graph.Uses, "template")) }, "neither"},
		{"the image is in use", func(a *Account, _ *graph.Resource) { a.Add("thing", "other", Link(graph.Uses, "image")) }, "neither"},
	})
}

func TestOnlyAnUnreadSurvivorThatCouldHoldItNeedsGaps(t *testing.T) {
	for _, c := range []struct {
		name        string
		unseen      []graph.Unseen
		namedInText bool
		held        bool
	}{
		{"failed", unseen(graph.ReadFailed), false, true},
		{"failed, of other kinds", unseen(graph.ReadFailed, "volume"), false, false},
		{"sealed", unseen(graph.TextSealed), false, false},
		{"sealed, and it is found by name", unseen(graph.TextSealed), true, true},
		{"evidence", unseen(graph.EvidenceMissing), true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := NewAccount()
			a.Kind("security-group").NamedInText = c.namedInText
			a.Add("security-group", "group")
			a.Add("build", "b").Unseen = c.unseen
			if c.held {
				WantHeld(t, a.Plan(t, Named("group")), "group", graph.ObjectUnreadUser)
				WantPlanned(t, a.Plan(t, Named("group"), Allow(graph.Gaps)), "group")
			} else {
				WantPlanned(t, a.Plan(t, Named("group")), "group")
			}
			WantPlanned(t, a.Plan(t, Named("group", "b")), "b group")
		})
	}
}
