package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/bill"
	"unsnarl/graph/report"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [SELECTION]",
		Short: "Print the tree: beneath each resource is what must go first",
		RunE:  a.list,
	}
	a.flags.addSelection(cmd)
	a.flags.addBlockers(cmd, false)
	a.flags.addList(cmd)
	a.flags.addCreators(cmd)
	cmd.Flags().Var(&once{value: &a.flags.byContact}, "by-contact", "write a csv or md file for each contact into a `FOLDER`; reads metrics")
	return cmd
}

func (a *app) list(cmd *cobra.Command, refs []string) error {
	order := graph.Order(a.flags.sort)
	if !slices.Contains(graph.Orders, order) {
		return usagef("--sort takes name, cost or age, not %q", order)
	}
	if err := a.checkBlockers(); err != nil {
		return err
	}
	if err := a.prepareByContact(cmd); err != nil {
		return err
	}
	a.skims = true
	q, b, g, err := a.load(cmd, refs)
	if err != nil {
		return err
	}
	nodes, err := a.listed(g, q)
	if err != nil {
		return withSuggestion(cmd, refs, err)
	}
	if err := a.findCreators(cmd.Context(), b, nodes); err != nil {
		return err
	}
	graph.Sort(nodes, order)
	gaps := q.GapsIn(g)
	var p page
	switch a.flags.output {
	case "json":
		doc := newListing(g, nodes, gaps)
		doc.Bill = newLeftOut(g)
		err = store.StreamJSON(a.out, doc, "resources", nodes, newResource)
	case "text":
		p.tree(g, nodes, order)
		err = a.print(&p)
	case "csv", "md":
		err = a.export(g, nodes, cmd.Flags().Changed("sort"))
		a.sayUnseen(g)
	default:
		p.draw(a.flags.output, treePicture(nodes))
		err = a.print(&p)
		a.sayUnseen(g)
	}
	if err == nil && a.flags.exitCode && len(nodes) > 0 {
		return exitCode(exitListed)
	}
	return cmp.Or(err, incompleteIf(len(gaps) > 0))
}

// listed returns the resources that list is asked for.
func (a *app) listed(g *graph.Graph, q *request) ([]*graph.Node, error) {
	switch {
	case q.Empty() && a.flags.blockers:
		return nil, errNoSelection
	case q.Empty():
		return a.reshape(g, slices.Clone(g.Nodes)), nil
	}
	selected, err := a.choose(g, q)
	if err != nil {
		return nil, err
	}
	a.sayPassedOver(selected)
	if a.flags.blockers {
		return blockersOf(g, selected)
	}
	return a.reshape(g, selected.All()), nil
}

// export writes nodes as one table, or one for each contact. Unless they are sorted already, it leads with what there is to decide.
func (a *app) export(g *graph.Graph, nodes []*graph.Node, sorted bool) error {
	if !sorted {
		report.SortForDecision(nodes)
	}
	if a.flags.byContact != "" {
		return a.saveByContact(g, nodes)
	}
	return a.printTable(report.Rows(nodes), slices.Concat(accountLines(g, nodes), totalLines(g, nodes), []string{report.HowToAnswer})...)
}

// printTable prints rows as CSV, or as Markdown under some paragraphs.
func (a *app) printTable(rows []report.Row, paragraphs ...string) error {
	if a.flags.output == "csv" {
		return report.WriteCSV(a.out, rows)
	}
	return report.WriteMarkdown(a.out, rows, paragraphs...)
}

// withSuggestion helps with a misspelt command, which reads as a resource's name.
func withSuggestion(cmd *cobra.Command, refs []string, err error) error {
	if cmd.HasParent() || len(refs) == 0 {
		return err
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(refs[0]); len(near) > 0 {
		return usagef("%w; did you mean the command %s?", err, near[0])
	}
	return err
}

// accountLines names each account, with its share of the nodes if there are several.
func accountLines(g *graph.Graph, nodes []*graph.Node) []string {
	var lines []string
	shares := byAccount(nodes)
	for _, account := range g.Inventory.Accounts {
		line := accountLine(account)
		if len(g.Inventory.Accounts) > 1 {
			line += " · " + report.Totals(shares[account.ID])
		}
		lines = append(lines, line)
	}
	return lines
}

func byAccount(nodes []*graph.Node) map[string][]*graph.Node {
	shares := map[string][]*graph.Node{}
	for _, n := range nodes {
		shares[n.Account] = append(shares[n.Account], n)
	}
	return shares
}

// totalLines adds up some resources, and says where the prices are from and what they leave out.
func totalLines(g *graph.Graph, nodes []*graph.Node) []string {
	source := "us-east-1 prices of " + aws.PricesDate
	if len(g.Inventory.Bills) > 0 {
		source = "the bill's own rates, or else " + source
	}
	return []string{report.Totals(nodes) + ", as estimated from " + source, report.LeftOut(g, bill.Reconcile(g))}
}

func (p *page) tree(g *graph.Graph, nodes []*graph.Node, order graph.Order) {
	for _, line := range accountLines(g, nodes) {
		p.linef("%s", line)
	}
	totals := totalLines(g, nodes)
	p.headf("%s", totals[0])
	p.linef("%s", totals[1])
	opened := map[*graph.Node]bool{}
	var branch func(c graph.Child, lead, indent string)
	branch = func(c graph.Child, lead, indent string) {
		row := report.RowOf(c.Node)
		if opened[c.Node] && len(c.Children) > 0 {
			p.linef("%s%s %s  (see above)", lead, row.Standing.Glyph, c.Title())
			return
		}
		opened[c.Node] = true
		p.linef("%s%s %s  %s", lead, row.Standing.Glyph, c.Title(), describeRow(g, c, row))
		for i, child := range sortedChildren(c.Node, order) {
			if i == len(c.Children)-1 {
				branch(child, indent+"└─ ", indent+"   ")
			} else {
				branch(child, indent+"├─ ", indent+"│  ")
			}
		}
	}
	for _, n := range g.Tops(nodes) {
		if !opened[n] || n.Info.Landmark {
			branch(graph.Child{Node: n}, "", "")
		}
	}
	p.unseen(g)
}

func sortedChildren(n *graph.Node, order graph.Order) []graph.Child {
	nodes := make([]*graph.Node, len(n.Children))
	byNode := make(map[*graph.Node]graph.Child, len(nodes))
	for i, c := range n.Children {
		nodes[i], byNode[c.Node] = c.Node, c
	}
	graph.Sort(nodes, order)
	children := make([]graph.Child, len(nodes))
	for i, node := range nodes {
		children[i] = byNode[node]
	}
	return children
}

func describeRow(g *graph.Graph, c graph.Child, row report.Row) string {
	all := []string{row.Standing.Word}
	add := func(fact string, applies bool) {
		if applies {
			all = append(all, fact)
		}
	}
	switch {
	case row.Standing == report.Part && c.GoesWith() != nil:
		all[0] = "goes with " + c.GoesWith().Label()
	case row.Standing == report.Orphan || row.Standing == report.Suspect:
		all[0] += ": " + row.Reason
	}
	if c.Edge != nil && c.Through() != nil {
		all = append(all, "through "+c.ThroughLabel())
	}
	add(c.ID, c.ID != c.Label() && !strings.ContainsAny(c.ID, ":/"))
	add(c.Account, len(g.Inventory.Accounts) > 1)
	add(c.Region, len(g.Inventory.Account(c.Account).Regions) > 1)
	address, file := report.EntryOf(c.Node)
	all = append(all, strings.TrimSuffix(address+" in "+file, " in "), row.Summary, row.Contact, row.Price.Short())
	add(report.PriceInAll(c.Node).Short()+" with what is attached", len(c.Attached()) > 0)
	// Do not repeat a reason: a part's is the same as its parent's, on the line above.
	told := row.Standing == report.Orphan || row.Standing == report.Suspect || c.Edge != nil && c.Edge.Relation == graph.PartOf
	add(c.Kept, !told)
	add("orphan: "+c.Orphan, c.Orphan != "" && !told)
	add("suspect: "+c.Suspect, c.Suspect != "" && !told)
	add("new", c.Orphan != "" && c.New)
	if c.Active() {
		all = append(all, c.Activity.Evidence)
	}
	return joinSome(all...)
}
