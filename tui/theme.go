package tui

import "charm.land/lipgloss/v2"

// tone is what a piece of text means; the theme says how that looks.
type tone uint8

const (
	plain tone = iota
	strong
	muted
	rule
	accent
	heading
	good
	bad
	caution
	guarded
	badge
	warningBadge
	tones
)

// theme holds a style for each tone, off and on the cursor's row.
type theme struct {
	normal, selected [tones]lipgloss.Style
}

// newTheme picks colours for the background. Without enough of them for a
// quiet highlight, the cursor's row is reversed instead.
func newTheme(dark, colourful bool) *theme {
	pick := lipgloss.LightDark(dark)
	base := lipgloss.NewStyle()
	ink := func(onLight, onDark string) lipgloss.Style {
		return base.Foreground(pick(lipgloss.Color(onLight), lipgloss.Color(onDark)))
	}
	t := &theme{normal: [tones]lipgloss.Style{
		strong:  base.Bold(true),
		muted:   ink("#646c77", "#8b949e"),
		rule:    ink("#c0c6cf", "#444c56"),
		accent:  ink("#0b5cc4", "#79b8ff"),
		good:    ink("#16753a", "#6fcf8a"),
		bad:     ink("#c0262d", "#f4857f"),
		caution: ink("#8f5f00", "#e3b95c"),
		guarded: ink("#7a3fc9", "#c5a3ff"),
	}}
	if !colourful {
		for tone, colour := range map[tone]string{accent: "6", good: "2", bad: "1", caution: "3", guarded: "5"} {
			t.normal[tone] = base.Foreground(lipgloss.Color(colour))
		}
		t.normal[muted], t.normal[rule] = base.Faint(true), base.Faint(true)
	}
	t.normal[heading] = t.normal[accent].Bold(true)
	t.normal[badge] = t.normal[heading].Reverse(true)
	t.normal[warningBadge] = t.normal[caution].Bold(true).Reverse(true)
	for i, style := range t.normal {
		t.selected[i] = base.Reverse(true)
		if colourful {
			t.selected[i] = style.Background(pick(lipgloss.Color("#e1e9f5"), lipgloss.Color("#2a3342")))
		}
	}
	return t
}
