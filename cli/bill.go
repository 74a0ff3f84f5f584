package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"unsnarl/graph"
	"unsnarl/graph/bill"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

func (a *app) billCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bill",
		Short: "Give each line of the last 30 days' bill its resources, or a reason",
		Long: `bill reads the last 30 days from Cost Explorer, scans the regions that the bill
names, and says which resources cause each line. What is unexplained comes first.

AWS charges about two cents for a reading, so the bill is kept for 12 hours.`,
		Args: cobra.NoArgs,
		RunE: a.bill,
	}
	a.flags.addOutput(cmd, "json", "csv", "md")
	cmd.Flags().BoolVar(&a.bills.refresh, "refresh", false, "read the bill again, even if it was read in the last 12 hours")
	return cmd
}

func (a *app) bill(cmd *cobra.Command, _ []string) error {
	if a.flags.from != "" {
		return usagef("bill reads a live account, so it cannot go with --from")
	}
	q, err := a.request(cmd, nil)
	if err != nil {
		return err
	}
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	if err := a.signIn(cmd.Context(), b); err != nil {
		return err
	}
	reading, wait := a.startWait(cmd.Context(), "Reading the bill")
	if err := wait.end(b.FollowBill(reading)); err != nil {
		return err
	}
	if a.bills.unsaved != nil {
		a.notef("Note: the bill could not be kept, so it will be read again: %v", a.bills.unsaved)
	}
	g, err := a.scan(cmd.Context(), b, q)
	if err != nil {
		return err
	}
	statements := bill.Reconcile(g)
	if err := a.printBill(g, statements); err != nil {
		return err
	}
	return incompleteIf(slices.ContainsFunc(g.Inventory.Gaps, func(gap graph.Gap) bool { return gap.Kind == graph.WholeAccount }) ||
		slices.ContainsFunc(statements, func(s *bill.Statement) bool {
			return s.Error != "" || slices.ContainsFunc(s.AllLines(), func(l *bill.Line) bool { return l.Hidden })
		}))
}

func (a *app) printBill(g *graph.Graph, statements []*bill.Statement) error {
	var total []string
	if sums := bill.Total(statements); len(statements) > 1 {
		total = []string{fmt.Sprintf("%s in %s: %s", report.Dollars(sums.USD), text.Count(len(statements), "account"), report.BillSplit(sums))}
	}
	summary := slices.Clone(total)
	for _, s := range statements {
		summary = append(summary, billHeading(g, s)...)
	}
	switch a.flags.output {
	case "json":
		return printJSON(a, newBillJSON(g, statements))
	case "csv":
		for _, s := range statements {
			if s.Error != "" {
				a.notef("The bill of account %s could not be read: %s", s.Account, s.Error)
			}
		}
		a.sayGaps(g.Inventory.Gaps)
		return report.WriteBillCSV(a.out, statements)
	case "md":
		a.sayGaps(g.Inventory.Gaps)
		return report.WriteBillMarkdown(a.out, statements, summary...)
	}
	var p page
	for _, line := range total {
		p.linef("%s", line)
	}
	for _, s := range statements {
		p.statement(g, s)
	}
	p.section(report.Gaps("Gaps", g.Inventory.Gaps), longList)
	return a.print(&p)
}

// billHeading names a statement's account, and adds it up.
func billHeading(g *graph.Graph, s *bill.Statement) []string {
	account := accountLine(g.Inventory.Account(s.Account))
	switch {
	case s.Error != "":
		return []string{account, "Its bill could not be read: " + s.Error}
	case len(s.Services) == 0:
		return []string{account, report.BillPeriod(s) + ": none."}
	}
	lines := []string{account, report.BillPeriod(s) + ": " + report.Dollars(s.USD), report.BillSplit(s.Sums)}
	if age := time.Since(s.Read); age > 5*time.Minute {
		lines = append(lines, "It was read "+text.Span(age)+" ago; --refresh reads it again.")
	}
	return lines
}

const (
	billWidth  = 80
	billIndent = "            "
	// billResources is the most resources that are named under a line.
	billResources = 3
)

func (p *page) statement(g *graph.Graph, s *bill.Statement) {
	heading := billHeading(g, s)
	p.headf("%s", heading[0])
	for _, line := range heading[1:] {
		p.linef("%s", line)
	}
	revealed := bill.Revealed([]*bill.Statement{s})
	section(p, "Found through the bill, and not by a plain scan", revealed[:min(len(revealed), shortList)], func(n *graph.Node) string {
		return joinSome(billedResource(n), n.Region, report.PriceOf(n).Short())
	})
	if len(revealed) > shortList {
		p.linef("  and %d more", len(revealed)-shortList)
	}
	if len(revealed) > 0 {
		p.linef("  To reach these, other commands need --region, or --type for a type of no kind.")
	}
	for _, service := range s.Services {
		p.headf("%10s  %s", report.Dollars(service.USD), service.Name)
		for _, l := range service.Lines {
			p.billLine(l)
		}
	}
}

func (p *page) billLine(l *bill.Line) {
	p.linef("%10s    %s", report.Dollars(l.USD), joinSome(l.UsageType, l.Region, string(l.State)))
	if l.State != bill.Usage && l.Reason != "" {
		for line := range strings.Lines(ansi.Wordwrap(text.Clean(l.Reason), billWidth-len(billIndent)-4, "")) {
			p.linef("%s    %s", billIndent, strings.TrimSpace(line))
		}
	}
	shown := l.Nodes
	if len(shown) > billResources+1 {
		shown = shown[:billResources]
	}
	for _, n := range shown {
		p.linef("%s    - %s", billIndent, billedResource(n))
	}
	if len(shown) < len(l.Nodes) {
		p.linef("%s      and %d more", billIndent, len(l.Nodes)-len(shown))
	}
}

// billedResource names a resource, with the id that other commands take.
func billedResource(n *graph.Node) string {
	if n.ID == n.Label() || n.Kind != graph.Unsupported && strings.ContainsAny(n.ID, ":/") {
		return n.Title()
	}
	return fmt.Sprintf("%s · %s", n.Title(), n.ID)
}
