package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"charm.land/bubbles/v2/progress"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
	"unsnarl/graph/text"
)

// statusLine is a bar that redraws itself on a terminal. In a pipe it is a plain line now and then.
type statusLine struct {
	app   *app
	width int // 0 in a pipe
	last  time.Time
	bar   progress.Model
}

const (
	redrawEvery = 100 * time.Millisecond
	repeatEvery = 15 * time.Second
	barWidth    = 20
)

func (a *app) newStatusLine() statusLine {
	s := statusLine{app: a, last: time.Now()}
	s.bar = progress.New(progress.WithWidth(barWidth), progress.WithoutPercentage(), progress.WithFillCharacters('█', '░'))
	s.bar.FullColor, s.bar.EmptyColor = lipgloss.NoColor{}, lipgloss.NoColor{}
	if isTerminal(a.errOut) && os.Getenv("TERM") != "dumb" {
		s.width, _, _ = term.GetSize(a.errOut.(*os.File).Fd()) // with no size it is treated as a pipe
	}
	return s
}

func (s *statusLine) show(done, total int, words string) {
	switch since := time.Since(s.last); {
	case s.width > 0 && since >= redrawEvery/2:
		line := fmt.Sprintf("%s %d/%d %s", s.bar.ViewAs(float64(done)/float64(max(1, total))), done, total, words)
		s.write(ansi.Truncate(line, s.width-1, "…"))
	case s.width == 0 && since >= repeatEvery:
		s.app.sayf("%d/%d %s", done, total, words)
	default:
		return
	}
	s.last = time.Now()
}

func (s *statusLine) write(line string) {
	if s.width > 0 {
		_, _ = fmt.Fprint(s.app.errOut, "\r"+line+ansi.EraseLineRight) // progress is not worth failing for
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
	m.show(p.Done, p.Total, "listings, "+text.Count(p.Resources, "resource"))
}

func (m *scanMeter) finish(inv graph.Inventory, err error) {
	m.write("")
	if err == nil && m.width == 0 && m.app.flags.from == "" {
		m.sayf("Scanned %s in %.1f s.", text.Count(len(inv.Resources), "resource"), time.Since(m.began).Seconds())
	}
}

// runMeter prints a line when each step starts to wait, and when it ends.
// For a long plan it prints only the first few steps of each kind, every failure, and a count by kind.
type runMeter struct {
	statusLine
	run   *run.Run
	tick  *time.Ticker
	told  []run.Status
	lines map[string]int // printed, by kind
}

func (a *app) newRunMeter(r *run.Run) *runMeter {
	return &runMeter{
		statusLine: a.newStatusLine(), run: r, tick: time.NewTicker(redrawEvery),
		told: make([]run.Status, len(r.Progress())), lines: map[string]int{},
	}
}

func (m *runMeter) update() {
	steps := m.run.Progress()
	ended, waiting := 0, ""
	var longest time.Duration
	for i, p := range steps {
		switch busy := time.Since(p.Started); {
		case p.Status == run.Queued, p.Status == run.Working && busy < time.Second:
			continue
		case p.Status != run.Working:
			ended++
		case busy > longest:
			longest, waiting = busy, fmt.Sprintf(" · %s %s: %s", text.Span(busy), p.Step.Title, p.Detail)
		}
		if m.told[i] != p.Status {
			m.told[i] = p.Status
			m.tell(p)
		}
	}
	m.show(ended, len(steps), "steps"+text.Clean(waiting))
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
	m.tick.Stop()
	if len(m.told) > longList {
		m.sayf("Done: %s", m.stepsThat(run.Done).ByKind())
	}
	m.sayf("")
}
