package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
)

func (a *app) deleteCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "delete SELECTION | delete --plan FILE",
		Short: "Review, confirm and delete in a safe order",
		RunE:  a.delete,
	}
	a.flags.addSelection(cmd)
	cobra.CheckErr(cmd.Flags().MarkHidden("suspects"))
	a.flags.addBlockers(cmd, true)
	a.flags.addPlanning(cmd)
	a.flags.addMax(cmd)
	a.flags.addOutput(cmd, "json")
	cmd.Flags().Var(&once{value: &a.flags.plan}, "plan", "run the plan saved in `FILE`, or resume it")
	a.flags.addConfirm(cmd)
	return cmd
}

// checkDelete rejects invalid combinations of flags before any scan.
func (a *app) checkDelete(q *request) error {
	switch f := a.flags; {
	case f.from != "":
		return usagef("a snapshot can plan, and never delete; use plan --from, then delete --plan with credentials")
	case q.Suspects || q.FiltersByActivity():
		return usagef("a suspect may be in use, so delete does not search by activity; name it by id, use --due, or review it with " +
			"plan --suspects --out FILE and run delete --plan FILE")
	case f.plan == "" && q.selectsNothing():
		return errNoSelection
	case f.plan != "" && (!q.Empty() || f.blockers || f.reshapes() || q.sweep || q.deep || len(q.allow) > 0 || q.snapshot != nil):
		return usagef("--plan runs exactly what was reviewed, so it takes no selection or consent; make a new plan instead")
	}
	return nil
}

// savedPlan reads the file that --plan names, and adds its regions to the query.
func (a *app) savedPlan(q *request) (*plan.Plan, error) {
	saved, err := readFile(a, "--plan", a.flags.plan, store.ReadPlan)
	if err != nil {
		return nil, err
	}
	q.regions = saved.Regions
	q.states.resume(saved.States)
	// A saved plan has no kinds, so every step counts.
	deletes := len(slices.DeleteFunc(slices.Clone(saved.Steps), func(s plan.Step) bool { return !s.Deletes() }))
	if q.max != nil && deletes > *q.max {
		return nil, plan.TooMany{Chosen: deletes, Max: *q.max}
	}
	return saved.Plan, nil
}

func (a *app) delete(cmd *cobra.Command, refs []string) error {
	ctx, f := cmd.Context(), a.flags
	if err := a.checkBlockers(); err != nil {
		return err
	}
	q, err := a.request(cmd, refs)
	if err != nil {
		return err
	}
	if err := a.checkDelete(q); err != nil {
		return err
	}
	var plan *plan.Plan
	if f.plan != "" {
		plan, err = a.savedPlan(q)
		if err != nil {
			return err
		}
	}
	if f.confirm == "" && !a.canAsk() {
		return usagef("there is no terminal to ask on; review with unsnarl plan, then add --confirm ACCOUNT_ID")
	}
	b, err := a.open(ctx, q)
	if err != nil {
		return err
	}
	if f.confirm != "" {
		if _, err := writable(ctx, b, f.confirm); err != nil {
			return err
		}
	}
	var g *graph.Graph
	if plan == nil {
		g, plan, err = a.makePlan(ctx, b, q)
		if err != nil {
			return err
		}
	}
	account, err := writable(ctx, b, plan.Account)
	if err != nil {
		return err
	}
	if f.confirm != "" && f.confirm != plan.Account {
		return usagef("nothing was deleted: --confirm names account %s, and the plan is for account %s", f.confirm, plan.Account)
	}
	return a.reviewAndRun(ctx, b, g, account, run.Job{Plan: plan, FromFile: g == nil})
}

type receiptJSON struct {
	Version int `json:"version"`
	run.Receipt
}

// reviewAndRun takes a nil graph for a saved plan.
func (a *app) reviewAndRun(ctx context.Context, b backend, g *graph.Graph, account graph.Account, job run.Job) error {
	plan, asJSON := job.Plan, a.flags.output == "json"
	var review page
	review.review(account, plan)
	if asJSON || a.flags.confirm == "" && !isTerminal(a.out) {
		a.sayf("%s", review.String())
	} else if err := a.print(&review); err != nil {
		return err
	}
	receipt := run.ReceiptOf(plan)
	if plan.Runnable() {
		if a.flags.confirm == "" && !a.ask(g, plan) {
			a.sayf("Cancelled. Nothing was %s.", report.VerbOf(plan).Done)
			return exitCode(exitIncomplete)
		}
		var err error
		receipt, err = a.carryOut(ctx, b, job)
		if err != nil {
			return err
		}
	}
	var p page
	if asJSON {
		return cmp.Or(printJSON(a, receiptJSON{jsonVersion, receipt}), exitFor(receipt))
	} else if plan.Runnable() {
		p.receipt(receipt)
	}
	return cmp.Or(a.print(&p), exitFor(receipt))
}

func (a *app) canAsk() bool { return isTerminal(a.in) || a.usedStdin && isTerminal(a.errOut) }

func (a *app) ask(g *graph.Graph, p *plan.Plan) bool {
	in := a.in
	if !isTerminal(in) {
		tty, err := os.Open("/dev/tty")
		if err != nil {
			return false
		}
		a.closers, in = append(a.closers, tty), tty
	}
	phrase := fmt.Sprintf("delete %d", p.Size())
	if g != nil {
		phrase = plan.Phrase(g, p)
	} else if p.Purpose() != graph.Delete {
		phrase = p.ChangePhrase()
	}
	// Keys typed during the scan must not answer this prompt.
	dropTypeAhead(in.(*os.File))
	prompt := fmt.Sprintf("\nType %q to go on in account %s: ", phrase, p.Account)
	if phrase == "" {
		prompt = fmt.Sprintf("\nDelete it from account %s? [y/N] ", p.Account)
	}
	if phrase == "" && p.Purpose() != graph.Delete {
		prompt = fmt.Sprintf("\nGo on in account %s? [y/N] ", p.Account)
	}
	_, _ = fmt.Fprint(a.errOut, prompt) // if the prompt cannot be shown, the default answer is no
	line, _ := bufio.NewReader(in).ReadString('\n')
	line = strings.TrimSpace(line)
	if phrase == "" {
		return strings.EqualFold(line, "y") || strings.EqualFold(line, "yes")
	}
	return line == phrase
}
