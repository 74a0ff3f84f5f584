package tui

import (
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"unicode/utf8"

	"unsnarl/aws/sim"
)

var (
	// The tutorial puts what to press or type in <kbd>, and what then appears in a text block.
	tutorialStep   = regexp.MustCompile("(?s)<kbd>(.*?)</kbd>|```text\n(.*?)```")
	elapsedSeconds = regexp.MustCompile(`\bin \d+ s\b`)
)

// obey presses a key by the tutorial's name for it, or types a text, and waits for all that this starts.
func (e *explorer) obey(input string) {
	e.t.Helper()
	switch {
	case input == "↓":
		e.press("down")
	case namedKeys[input] != 0 || utf8.RuneCountInString(input) == 1:
		e.press(input)
	default:
		e.write(input)
	}
	e.until("the review", func() bool { d := e.dialog(); return d == nil || d.review == nil || !d.review.planning })
	e.rest()
}

// shows checks the lines of a screen in the tutorial. "..." stands for lines left out, and a run may take any number of seconds.
func (e *explorer) shows(lines string) {
	e.t.Helper()
	loose := func(text string) string { return elapsedSeconds.ReplaceAllString(flowing(text), "in N s") }
	for excerpt := range strings.SplitSeq(lines, "\n...\n") {
		if !strings.Contains(loose(e.screen()), loose(excerpt)) {
			e.t.Fatalf("the tutorial shows\n%s\nbut the screen is\n%s", excerpt, e.screen())
		}
	}
}

func TestTheTutorialsKeysLeadToItsScreens(t *testing.T) {
	page, err := os.ReadFile("../docs/tutorial.md")
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		e := explore(t, sim.Demo(), Options{})
		e.rest()
		for _, step := range tutorialStep.FindAllStringSubmatch(string(page), -1) {
			if input, screen := step[1], step[2]; input != "" {
				e.obey(input)
			} else {
				e.shows(screen)
			}
		}
		if !e.exited {
			t.Errorf("the tutorial's last key did not quit:\n%s", e.screen())
		}
	})
}
