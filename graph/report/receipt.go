package report

import (
	"fmt"
	"time"

	"unsnarl/graph/run"
	"unsnarl/graph/text"
)

// Receipt is what a run did, as a person reads it.
type Receipt struct {
	Mood    Mood   // Go if the run is complete, Trouble if it failed, and otherwise Uncertain
	Tally   string // "Deleted 3 resources in 40 s, 1 kept"
	Stopped string // a sentence, if it ended early
	// Left has the sections that need attention, the most urgent first. Gone has the steps that succeeded.
	Left, Gone []Section
	// Imports holds Terraform import blocks, which put restored resources back into their state.
	Imports []string
}

func ReceiptOf(r run.Receipt) Receipt {
	out := Receipt{Mood: Uncertain, Tally: tally(r, len(r.Deleted))}
	switch {
	case r.Broken():
		out.Mood = Trouble
	case r.Complete():
		out.Mood = Go
	}
	if r.Stopped != "" {
		out.Stopped = "Stopped early: " + r.Stopped + ". What is left can be deleted by another run."
	}
	out.Left = []Section{
		Outcomes("Failed", r.Failed),
		Outcomes("Came back", r.CameBack),
		Outcomes("Still in flight at AWS", r.InFlight),
		Outcomes("Not started", r.Skipped),
		sectionOf("Kept", Neutral, r.Kept, holdLine),
		sectionOf(unclearedHeading, Uncertain, r.Uncleared, holdLine),
		sectionOf("Left, because unsnarl cannot delete it yet", Neutral, r.Unsupported, unsupportedLine),
		Outcomes("Left behind by a stack", r.Abandoned),
		Gaps("Gaps", r.Gaps),
		Outcomes("Final snapshots", r.Snapshots),
	}
	out.Gone = []Section{sectionOf("Deleted", Neutral, r.Deleted, itemLine), sectionOf("Already gone", Neutral, r.AlreadyGone, itemLine)}
	if r.Undoes != "" || r.Until != "" || r.Tagging != nil {
		out.describeChange(r)
	}
	return out
}

// TallyOf is Receipt.Tally, for a receipt whose deleted resources were counted and not read.
func TallyOf(r run.Receipt, deleted int) string {
	if r.Undoes != "" || r.Until != "" || r.Tagging != nil {
		return ReceiptOf(r).Tally
	}
	return tally(r, deleted)
}

func tally(r run.Receipt, deleted int) string {
	line := "Deleted " + text.Count(deleted, "resource") + " in " + text.Span(time.Duration(r.Seconds*float64(time.Second)))
	for _, left := range []struct {
		count int
		what  string
	}{
		{len(r.AlreadyGone), "already gone"}, {len(r.Failed), "failed"}, {len(r.InFlight), "in flight"}, {len(r.Skipped), "not started"},
		{len(r.CameBack), "came back"}, {len(r.Kept), "kept"}, {len(r.Unsupported), "unsupported"},
		{len(r.Uncleared), "not cleared"},
	} {
		if left.count > 0 {
			line += fmt.Sprintf(", %d %s", left.count, left.what)
		}
	}
	return line
}
