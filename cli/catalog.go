package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/graph/text"
)

type kindsJSON struct {
	Version int            `json:"version"`
	Kinds   []aws.KindInfo `json:"kinds"`
}

func (a *app) kindsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "kinds",
		Short: "List the kinds of resource that unsnarl can delete",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if a.flags.output == "json" {
				return printJSON(a, kindsJSON{jsonVersion, aws.Kinds()})
			}
			var p page
			const row = "%-29s %-24s %-7s %s"
			p.linef(row, "KIND", "SERVICE", "WAIT", "NOTES")
			for _, k := range aws.Kinds() {
				wait := ""
				if k.WaitSeconds > 0 {
					wait = text.Span(time.Duration(k.WaitSeconds) * time.Second)
				}
				p.linef(row, k.Name, k.Service, wait, strings.Join(k.Notes(), ", "))
			}
			return a.print(&p)
		},
	}
	a.flags.addOutput(cmd, "json")
	return cmd
}
