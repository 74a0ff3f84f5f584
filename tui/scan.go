package tui

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"charm.land/bubbles/v2/spinner"
	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/report"
)

const scanTick = 120 * time.Millisecond

// loader keeps the catalog up to date with scans, runs and the operator's choices.
// It builds one catalog at a time, from the newest data, which is enough to throttle a large account.
type loader struct {
	outline
	scan      *scan
	scanned   bool                   // at least one scan has succeeded
	switching bool                   // the backend is changing regions or profiles
	inventory func() graph.Inventory // newer than the catalog's, or nil
	inspected *graph.Graph           // the catalog's graph with late details, or nil
	details   []*graph.Resource      // newly vetted resources, which the catalog lacks
	vetting   bool
	since     []*job // jobs whose deletions the inventory may not show yet
	stale     bool
	building  bool
	scans     int // counts successful scans
	era       int // counts switches; a catalog from an earlier one is dropped
	billing   billing
	landing   bool // go to the findings once they are ready
	widened   bool // the regions that the clues name have been added to the scan
}

// scan is one listing of the account.
type scan struct {
	wait    report.Wait
	cancel  context.CancelFunc
	latest  atomic.Pointer[graph.ScanProgress]
	shown   graph.ScanProgress
	spinner spinner.Model
}

func (m *model) emptyCatalog() *catalog {
	return newCatalog(graph.Build(graph.Inventory{}, m.opts.Settings), m.outline)
}

// startScan replaces any running scan. Rows stream in only if there is no complete scan to show.
func (m *model) startScan() tea.Cmd {
	m.cancelScan()
	ctx, cancel := context.WithCancel(m.ctx)
	s, backend, during := &scan{cancel: cancel, spinner: spinner.New(spinner.WithSpinner(spinner.MiniDot))}, m.opts.Backend, m.running()
	ctx, s.wait = report.StartWait(ctx)
	m.scan = s
	firstJob, settings, offline := len(m.jobs), m.opts.Settings, m.opts.Offline
	return tea.Batch(s.tick(), m.rereadKeeps(), later(func() outcome {
		defer cancel()
		inv, err := backend.Scan(ctx, func(p graph.ScanProgress) { s.latest.Store(&p) })
		if err == nil && !offline {
			inv = withOrphansVetted(ctx, backend, inv, settings)
		}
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
			m.scanned, m.partial, m.stale, m.details = true, false, true, nil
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
	m.billing = billIdle
	m.report("The scan failed", err, "r scans again, and p picks another region or profile.")
	return nil
}

func (s *scan) tick() tea.Cmd {
	return tea.Tick(scanTick, func(time.Time) tea.Msg {
		return outcome(func(m *model) tea.Cmd {
			if m.scan != s {
				return nil
			}
			s.spinner, _ = s.spinner.Update(s.spinner.Tick()) // advance the spinner on this tick, so it needs no timer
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
