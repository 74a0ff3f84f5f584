package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
)

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan SELECTION",
		Short: "Review what a delete would do; writes nothing to AWS",
		RunE:  a.plan,
	}
	a.flags.addSelection(cmd)
	a.flags.addOutput(cmd, "json", "sh", "dot", "mermaid")
	cmd.Flags().StringVar(&a.flags.out, "out", "", "save the plan to `FILE`, for delete --plan")
	return cmd
}

var errNoSelection = usagef("nothing is selected; give ids, or --tag, --owner, --orphans, --kind, --metadata or --tfstate")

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
		if err := a.save(saved); err != nil || a.flags.out == "-" {
			return cmp.Or(err, incompleteIf(!plan.Complete()))
		}
	}
	var p page
	switch a.flags.output {
	case "text":
		p.review(account, plan)
	case "json":
		p.Write(saved)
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

func (a *app) makePlan(ctx context.Context, b backend, q *query) (*graph.Graph, *graph.Plan, error) {
	g, err := a.scan(ctx, b, q)
	if err != nil {
		return nil, nil, err
	}
	selected, err := a.choose(g, q)
	if err != nil {
		return nil, nil, err
	}
	return g.Prepare(ctx, b, q.request(selected, a.flags.subtree))
}
