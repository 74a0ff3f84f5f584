package widget

import (
	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	"charm.land/bubbles/v2/progress"
	"github.com/charmbracelet/x/ansi"
)

// component is a line that styles itself once the theme is known. The sample gives its width.
func component(sample string, view func(*Theme) string) Line {
	return Line{{text: ansi.Strip(sample), view: view}}
}

// Meter draws how much of something is done.
func Meter(done, total, width int) Line {
	if width <= 0 {
		return nil
	}
	share := float64(done) / float64(max(1, total))
	bar := progress.New(progress.WithWidth(width), progress.WithoutPercentage(), progress.WithFillCharacters('━', '─'))
	return component(bar.ViewAs(share), func(t *Theme) string {
		bar.FullColor, bar.EmptyColor = t.normal[Accent].GetForeground(), t.normal[Rule].GetForeground()
		return bar.ViewAs(share)
	})
}

const hintGap = "  "

// HintWidth is the room that Hints takes for one more key.
func HintWidth(b key.Binding) int {
	return ansi.StringWidth(b.Help().Key + " " + b.Help().Desc + hintGap)
}

// Hints draws keys with a word for each.
func Hints(keys []key.Binding) Line {
	hints := help.Model{ShortSeparator: hintGap}
	return component(hints.ShortHelpView(keys), func(t *Theme) string {
		hints.Styles = help.Styles{ShortKey: t.normal[Accent], ShortDesc: t.normal[Muted]}
		return hints.ShortHelpView(keys)
	})
}
