package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
)

const timelineSteps = 300

// jobView is a run at one moment, cut down to what a screen can use.
type jobView struct {
	began, now  time.Time
	steps       []graph.Progress // in the plan's order; those at work or failed if there are too many
	active      []graph.Progress // those at work, the longest first
	working     map[graph.Key]bool
	total, over int
	gone        int
}

func viewOf(run *graph.Run) jobView {
	all := run.Progress()
	v := jobView{began: run.Started, now: time.Now(), total: len(all), gone: len(run.Gone()), working: map[graph.Key]bool{}}
	urgent := func(p graph.Progress) bool { return p.Status == graph.Working || p.Status == graph.Failed }
	room := timelineSteps
	for _, p := range all {
		if urgent(p) {
			room--
		}
	}
	for _, p := range all {
		if p.Status == graph.Working {
			v.active, v.working[p.Step.Key] = append(v.active, p), true
		} else if p.Status != graph.Queued {
			v.over++
		}
		if !urgent(p) {
			room--
		}
		if len(v.steps) < timelineSteps && (urgent(p) || room >= 0) {
			v.steps = append(v.steps, p)
		}
	}
	slices.SortStableFunc(v.active, func(a, b graph.Progress) int { return a.Started.Compare(b.Started) })
	return v
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

var statusGlyphs = map[graph.Status]standing{
	graph.Queued:   {"·", "queued", muted},
	graph.Working:  {"◌", "working", accent},
	graph.Done:     {"✓", "done", good},
	graph.Failed:   {"✗", "failed", bad},
	graph.Skipped:  {"–", "skipped", caution},
	graph.InFlight: {"?", "in flight", caution},
}

// took says how long a step has been at work, or has waited for its turn.
func (v jobView) took(p graph.Progress) string {
	return graph.Span(cmp.Or(p.Ended, v.now).Sub(cmp.Or(p.Started, v.began)))
}

func (v jobView) describe(p graph.Progress) entry {
	s := statusGlyphs[p.Status]
	return entry{lead: say(s.tone, s.glyph+" "), text: say(plain, p.Step.Sentence()).add(muted, "  "+p.Detail), right: say(muted, v.took(p))}
}

func (j *job) headline(width int) line {
	v := j.view
	switch {
	case v.total == 0:
		return say(heading, "Checking ").add(plain, j.subject+" against the account…").fit(width)
	case j.stopping:
		return spread(say(caution, "Stopping ").add(plain, j.subject), say(caution, graph.Count(len(v.active), "step")+" in flight"), width)
	}
	progress := meter(v.over, v.total, min(20, width/6)).add(plain, fmt.Sprintf(" %d/%d", v.over, v.total)).add(muted, " · "+graph.Span(v.now.Sub(v.began)))
	return spread(say(heading, "Deleting ").add(plain, j.subject), progress, width)
}

// drawRuns is the strip under the tree: each run, its steps at work, and those that are next.
func (m *model) drawRuns(height int) []line {
	running, width := m.running(), m.width-2
	rows := []line{ruler(m.width)}
	for _, j := range running {
		rows = append(rows, join(blank(1), j.headline(width)))
		var steps []line
		room := max(0, (height-1)/len(running)-1)
		for _, p := range j.view.active[:min(len(j.view.active), room)] {
			e := j.view.describe(p)
			if e.lead = join(blank(1), e.lead); 2*len(j.view.active) <= room {
				steps = append(steps, e.layout(width+1)...)
			} else {
				steps = append(steps, spread(join(e.lead, e.text), e.right, width+1))
			}
		}
		for _, p := range j.view.steps {
			if p.Status == graph.Queued && len(steps) < room {
				e := j.view.describe(p)
				steps = append(steps, spread(join(blank(1), e.lead, e.text), e.right, width+1))
			}
		}
		rows = append(rows, exactly(steps, room)...)
	}
	return exactly(rows, height)
}

func (m *model) inFlight(intro string) page {
	var p page
	p.say(plain, intro)
	for _, j := range m.running() {
		p.section("In flight for "+j.subject, fmt.Sprintf("%d of %d steps over", j.view.over, j.view.total))
		for _, step := range j.view.active[:min(len(j.view.active), timelineSteps)] {
			p.add(j.view.describe(step))
		}
	}
	return p
}

// showRuns opens the timelines and receipts, the newest run first.
func (m *model) showRuns() *dialog {
	d := m.open(inRuns, "Timelines and receipts", nil)
	d.live = func(m *model) page {
		var p page
		for _, j := range slices.Backward(m.jobs) {
			p.gap()
			if j.receipt != nil {
				j.writeReceipt(&p)
			} else if !j.ended {
				p.add(entry{text: j.headline(d.width)})
			}
			j.view.writeTimeline(&p, d.width)
		}
		return p
	}
	return d
}

// writeTimeline draws a bar for each step: dots while it waited, solid while it worked.
func (v jobView) writeTimeline(p *page, width int) {
	if v.total == 0 {
		return
	}
	cells, whole := max(4, width/3), max(time.Second, v.now.Sub(v.began))
	cell := func(t time.Time) int { return max(0, min(cells, int(time.Duration(cells)*t.Sub(v.began)/whole))) }
	p.gap()
	p.add(entry{text: spread(say(heading, "Timeline"), join(spread(say(muted, "0"), say(muted, graph.Span(whole)), cells), blank(15)), width)})
	for _, step := range v.steps {
		s := statusGlyphs[step.Status]
		end := cell(cmp.Or(step.Ended, v.now))
		bar := say(rule, strings.Repeat("·", end))
		if !step.Started.IsZero() {
			from := min(cell(step.Started), cells-1)
			bar = say(rule, strings.Repeat("·", from)).add(s.tone, strings.Repeat("━", max(1, end-from)))
		}
		right := join(bar.fit(cells), say(s.tone, s.word).flushRight(8), say(muted, v.took(step)).flushRight(7))
		left := say(s.tone, s.glyph+" ").add(plain, step.Step.Sentence())
		if both := left.add(muted, "  "+step.Detail); step.Detail == "" || both.width()+right.width() < width {
			p.add(entry{text: spread(both, right, width)})
		} else {
			p.add(entry{text: spread(left, right, width)})
			p.item(blank(4), say(muted, step.Detail))
		}
	}
	p.more(v.total - len(v.steps))
}
