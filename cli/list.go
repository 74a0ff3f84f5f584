package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/graph"
)

func (a *app) listCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "list [SELECTION]",
		Short: "Print the tree: beneath each resource is what must go first",
		RunE:  a.list,
	}
	a.flags.addSelection(cmd)
	a.flags.addList(cmd)
	return cmd
}

func (a *app) list(cmd *cobra.Command, refs []string) error {
	order := graph.Order(a.flags.sort)
	if !slices.Contains(graph.Orders, order) {
		return usagef("--sort takes name, cost or age, not %q", order)
	}
	q, _, g, err := a.load(cmd, refs)
	if err != nil {
		return err
	}
	nodes := slices.Clone(g.Nodes)
	if !q.Empty() {
		selected, err := a.choose(g, q)
		if err != nil {
			return withSuggestion(cmd, refs, err)
		}
		nodes = selected.All()
	}
	if a.flags.subtree {
		nodes = graph.Subtree(nodes...)
	}
	graph.Sort(nodes, order)
	var p page
	switch a.flags.output {
	case "json":
		err = printJSON(a, newListing(g, nodes, g.Inventory.Gaps))
	case "text":
		p.tree(g, nodes, order)
		err = a.print(&p)
	default:
		p.draw(a.flags.output, treePicture(nodes))
		err = a.print(&p)
		a.sayGaps(g.Inventory.Gaps)
	}
	return cmp.Or(err, incompleteIf(len(g.Inventory.Gaps) > 0))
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

var glyphs = map[graph.State]string{graph.Ready: "●", graph.Blocked: "✗", graph.Deleting: "◌", graph.Protected: "■", graph.Unknown: "?"}

func glyph(n *graph.Node) string {
	if n.Fixed && n.State == graph.Blocked {
		return "·"
	}
	return glyphs[n.State]
}

func (p *page) tree(g *graph.Graph, nodes []*graph.Node, order graph.Order) {
	for _, account := range g.Inventory.Accounts {
		p.linef("%s", accountLine(account))
	}
	p.headf("%s, about %s (an estimate from us-east-1 prices of %s)", graph.Count(len(nodes), "resource"), graph.Money(graph.Cost(nodes)), aws.PricesDate)
	opened := map[*graph.Node]bool{}
	var branch func(c graph.Child, lead, indent string)
	branch = func(c graph.Child, lead, indent string) {
		if opened[c.Node] && len(c.Children) > 0 {
			p.linef("%s%s %s  (see above)", lead, glyph(c.Node), c.Title())
			return
		}
		opened[c.Node] = true
		p.linef("%s%s %s  %s", lead, glyph(c.Node), c.Title(), strings.Join(facts(c, len(g.Inventory.Accounts[0].Regions) > 1), " · "))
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
	section(p, "Gaps", g.Inventory.Gaps, graph.Gap.String)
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

func facts(c graph.Child, withRegion bool) []string {
	all := []string{string(c.State)}
	add := func(fact string, applies bool) {
		if applies {
			all = append(all, fact)
		}
	}
	if whole := c.GoesWith(); whole != nil && c.State == graph.Blocked {
		all[0] = "goes with " + whole.Label()
	}
	if c.Edge != nil && c.Through() != nil {
		all = append(all, "through "+c.Through().Label())
	}
	add("unsnarl cannot delete it yet", c.Kind == graph.Unsupported)
	add(c.ID, c.ID != c.Label() && !strings.ContainsAny(c.ID, ":/"))
	add(c.Region, withRegion)
	add(c.Address, c.Address != "")
	add(graph.Money(c.Monthly), c.Monthly >= 0.005)
	add("orphan: "+c.Orphan, c.Orphan != "" && (c.Edge == nil || c.Edge.Relation != graph.PartOf))
	add("new", c.Orphan != "" && c.New)
	return all
}
