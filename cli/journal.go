package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
)

func (a *app) journalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "journal [RUN]",
		Short: "Show past runs, or the writes of one",
		Args:  cobra.MaximumNArgs(1),
		RunE:  a.journal,
	}
	a.flags.addOutput(cmd, "json")
	return cmd
}

type journalJSON struct {
	Version int             `json:"version"`
	Runs    []store.PastRun `json:"runs"`
}

func (a *app) journal(_ *cobra.Command, args []string) error {
	runs, err := store.PastRuns()
	if err != nil {
		return fmt.Errorf("reading the journal: %w", err)
	}
	if len(args) > 0 {
		runs = slices.DeleteFunc(runs, func(r store.PastRun) bool { return r.Name != args[0] })
		if len(runs) == 0 {
			return usagef("the journal has no run %q; unsnarl journal lists them", args[0])
		}
	}
	if a.flags.output == "json" {
		return printJSON(a, journalJSON{jsonVersion, runs})
	}
	var p page
	if len(runs) == 0 {
		p.linef("No run has been made yet. Journals are kept in %s.", store.JournalFolder())
	}
	for _, r := range runs {
		p.linef("%s  account %s  %s", r.Name, r.Account.ID, strings.TrimPrefix(r.Title+". ", ". ")+summary(r))
		if len(args) > 0 {
			section(&p, "Writes", slices.DeleteFunc(r.Entries, func(e run.Entry) bool { return e.Event != "after" }), entryLine)
			p.headf("What each resource looked like is in %s.", r.Path)
		}
	}
	if len(args) == 0 && len(runs) > 0 {
		p.headf("unsnarl journal RUN shows one run's writes, and unsnarl undo RUN takes them back.")
	}
	return a.print(&p)
}

func summary(run store.PastRun) string {
	line := "Has not finished."
	if run.Receipt != nil {
		line = report.ReceiptOf(*run.Receipt).Tally + "."
	}
	if run.Receipt == nil && len(run.Entries) > 0 {
		line += " Last write: " + run.Entries[len(run.Entries)-1].Item.Title + "."
	}
	if run.Problem != "" {
		line += " Not all of it could be read: " + run.Problem + "."
	}
	if run.Account.Demo {
		line += " (demo)"
	}
	return line
}

func entryLine(e run.Entry) string {
	line := fmt.Sprintf("%s  %s %s (%s)", e.Time.UTC().Format(time.DateTime), e.Action, e.Item.Title, e.Item.ID)
	if e.Error != "" {
		line += ": " + e.Error
	}
	return line
}
