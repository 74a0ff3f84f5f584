package tui

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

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
	since     []*job                 // whose deletions the inventory may not show
	stale     bool
	building  bool
	era       int  // counts switches; a catalog from an earlier one is dropped
	landing   bool // go to the findings once they are ready
	widened   bool // the clues' regions have been asked for
}

// scan is one listing of the account.
type scan struct {
	cancel context.CancelFunc
	latest atomic.Pointer[graph.ScanProgress]
	shown  graph.ScanProgress
	ticks  int
}

func (m *model) emptyCatalog() *catalog {
	return newCatalog(graph.Build(graph.Inventory{}, m.opts.Settings), m.outline)
}

// startScan replaces any scan that is running. Rows stream in only while there
// are no complete ones to show.
func (m *model) startScan() tea.Cmd {
	m.cancelScan()
	ctx, cancel := context.WithCancel(m.ctx)
	s, backend, during := &scan{cancel: cancel}, m.opts.Backend, m.running()
	m.scan = s
	firstJob := len(m.jobs)
	return tea.Batch(s.tick(), later(func() outcome {
		defer cancel()
		inv, err := backend.Scan(ctx, func(p graph.ScanProgress) { s.latest.Store(&p) })
		return func(m *model) tea.Cmd {
			if m.scan != s {
				return nil
			}
			if m.scan = nil; err != nil {
				return m.scanFailed(err)
			}
			m.inventory, m.since = func() graph.Inventory { return inv }, slices.Concat(during, m.jobs[firstJob:])
			m.scanned, m.partial, m.stale = true, false, true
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
			s.ticks++
			if p := s.latest.Swap(nil); p != nil {
				if s.shown = *p; m.partial && p.SoFar != nil {
					m.inventory, m.stale = p.SoFar, true
				}
			}
			return s.tick()
		})
	})
}

// newest returns a function, safe in a command, that gives the graph as the account is now.
func (m *model) newest() func() *graph.Graph {
	g, inventory, settings := m.tree.Graph, m.inventory, m.opts.Settings
	if m.inspected != nil {
		g = m.inspected
	}
	var runs []*graph.Run
	for _, j := range m.since {
		if run := j.run.Load(); run != nil {
			runs = append(runs, run)
		}
	}
	return func() *graph.Graph {
		var gone []graph.Key
		for _, run := range runs {
			gone = append(gone, run.Gone()...)
		}
		switch {
		case inventory != nil:
			return graph.Build(inventory().Update(nil, gone), settings)
		case slices.ContainsFunc(gone, func(key graph.Key) bool { return g.Node(key) != nil }):
			return g.Update(nil, gone)
		}
		return g
	}
}

// build makes the next catalog and its rows, if one is due.
func (m *model) build() tea.Cmd {
	if !m.stale || m.building {
		return nil
	}
	newest, o, old, sketch, era := m.newest(), m.outline, m.tree.catalog, m.tree.sketch(), m.era
	m.stale, m.building, m.inventory, m.inspected = false, true, nil, nil
	return later(func() outcome {
		sketch.load(newCatalog(newest(), o))
		gone := old.missingFrom(sketch.Graph)
		return func(m *model) tea.Cmd {
			if m.building = false; m.era != era {
				return nil
			}
			// Rows that stream in must not carry off a cursor that nobody has moved.
			resting := m.tree.partial && m.tree.cursor == 0
			if m.tree.adopt(sketch); resting {
				m.tree.cursor = 0
			}
			m.marks.drop(gone)
			return m.land()
		}
	})
}

func (m *model) cycleOrder() {
	m.order = graph.Orders[(slices.Index(graph.Orders, m.order)+1)%len(graph.Orders)]
	m.stale = true
}
