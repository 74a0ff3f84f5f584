package tui

import (
	"fmt"

	"unsnarl/graph"
)

const receiptList = 200

// verdict sums up a job that has ended.
func (j *job) verdict() line {
	r := j.receipt
	deleted := graph.Count(len(r.Deleted), "resource") + " in " + graph.Span(seconds(r.Seconds))
	if r.Complete() {
		return say(good, "✓ Deleted ").add(plain, deleted).add(muted, " · "+j.subject)
	}
	verdict := say(caution, "! Incomplete: ")
	if r.Broken() {
		verdict = say(bad, "✗ Failed: ")
	}
	verdict = verdict.add(plain, "deleted "+deleted)
	for _, left := range []struct {
		count int
		what  string
	}{{len(r.Failed), "failed"}, {len(r.CameBack), "came back"}, {len(r.Skipped), "skipped"}, {len(r.InFlight), "in flight"}, {len(r.Kept), "kept"}, {len(r.Unsupported), "unsupported"}} {
		if left.count > 0 {
			verdict = verdict.add(caution, fmt.Sprintf(", %d %s", left.count, left.what))
		}
	}
	return verdict.add(muted, " · "+j.subject)
}

// writeReceipt puts what is still there before what has gone.
func (j *job) writeReceipt(p *page) {
	r := j.receipt
	p.add(entry{text: j.verdict()})
	if r.Complete() && j.plan.Monthly >= leastCost {
		p.item(blank(2), say(plain, "That saves "+graph.Money(j.plan.Monthly)).add(muted, " (estimate)"))
	}
	if r.Stopped != "" {
		p.item(blank(2), say(caution, sentence(r.Stopped)))
	}
	outcome := func(o graph.Outcome) line { return explained(o.Title, o.Reason) }
	item := func(i graph.Item) line { return say(plain, i.Title) }
	listed(p, "Failed", r.Failed, receiptList, outcome)
	listed(p, "Came back", r.CameBack, receiptList, outcome)
	listed(p, "In flight", r.InFlight, receiptList, outcome)
	listed(p, "Skipped", r.Skipped, receiptList, outcome)
	listed(p, "Kept", r.Kept, receiptList, func(h graph.Hold) line { return explained(h.Title, h.Reason) })
	listed(p, "Unsupported, and still there", r.Unsupported, receiptList, item)
	listed(p, "Gaps", r.Gaps, receiptList, func(g graph.Gap) line { return say(plain, g.String()) })
	listed(p, "Deleted", r.Deleted, receiptList, item)
	listed(p, "Already gone", r.AlreadyGone, receiptList, item)
}
