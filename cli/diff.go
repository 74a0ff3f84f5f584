package cli

import (
	"cmp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

func (a *app) diffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff SNAPSHOT",
		Short: "Show what is new, gone, newly orphaned or dearer since a snapshot",
		Args:  cobra.ExactArgs(1),
		RunE:  a.diff,
	}
	a.flags.addActivity(cmd)
	a.flags.addOutput(cmd, "json", "md")
	return cmd
}

type diffJSON struct {
	Version  int            `json:"version"`
	Since    time.Time      `json:"since"`
	New      []resourceJSON `json:"new"`
	Gone     []resourceJSON `json:"gone"`
	Orphaned []resourceJSON `json:"orphaned"`
	Dearer   []riseJSON     `json:"dearer"`
	Unseen   []resourceJSON `json:"unseen"`
	Gaps     []graph.Gap    `json:"gaps"`
	Blind    []graph.Gap    `json:"blind_spots,omitempty"`
}

type riseJSON struct {
	resourceJSON
	Was float64 `json:"was_monthly_usd"`
}

func (a *app) diff(cmd *cobra.Command, args []string) error {
	q, err := a.request(cmd, nil)
	if err != nil {
		return err
	}
	earlier, err := readFile(a, "the snapshot", args[0], readSnapshot)
	if err != nil {
		return err
	}
	if len(a.flags.regions) == 0 {
		for _, account := range earlier.Accounts {
			q.regions = append(q.regions, account.Regions...)
		}
	}
	a.bills.ignored = true
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	g, err := a.scan(cmd.Context(), b, q)
	if err != nil {
		return err
	}
	before := graph.Build(earlier, q.settings)
	common := func(now graph.Account) bool {
		return slices.ContainsFunc(earlier.Accounts, func(then graph.Account) bool { return then.ID == now.ID })
	}
	if !slices.ContainsFunc(g.Inventory.Accounts, common) {
		return usagef("the snapshot is of %s, and this is %s", before.Scope(), g.Scope())
	}
	g, err = a.readFor(cmd.Context(), b, q, g)
	if err != nil {
		return err
	}
	changes := graph.Diff(before, g)
	var p page
	switch a.flags.output {
	case "json":
		err = printJSON(a, newDiff(g, earlier.Taken, changes))
	case "md":
		p.changesInMarkdown(g, earlier.Taken, changes)
	default:
		p.changes(g, earlier.Taken, changes)
	}
	return cmp.Or(err, a.print(&p), incompleteIf(len(g.Inventory.Gaps) > 0))
}

func newDiff(g *graph.Graph, since time.Time, c graph.Changes) diffJSON {
	doc := diffJSON{
		Version: jsonVersion, Since: since, New: newResources(c.New), Gone: newResources(c.Gone), Orphaned: newResources(c.Orphaned),
		Dearer: []riseJSON{}, Unseen: newResources(c.Unseen), Gaps: append([]graph.Gap{}, g.Inventory.Gaps...), Blind: g.BlindSpots(),
	}
	for _, rise := range c.Dearer {
		doc.Dearer = append(doc.Dearer, riseJSON{newResource(rise.Node), report.Price{Monthly: rise.Was}.Cents()})
	}
	return doc
}

func (p *page) changes(g *graph.Graph, since time.Time, c graph.Changes) {
	p.linef("Since %s, %s earlier", since.UTC().Format("2006-01-02 15:04 MST"), text.Span(g.Inventory.Taken.Sub(since)))
	list := func(heading string, nodes []*graph.Node) {
		s := report.Section{Heading: heading + ": " + report.Totals(nodes)}
		for _, n := range nodes {
			words := joinSome(report.PriceOf(n).Short(), n.Contact, report.ReasonOf(n))
			s.Lines = append(s.Lines, report.Line{Key: n.Key, Title: n.Title(), Text: words})
		}
		p.section(s, longList)
	}
	list("New", c.New)
	list("Gone", c.Gone)
	list("Newly orphaned", c.Orphaned)
	section(p, "Dearer", c.Dearer, func(rise graph.Rise) string {
		return report.WithID(rise.Title(), rise.ID) + ": from " + text.Money(rise.Was) + " to " + report.PriceOf(rise.Node).Short()
	})
	list("Looked for in only one of the two scans", c.Unseen)
	if len(c.New)+len(c.Gone)+len(c.Orphaned)+len(c.Dearer)+len(c.Unseen) == 0 {
		p.headf("Nothing is new, gone, newly orphaned or dearer.")
	}
	p.unseen(g)
}
