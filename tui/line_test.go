package tui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"
)

func textOf(l line) string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

func TestWrap(t *testing.T) {
	for _, test := range []struct {
		text  string
		width int
		want  []string
	}{
		{"fits", 4, []string{"fits"}},
		{"breaks between words", 14, []string{"breaks between", "words"}},
		{"arn:aws:iam::1:role/x", 8, []string{"arn:aws:", "iam::1:r", "ole/x"}},
		{"本番環境です", 5, []string{"本番", "環境", "です"}},
	} {
		var got []string
		for _, row := range say(plain, test.text).wrap(test.width) {
			got = append(got, strings.TrimRight(textOf(row), " "))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q at %d: got %q, want %q", test.text, test.width, got, test.want)
		}
	}
}

func TestAnyTextFitsAndNoneIsLost(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("ab  本🙂é\u0301\x1b\n\u202e")))
	rapid.Check(t, func(t *rapid.T) {
		l := say(plain, text.Draw(t, "first")).add(bad, text.Draw(t, "second"))
		width := rapid.IntRange(2, 30).Draw(t, "width")
		if got := l.fit(width).width(); got != width {
			t.Fatalf("fit gave %d columns", got)
		}
		all := ""
		for _, row := range l.wrap(width) {
			if all += textOf(row); row.width() > width {
				t.Fatalf("%q is too wide", textOf(row))
			}
		}
		if strings.ReplaceAll(all, " ", "") != strings.ReplaceAll(textOf(l), " ", "") {
			t.Fatalf("wrapping changed %q to %q", textOf(l), all)
		}
	})
}

func TestPagerShowsEveryRowOnTheWayBetweenChoices(t *testing.T) {
	var text page
	for i := range 30 {
		e := entry{text: say(plain, fmt.Sprintf("head-%02d tail-%02d", i, i))}
		if i%12 == 1 {
			e.choose = func(*model) tea.Cmd { return nil }
		}
		text.add(e)
	}
	var p pager
	p.resize(11, 5)
	p.show(text)
	seen, chosen := map[string]bool{}, map[int]bool{}
	for range 70 {
		rows, _, _ := p.window()
		for _, row := range rows {
			seen[textOf(row)] = true
		}
		chosen[p.cursor] = true
		p.move(1)
	}
	if len(seen) != 60 || len(chosen) != 3 {
		t.Errorf("saw %d rows of 60, and %d choices of 3", len(seen), len(chosen))
	}
	if p.chosen() != nil {
		t.Error("a choice that has scrolled out of sight can still be taken")
	}
}

func TestField(t *testing.T) {
	for keys, want := range map[string]string{
		"a b left c":                   "acb",
		"a b home delete":              "b",
		"backspace a end delete":       "a",
		"a space b c space ctrl+w":     "a ",
		"a b left ctrl+u":              "b",
		"本 space 番 ctrl+w backspace x": "本x",
	} {
		var f field
		for _, key := range keyPresses(keys) {
			f.press(key)
		}
		if f.String() != want {
			t.Errorf("%s: got %q, want %q", keys, f.String(), want)
		}
	}
}
