package tui

import (
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/report"
)

const receiptList = 200

// verdict sums up a job that has ended.
func (j *job) verdict() line {
	r := report.ReceiptOf(*j.receipt)
	verdict := say(caution, "! Incomplete. ")
	switch r.Mood {
	case report.Go:
		verdict = say(good, "✓ ")
	case report.Trouble:
		verdict = say(bad, "✗ Failed. ")
	}
	return verdict.Add(plain, r.Tally).Add(muted, " · "+j.subject)
}

// offerReceipt is a job's verdict, with the key that opens its receipt.
func (m *model) offerReceipt(j *job) line {
	offer := say(accent, "  t").Add(muted, " receipt")
	return join(j.verdict().Cut(m.width-offer.Width()-2), offer)
}

// unreadReceipt returns the last incomplete job whose receipt has not been opened, or nil.
func (m *model) unreadReceipt() *job {
	for _, j := range slices.Backward(m.jobs) {
		if j.unread {
			return j
		}
	}
	return nil
}

// writeReceipt lists what is left before what was deleted. It caches the text, since the page is drawn at every tick.
func (j *job) writeReceipt(p *page) {
	if j.written == nil {
		r := report.ReceiptOf(*j.receipt)
		j.written.Add(entry{Text: j.verdict()})
		saving := report.Price{Monthly: j.plan.Monthly, Unpriced: j.plan.Unpriced}
		if r.Mood == report.Go && !saving.Free() && j.plan.Purpose() == graph.Delete {
			j.written.Item(blank(2), say(plain, "That saves "+saving.String()).Add(muted, " (estimate)"))
		}
		if r.Stopped != "" {
			j.written.Item(blank(2), say(caution, r.Stopped))
		}
		for _, s := range r.Left {
			writeSection(&j.written, s, receiptList)
		}
		if len(r.Imports) > 0 {
			j.written.Section(report.ImportsHeading, "")
		}
		for _, code := range r.Imports {
			j.written.Item(blank(2), say(plain, code))
		}
		for _, s := range r.Gone {
			writeSection(&j.written, s, receiptList)
		}
	}
	*p = append(*p, j.written...)
}
