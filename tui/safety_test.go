package tui

import (
	"regexp"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

func TestBrowsingMakesNoWrite(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		lab := sim.ListenerInUse(account, "lab")
		sim.KubernetesELB(account)
		e := explore(t, account, Options{})
		for _, size := range [][2]int{{80, 24}, {160, 45}, {20, 6}, {1, 1}} {
			e.resize(size[0], size[1])
			e.press("1 E tab E tab E tab E tab E s home" + strings.Repeat(" down", 40))
			e.find(lab.Names["alb"])
			for _, key := range strings.Fields("enter f v H ! p ? d D") {
				e.press(key)
				e.pass(5 * time.Second)
				e.press("down end esc")
			}
		}
		if e.press("c"); e.copied != lab.Names["alb"] {
			t.Errorf("copied %q", e.copied)
		}
		untouched(t, account)
	})
}

func TestMarksFollowTheResource(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		small := account.Volume("", 10, sim.Tags{"Name": "a-small"})
		account.Volume("", 500, sim.Tags{"Name": "b-large"})
		e := explore(t, account, Options{Allow: []graph.Consent{graph.Data}})
		e.press("5 down space s")
		e.isOn("✓")
		e.isOn("a-small")
		account.Volume("", 900, sim.Tags{"Name": "c-newcomer"})
		before := account.Alive()
		e.press("r")
		e.rest()
		e.isOn("a-small")
		e.press("/ l a r g e enter")
		e.ask("d")
		e.sees("1 marked resource", "a-small")
		e.confirm()
		e.rest()
		removed(t, account, before, small)
	})
}

func TestOnlyADeliberateKeyConfirms(t *testing.T) {
	for name, attempt := range map[string]func(*explorer){
		"queued behind the d": func(e *explorer) { e.deliver(keyPresses("d")[0]); e.press("y y enter") },
		"held down": func(e *explorer) {
			e.press("d")
			for range 30 {
				e.pass(typeAhead / 3)
				e.press("y")
			}
		},
		"pasted":          func(e *explorer) { e.ask("d"); e.send(tea.PasteMsg{Content: "y\n"}) },
		"enter":           func(e *explorer) { e.ask("d"); e.press("enter y"); e.lacks("Review") },
		"after an escape": func(e *explorer) { e.press("d esc"); e.pass(time.Second); e.press("y") },
	} {
		t.Run(name, func(t *testing.T) {
			scenario(t, func(t *testing.T, account *sim.Account) {
				address := account.Address(nil)
				before := account.Alive()
				e := explore(t, account, Options{})
				e.find(address)
				attempt(e)
				e.rest()
				untouched(t, account)
				e.press("esc")
				e.ask("d")
				e.press("y")
				e.rest()
				removed(t, account, before, address)
			})
		})
	}
}

func TestConsentIsGivenAndTakenBackRowByRow(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		scratch := account.Volume("", 10, sim.Tags{"Name": "scratch", "set": "x"})
		account.Volume("", 10, sim.Tags{"Name": "precious", "set": "x"})
		before := account.Alive()
		e := explore(t, account, Options{})
		e.goTo("set=x")
		e.ask("d")
		e.consent("] data")
		e.consent("] volume precious")
		e.sees("[ ] volume precious", "[x] volume scratch", "Consent wanted: data.")
		e.consent("] partial")
		e.confirm()
		e.rest()
		e.press("t")
		e.sees("Kept • volume precious")
		removed(t, account, before, scratch)
	})
}

func TestTheCursorStaysOnAConsentThatBringsUpAnother(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Address(sim.Tags{"kubernetes.io/cluster/old": "owned"})
		account.Volume("", 10, sim.Tags{"Name": "old-data"})
		e := explore(t, account, Options{})
		e.press("2")
		e.goTo("cluster old")
		e.ask("d")
		e.lacks("] data")
		e.consent("] likely")
		e.sees("[ ] data")
		e.isOn("[x] likely")
	})
}

func TestABlockedRowOffersItsSubtreeAndAPartItsWhole(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		vpc := account.VPC(sim.Tags{"Name": "old"})
		account.Subnet(vpc, nil)
		e := explore(t, account, Options{})
		e.find(account.DefaultGroup(vpc))
		e.isOn("goes with old")
		e.ask("d")
		e.sees("cannot go alone", "delete VPC old", "D takes what is beneath it")
		e.ask("D")
		e.confirm()
		if e.rest(); len(account.Alive()) > 0 {
			t.Errorf("left: %v", account.Alive())
		}
	})
}

func TestAReadOnlyReviewCannotBeConfirmed(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		address := account.Address(nil)
		e := explore(t, account, Options{Backend: connect(t, account, aws.Options{ReadOnly: true})})
		e.find(address)
		e.ask("d")
		e.press("y")
		e.rest()
		if e.sees("READ-ONLY", "Steps", "Read-only, so nothing can be deleted"); len(e.jobs) > 0 {
			t.Error("a run was started")
		}
		untouched(t, account)
	})
}

func TestDriftIsShownAndScanned(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		subnet := account.Subnet(account.VPC(nil), nil)
		e := explore(t, account, Options{})
		e.press("5") // the Overview has it only while its VPC is empty
		e.find(subnet)
		e.ask("d")
		newcomer := account.Interface(subnet, nil)
		e.confirm()
		e.rest()
		e.sees("The account has changed", "new blocker", newcomer)
		e.press("esc")
		e.isOn("1 blocker")
		untouched(t, account)
	})
}

func TestAGapNamesItsActionAndCanBeRetried(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		lab := sim.ListenerInUse(account, "lab")
		lift := account.Deny("elbv2:DescribeTargetHealth")
		e := explore(t, account, Options{})
		e.find(lab.Names["listener_80"])
		e.isOn("unknown")
		e.press("!")
		e.sees("1 gap", "DescribeTargetHealth is missing")
		lift()
		e.press("r")
		e.rest()
		e.sees("Every listing that a plan relies on answered")
		e.press("esc")
		e.isOn("1 blocker")
	})
}

// draining starts a run whose first step takes five minutes.
func draining(t *testing.T, account *sim.Account) (*explorer, sim.Scenario) {
	lab := sim.ListenerInUse(account, "lab")
	account.Address(sim.Tags{"Name": "spare"})
	e := explore(t, account, Options{})
	e.find(lab.Names["listener_80"])
	e.ask("d")
	e.confirm()
	e.pass(10 * time.Second)
	return e, lab
}

func TestOnlyPlansThatDoNotOverlapRunTogether(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		e, _ := draining(t, account)
		e.ask("d")
		e.sees("overlaps the running plan")
		e.press("y esc p")
		e.sees("while a plan runs")
		e.send(tea.PasteMsg{Content: "spare"})
		e.ask("d")
		e.confirm()
		e.pass(10 * time.Second)
		e.sees("Deleting listener", "✓ Deleted")
		if e.rest(); len(e.receipts()) != 2 {
			t.Errorf("receipts: %+v", e.receipts())
		}
	})
}

func TestLeavingDuringARun(t *testing.T) {
	for _, test := range []struct {
		name   string
		leave  func(*explorer)
		atOnce bool
	}{
		{"asks first", func(e *explorer) {
			e.press("q")
			e.pass(time.Second)
			e.press("n ctrl+c")
			e.pass(time.Second)
			e.sees("Stop it and quit?", "deregister")
			e.press("y")
		}, false},
		{"a signal does not ask", func(e *explorer) { e.send(signalMsg{}) }, false},
		{"a second ctrl+c does not wait", func(e *explorer) { e.press("ctrl+c ctrl+c") }, true},
	} {
		t.Run(test.name, func(t *testing.T) {
			scenario(t, func(t *testing.T, account *sim.Account) {
				e, lab := draining(t, account)
				if test.leave(e); e.exited != test.atOnce {
					t.Fatalf("exited: %v\n%s", e.exited, e.screen())
				}
				if !test.atOnce {
					e.sees("Stopping", "In flight", "deregister")
					e.until("the exit", func() bool { return e.exited })
				}
				if receipts := e.receipts(); len(receipts) != 1 || receipts[0].Stopped == "" || receipts[0].Complete() {
					t.Errorf("receipts: %+v", receipts)
				}
				if !account.Alive()[lab.Names["listener_80"]] {
					t.Error("a new step started")
				}
			})
		})
	}
}

func TestRegionsCanBeSwitched(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		account.Address(sim.Tags{"Name": "spare"})
		e := explore(t, account, Options{})
		pick := func(region, keys string) {
			e.press("p")
			e.rest()
			e.goTo(region)
			e.press(keys)
			e.rest()
		}
		pick("eu-west-1", "enter")
		e.sees("· eu-west-1 ·")
		e.lacks("spare")
		pick("us-east-1", "space enter")
		e.sees("eu-west-1, us-east-1", "spare")
	})
}

func TestHostileNamesStayText(t *testing.T) {
	scenario(t, func(t *testing.T, account *sim.Account) {
		const hostile = "a\x1b[2J\x1b]52;c;eA==\a\r\n\u202e\u009b本番環境"
		volume := account.Volume("", 10, sim.Tags{"Name": hostile, hostile: hostile, "kubernetes.io/cluster/" + hostile: "owned"})
		account.Volume("", 10, sim.Tags{"Name": hostile})
		e := explore(t, account, Options{Allow: []graph.Consent{graph.Data}})
		check := func() {
			t.Helper()
			e.rest()
			frame := styling.ReplaceAllString(e.View().Content, "")
			if strings.ContainsFunc(frame, func(r rune) bool { return r != '\n' && text.Unprintable(r) }) || !strings.Contains(frame, `\u001b`) {
				t.Fatalf("the name is missing, or is not text: %q", frame)
			}
		}
		e.find(volume)
		for _, keys := range []string{"1", "2", "3", "4", "5", "enter", "esc v", "esc H", "esc d"} {
			e.press(keys)
			check()
		}
		e.confirm()
		check()
	})
}

var styling = regexp.MustCompile(`\x1b\[[0-9;]*m`)
