package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan SELECTION",
		Short: "Review what a delete would do; writes nothing to AWS",
		RunE:  a.plan,
	}
	a.flags.addSelection(cmd)
	a.flags.addPlanning(cmd)
	a.flags.addMax(cmd)
	a.flags.addOutput(cmd, "json", "csv", "md", "sh", "dot", "mermaid")
	cmd.Flags().StringVar(&a.flags.out, "out", "", "save the plan to `FILE`, for delete --plan")
	return cmd
}

var errNoSelection = usagef("nothing is selected; give ids, or a selector such as --tag, --owner, --orphans, --kind or --where")

func (a *app) plan(cmd *cobra.Command, refs []string) error {
	q, err := a.query(cmd, refs)
	if err != nil {
		return err
	}
	if q.Empty() {
		return errNoSelection
	}
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	g, plan, err := a.makePlan(cmd.Context(), b, q)
	if err != nil {
		return err
	}
	account := g.Inventory.Account(plan.Account)
	saved, err := store.PlanJSON(store.SavedPlan{Regions: account.Regions, Plan: plan})
	if err != nil {
		return err
	}
	if a.flags.out != "" {
		if err := a.save(store.Writing(saved)); err != nil || a.flags.out == "-" {
			return cmp.Or(err, incompleteIf(!plan.Complete()))
		}
	}
	var p page
	switch a.flags.output {
	case "text":
		p.review(account, plan)
	case "json":
		p.Write(saved)
	case "csv", "md":
		r := report.ReviewOf(plan)
		a.sayGaps(plan.Gaps)
		paragraphs := append([]string{accountLine(account), r.Summary}, plan.Warnings...)
		return cmp.Or(a.printTable(report.PlanRows(g, plan), paragraphs...), incompleteIf(!plan.Complete()))
	case "sh":
		script, err := aws.Script(g, plan)
		if err != nil {
			return err
		}
		p.WriteString(script)
	default:
		p.draw(a.flags.output, planPicture(plan))
	}
	return cmp.Or(a.print(&p), incompleteIf(!plan.Complete()))
}

// scanFor looks only around named resources, unless the plan could reach or depend on more.
func (a *app) scanFor(ctx context.Context, b backend, q *query) (*graph.Graph, error) {
	if q.searchesBeyondKind() || q.sweep {
		return a.scan(ctx, b, q)
	}
	// Whether an owner lives decides what a plan may take, and only the whole account tells.
	return a.scanAround(ctx, b, q, q.Refs, func(n *graph.Node) bool {
		return slices.ContainsFunc(graph.Subtree(n), func(n *graph.Node) bool { return len(n.Claims) > 0 })
	})
}

func (a *app) makePlan(ctx context.Context, b backend, q *query) (*graph.Graph, *graph.Plan, error) {
	g, err := a.scanFor(ctx, b, q)
	if err != nil {
		return nil, nil, err
	}
	g = a.judge(ctx, b, q, g)
	selected, err := a.choose(g, q)
	if err != nil {
		return nil, nil, err
	}
	a.sayPassedOver(selected)
	req := q.request(selected, a.flags.subtree)
	g, plan, err := g.Prepare(ctx, b, req)
	if err != nil {
		return nil, nil, err
	}
	if err := a.checkMax(q, chosenCount(g, req, plan)); err != nil {
		return nil, nil, err
	}
	// A review says what still has traffic.
	measured := a.measure(ctx, b, q, g, g.Planned(plan))
	if measured != g {
		plan, err = measured.Plan(req)
	}
	return measured, plan, err
}

// chosenCount is what --max limits: the selection, or what a subtree or a sweep makes of it.
func chosenCount(g *graph.Graph, req graph.Request, plan *graph.Plan) int {
	chosen := len(req.Chosen)
	if slices.Contains(req.Allow, graph.Likely) {
		chosen += len(req.Likely)
	}
	wholes := 0
	for _, s := range plan.Steps {
		if s.Deletes() && !g.Kind(s.Kind).Attachment {
			wholes++
		}
	}
	return max(chosen, wholes)
}

func (a *app) checkMax(q *query, chosen int) error {
	if q.max == nil || chosen <= *q.max {
		return nil
	}
	a.sayf("unsnarl: that chooses %s, and --max allows %d, so nothing was changed.", text.Count(chosen, "resource"), *q.max)
	return exitCode(exitIncomplete)
}
