package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unsnarl/graph"
)

func (a *app) whyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why ID... | why --log FILE",
		Short: "Explain what blocks a resource, or what the errors in a log mean",
		RunE:  a.why,
	}
	a.flags.addSelection(cmd)
	a.flags.addOutput(cmd, "json", "dot", "mermaid")
	a.flags.addLog(cmd)
	return cmd
}

// answer is what why found.
type answer struct {
	*graph.Graph
	nodes    []*graph.Node
	findings []graph.Finding
}

func (a *app) why(cmd *cobra.Command, refs []string) error {
	q, err := a.query(cmd, refs)
	if err != nil {
		return err
	}
	if q.Empty() && len(q.clues) == 0 {
		return usagef("why needs an id, ARN or name, or --log FILE")
	}
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	found, err := a.investigate(cmd.Context(), b, q)
	if err != nil {
		return err
	}
	var p page
	gaps, unseen := found.gaps()
	switch a.flags.output {
	case "json":
		err = printJSON(a, found.json(gaps))
	case "text":
		p.answer(found)
	default:
		p.draw(a.flags.output, treePicture(found.nodes))
	}
	return cmp.Or(err, a.print(&p), incompleteIf(unseen))
}

func (a *app) investigate(ctx context.Context, b backend, q *query) (answer, error) {
	refs := slices.Clone(q.Refs)
	for _, c := range q.clues {
		refs = append(refs, c.Ref)
	}
	if q.Searches() {
		refs = nil
	}
	g, err := a.scanAround(ctx, b, q, refs)
	if err != nil {
		return answer{}, err
	}
	found, err := a.lookUp(g, q)
	if err != nil {
		return answer{}, err
	}
	// What frees a resource depends on the protection and contents of all beneath it.
	if inspected := g.Inspected(ctx, b, graph.Subtree(found.nodes...)); inspected != g {
		return a.lookUp(inspected, q)
	}
	return found, nil
}

func (a *app) lookUp(g *graph.Graph, q *query) (answer, error) {
	selected, err := a.choose(g, q)
	found := answer{Graph: g, nodes: selected.All()}
	for _, c := range q.clues {
		finding := g.Diagnose(c)
		found.findings = append(found.findings, finding)
		found.nodes = append(found.nodes, slices.DeleteFunc(slices.Clone(finding.Nodes), func(n *graph.Node) bool { return slices.Contains(found.nodes, n) })...)
	}
	return found, err
}

// gaps returns those that touch the answer, and whether any of it is unknown.
func (found answer) gaps() (gaps []graph.Gap, unseen bool) {
	for _, n := range found.nodes {
		unseen = unseen || n.State == graph.Unknown
		doubts := n.Doubts()
		for i, gap := range found.Inventory.Gaps {
			own := gap.Detail && n.State == graph.Unknown && gap.Region == n.Region
			if (own || slices.Contains(doubts, &found.Inventory.Gaps[i])) && !slices.Contains(gaps, gap) {
				gaps = append(gaps, gap)
			}
		}
	}
	return gaps, unseen || len(gaps) > 0 || slices.ContainsFunc(found.findings, func(f graph.Finding) bool { return f.Verdict == graph.Unseen })
}

func (found answer) json(gaps []graph.Gap) listingJSON {
	doc := newListing(found.Graph, found.nodes, gaps)
	for i, n := range found.nodes {
		if plan := found.ToFree(n); len(plan.Held) == 0 {
			for _, step := range plan.Steps {
				doc.Resources[i].StepsToGo = append(doc.Resources[i].StepsToGo, step.Sentence())
			}
		}
	}
	for _, f := range found.findings {
		finding := findingJSON{Ref: f.Clue.Ref, Kind: f.Clue.Kind, Code: f.Clue.Code, Verdict: f.Verdict, IDs: []string{}, Advice: append([]string{}, f.Advice...)}
		for _, n := range f.Nodes {
			finding.IDs = append(finding.IDs, n.ID)
		}
		doc.Findings = append(doc.Findings, finding)
	}
	return doc
}

func (p *page) answer(found answer) {
	if account := found.Inventory.Accounts[0]; account.Demo {
		p.linef("%s", accountLine(account))
	}
	if len(found.nodes)+len(found.findings) == 0 {
		p.headf("Nothing matches.")
	}
	told := map[*graph.Node]bool{}
	for _, f := range found.findings {
		p.headf("Error %s", strings.TrimSpace(f.Clue.Code+" on "+cmp.Or(f.Clue.Address, f.Clue.Ref, found.Kind(f.Clue.Kind).Noun+"s")))
		for _, n := range f.Nodes {
			if f.Verdict == graph.OverQuota {
				p.linef("  %s (%s): %s", n.Title(), n.ID, n.Orphan)
			} else if !told[n] {
				p.explain(found.Graph, n)
			}
			told[n] = true
		}
		for _, advice := range f.Advice {
			p.headf("%s", advice)
		}
	}
	for _, n := range found.nodes {
		if !told[n] {
			p.explain(found.Graph, n)
		}
	}
}

// causesShown bounds an explanation; list prints the whole tree.
const causesShown = 60

func (p *page) explain(g *graph.Graph, n *graph.Node) {
	p.headf("%s %s is %s", glyph(n), n.Title(), n.State)
	p.linef("  %s", strings.TrimSpace(cmp.Or(n.ARN, n.ID)+"  "+n.Address))
	causes, more := n.Causes(causesShown)
	section(p, "Blocked by", causes, func(c graph.Cause) string {
		line := strings.Repeat("  ", c.Depth) + c.Sentence + "."
		if c.Node != nil && !strings.Contains(c.Sentence, c.Node.ID) && !strings.ContainsAny(c.Node.ID, ":/") {
			line = strings.TrimSuffix(line, ".") + " (" + c.Node.ID + ")."
		}
		if c.Depth == 0 && c.Code != "" {
			line += " AWS would answer " + c.Code + "."
		}
		return line
	})
	if more {
		p.linef("  ... and more; unsnarl list %s prints them all.", graph.Quote(n.ID))
	}
	section(p, "Also", n.Remarks(), same)
	section(p, "Would break", n.Users(), (*graph.Edge).Sentence)
	section(p, "Owner", n.Claims, func(c graph.Claim) string {
		return fmt.Sprintf("%s (%s): %s [%s]", c.Owner.Title(), c.Life(), c.Why(n), c.Evidence)
	})
	if n.Orphan != "" {
		p.headf("It is an orphan: %s.", n.Orphan)
	}
	p.toFree(g, cmp.Or(n.GoesWith(), n))
}

func (p *page) toFree(g *graph.Graph, n *graph.Node) {
	plan := g.ToFree(n)
	if len(plan.Held) > 0 {
		section(p, "Its subtree cannot go", slices.DeleteFunc(plan.Held, func(h graph.Hold) bool { return h.Follows }), holdLine)
		return
	}
	if len(plan.Steps) == 0 {
		return
	}
	p.headf("To free it (%s)", graph.About(plan.Expected()))
	for i, step := range plan.Steps[:min(len(plan.Steps), causesShown)] {
		p.linef("  %d. %s", i+1, stepLine(step))
	}
	if len(plan.Steps) > causesShown {
		p.linef("  ... and %d more", len(plan.Steps)-causesShown)
	}
	command := "unsnarl delete " + graph.Quote(n.ID)
	if alone, err := g.Plan(graph.Request{Chosen: []graph.Key{n.Key}, Named: true, Allow: plan.Allow}); err != nil || alone.Size() != plan.Size() {
		command += " --subtree"
	}
	if len(g.Find(n.ID)) > 1 {
		command += " --kind " + n.Kind
	}
	account := g.Inventory.Account(n.Account)
	if account.Profile != "" {
		command += " --profile " + graph.Quote(account.Profile)
	}
	if account.Demo {
		command += " --demo"
	} else if n.Region != graph.Global && n.ID != n.ARN {
		command += " --region " + graph.Quote(n.Region)
	}
	if needs := plan.Needs(); len(needs) > 0 {
		command += " --allow " + consentWords(needs)
	}
	p.linef("  Run: %s", command)
}
