package cli

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"unsnarl/graph/report"
	"unsnarl/graph/run"
	"unsnarl/graph/text"
)

// runMeter prints a line when each step starts to wait, and when it ends.
// For a long plan it prints only the first few steps of each kind, every failure, and a count by kind.
type runMeter struct {
	*app
	run         *run.Run
	firstLook   report.Wait  // it began at the confirmation, as the review's estimate does
	receiptLook *report.Wait // nil until every step has ended
	told        []run.Status
	lines       map[string]int // printed, by kind
}

func (a *app) newRunMeter(r *run.Run, firstLook report.Wait) *runMeter {
	return &runMeter{app: a, run: r, firstLook: firstLook, told: make([]run.Status, len(r.Progress())), lines: map[string]int{}}
}

func (m *runMeter) update() {
	steps := m.run.Progress()
	ended, busyWith, waiting := 0, "", ""
	var longest time.Duration
	for i, p := range steps {
		switch busy := time.Since(p.Started); {
		case p.Status == run.Queued:
			waiting = cmp.Or(waiting, p.Detail)
			continue
		case p.Status == run.Working && busy < time.Second:
			busyWith = cmp.Or(busyWith, p.Step.Title)
			continue
		case p.Status != run.Working:
			ended++
		case busy > longest:
			longest, busyWith = busy, strings.TrimSuffix(p.Step.Title+": "+p.Detail, ": ")
		}
		if m.told[i] != p.Status {
			m.told[i] = p.Status
			m.tell(p)
		}
	}
	if ended < len(steps) {
		words := fmt.Sprintf("%d/%d steps, %s · %s", ended, len(steps), report.Elapsed(m.run.Plan, m.firstLook.Began), cmp.Or(busyWith, waiting))
		m.status.show(ended, len(steps), text.Clean(strings.TrimSuffix(words, " · ")))
		return
	}
	if m.receiptLook == nil {
		m.receiptLook = new(m.firstLook.Next())
	}
	m.status.showReads("Checking the result", *m.receiptLook)
}

func (m *runMeter) tell(p run.Progress) {
	m.lines[p.Step.Kind]++
	if len(m.told) > longList && m.lines[p.Step.Kind] > shortList/2 && p.Status != run.Failed {
		return
	}
	words := strings.TrimSuffix(p.Step.Sentence()+": "+p.Detail, ": ")
	m.sayf("%6.1fs %-9s %s", time.Since(m.run.Started).Seconds(), p.Status, text.Clean(words))
}

func (m *runMeter) stepsThat(status run.Status) report.Section {
	var s report.Section
	for _, p := range m.run.Progress() {
		if p.Status == status {
			s.Lines = append(s.Lines, report.Line{Key: p.Step.Key, Text: text.Clean(p.Step.Sentence())})
		}
	}
	return s
}

func (m *runMeter) sayInFlight() {
	m.sayf("Stopping: no new step will start. Interrupt again to exit without waiting.")
	working := m.stepsThat(run.Working).Brief(shortList)
	for _, line := range working.Lines {
		m.sayf("  still in flight: %s", line.Text)
	}
	if working.Rest != "" {
		m.sayf("  ... %s", working.Rest)
	}
}

func (m *runMeter) close() {
	m.update()
	if len(m.told) > longList {
		m.sayf("Done: %s", m.stepsThat(run.Done).ByKind())
	}
	m.sayf("")
}
