package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"unsnarl/graph"
	"unsnarl/graph/report"
)

// prepareByContact sets the defaults of --by-contact: CSV, with the metrics that show a team what is idle.
func (a *app) prepareByContact(cmd *cobra.Command) error {
	f := &a.flags
	if f.byContact == "" {
		return nil
	}
	if !cmd.Flags().Changed("output") {
		f.output = "csv"
	}
	switch {
	case f.output != "csv" && f.output != "md":
		return usagef("--by-contact writes -o csv or -o md, not %s", f.output)
	case f.byContact == "-":
		return usagef("--by-contact writes several files, so it takes a folder")
	case cmd.Flags().Changed("activity"):
		return nil
	}
	return cmd.Flags().Set("activity", "true")
}

// saveByContact writes a file for each contact, and prints their names.
func (a *app) saveByContact(g *graph.Graph, nodes []*graph.Node) error {
	exports := report.ByContact(a.flags.byContact, "."+a.flags.output, nodes)
	if err := report.SaveAll(exports...); err != nil {
		return usagef("--by-contact: %w; nothing was written, so give another folder", err)
	}
	var p page
	for _, e := range exports {
		p.linef("%s  %s: %s", e.Path, cmp.Or(e.Nodes[0].Contact, "no contact"), e.Summary())
	}
	if len(exports) == 0 {
		a.sayf("Nothing matches in %s, so no file was written.", g.Scope())
	}
	return a.print(&p)
}
