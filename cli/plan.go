package cli

import (
	"cmp"
	"context"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
)

func (a *app) planCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "plan SELECTION",
		Short: "Review what a delete would do; writes nothing to AWS",
		RunE:  a.plan,
	}
	a.flags.addSelection(cmd)
	a.flags.addBlockers(cmd, true)
	a.flags.addPlanning(cmd)
	a.flags.addMax(cmd)
	a.flags.addOutput(cmd, "json", "csv", "md", "sh", "dot", "mermaid")
	cmd.Flags().StringVar(&a.flags.out, "out", "", "save the plan to `FILE`, for delete --plan")
	return cmd
}

var errNoSelection = usagef("nothing is selected; give ids, or a selector such as --tag, --owner, --orphans, --kind or --where")

func (a *app) plan(cmd *cobra.Command, refs []string) error {
	if err := a.checkBlockers(); err != nil {
		return err
	}
	q, err := a.request(cmd, refs)
	if err != nil {
		return err
	}
	if q.selectsNothing() {
		return errNoSelection
	}
	a.skims = a.flags.output != "sh" // a script spells out each call
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	g, plan, err := a.makePlan(cmd.Context(), b, q)
	if err != nil {
		return err
	}
	account := g.Inventory.Account(plan.Account)
	write := func(w io.Writer) error {
		return store.WritePlan(w, store.SavedPlan{Regions: account.Regions, States: q.states.saved(), Plan: plan})
	}
	if a.flags.out != "" {
		if err := a.save(write); err != nil || a.flags.out == "-" {
			return cmp.Or(err, incompleteIf(!plan.Complete()))
		}
	}
	var p page
	switch a.flags.output {
	case "text":
		p.review(account, plan)
	case "json":
		return cmp.Or(write(a.out), incompleteIf(!plan.Complete()))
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

// scanFor makes a narrow look at the named resources, or a full scan if the plan could depend on more.
func (a *app) scanFor(ctx context.Context, b backend, q *request) (*graph.Graph, error) {
	if a.flags.blockers {
		return a.scanForBlockers(ctx, b, q)
	}
	if q.searchesBeyondKind() || q.sweep || a.flags.withUsed || a.flags.spareNewest > 0 {
		return a.scan(ctx, b, q)
	}
	// Only a full scan shows whether an owner is alive, or finds the queues that a parked resource reads.
	return a.scanAround(ctx, b, q, q.Refs, func(n *graph.Node) bool {
		needsAll := func(n *graph.Node) bool { return len(n.Claims) > 0 || !q.until.IsZero() && n.Info.Parks }
		return q.tagging == nil && slices.ContainsFunc(graph.Subtree(n), needsAll)
	})
}

// makePlan plans a delete, or with q.until a park, or with q.tagging a change of tags.
func (a *app) makePlan(ctx context.Context, b backend, q *request) (*graph.Graph, *plan.Plan, error) {
	g, err := a.scanFor(ctx, b, q)
	if err != nil {
		return nil, nil, err
	}
	req := plan.Request{Selection: q.Selection, Subtree: a.flags.subtree, Allow: q.allow, Snapshot: q.snapshot, Sweep: q.sweep,
		Max: q.max, Until: q.until, WithUsed: a.flags.withUsed, SpareNewest: a.flags.spareNewest, Tagging: q.tagging,
		Blockers: a.flags.blockers, Log: q.log, Everywhere: q.everywhere, AsksGeneric: q.listsTypes(),
		Unattended: a.flags.confirm != ""}
	if len(q.Refs) == 0 {
		req.Subject = q.subject
	}
	reading, wait := a.startWait(ctx, "Planning")
	prepared, err := plan.Prepare(reading, g, a.reads(b, q), req)
	if stopped := wait.end(nil); stopped != nil {
		return nil, nil, stopped
	}
	a.sayPassedOver(prepared.Selected)
	return prepared.Graph, prepared.Plan, a.unlessHidden(g, q, err)
}
