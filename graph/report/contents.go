package report

import (
	"time"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// ContentsSummary says how much a resource holds, and when it was last written to.
func ContentsSummary(c graph.Contents, now time.Time) string {
	summary := "It holds " + c.Summary + "."
	if !c.Written.IsZero() {
		last := " The last write was "
		if c.Partial != "" {
			last = " The last write to those was "
		}
		summary += last + text.Span(now.Sub(c.Written)) + " ago."
	}
	if c.Partial != "" {
		summary += " There may be newer ones: " + c.Partial + "."
	}
	return summary
}

// EntryDate is the date of an entry, or as many spaces, so that the names after it line up.
func EntryDate(e graph.ContentEntry) string {
	if e.Time.IsZero() {
		return "                "
	}
	return e.Time.UTC().Format("2006-01-02 15:04")
}
