package tui

import (
	"strings"

	"unsnarl/graph/report"
	"unsnarl/tui/internal/widget"
)

// Short names for the widget types, which every screen uses.
type (
	line  = widget.Line
	tone  = widget.Tone
	page  = widget.Page
	entry = widget.Entry
)

const (
	plain        = widget.Plain
	strong       = widget.Strong
	muted        = widget.Muted
	rule         = widget.Rule
	accent       = widget.Accent
	heading      = widget.Heading
	good         = widget.Good
	bad          = widget.Bad
	caution      = widget.Caution
	guarded      = widget.Guarded
	badge        = widget.Badge
	warningBadge = widget.WarningBadge
)

var (
	say    = widget.Say
	blank  = widget.Blank
	ruler  = widget.Ruler
	join   = widget.Join
	spread = widget.Spread
)

// tones gives each of a report's moods its colour.
var tones = map[report.Mood]tone{
	report.Neutral: plain, report.Quiet: muted, report.Go: good, report.Uncertain: caution,
	report.Alive: accent, report.Guarded: guarded, report.Trouble: bad,
}

// sentence capitalises a phrase and ends it with a full stop.
func sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	if first := phrase[0]; first >= 'a' && first <= 'z' {
		phrase = string(first-'a'+'A') + phrase[1:]
	}
	return strings.TrimSuffix(phrase, ".") + "."
}

func explained(title, reason string) line {
	if title == "" || reason == "" {
		return say(plain, title+reason)
	}
	return say(plain, title).Add(muted, ": "+reason)
}

// writeSection adds one of a report's sections, with at most limit of its lines.
func writeSection(p *page, s report.Section, limit int) {
	if len(s.Lines) == 0 {
		return
	}
	s = s.Brief(limit)
	p.Section(s.Heading, s.Aside)
	for _, l := range s.Lines {
		if s.Mood == report.Uncertain && l.Title == "" {
			p.Bullet(say(caution, l.Text))
		} else {
			p.Bullet(explained(l.Title, l.Text))
		}
	}
	if s.Rest != "" {
		p.Item(blank(2), say(muted, s.Rest))
	}
}
