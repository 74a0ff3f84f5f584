package tui

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

var namedKeys = map[string]rune{
	"up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft, "right": tea.KeyRight, "pgup": tea.KeyPgUp, "pgdown": tea.KeyPgDown,
	"home": tea.KeyHome, "end": tea.KeyEnd, "enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab,
	"backspace": tea.KeyBackspace, "delete": tea.KeyDelete,
}

// keyPresses reads keys as the bindings name them, separated by spaces.
func keyPresses(names string) []tea.KeyPressMsg {
	var keys []tea.KeyPressMsg
	for _, name := range strings.Fields(names) {
		var key tea.KeyPressMsg
		if rest, ok := strings.CutPrefix(name, "ctrl+"); ok {
			name, key.Mod = rest, tea.ModCtrl
		} else if rest, ok := strings.CutPrefix(name, "shift+"); ok {
			name, key.Mod = rest, tea.ModShift
		}
		if name == "space" {
			name = " "
		}
		if key.Code = namedKeys[name]; key.Code == 0 {
			if key.Code = []rune(name)[0]; key.Mod == 0 {
				key.Text = name
			}
		}
		keys = append(keys, key)
	}
	return keys
}

// explorer drives a model as a program would: commands run on goroutines of
// their own, and their messages reach Update one at a time. It lives in a
// synctest bubble, so AWS's minutes pass at once.
type explorer struct {
	*model
	t      *testing.T
	inbox  chan tea.Msg
	exited bool
	copied string
}

// start opens the explorer at 80x24. It does not wait for the scan.
func start(t *testing.T, opts Options) *explorer {
	_, opts.Offline = opts.Backend.(still)
	ctx, cancel := context.WithCancel(t.Context())
	e := &explorer{model: newModel(ctx, opts), t: t, inbox: make(chan tea.Msg, 1024)}
	t.Cleanup(func() {
		cancel()
		time.Sleep(time.Minute) // lets the last ticks end
	})
	e.spawn(e.Init())
	return e
}

func (e *explorer) spawn(cmd tea.Cmd) {
	if cmd != nil {
		go func() { e.inbox <- cmd() }()
	}
}

func (e *explorer) deliver(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			e.spawn(cmd)
		}
	case tea.QuitMsg:
		e.exited = true
	default:
		if strings.HasSuffix(fmt.Sprintf("%T", msg), "setClipboardMsg") {
			e.copied = fmt.Sprint(msg)
		}
		_, cmd := e.Update(msg)
		e.spawn(cmd)
	}
}

// send delivers a message, and all that follows from it without time passing.
func (e *explorer) send(msg tea.Msg) {
	e.t.Helper()
	e.deliver(msg)
	for synctest.Wait(); len(e.inbox) > 0; synctest.Wait() {
		e.deliver(<-e.inbox)
	}
	e.screen()
}

func (e *explorer) press(keys string) {
	e.t.Helper()
	for _, key := range keyPresses(keys) {
		e.send(key)
	}
}

func (e *explorer) write(text string) {
	e.t.Helper()
	for _, r := range text {
		e.send(tea.KeyPressMsg{Code: r, Text: string(r)})
	}
}

func (e *explorer) resize(width, height int) {
	e.t.Helper()
	e.send(tea.WindowSizeMsg{Width: width, Height: height})
}

func (e *explorer) pass(d time.Duration) {
	for over := time.After(d); ; {
		select {
		case msg := <-e.inbox:
			e.deliver(msg)
		case <-over:
			e.send(nil)
			return
		}
	}
}

func (e *explorer) until(what string, done func() bool) {
	e.t.Helper()
	for began := time.Now(); !done(); e.pass(time.Second) {
		if time.Since(began) > 10*time.Minute {
			e.t.Fatalf("waited in vain for %s:\n%s", what, e.screen())
		}
	}
}

// rest waits until no scan or run is left, and a dialog would hear keys.
func (e *explorer) rest() {
	e.t.Helper()
	e.until("rest", func() bool { return e.scan == nil && !e.switching && !e.building && len(e.running()) == 0 })
	e.pass(time.Second)
}

// screen returns the frame as text, and fails the test if it does not fit the terminal.
func (e *explorer) screen() string {
	e.t.Helper()
	text := ansi.Strip(e.View().Content)
	rows := strings.Split(text, "\n")
	if len(rows) != max(1, e.height) {
		e.t.Fatalf("the frame has %d rows on a terminal of %d:\n%s", len(rows), e.height, text)
	}
	for _, row := range rows {
		if ansi.StringWidth(row) > e.width {
			e.t.Fatalf("a row is wider than %d columns: %q", e.width, row)
		}
	}
	return text
}

// flowing joins wrapped lines, so that a sentence is found wherever it breaks.
func flowing(text string) string { return strings.Join(strings.Fields(text), " ") }

func (e *explorer) sees(texts ...string) {
	e.t.Helper()
	for _, text := range texts {
		if !strings.Contains(flowing(e.screen()), text) {
			e.t.Fatalf("%q is not on the screen:\n%s", text, e.screen())
		}
	}
}

func (e *explorer) lacks(text string) {
	e.t.Helper()
	if strings.Contains(flowing(e.screen()), text) {
		e.t.Fatalf("%q is on the screen:\n%s", text, e.screen())
	}
}

// cursorRow returns the first line of the screen that carries the cursor.
func (e *explorer) cursorRow() string {
	for row := range strings.SplitSeq(e.screen(), "\n") {
		if strings.HasPrefix(row, "▌") {
			return row
		}
	}
	return ""
}

func (e *explorer) isOn(text string) {
	e.t.Helper()
	if !strings.Contains(e.cursorRow(), text) {
		e.t.Fatalf("the cursor is not on %q:\n%s", text, e.screen())
	}
}

// goTo moves down from the top to the first row that shows some text.
func (e *explorer) goTo(text string) {
	e.t.Helper()
	e.press("home")
	for tries := 0; tries < 200 && !strings.Contains(e.cursorRow(), text); tries++ {
		e.press("down")
	}
	e.isOn(text)
}

// find goes to a resource by pasting its id.
func (e *explorer) find(id string) {
	e.t.Helper()
	e.send(tea.PasteMsg{Content: id})
	if n := e.tree.current().node(); n == nil || n.ID != id {
		e.t.Fatalf("pasting %s did not find it:\n%s", id, e.screen())
	}
}

// ask presses a key that opens a review, and waits until it can be answered.
func (e *explorer) ask(key string) {
	e.t.Helper()
	e.press(key)
	e.planned()
}

func (e *explorer) planned() {
	e.t.Helper()
	e.until("a plan", func() bool { d := e.dialog(); return d != nil && d.review != nil && !d.review.planning })
	e.pass(time.Second)
}

func (e *explorer) consent(row string) {
	e.t.Helper()
	e.goTo(row)
	e.ask("space")
}

// confirm answers the review as its prompt says.
func (e *explorer) confirm() {
	e.t.Helper()
	if phrase := regexp.MustCompile(`type (\w+ \d+) and enter`).FindStringSubmatch(e.screen()); phrase != nil {
		e.write(phrase[1])
		e.press("enter")
	} else {
		e.sees(" y ")
		e.press("y")
	}
}
