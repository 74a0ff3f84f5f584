package widget

import "charm.land/lipgloss/v2"

// Tone is what a piece of text means; the theme says how that looks.
type Tone uint8

const (
	Plain Tone = iota
	Strong
	Muted
	Rule
	Accent
	Heading
	Good
	Bad
	Caution
	Guarded
	Badge
	WarningBadge
	tones
)

// Theme holds a style for each tone, off and on the cursor's row.
type Theme struct {
	normal, selected [tones]lipgloss.Style
}

// NewTheme picks colours for a dark or light background. On a terminal with few colours, the cursor's row is in reverse video.
func NewTheme(dark, colourful bool) *Theme {
	pick := lipgloss.LightDark(dark)
	base := lipgloss.NewStyle()
	ink := func(onLight, onDark string) lipgloss.Style {
		return base.Foreground(pick(lipgloss.Color(onLight), lipgloss.Color(onDark)))
	}
	t := &Theme{normal: [tones]lipgloss.Style{
		Strong:  base.Bold(true),
		Muted:   ink("#646c77", "#8b949e"),
		Rule:    ink("#c0c6cf", "#444c56"),
		Accent:  ink("#0b5cc4", "#79b8ff"),
		Good:    ink("#16753a", "#6fcf8a"),
		Bad:     ink("#c0262d", "#f4857f"),
		Caution: ink("#8f5f00", "#e3b95c"),
		Guarded: ink("#7a3fc9", "#c5a3ff"),
	}}
	if !colourful {
		for tone, colour := range map[Tone]string{Accent: "6", Good: "2", Bad: "1", Caution: "3", Guarded: "5"} {
			t.normal[tone] = base.Foreground(lipgloss.Color(colour))
		}
		t.normal[Muted], t.normal[Rule] = base.Faint(true), base.Faint(true)
	}
	t.normal[Heading] = t.normal[Accent].Bold(true)
	t.normal[Badge] = t.normal[Heading].Reverse(true)
	t.normal[WarningBadge] = t.normal[Caution].Bold(true).Reverse(true)
	for i, style := range t.normal {
		t.selected[i] = base.Reverse(true)
		if colourful {
			t.selected[i] = style.Background(pick(lipgloss.Color("#e1e9f5"), lipgloss.Color("#2a3342")))
		}
	}
	return t
}
