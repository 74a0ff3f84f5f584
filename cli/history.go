package cli

import (
	"errors"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/query"
)

func (a *app) historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "history ID",
		Short: "Show who created, changed and deleted a resource, from CloudTrail",
		Args:  cobra.ExactArgs(1),
		RunE:  a.history,
	}
	a.flags.addOutput(cmd, "json")
	cmd.Flags().StringSliceVar(&a.flags.kinds, "kind", nil, "the `KIND` that an ambiguous name means")
	return cmd
}

type historyJSON struct {
	Version int           `json:"version"`
	ID      string        `json:"id"`
	Events  graph.History `json:"events"`
	Cycles  []string      `json:"cycles"`
}

func (a *app) history(cmd *cobra.Command, refs []string) error {
	q, err := a.request(cmd, refs)
	if err != nil {
		return err
	}
	b, err := a.open(cmd.Context(), q)
	if err != nil {
		return err
	}
	// CloudTrail needs an id or ARN, so resolve a name first. A ref that is not found, such as a deleted resource's, is sent as given.
	item := graph.Item{Key: graph.Key{ID: refs[0], Kind: names.KindOf(refs[0])}, Title: refs[0]}
	g, err := a.scanAround(cmd.Context(), b, q, refs, (*graph.Node).NeedsWholeAccount)
	if err != nil {
		return err
	}
	selected, err := query.Select(g, q.Selection)
	if err != nil && !errors.Is(err, graph.ErrNotFound) {
		return err
	}
	for _, n := range selected.All() {
		item = n.Item()
	}
	reading, wait := a.startWait(cmd.Context(), "Asking CloudTrail")
	events, err := b.History(reading, item)
	if err = wait.end(err); err != nil {
		return err
	}
	if a.flags.output == "json" {
		return printJSON(a, historyJSON{jsonVersion, item.ID, events, append([]string{}, events.Cycles()...)})
	}
	var p page
	if len(events) == 0 {
		p.linef("CloudTrail has no event for %s in %s. It keeps 90 days, and can lag by 15 minutes.", item.Title, g.Scope())
	}
	section(&p, "History of "+item.Title+", from CloudTrail (UTC)", events, func(e graph.Event) string {
		line := e.Time.UTC().Format(time.DateTime) + "  " + e.Change + "  " + e.Name
		if e.Who != "" {
			line += " by " + e.Actor()
		}
		if e.Error != "" {
			line += ", refused with " + e.Error
		}
		return line
	})
	section(&p, "It has been deleted and re-created", events.Cycles(), same)
	for _, n := range selected.All() {
		if c := n.Controller(); c != nil {
			p.headf("Now: %s", c.Sentence())
		}
	}
	return a.print(&p)
}
