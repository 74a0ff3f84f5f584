package cli

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/graph"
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
					wait = graph.Span(time.Duration(k.WaitSeconds) * time.Second)
				}
				p.linef(row, k.Name, k.Service, wait, strings.Join(k.Traits(), ", "))
			}
			return a.print(&p)
		},
	}
	a.flags.addOutput(cmd, "json")
	return cmd
}

type iamPolicy struct {
	Version   string
	Statement []iamStatement
}

type iamStatement struct {
	Sid, Effect string
	Action      []string
	Resource    string
}

func (a *app) policyCommand() *cobra.Command {
	var deleting bool
	cmd := &cobra.Command{
		Use:   "policy [--delete]",
		Short: "Print the least IAM policy for browsing, or for deleting too",
		Args:  cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			browse, remove := aws.Actions()
			policy := iamPolicy{"2012-10-17", []iamStatement{{"UnsnarlBrowse", "Allow", browse, "*"}}}
			if deleting {
				policy.Statement = append(policy.Statement, iamStatement{"UnsnarlDelete", "Allow", remove, "*"})
			}
			return printJSON(a, policy)
		},
	}
	a.flags.addOutput(cmd, "json")
	cmd.Flags().BoolVar(&deleting, "delete", false, "add the actions that deleting needs")
	return cmd
}
