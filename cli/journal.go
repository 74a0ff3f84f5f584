package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/cli/store"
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

func (a *app) journal(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return a.showRun(args[0])
	}
	runs, err := store.Outlines()
	if err != nil {
		return fmt.Errorf("reading the journal: %w", err)
	}
	if a.flags.output == "json" {
		var names []string
		for _, r := range runs {
			names = append(names, r.Name)
		}
		return a.printRuns(names)
	}
	var p page
	if len(runs) == 0 {
		p.linef("No run has been made yet. Journals are kept in %s.", store.JournalFolder())
		return a.print(&p)
	}
	store.FillForList(runs)
	for _, r := range runs {
		p.linef("%s", runLine(r))
	}
	p.headf("unsnarl journal RUN shows one run's writes, and unsnarl undo RUN takes them back.")
	return a.print(&p)
}

func (a *app) showRun(name string) error {
	names, err := store.JournalNames()
	switch {
	case err != nil:
		return fmt.Errorf("reading the journal: %w", err)
	case !slices.Contains(names, name):
		return errNoRun(name)
	case a.flags.output == "json":
		return a.printRuns([]string{name})
	}
	r := store.ReadRun(name)
	var p page
	p.linef("%s", runLine(r.Outline()))
	section(&p, "Writes", slices.DeleteFunc(r.Entries, func(e run.Entry) bool { return e.Event != "after" }), entryLine)
	p.headf("What each resource looked like is in %s.", r.Path)
	return a.print(&p)
}

func errNoRun(name string) error {
	return usagef("the journal has no run %q; unsnarl journal lists them", name)
}

type runsJSON struct {
	Version int             `json:"version"`
	Runs    []store.PastRun `json:"runs"`
}

// printRuns prints every line of each journal. It holds one run in memory at a time.
func (a *app) printRuns(names []string) error {
	return store.StreamJSON(a.out, runsJSON{jsonVersion, []store.PastRun{}}, "runs", names, store.ReadRun)
}

func runLine(r *store.Outline) string {
	return fmt.Sprintf("%s  account %s  %s", r.Name, r.Account.ID, strings.TrimPrefix(r.Title+". ", ". ")+summary(r))
}

func summary(run *store.Outline) string {
	line := cmp.Or(run.Tally, "Has not finished") + "."
	if run.LastWrite != "" {
		line += " Last write: " + run.LastWrite + "."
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
