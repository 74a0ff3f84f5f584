package tui

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
)

const scanTick = 120 * time.Millisecond

// loader keeps the catalog up with scans, runs and the operator's choices.
// One is built at a time, from whatever is newest, which is all the throttle
// that a large account needs.
type loader struct {
	outline
	scan      *scan
	scanned   bool                   // a scan has ended well, at some time
	switching bool                   // the backend is moving to other places
	inventory func() graph.Inventory // newer than the catalog's, or nil
	inspected *graph.Graph           // the catalog's graph with late details, or nil
	details   []*graph.Resource      // orphans with their late details, which the catalog lacks
	vetted    bool                   // this scan's orphans have been asked about
	since     []*job                 // whose deletions the inventory may not show
	stale     bool
	building  bool
	scans     int  // counts those that have ended well
	era       int  // counts switches; a catalog from an earlier one is dropped
	landing   bool // go to the findings once they are ready
	widened   bool // the clues' regions have been asked for
}

// scan is one listing of the account.
type scan struct {
	cancel  context.CancelFunc
	latest  atomic.Pointer[graph.ScanProgress]
	shown   graph.ScanProgress
	spinner spinner.Model
}

func (m *model) emptyCatalog() *catalog {
	return newCatalog(graph.Build(graph.Inventory{}, m.opts.Settings), m.outline)
}

// startScan replaces any scan that is running. Rows stream in only while there
// are no complete ones to show.
func (m *model) startScan() tea.Cmd {
	m.cancelScan()
	ctx, cancel := context.WithCancel(m.ctx)
	s, backend, during := &scan{cancel: cancel, spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot))}, m.opts.Backend, m.running()
	m.scan = s
	firstJob := len(m.jobs)
	return tea.Batch(s.tick(), m.rereadKeeps(), later(func() outcome {
		defer cancel()
		inv, err := backend.Scan(ctx, func(p graph.ScanProgress) { s.latest.Store(&p) })
		return func(m *model) tea.Cmd {
			if m.scan != s {
				return nil
			}
			m.scan = nil
			if err != nil {
				return m.scanFailed(err)
			}
			if time.Since(m.firstRead) > readingsLast {
				m.readings = nil
			}
			m.inventory, m.since = func() graph.Inventory { return inv }, slices.Concat(during, m.jobs[firstJob:])
			m.scanned, m.partial, m.stale, m.details, m.vetted = true, false, true, nil, false
			m.scans++
			return nil
		}
	}))
}

func (m *model) cancelScan() {
	if m.scan != nil {
		m.scan.cancel()
		m.scan = nil
	}
}

func (m *model) scanFailed(err error) tea.Cmd {
	if !m.scanned {
		m.err = err
		return tea.Quit
	}
	m.report("The scan failed", err, "r scans again, and p picks another region or profile.")
	return nil
}

func (s *scan) tick() tea.Cmd {
	return tea.Tick(scanTick, func(time.Time) tea.Msg {
		return outcome(func(m *model) tea.Cmd {
			if m.scan != s {
				return nil
			}
			s.spinner, _ = s.spinner.Update(s.spinner.Tick()) // this tick stands in for its own
			if p := s.latest.Swap(nil); p != nil {
				s.shown = *p
				if m.partial && p.SoFar != nil {
					m.inventory, m.stale = p.SoFar, true
				}
			}
			return s.tick()
		})
	})
}
