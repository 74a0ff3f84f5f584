package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"unsnarl/graph"
)

// statusLine is a bar that redraws itself on a terminal. In a pipe it is a plain line now and then.
type statusLine struct {
	app   *app
	width int // 0 in a pipe
	last  time.Time
}

const (
	redrawEvery = 100 * time.Millisecond
	repeatEvery = 15 * time.Second
	barWidth    = 20
)

func (a *app) newStatusLine() statusLine {
	s := statusLine{app: a, last: time.Now()}
	if isTerminal(a.errOut) && os.Getenv("TERM") != "dumb" {
		s.width, _, _ = term.GetSize(a.errOut.(*os.File).Fd()) // with no size it is treated as a pipe
	}
	return s
}

func (s *statusLine) show(done, total int, text string) {
	switch since := time.Since(s.last); {
	case s.width > 0 && since >= redrawEvery/2:
		filled := barWidth * done / max(1, total)
		line := fmt.Sprintf("%s%s %d/%d %s", strings.Repeat("█", filled), strings.Repeat("░", barWidth-filled), done, total, text)
		s.write(ansi.Truncate(line, s.width-1, "…"))
	case s.width == 0 && since >= repeatEvery:
		s.app.sayf("%d/%d %s", done, total, text)
	default:
		return
	}
	s.last = time.Now()
}

func (s *statusLine) write(text string) {
	if s.width > 0 {
		_, _ = fmt.Fprint(s.app.errOut, "\r"+text+ansi.EraseLineRight) // progress is not worth failing for
	}
}

func (s *statusLine) sayf(format string, args ...any) {
	s.write("")
	s.app.sayf(format, args...)
	if s.width == 0 {
		s.last = time.Now()
	}
}

type scanMeter struct {
	mu sync.Mutex
	statusLine
	began time.Time
}

func (a *app) newScanMeter() *scanMeter {
	return &scanMeter{statusLine: a.newStatusLine(), began: time.Now()}
}

func (m *scanMeter) update(p graph.ScanProgress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.show(p.Done, p.Total, "listings, "+graph.Count(p.Resources, "resource"))
}

func (m *scanMeter) finish(inv graph.Inventory, err error) {
	if m.write(""); err == nil && m.width == 0 && m.app.flags.from == "" {
		m.sayf("Scanned %s in %.1f s.", graph.Count(len(inv.Resources), "resource"), time.Since(m.began).Seconds())
	}
}

// runMeter prints a line as each step starts to wait, and as it ends.
type runMeter struct {
	statusLine
	run  *graph.Run
	tick *time.Ticker
	told []graph.Status
}

func (a *app) newRunMeter(run *graph.Run) *runMeter {
	return &runMeter{statusLine: a.newStatusLine(), run: run, tick: time.NewTicker(redrawEvery), told: make([]graph.Status, len(run.Progress()))}
}

func (m *runMeter) update() {
	steps := m.run.Progress()
	ended, waiting := 0, ""
	var longest time.Duration
	for i, p := range steps {
		switch busy := time.Since(p.Started); {
		case p.Status == graph.Queued, p.Status == graph.Working && busy < time.Second:
			continue
		case p.Status != graph.Working:
			ended++
		case busy > longest:
			longest, waiting = busy, fmt.Sprintf(" · %s %s: %s", graph.Span(busy), p.Step.Title, p.Detail)
		}
		if m.told[i] != p.Status {
			m.told[i] = p.Status
			m.sayf("%6.1fs %-9s %s", time.Since(m.run.Started).Seconds(), p.Status, strings.TrimSuffix(graph.Clean(p.Step.Sentence())+": "+p.Detail, ": "))
		}
	}
	m.show(ended, len(steps), "steps"+graph.Clean(waiting))
}

func (m *runMeter) sayInFlight() {
	m.sayf("Stopping: no new step will start. Interrupt again to exit without waiting.")
	for _, p := range m.run.Progress() {
		if p.Status == graph.Working {
			m.sayf("  still in flight: %s", graph.Clean(p.Step.Sentence()))
		}
	}
}

func (m *runMeter) close() {
	m.update()
	m.tick.Stop()
	m.sayf("")
}
