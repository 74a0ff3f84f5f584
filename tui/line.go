package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"unsnarl/graph"
)

// span is text in one tone. Only say makes them, so all that reaches the
// terminal has been through graph.Clean.
type span struct {
	text     string
	tone     tone
	selected bool
}

// line is one row of the screen, or text that has yet to be wrapped.
type line []span

func say(t tone, text string) line { return line(nil).add(t, text) }

func blank(width int) line { return say(plain, strings.Repeat(" ", max(0, width))) }

func ruler(width int) line { return say(rule, strings.Repeat("─", max(0, width))) }

func join(parts ...line) line { return slices.Concat(parts...) }

func (l line) add(t tone, text string) line {
	if text == "" {
		return l
	}
	return append(slices.Clip(l), span{text: graph.Clean(text), tone: t})
}

func (l line) width() int {
	width := 0
	for _, s := range l {
		width += ansi.StringWidth(s.text)
	}
	return width
}

// cut shortens the line to a width, with an ellipsis if anything is lost.
func (l line) cut(width int) line {
	if width <= 0 {
		return nil
	}
	if l.width() <= width {
		return l
	}
	var kept line
	for _, s := range l {
		w := ansi.StringWidth(s.text)
		if w >= width {
			s.text = ansi.Truncate(s.text, width-1, "") + "…"
			return append(kept, s)
		}
		kept, width = append(kept, s), width-w
	}
	return kept
}

// fit cuts or pads the line to exactly a width.
func (l line) fit(width int) line {
	l = l.cut(width)
	return join(l, blank(width-l.width()))
}

// flushRight pads the line on its left.
func (l line) flushRight(width int) line { return join(blank(width-l.width()), l) }

// spread puts left and right at the two ends of a width. The left gives way.
func spread(left, right line, width int) line {
	if len(right) == 0 {
		return left.fit(width)
	}
	return join(left.fit(width-right.width()-1), blank(1), right).fit(width)
}

func (l line) highlighted() line {
	l = slices.Clone(l)
	for i := range l {
		l[i].selected = true
	}
	return l
}

// wrap breaks the line between words, and inside those that are wider than a row.
func (l line) wrap(width int) []line {
	width = max(width, 2)
	if l.width() <= width {
		return []line{l}
	}
	rows, used := []line{nil}, 0
	put := func(s span, text string) {
		row := &rows[len(rows)-1]
		if last := len(*row) - 1; last >= 0 && (*row)[last].tone == s.tone {
			(*row)[last].text += text
		} else {
			*row = append(*row, span{text: text, tone: s.tone})
		}
		used += ansi.StringWidth(text)
	}
	for _, s := range l {
		for piece := range strings.SplitAfterSeq(s.text, " ") {
			word := strings.TrimSuffix(piece, " ")
			w := ansi.StringWidth(word)
			if used > 0 && used+w > width && (w <= width || used > width/2) {
				rows, used = append(rows, nil), 0
			}
			rest := word
			for used+ansi.StringWidth(rest) > width {
				head := ansi.Truncate(rest, width-used, "")
				if head == "" && used == 0 {
					break
				}
				put(s, head)
				rest, rows, used = rest[len(head):], append(rows, nil), 0
			}
			put(s, rest)
			if word != piece && used < width {
				put(s, " ")
			}
		}
	}
	return rows
}

// paint turns lines into the text of a frame, none wider than the terminal.
func (t *theme) paint(lines []line, width int) string {
	var b strings.Builder
	for i, l := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, s := range l.cut(width) {
			switch {
			case s.selected:
				b.WriteString(t.selected[s.tone].Render(s.text))
			case s.tone == plain:
				b.WriteString(s.text)
			default:
				b.WriteString(t.normal[s.tone].Render(s.text))
			}
		}
	}
	return b.String()
}

// exactly cuts or pads lines to a height.
func exactly(lines []line, height int) []line {
	height = max(0, height)
	return append(lines[:min(len(lines), height)], make([]line, max(0, height-len(lines)))...)
}

// meter draws how much of something is done.
func meter(done, total, width int) line {
	filled := min(width, width*done/max(1, total))
	return say(accent, strings.Repeat("━", max(0, filled))).add(rule, strings.Repeat("─", max(0, width-filled)))
}

// sentence makes a phrase from the model stand by itself.
func sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	if first := phrase[0]; first >= 'a' && first <= 'z' {
		phrase = string(first-'a'+'A') + phrase[1:]
	}
	return strings.TrimSuffix(phrase, ".") + "."
}
