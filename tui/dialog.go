package tui

import (
	"slices"
	"strings"
	"time"

	"unsnarl/tui/internal/widget"
)

// typeAhead is how long the keyboard must be quiet before a question, or a dialog that opened by itself, accepts a key.
const typeAhead = 250 * time.Millisecond

// dialog is a page that covers the tree. They stack, and the top one has the keys.
type dialog struct {
	widget.Pager
	scope        scope
	title, aside line
	live         func(*model) page // writes the page again after each change, if set
	deafUntil    time.Time
	sought       widget.Field
	searching    bool // sought has the keyboard

	review *review
	places *places
}

func (m *model) dialog() *dialog {
	if len(m.dialogs) == 0 {
		return nil
	}
	return m.dialogs[len(m.dialogs)-1]
}

func (m *model) open(s scope, title string, p page) *dialog {
	d := &dialog{scope: s, title: say(strong, title), sought: widget.NewField()}
	d.Show(p)
	m.dialogs = append(m.dialogs, d)
	return d
}

func (m *model) close() {
	if r := m.dialog().review; r != nil {
		r.cancel()
	}
	m.dialogs = m.dialogs[:len(m.dialogs)-1]
}

func (m *model) closeAll(s scope) {
	m.dialogs = slices.DeleteFunc(m.dialogs, func(d *dialog) bool { return d.scope == s })
}

// asking reports whether an open dialog needs an answer before it can close.
func (m *model) asking() bool {
	return slices.ContainsFunc(m.dialogs, func(d *dialog) bool { return d.scope&(inReview|inQuestion|inLeaving) != 0 })
}

func (d *dialog) ignoreTypeAhead() { d.deafUntil = time.Now().Add(typeAhead) }

// deaf reports whether to ignore a key as type-ahead. Each ignored key restarts the wait, so a held key or a raw paste never gets through.
func (d *dialog) deaf(key string, now time.Time) bool {
	early := now.Before(d.deafUntil)
	if early {
		d.deafUntil = now.Add(typeAhead)
	}
	unplanned := d.review != nil && d.review.plan == nil
	return early || unplanned && key != "q"
}

// report shows an error in full.
func (m *model) report(title string, err error, advice string) {
	m.open(inReader, title, errorPage(err, advice)).ignoreTypeAhead()
}

func errorPage(err error, advice string) page {
	var p page
	for words := range strings.Lines(err.Error()) {
		words = strings.TrimSuffix(words, "\n")
		if strings.HasPrefix(words, "  ") {
			p.Bullet(say(plain, strings.TrimSpace(words)))
		} else {
			p.Say(plain, words)
		}
	}
	p.Gap()
	p.Say(muted, advice)
	return p
}

// prompt returns the confirmation prompt, which stays visible under a review.
func (m *model) prompt(d *dialog) []line {
	if d.review == nil || d.review.plan == nil {
		return nil
	}
	rows := []line{ruler(m.width)}
	for _, row := range d.review.prompt().Wrap(m.width - 2) {
		rows = append(rows, join(blank(1), row))
	}
	return rows
}

func (m *model) drawDialog(d *dialog) []line {
	title := spread(join(blank(1), d.title), join(d.aside, blank(1)), m.width)
	return slices.Concat([]line{title, ruler(m.width)}, d.Draw(), m.prompt(d))
}
