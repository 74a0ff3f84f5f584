package widget

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func textOf(l Line) string {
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
		for _, row := range Say(Plain, test.text).Wrap(test.width) {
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
		l := Say(Plain, text.Draw(t, "first")).Add(Bad, text.Draw(t, "second"))
		width := rapid.IntRange(2, 30).Draw(t, "width")
		if got := l.Fit(width).Width(); got != width {
			t.Fatalf("fit gave %d columns", got)
		}
		all := ""
		for _, row := range l.Wrap(width) {
			all += textOf(row)
			if row.Width() > width {
				t.Fatalf("%q is too wide", textOf(row))
			}
		}
		if strings.ReplaceAll(all, " ", "") != strings.ReplaceAll(textOf(l), " ", "") {
			t.Fatalf("wrapping changed %q to %q", textOf(l), all)
		}
	})
}

func TestPagerShowsEveryRowOnTheWayBetweenChoices(t *testing.T) {
	var text Page
	for i := range 30 {
		e := Entry{Text: Say(Plain, fmt.Sprintf("head-%02d tail-%02d", i, i))}
		if i%12 == 1 {
			e.Choice = i
		}
		text.Add(e)
	}
	var p Pager
	p.Resize(11, 5)
	p.Show(text)
	seen, chosen := map[string]bool{}, map[int]bool{}
	for range 70 {
		rows, _, _ := p.window()
		for _, row := range rows {
			seen[textOf(row)] = true
		}
		chosen[p.cursor] = true
		p.Move(1)
	}
	if len(seen) != 60 || len(chosen) != 3 {
		t.Errorf("saw %d rows of 60, and %d choices of 3", len(seen), len(chosen))
	}
	if p.Chosen() != nil {
		t.Error("a choice that has scrolled out of sight can still be taken")
	}
}
