package tui

import (
	"context"
	"maps"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"unsnarl/graph"
	"unsnarl/graph/query"
	"unsnarl/graph/report"
)

const (
	// lingering is how long rows must stay on the screen before their metrics are read.
	lingering = 300 * time.Millisecond
	// alwaysMeasured is how many of the dearest resources have their metrics read at the start.
	alwaysMeasured = 50
	// readingsLast is how long readings are reused across scans.
	readingsLast = time.Hour
)

// readings caches each resource with its metrics, so that no metric is billed twice. It is never mutated, so commands can share it.
type readings map[graph.Key]*graph.Resource

type gauge struct {
	measuring bool
	announced bool // the notice says that metrics are being read
	firstRead time.Time
}

// reads returns the source of deferred reads. Metrics are off for a snapshot, and with --activity=false.
func (m *model) reads() query.Reads {
	return query.Reads{From: m.opts.Backend, NoMetrics: m.opts.Offline || m.opts.Activity != nil && !*m.opts.Activity}
}

// unread returns the resources whose metrics have not been asked for yet.
func (r readings) unread(nodes []*graph.Node) []*graph.Resource {
	return slices.DeleteFunc(graph.Unmeasured(nodes), func(one *graph.Resource) bool { return r[one.Key] != nil })
}

// news returns updated copies of the resources that lack their cached reading.
func (r readings) news(resources []*graph.Resource) []*graph.Resource {
	if len(r) == 0 {
		return nil
	}
	var fresh []*graph.Resource
	for _, old := range resources {
		read := r[old.Key]
		if read == nil || read.Activity == nil || read.Activity == old.Activity {
			continue
		}
		one := *old
		one.Activity = read.Activity
		// Some prices, such as a bucket's, come from a metric too.
		if one.Unpriced && !read.Unpriced {
			one.Monthly, one.Unpriced, one.Charges, one.Facts = read.Monthly, false, read.Charges, read.Facts
		}
		fresh = append(fresh, &one)
	}
	return fresh
}

func (m *model) addReadings(read []*graph.Resource) {
	if len(read) == 0 {
		return
	}
	if len(m.readings) == 0 {
		m.firstRead = time.Now()
	}
	next := make(readings, len(m.readings)+len(read))
	maps.Copy(next, m.readings)
	for _, r := range read {
		next[r.Key] = r
	}
	m.readings, m.stale = next, true
}

// remember caches the nodes' metrics from fuller, a later graph.
func (m *model) remember(nodes []*graph.Node, fuller *graph.Graph) {
	var read []*graph.Resource
	for _, n := range nodes {
		if later := fuller.Node(n.Key); later != nil && later.Activity != n.Activity {
			read = append(read, later.Resource)
		}
	}
	m.addReadings(read)
}

// toMeasure returns the resources whose metrics are read whatever is on the screen, and counts those that are left for m.
// They are the orphans and what is due, whose verdicts depend on them, and the dearest, so that a terminal's size does not decide
// which costly suspects are found.
func (c *catalog) toMeasure() (now []*graph.Resource, left int) {
	all := c.readings.unread(c.Nodes)
	if c.judgeAll {
		return all, 0
	}
	var dearest []*graph.Node
	if !c.partial {
		dearest = c.dearest(c.NodesThat(func(n *graph.Node) bool { return n.Info.Measured }), alwaysMeasured)
	}
	isDear := graph.NewNodeSet(dearest)
	now = c.readings.unread(c.NodesThat(func(n *graph.Node) bool { return n.Orphan != "" || n.Due || n.NotDue() != "" || isDear.Has(n) }))
	return now, len(all) - len(now)
}

// onScreen returns the resources of the visible rows.
func (m *model) onScreen() []*graph.Node {
	t := m.tree
	var nodes []*graph.Node
	for _, r := range t.rows[t.top:min(len(t.rows), t.top+m.layout().treeHeight)] {
		if r.branch != nil {
			nodes = append(nodes, r.node())
		}
	}
	slices.SortFunc(nodes, graph.ByIndex)
	return slices.Compact(nodes)
}

// wanted returns the resources to measure next: the catalog's unjudged ones, or else the rows on the screen.
func (m *model) wanted() []*graph.Resource {
	if m.tree.partial || m.stale || m.building || m.switching {
		return nil
	}
	if len(m.tree.unjudged) > 0 {
		return m.tree.unjudged
	}
	return m.readings.unread(m.onScreen())
}

// measure starts to read metrics, if any are wanted. It pauses first, so that rows that scroll past cost nothing.
func (m *model) measure() tea.Cmd {
	if m.reads().NoMetrics || m.measuring || len(m.wanted()) == 0 {
		return nil
	}
	m.measuring = true
	pause := lingering
	if len(m.tree.unjudged) > 0 {
		pause = 0
	}
	return tea.Tick(pause, func(time.Time) tea.Msg {
		return outcome(func(m *model) tea.Cmd { return m.read(m.wanted()) })
	})
}

func (m *model) read(wanted []*graph.Resource) tea.Cmd {
	meter := m.opts.Backend
	if len(wanted) == 0 {
		m.measuring = false
		return nil
	}
	if metrics := meter.Metrics(wanted); metrics > report.ManyMetrics {
		m.tell(caution, "Reading "+report.MetricsCost(metrics)+".")
	}
	ctx := m.ctx
	return later(func() outcome {
		// Cache the resources that Measure skips too, or they would be asked for again forever.
		read := slices.Concat(wanted, meter.Measure(ctx, wanted))
		return func(m *model) tea.Cmd {
			m.measuring = false
			m.addReadings(read)
			if m.announced {
				m.notice, m.announced = nil, false
			}
			return nil
		}
	})
}

// measureAll reads the activity of everything, and asks first if that costs more than a few cents.
func (m *model) measureAll() tea.Cmd {
	meter, nodes, known := m.opts.Backend, m.tree.Nodes, m.readings
	return later(func() outcome {
		metrics := meter.Metrics(known.unread(nodes))
		begin := func(m *model, _ string) tea.Cmd {
			m.judgeAll, m.stale = true, true
			m.tell(plain, "Reading "+report.MetricsCost(metrics)+".")
			m.announced = true
			return nil
		}
		return func(m *model) tea.Cmd {
			if metrics <= report.ManyMetrics {
				return begin(m, "")
			}
			m.question = &question{words: "Read " + report.MetricsCost(metrics) + "?", answer: begin}
			return nil
		}
	})
}

// measureFew reads the nodes' metrics, unless there are more than report.ManyMetrics, which needs a warning about the cost.
func measureFew(ctx context.Context, reads query.Reads, g *graph.Graph, nodes []*graph.Node) *graph.Graph {
	reads.Afford = func(metrics int) bool { return metrics <= report.ManyMetrics }
	return reads.Measured(ctx, g, nodes)
}
