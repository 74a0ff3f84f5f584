package graph

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/text"
)

// Event is one write that CloudTrail recorded.
type Event struct {
	Time  time.Time `json:"time"`
	Name  string    `json:"event"`
	Who   string    `json:"who"` // the caller's ARN
	Agent string    `json:"user_agent,omitempty"`
	Error string    `json:"error,omitempty"`
	// Change is "created", "deleted" or "changed". "unread" marks a placeholder for earlier events that were not read.
	Change string `json:"change"`
}

// Actor names the caller as an operator would: the role, then the session.
func (e Event) Actor() string {
	if _, rest, ok := strings.Cut(e.Who, ":assumed-role/"); ok {
		role, session, _ := strings.Cut(rest, "/")
		return text.Clean("role " + role + " (" + session + ")")
	}
	if _, user, ok := strings.Cut(e.Who, ":user/"); ok {
		return text.Clean("user " + user)
	}
	return text.Clean(e.Who)
}

// History is what happened to a resource, oldest first.
type History []Event

// Cycles returns a sentence for each time that the resource was deleted and re-created.
func (h History) Cycles() []string {
	var cycles []string
	done := slices.DeleteFunc(slices.Clone(h), func(e Event) bool { return e.Error != "" || e.Change == "changed" })
	for i := 1; i < len(done); i++ {
		if gone, back := done[i-1], done[i]; gone.Change == "deleted" && back.Change == "created" {
			cycles = append(cycles, fmt.Sprintf("Deleted by %s at %s, and re-created %s later by %s.",
				gone.Actor(), gone.Time.UTC().Format("2006-01-02 15:04 MST"), text.Span(back.Time.Sub(gone.Time)), back.Actor()))
		}
	}
	return cycles
}
