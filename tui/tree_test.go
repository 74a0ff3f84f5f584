package tui

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"
	"pgregory.net/rapid"

	"unsnarl/graph"
)

// still is an account that never changes, and whose scan reports and then waits for a release.
type still struct {
	Backend
	inventory, early graph.Inventory
	release          chan error
}

func (still) Vet(context.Context, graph.Vetting) []*graph.Resource { return nil }

func (s still) Scan(ctx context.Context, progress func(graph.ScanProgress)) (graph.Inventory, error) {
	if s.release == nil {
		return s.inventory, nil
	}
	progress(graph.ScanProgress{Done: 1, Total: 2, SoFar: func() graph.Inventory { return s.early }})
	select {
	case err := <-s.release:
		return s.inventory, err
	case <-ctx.Done():
		return graph.Inventory{}, ctx.Err()
	}
}

// blocking makes an account from words such as "a>b": a blocks b.
func blocking(links string) graph.Inventory {
	inv := graph.Inventory{
		Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}},
		Kinds:    []graph.Kind{{Name: "box", Noun: "box", Verb: "delete", Touches: []string{"box"}}},
	}
	box := func(id string) *graph.Resource {
		if i := slices.IndexFunc(inv.Resources, func(r *graph.Resource) bool { return r.ID == id }); i >= 0 {
			return inv.Resources[i]
		}
		key := graph.Key{Account: "1", Region: "r", Kind: "box", ID: id}
		inv.Resources = append(inv.Resources, &graph.Resource{Key: key, Tags: map[string]string{"set": "x"}})
		return inv.Resources[len(inv.Resources)-1]
	}
	for _, link := range strings.Fields(links) {
		a, b, _ := strings.Cut(link, ">")
		box(a).Links = append(box(a).Links, graph.Link{Relation: graph.Blocks, To: graph.Ref{ID: box(b).ID}, Why: "{a} holds {b}"})
	}
	return inv.AllListed()
}

// outlineOf writes the rows as dots for depth, ids, and ^ for a reference.
func outlineOf(t *tree) string {
	var words []string
	for _, r := range t.rows {
		word := strings.Repeat(".", int(r.depth)) + r.node().ID
		if r.repeat {
			word += "^"
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestRows(t *testing.T) {
	const diamond = "b>a c>a d>b d>c e>d"
	for _, test := range []struct{ name, links, keys, rows, cursor string }{
		{"a repeat is a reference", diamond, "E", "a .b ..d ...e .c ..d^", "a"},
		{"a reference can be opened", diamond, "E end right", "a .b ..d ...e .c ..d ...e", "d"},
		{"by hand a resource is under each parent", diamond, "right end right up right", "a .b ..d .c ..d", "b"},
		{"a cycle ends", "a>b b>a", "E end right", "a .b ..a^", "a"},
		{"left shuts and then climbs", diamond, "E down left left", "a .b .c ..d^", "a"},
		{"collapsing keeps the ancestor", diamond + " y>z", "E end W", "a z", "z"},
		{"a filter keeps ancestors", "one>top two>top leaf>two", "/ l e a", "top .two ..leaf", "leaf"},
		{"lifting it keeps the resource", "one>top two>top leaf>two", "/ l e a esc", "top .one .two ..leaf", "leaf"},
		{"a match opens in full", "one>top two>top leaf>two", "/ t w o enter right", "top .two ..leaf", "two"},
		{"n finds a leaf", diamond, "n", "a .b ..d ...e .c ..d^", "e"},
		{"and stays in its subtree", "b>a y>z", "n n", "a .b z", "b"},
		{"a jump opens the way", diamond, "f down enter", "a .b .c", "c"},
		{"and comes back", diamond, "f down enter b", "a .b .c", "a"},
	} {
		t.Run(test.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				e := start(t, Options{Backend: still{inventory: blocking(test.links)}})
				e.rest()
				e.press("5 " + test.keys)
				if got, on := outlineOf(e.tree), e.tree.current().node().ID; got != test.rows || on != test.cursor {
					t.Errorf("got %q on %s, want %q on %s", got, on, test.rows, test.cursor)
				}
			})
		})
	}
}

func TestRowsStreamInAsPending(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account := still{inventory: blocking("b>a y>z"), early: blocking("y>z"), release: make(chan error)}
		account.early.Gaps = []graph.Gap{{Account: "1", Region: "r", Kind: "box", Pending: true}}
		e := start(t, Options{Backend: account})
		e.sees("unsnarl", "Looking at the account")
		e.pass(time.Second)
		e.press("5 right down d")
		e.sees("scanning 1/2", "box y pending", "until the scan is done")
		e.lacks("unknown")
		e.lacks("gap")
		account.release <- nil
		e.rest()
		e.sees("box a 1 blocker")
		e.isOn("box y")
	})
}

func TestAFailedFirstScanQuitsAndALaterOneDoesNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		account, expired := still{inventory: blocking("b>a"), release: make(chan error, 1)}, errors.New("the login has expired")
		account.release <- expired
		e := start(t, Options{Backend: account})
		if e.rest(); !e.exited || e.err != expired {
			t.Fatalf("exited %v with %v", e.exited, e.err)
		}

		account.release <- nil
		e = start(t, Options{Backend: account})
		e.rest()
		account.release <- expired
		e.press("5 r")
		e.rest()
		e.sees("The scan failed", "the login has expired")
		e.press("esc")
		if e.sees("box a"); e.exited {
			t.Error("it quit")
		}
	})
}

func TestFinalSnapshotsCanBeToggled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inv := blocking("b>a")
		inv.Kinds[0].Snapshot = graph.SnapshotDefault
		e := start(t, Options{Backend: still{inventory: inv}})
		e.rest()
		e.find("b")
		e.ask("d")
		e.sees("delete box b, after a final snapshot", "F final snapshots")
		e.ask("F")
		e.sees("No final snapshot is taken")
		e.lacks("after a final snapshot")
	})
}

func TestMouse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := start(t, Options{Backend: still{inventory: blocking("b>a c>a d>a e>a y>z")}})
		e.rest()
		click := func(x, y int) { e.send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}) }
		click(strings.Index(strings.Split(e.screen(), "\n")[1], "All"), 1)
		click(20, bodyTop+1)
		e.isOn("box z")
		click(2, bodyTop)
		e.sees("box e")
		e.send(tea.MouseWheelMsg{X: 5, Y: bodyTop, Button: tea.MouseWheelDown})
		e.isOn("box d")
	})
}

func TestTheCursorShowsWithoutColour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := start(t, Options{Backend: still{inventory: blocking("b>a y>z")}})
		e.rest()
		e.send(tea.ColorProfileMsg{Profile: colorprofile.ASCII})
		e.press("5")
		const reverse = "\x1b[7m"
		rows := strings.Split(e.View().Content, "\n")
		if !strings.Contains(rows[bodyTop], reverse) || strings.Contains(rows[bodyTop+1], reverse) {
			t.Errorf("only the cursor's row should be reversed: %q", rows[bodyTop:bodyTop+2])
		}
	})
}

// Every frame is checked against the terminal's size as it is drawn.
func TestAnyKeysAtAnySize(t *testing.T) {
	keys := strings.Fields("up down down down left right right pgdown home end e E W n f b tab 1 3 4 5 6 o A / s esc esc enter i J K v c " +
		"space d D t x r ! ? a backspace")
	rapid.Check(t, func(rt *rapid.T) {
		script := rapid.SliceOfN(rapid.SampledFrom(keys), 20, 60).Draw(rt, "keys")
		width, height := rapid.IntRange(0, 130).Draw(rt, "width"), rapid.IntRange(0, 26).Draw(rt, "height")
		synctest.Test(t, func(t *testing.T) {
			e := start(t, Options{Backend: still{inventory: blocking("b>a c>a d>b d>c e>d f>g g>f 1>e 2>e 3>e 4>e 5>e 6>e 7>e 8>e")}})
			e.resize(width, height)
			for i, key := range script {
				if e.press(key); i%4 == 0 {
					e.pass(time.Second)
				}
			}
		})
	})
}
