package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
	"unsnarl/graph/text"
	"unsnarl/tui/internal/widget"
)

const timelineSteps = 300

// jobView is a run at one moment, cut down to what a screen can use.
type jobView struct {
	began, now  time.Time
	steps       []run.Progress // in the plan's order; only running and failed steps if there are too many
	active      []run.Progress // the running steps, the longest-running first
	working     map[graph.Key]bool
	total, over int
	gone        int
}

func viewOf(r *run.Run) jobView {
	all := r.Progress()
	v := jobView{began: r.Started, now: time.Now(), total: len(all), gone: len(r.Gone()), working: map[graph.Key]bool{}}
	urgent := func(p run.Progress) bool { return p.Status == run.Working || p.Status == run.Failed }
	room := timelineSteps
	for _, p := range all {
		if urgent(p) {
			room--
		}
	}
	for _, p := range all {
		if p.Status == run.Working {
			v.active, v.working[p.Step.Key] = append(v.active, p), true
		} else if p.Status != run.Queued {
			v.over++
		}
		if !urgent(p) {
			room--
		}
		if len(v.steps) < timelineSteps && (urgent(p) || room >= 0) {
			v.steps = append(v.steps, p)
		}
	}
	slices.SortStableFunc(v.active, func(a, b run.Progress) int { return a.Started.Compare(b.Started) })
	return v
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

var statusGlyphs = map[run.Status]standing{
	run.Queued:   {"·", "queued", muted},
	run.Working:  {"◌", "working", accent},
	run.Done:     {"✓", "done", good},
	run.Failed:   {"✗", "failed", bad},
	run.Skipped:  {"–", "skipped", caution},
	run.InFlight: {"?", "in flight", caution},
}

// took says how long a step has been running, or has waited to start.
func (v jobView) took(p run.Progress) string {
	return text.Span(cmp.Or(p.Ended, v.now).Sub(cmp.Or(p.Started, v.began)))
}

func (v jobView) describe(p run.Progress) entry {
	s := statusGlyphs[p.Status]
	words := say(plain, p.Step.Sentence()).Add(muted, "  "+p.Detail)
	return entry{Lead: say(s.tone, s.glyph+" "), Text: words, Right: say(muted, v.took(p))}
}

func (j *job) headline(width int) line {
	v := j.view
	switch {
	case v.total == 0:
		return spread(say(heading, "Checking ").Add(plain, j.subject+" against the account…"), say(muted, j.firstLook.Progress()), width)
	case j.receiptLook != nil && j.receiptLook.Progress() != "":
		return spread(say(heading, "Checking ").Add(plain, "the result for "+j.subject+"…"), say(muted, j.receiptLook.Progress()), width)
	case j.stopping:
		return spread(say(caution, "Stopping ").Add(plain, j.subject), say(caution, text.Count(len(v.active), "step")+" in flight"), width)
	}
	progress := widget.Meter(v.over, v.total, min(20, width/6)).Add(plain, fmt.Sprintf(" %d/%d", v.over, v.total))
	progress = progress.Add(muted, " · "+report.Elapsed(j.plan, j.firstLook.Began))
	return spread(say(heading, report.VerbOf(j.plan).Doing+" ").Add(plain, j.subject), progress, width)
}

// drawRuns draws the strip under the tree: each run, its running steps, and the next ones.
func (m *model) drawRuns(height int) []line {
	running, width := m.running(), m.width-2
	rows := []line{ruler(m.width)}
	for _, j := range running {
		rows = append(rows, join(blank(1), j.headline(width)))
		var steps []line
		room := max(0, (height-1)/len(running)-1)
		for _, p := range j.view.active[:min(len(j.view.active), room)] {
			e := j.view.describe(p)
			e.Lead = join(blank(1), e.Lead)
			if 2*len(j.view.active) <= room {
				steps = append(steps, e.Layout(width+1)...)
			} else {
				steps = append(steps, spread(join(e.Lead, e.Text), e.Right, width+1))
			}
		}
		for _, p := range j.view.steps {
			if p.Status == run.Queued && len(steps) < room {
				e := j.view.describe(p)
				steps = append(steps, spread(join(blank(1), e.Lead, e.Text), e.Right, width+1))
			}
		}
		rows = append(rows, widget.Exactly(steps, room)...)
	}
	return widget.Exactly(rows, height)
}

func (m *model) inFlight(intro string) page {
	var p page
	p.Say(plain, intro)
	for _, j := range m.running() {
		if j.view.over == j.view.total { // it is still being checked, or only its receipt is left
			p.Gap()
			p.Say(plain, "No step is in flight for "+j.subject+".")
			continue
		}
		p.Section("In flight for "+j.subject, fmt.Sprintf("%d of %s over", j.view.over, text.Count(j.view.total, "step")))
		for _, step := range j.view.active[:min(len(j.view.active), timelineSteps)] {
			p.Add(j.view.describe(step))
		}
	}
	return p
}

// showRuns opens the timelines and receipts, the newest run first.
func (m *model) showRuns() {
	for _, j := range m.jobs {
		j.unread = false
	}
	d := m.open(inRuns, "Timelines and receipts", nil)
	d.live = func(m *model) page {
		var p page
		width, _ := d.Size()
		for _, j := range slices.Backward(m.jobs) {
			p.Gap()
			if j.receipt != nil {
				j.writeReceipt(&p)
			} else if !j.ended {
				p.Add(entry{Text: j.headline(width)})
			}
			j.view.writeTimeline(&p, width)
		}
		return p
	}
}

// writeTimeline draws a bar for each step: dots while it waited, solid while it worked.
func (v jobView) writeTimeline(p *page, width int) {
	if v.total == 0 {
		return
	}
	cells, whole := max(4, width/3), max(time.Second, v.now.Sub(v.began))
	cell := func(t time.Time) int { return max(0, min(cells, int(time.Duration(cells)*t.Sub(v.began)/whole))) }
	p.Gap()
	axis := spread(say(muted, "0"), say(muted, text.Span(whole)), cells)
	p.Add(entry{Text: spread(say(heading, "Timeline"), join(axis, blank(15)), width)})
	for _, step := range v.steps {
		s := statusGlyphs[step.Status]
		end := cell(cmp.Or(step.Ended, v.now))
		bar := say(rule, strings.Repeat("·", end))
		if !step.Started.IsZero() {
			from := min(cell(step.Started), cells-1)
			bar = say(rule, strings.Repeat("·", from)).Add(s.tone, strings.Repeat("━", max(1, end-from)))
		}
		right := join(bar.Fit(cells), say(s.tone, s.word).FlushRight(8), say(muted, v.took(step)).FlushRight(7))
		left := say(s.tone, s.glyph+" ").Add(plain, step.Step.Sentence())
		if both := left.Add(muted, "  "+step.Detail); step.Detail == "" || both.Width()+right.Width() < width {
			p.Add(entry{Text: spread(both, right, width)})
		} else {
			p.Add(entry{Text: spread(left, right, width)})
			p.Item(blank(4), say(muted, step.Detail))
		}
	}
	p.More(v.total - len(v.steps))
}
