package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
)

func (a *app) parkCommand() *cobra.Command {
	var period string
	cmd := &cobra.Command{
		Use:   "park SELECTION --for 14d",
		Short: "Switch things off until a date, to see who notices; undo wakes them",
		RunE:  func(cmd *cobra.Command, refs []string) error { return a.park(cmd, refs, period) },
	}
	a.flags.addSelection(cmd)
	a.flags.addMax(cmd)
	a.flags.addOutput(cmd, "json")
	a.flags.addConfirm(cmd)
	cmd.Flags().StringVar(&period, "for", plan.UsualParking, "how long to wait: a `PERIOD` such as 14d or 4w, or a date")
	consents := strings.ReplaceAll(report.Consents(graph.ParkConsents), ",", ", ")
	cmd.Flags().StringSliceVar(&a.flags.allow, "allow", nil, "consents, as `WORD,...`: "+consents)
	return cmd
}

func (a *app) park(cmd *cobra.Command, refs []string, period string) error {
	q, err := a.request(cmd, refs)
	if err != nil {
		return err
	}
	q.until, err = plan.LastDay(period, time.Now())
	if err != nil {
		return usagef("--for %w", err)
	}
	return a.change(cmd.Context(), q)
}

// change plans, reviews and runs a park or a change of tags.
func (a *app) change(ctx context.Context, q *request) error {
	if q.Empty() {
		return errNoSelection
	}
	l, err := a.openLive(ctx, q)
	if err != nil {
		return err
	}
	_, plan, err := a.makePlan(ctx, l, q)
	if err != nil {
		return err
	}
	account, err := writable(ctx, l, plan.Account)
	if err != nil {
		return err
	}
	err = a.confirmAndRun(ctx, l, account, run.Job{Plan: plan})
	if len(plan.Steps) == 0 && errors.Is(err, exitCode(exitIncomplete)) {
		return cmp.Or(l.keeper.keepUntaggable(ctx, plan), err) // no run was started to do it
	}
	return err
}
