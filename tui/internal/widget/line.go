// Package widget holds the parts that the explorer's screens are made of: lines of toned text, pages, a pager that
// lays out only what is visible, and the Bubbles components in the same colours. It knows nothing of AWS.
package widget

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"unsnarl/graph/text"
)

// span is text in one tone. Only Say and the components make spans, so all output has been through text.Clean.
type span struct {
	text     string
	tone     Tone
	selected bool
	// view is set for a component that styles itself. The text is then what it shows, unstyled.
	view func(*Theme) string
}

// Line is one row of the screen, or text that has yet to be wrapped.
type Line []span

func Say(t Tone, text string) Line { return Line(nil).Add(t, text) }

func Blank(width int) Line { return Say(Plain, strings.Repeat(" ", max(0, width))) }

func Ruler(width int) Line { return Say(Rule, strings.Repeat("─", max(0, width))) }

func Join(parts ...Line) Line { return slices.Concat(parts...) }

// Add returns the line with more words.
func (l Line) Add(t Tone, words string) Line {
	if words == "" {
		return l
	}
	return append(slices.Clip(l), span{text: text.Clean(words), tone: t})
}

func (l Line) Width() int {
	width := 0
	for _, s := range l {
		width += ansi.StringWidth(s.text)
	}
	return width
}

// Cut shortens the line to a width, with an ellipsis if anything is lost.
func (l Line) Cut(width int) Line {
	if width <= 0 {
		return nil
	}
	if l.Width() <= width {
		return l
	}
	var kept Line
	for _, s := range l {
		w := ansi.StringWidth(s.text)
		if w >= width {
			s.text, s.view = ansi.Truncate(s.text, width-1, "")+"…", nil
			return append(kept, s)
		}
		kept, width = append(kept, s), width-w
	}
	return kept
}

// Fit cuts or pads the line to exactly a width.
func (l Line) Fit(width int) Line {
	l = l.Cut(width)
	return Join(l, Blank(width-l.Width()))
}

// FlushRight pads the line on its left.
func (l Line) FlushRight(width int) Line { return Join(Blank(width-l.Width()), l) }

// Spread puts left and right at the two ends of a width. If both do not fit, left is cut.
func Spread(left, right Line, width int) Line {
	if len(right) == 0 {
		return left.Fit(width)
	}
	return Join(left.Fit(width-right.Width()-1), Blank(1), right).Fit(width)
}

func (l Line) Highlighted() Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].selected = true
	}
	return l
}

// Wrap breaks the line between words, and inside those that are wider than a row.
func (l Line) Wrap(width int) []Line {
	width = max(width, 2)
	if l.Width() <= width {
		return []Line{l}
	}
	rows, used := []Line{nil}, 0
	put := func(s span, text string) {
		row := &rows[len(rows)-1]
		if last := len(*row) - 1; last >= 0 && (*row)[last].tone == s.tone && (*row)[last].view == nil {
			(*row)[last].text += text
		} else {
			*row = append(*row, span{text: text, tone: s.tone})
		}
		used += ansi.StringWidth(text)
	}
	for _, s := range l {
		if w := ansi.StringWidth(s.text); s.view != nil && w <= width {
			if used+w > width {
				rows, used = append(rows, nil), 0
			}
			rows[len(rows)-1], used = append(rows[len(rows)-1], s), used+w
			continue
		}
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

// Paint turns lines into the text of a frame, none wider than the terminal.
func (t *Theme) Paint(lines []Line, width int) string {
	var b strings.Builder
	for i, l := range lines {
		if i > 0 {
			b.WriteByte('\n')
		}
		for _, s := range l.Cut(width) {
			switch {
			case s.view != nil:
				b.WriteString(s.view(t))
			case s.selected:
				b.WriteString(t.selected[s.tone].Render(s.text))
			case s.tone == Plain:
				b.WriteString(s.text)
			default:
				b.WriteString(t.normal[s.tone].Render(s.text))
			}
		}
	}
	return b.String()
}

// Exactly cuts or pads lines to a height.
func Exactly(lines []Line, height int) []Line {
	height = max(0, height)
	return append(lines[:min(len(lines), height)], make([]Line, max(0, height-len(lines)))...)
}
