package tui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

// obstacle says why the plan cannot be confirmed, or returns "".
func (r *review) obstacle() string {
	if r.plan == nil || r.planning {
		return "Planning… " + r.wait.Progress()
	}
	if r.readOnly != "" {
		return "Read-only, so nothing can be " + report.VerbOf(r.plan).Done + ": " + strings.TrimSuffix(r.readOnly, ".") + "."
	}
	for _, j := range r.overlaps {
		if !j.ended {
			return "This overlaps the running plan for " + j.subject + ". Wait for that to end."
		}
	}
	switch {
	case r.plan.Runnable():
		return ""
	case r.plan.Undoes != "":
		return "There is nothing to " + report.VerbOf(r.plan).Plain + "."
	case r.widens:
		return "Blocked, so nothing would be deleted. D takes what is beneath it too."
	case len(r.Wanted()) > 0:
		return "Rows are held back. Consent wanted: " + strings.ReplaceAll(report.Consents(r.Wanted()), ",", ", ") + "."
	case len(r.plan.Held) > 0 && len(r.plan.Steps) > 0:
		return "Nothing is " + report.VerbOf(r.plan).Done + " while something is held back, unless you allow partial."
	case len(r.plan.Held) > 0:
		return "Nothing here can be " + report.VerbOf(r.plan).Done + ": no consent reaches what is held back."
	}
	return "There is nothing to " + report.VerbOf(r.plan).Plain + "."
}

func (r *review) prompt() line {
	size, verb := text.Count(r.plan.Size(), "resource"), report.VerbOf(r.plan)
	if r.Final() {
		if slices.ContainsFunc(r.plan.Steps, func(s plan.Step) bool { return s.Deletes() && s.Reversal != graph.ForGood }) {
			size += ", partly"
		}
		size += " for good"
	}
	switch obstacle := r.obstacle(); {
	case obstacle != "":
		return say(caution, obstacle)
	case r.plan.Size() == 0:
		return say(plain, "Wait for it to go? ").Add(heading, "y").Add(plain, " waits; enter or esc cancels.")
	case r.phrase == "" && r.plan.Purpose() != graph.Delete:
		return say(plain, verb.Capital+" "+size+"? ").Add(heading, "y").Add(plain, " goes ahead; enter or esc cancels.")
	case r.phrase == "":
		return say(plain, "Delete "+size+"? ").Add(heading, "y").Add(plain, " deletes; enter or esc cancels.")
	}
	typed := bad
	if strings.HasPrefix(r.phrase, r.typed.String()) {
		typed = strong
	}
	ask := say(plain, "To "+verb.Plain+" "+size+", type ").Add(heading, r.phrase).Add(plain, " and enter: ")
	return join(ask, r.typed.Draw(typed, 20))
}

// takes reports whether a key was typed into the confirmation phrase. Once its first letter is typed, letters are text and not commands.
func (r *review) takes(key tea.KeyPressMsg) bool {
	if r.phrase == "" || r.obstacle() != "" {
		return false
	}
	started := !r.typed.Empty()
	edits := key.Text != "" || slices.Contains([]string{"backspace", "ctrl+h", "ctrl+u", "ctrl+w"}, key.String())
	if started && edits || key.Text == r.phrase[:1] {
		r.typed.Press(key)
		return true
	}
	return false
}

// answer handles y and enter. Enter with nothing typed cancels.
func (m *model) answer(key string) tea.Cmd {
	r := m.dialog().review
	switch {
	case key == "enter" && r.typed.Empty():
		m.close()
	case r.obstacle() != "":
	case r.phrase == "" && time.Since(r.drafted) < typeAhead:
	case r.phrase != "" && strings.TrimSpace(r.typed.String()) != r.phrase:
		r.typed = widget.NewField()
		m.tell(caution, "Nothing was "+report.VerbOf(r.plan).Done+": this plan takes the phrase "+r.phrase+".")
	default:
		m.close()
		if r.marked {
			m.marks = newMarks()
		}
		return m.startJob(r)
	}
	return nil
}
