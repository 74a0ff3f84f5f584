package tui

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph/plan"
)

// setContact asks whom to ask about the marks or the row, and reviews the tagging.
func (m *model) setContact() {
	_, subject := m.subjectOfKey()
	m.askFor("Person or team to ask about "+subject, "", func(m *model, name string) tea.Cmd {
		if strings.TrimSpace(name) == "" {
			return m.reviewTags(subject, plan.RemoveContact())
		}
		tagging, err := plan.SetContact(name)
		if err != nil {
			m.tell(caution, sentence(err.Error()))
			return nil
		}
		return m.reviewTags(subject, tagging)
	})
}

// reviewTags reviews a change to the tags of the marks or the row, unless a scan has moved the cursor off the subject that was asked about.
func (m *model) reviewTags(subject string, tagging *plan.Tagging) tea.Cmd {
	if canReview(m) {
		if _, now := m.subjectOfKey(); now == subject {
			return m.startReview(plan.Request{Tagging: tagging})
		}
	}
	m.tell(caution, "The rows have changed since, so no tag was changed.")
	return nil
}
