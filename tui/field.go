package tui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
)

const fieldLimit = 400

// field is one line of typed text. It never reads the clipboard, so what
// confirms a plan can only have been typed.
type field struct {
	text []rune
	at   int
}

func (f *field) String() string { return string(f.text) }

func (f *field) insert(text string) {
	runes := []rune(text)
	runes = runes[:min(len(runes), fieldLimit-len(f.text))]
	f.text = slices.Insert(f.text, f.at, runes...)
	f.at += len(runes)
}

func (f *field) erase(from, to int) {
	from, to = max(0, from), min(to, len(f.text))
	f.text, f.at = slices.Delete(f.text, from, to), from
}

// press edits the text with the keys that a shell has.
func (f *field) press(key tea.KeyPressMsg) {
	switch key.String() {
	case "left", "ctrl+b":
		f.at = max(0, f.at-1)
	case "right", "ctrl+f":
		f.at = min(len(f.text), f.at+1)
	case "home", "ctrl+a":
		f.at = 0
	case "end", "ctrl+e":
		f.at = len(f.text)
	case "backspace", "ctrl+h":
		f.erase(f.at-1, f.at)
	case "delete":
		f.erase(f.at, f.at+1)
	case "ctrl+u":
		f.erase(0, f.at)
	case "ctrl+w":
		before := strings.TrimRight(string(f.text[:f.at]), " ")
		f.erase(len([]rune(before[:strings.LastIndexByte(before, ' ')+1])), f.at)
	default:
		f.insert(key.Text)
	}
}

// draw shows the text with its caret, which stays within the width.
func (f *field) draw(t tone, width int) line {
	before, caret, after := f.text[:f.at], " ", ""
	for len(before) > 0 && say(t, string(before)).width() >= width {
		before = before[1:]
	}
	if f.at < len(f.text) {
		caret, after = string(f.text[f.at]), string(f.text[f.at+1:])
	}
	return say(t, string(before)).add(badge, caret).add(t, after)
}
