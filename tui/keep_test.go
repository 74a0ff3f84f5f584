package tui

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// runReviewed waits for the review that enter opens, confirms it, and waits for the scan that follows.
func (e *explorer) runReviewed(sees ...string) {
	e.t.Helper()
	e.ask("enter")
	e.sees(sees...)
	e.confirm()
	e.rest()
}

func (e *explorer) node(id string) *graph.Node { return e.tree.Names[id][0] }

func TestKeepingForEveryoneUntilADate(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		volume, own := account.Volume("", 1, nil), &notebook{}
		e := explore(t, account, Options{Keeper: own})
		e.find(volume)
		e.press("L")
		e.sees("Reason", "Until", "(●) me", "tab next row")
		e.write("tax audit")
		e.press("tab")
		e.write("soon")
		e.press("enter")
		e.sees(`"soon" is no period`, "tax audit")
		e.press("ctrl+u")
		e.send(tea.PasteMsg{Content: "2000-03-01"})
		e.press("tab space")
		untouched(t, account)
		e.runReviewed("adds unsnarl:keep=tax audit")
		if keeps := e.node(volume).Keeps(); len(keeps) != 1 || !keeps[0].Shared || keeps[0].Until != "2000-03-01" || len(own.keeps) > 0 {
			t.Errorf("its keeps are %+v, and the operator's %+v", keeps, own.keeps)
		}
	})
}

func TestALapsedKeepIsRenewedOrReleased(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		lapsed := sim.Tags{graph.KeepTag: "audit", graph.KeepUntilTag: "1999-06-01"}
		renewed, released, mine := account.Volume("", 1, lapsed), account.Volume("", 1, lapsed), account.Volume("", 1, nil)
		own := &notebook{keeps: []graph.Keep{{Key: graph.Key{ID: mine}, Reason: "drill", Until: "1999-06-01"}}}
		e := explore(t, account, Options{Keeper: own, Settings: graph.Settings{Keeps: own.keeps}})
		e.find(renewed)
		e.press("L")
		e.sees("Renew or release", "(●) everyone")
		e.runReviewed(`(it was "1999-06-01")`)
		e.find(released)
		e.press("L right")
		e.runReviewed("removes unsnarl:keep=audit")
		e.find(mine)
		e.press("L enter")
		e.rest()
		for id, want := range map[string]string{renewed: "it is tagged unsnarl:keep (until 2000-03-31): audit", released: ""} {
			if e.node(id).Kept != want {
				t.Errorf("%s is kept for the reason %q, want %q", id, e.node(id).Kept, want)
			}
		}
		if n := e.node(mine); n.Lapsed() || n.KeptUntil().IsZero() || len(n.Tags) > 0 {
			t.Errorf("the operator's own keep is now %q, with the tags %q", n.Kept, n.Tags)
		}
	})
}

func TestSettingTheContactOfMarksAndUndoingIt(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		ids := []string{account.Volume("", 1, sim.Tags{"owner": "alice"}), account.Address(nil)}
		e := explore(t, account, Options{})
		for _, id := range ids {
			e.find(id)
			e.press("space")
		}
		e.press("C")
		e.write("Data Eng")
		e.runReviewed("Another tag names a contact", "type tag 2")
		if e.node(ids[0]).Contact != "data-eng" || e.node(ids[1]).Contact != "data-eng" {
			t.Errorf("the contacts are %q and %q", e.node(ids[0]).Contact, e.node(ids[1]).Contact)
		}
		e.pass(typeAhead * 2)
		e.press("esc U")
		e.rest()
		e.runReviewed("removes unsnarl:contact=Data Eng")
		if e.node(ids[0]).Contact != "alice" || e.node(ids[1]).Contact != "" {
			t.Errorf("after the undo, the contacts are %q and %q", e.node(ids[0]).Contact, e.node(ids[1]).Contact)
		}
	})
}
