package tui

import (
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

// usualRenewal is the period that the form offers for a lapsed keep.
const usualRenewal = "90d"

// audience is whom a keep is for.
type audience int

const (
	forMe audience = iota
	forEveryone
	forNobody // release it
)

// The rows of a keepForm.
const (
	reasonRow = iota
	untilRow
	audienceRow
	formRows
)

// keepForm is the question that L asks. It is drawn above the status line, so that the rows stay visible.
type keepForm struct {
	title         string
	reason, until widget.Field
	audience      audience
	releases      bool // something has a keep, so forNobody is on offer
	row           int
	problem       string // with the last answer
}

// newKeepForm starts from the keeps that the resources have. Enter alone keeps what has none, renews what has lapsed, or else releases.
func newKeepForm(nodes []*graph.Node, subject string) *keepForm {
	f := &keepForm{title: "Keep " + subject, reason: widget.NewField(), until: widget.NewField()}
	var keeps []graph.Keep
	undecided := false
	for _, n := range nodes {
		keeps, undecided = append(keeps, n.Keeps()...), undecided || len(n.Keeps()) == 0
	}
	if f.releases = len(keeps) > 0; undecided {
		return f
	}
	all := func(is func(graph.Keep) bool) bool {
		return !slices.ContainsFunc(keeps, func(k graph.Keep) bool { return !is(k) })
	}
	first := keeps[0]
	if all(func(k graph.Keep) bool { return k.Reason == first.Reason }) {
		f.reason.Insert(first.Reason)
	}
	f.row = audienceRow
	if !slices.ContainsFunc(nodes, (*graph.Node).Lapsed) {
		f.title, f.audience = "Stop keeping "+subject+", or change the keep?", forNobody
		if all(func(k graph.Keep) bool { return k.Until == first.Until }) {
			f.until.Insert(first.Until)
		}
		return f
	}
	f.title = "Renew or release the lapsed keep of " + subject + "?"
	f.until.Insert(usualRenewal)
	if !all(func(k graph.Keep) bool { return !k.Shared }) {
		f.audience = forEveryone
	}
	return f
}

// field returns the text that keys are typed into, or nil on the row of choices.
func (f *keepForm) field() *widget.Field { return [formRows]*widget.Field{&f.reason, &f.until}[f.row] }

func (f *keepForm) choices() []string {
	if f.releases {
		return []string{"me", "everyone", "nobody: release it"}
	}
	return []string{"me", "everyone"}
}

// keep returns what was typed.
func (f *keepForm) keep(now time.Time) (graph.Keep, error) {
	keep := graph.Keep{Reason: strings.TrimSpace(f.reason.String())}
	if strings.TrimSpace(f.until.String()) == "" || f.audience == forNobody {
		return keep, nil
	}
	until, err := plan.LastDay(f.until.String(), now)
	keep.Until = until.Format(time.DateOnly)
	return keep, err
}

func inForm(m *model) bool { return m.question.form != nil }

func onChoices(m *model) bool { return inForm(m) && m.question.form.row == audienceRow }

func (m *model) stepInForm(key string) {
	f := m.question.form
	f.row, f.problem = (f.row+direction(key)+formRows)%formRows, ""
	m.question.field = f.field()
}

func (m *model) chooseInForm(key string) {
	f, step := m.question.form, 1
	if key == "left" {
		step = len(f.choices()) - 1
	}
	f.audience, f.problem = audience((int(f.audience)+step)%len(f.choices())), ""
}

func (f *keepForm) draw(width int) []line {
	const labelWidth = 13
	var choices line
	for i, name := range f.choices() {
		if audience(i) == f.audience {
			choices = choices.Add(strong, "(●) "+name+"   ")
		} else {
			choices = choices.Add(muted, "( ) "+name+"   ")
		}
	}
	rows := []line{ruler(width), join(blank(1), say(strong, f.title).Cut(width-2))}
	for row, label := range []string{"Reason", "Until", "Keep for"} {
		lead, value := say(muted, "   "+label), choices
		if row == f.row {
			lead = say(heading, " › "+label)
		}
		if row != audienceRow {
			value = f.drawField(row, width-labelWidth-1)
		}
		rows = append(rows, join(lead.Fit(labelWidth), value))
	}
	if f.problem != "" {
		rows = append(rows, page{{Lead: blank(1), Text: say(bad, f.problem)}}.Layout(width-1)...)
	}
	return rows
}

func (f *keepForm) drawField(row, width int) line {
	field, blankMeans := &f.reason, "none"
	if row == untilRow {
		field, blankMeans = &f.until, "no end"
	}
	switch {
	case row == f.row:
		return field.Draw(strong, width)
	case field.Empty():
		return say(muted, blankMeans)
	}
	return say(plain, field.String()).Cut(width)
}

// advice explains the row that has the keys.
func (f *keepForm) advice() string {
	switch {
	case f.row == reasonRow:
		return "Say why it stays, for whoever next tries to delete it."
	case f.row == untilRow:
		return "Such as 90d or " + time.Now().Add(90*text.Day).Format(time.DateOnly) + ". After it, it is still kept, and listed as lapsed."
	case f.audience == forMe:
		return "It goes in your own keeps file. Nothing is written to AWS."
	case f.audience == forEveryone:
		return "It gets the tag " + graph.KeepTag + " in AWS, after a review."
	}
	return "Your own keep is removed at once, and a keep tag after a review."
}
