package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph/text"
)

// policyLimit is how many characters a managed policy holds. IAM does not count white space.
const policyLimit = 6144

type iamPolicy struct {
	Version   string
	Statement []iamStatement
}

type iamStatement struct {
	Sid, Effect string
	Action      []string
	Resource    iamResources
}

// iamResources is written as one string if there is only one, as IAM's own policies are.
type iamResources []string

var everything = iamResources{"*"}

func (r iamResources) MarshalJSON() ([]byte, error) {
	if len(r) == 1 {
		return json.Marshal(r[0])
	}
	return json.Marshal([]string(r))
}

func newPolicy(statements ...iamStatement) iamPolicy { return iamPolicy{"2012-10-17", statements} }

func (p iamPolicy) size() int {
	compact, _ := json.Marshal(p) // it holds only strings
	return len(compact)
}

func (a *app) policyCommand() *cobra.Command {
	var deleting, undoing bool
	var folder string
	var services []string
	cmd := &cobra.Command{
		Use:   "policy [--delete] [--undo] [--service NAME]... [--out DIR]",
		Short: "Print the least IAM policy for browsing, deleting or undoing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := rejectEmpty(cmd, nil)
			if err != nil {
				return err
			}
			grants, err := grantsFor(deleting, undoing, services)
			if err != nil {
				return err
			}
			if folder != "" {
				return a.writePolicies(folder, grants)
			}
			policy := newPolicy()
			for _, g := range grants {
				policy.Statement = append(policy.Statement, g.statements...)
			}
			if policy.size() > policyLimit {
				a.sayf("This has %d characters, and a managed policy holds %d. Add --out DIR for files that each fit.", policy.size(), policyLimit)
			}
			return printJSON(a, policy)
		},
	}
	a.flags.addOutput(cmd, "json")
	cmd.Flags().BoolVar(&deleting, "delete", false, "add the actions that deleting needs")
	cmd.Flags().BoolVar(&undoing, "undo", false, "add the actions that undoing, parking and writing tags need")
	cmd.Flags().StringSliceVar(&services, "service", nil, "add what Cloud Control needs for the service `NAME`, such as kendra")
	cmd.Flags().StringVar(&folder, "out", "", "write files that each fit a managed policy to `DIR`")
	return cmd
}

// grant is the statements for one purpose: to browse, to delete or to undo.
type grant struct {
	purpose    string
	statements []iamStatement
}

func grantsFor(deleting, undoing bool, services []string) ([]grant, error) {
	browse, remove := aws.Actions()
	for _, name := range services {
		reads, deletes, known := aws.ServiceActions(name)
		if !known {
			return nil, usagef("--service %s: CloudFormation has no such service; did you mean %s?", text.Quote(name), nearestService(name))
		}
		browse, remove = append(browse, reads...), append(remove, deletes...)
	}
	slices.Sort(browse)
	slices.Sort(remove)
	remove = slices.DeleteFunc(slices.Compact(remove), func(action string) bool { return slices.Contains(browse, action) })
	browse = slices.DeleteFunc(slices.Compact(browse), func(action string) bool { return action == aws.APIRead })
	grants := []grant{{"browse", []iamStatement{
		{"UnsnarlBrowse", "Allow", browse, everything},
		{"UnsnarlBrowseAPIs", "Allow", []string{aws.APIRead}, aws.APIPaths()},
	}}}
	if deleting {
		grants = append(grants, grant{"delete", []iamStatement{{"UnsnarlDelete", "Allow", remove, everything}}})
	}
	if undoing {
		grants = append(grants, grant{"undo", []iamStatement{{"UnsnarlUndo", "Allow", aws.UndoActions(), everything}}})
	}
	return grants, nil
}

// nearestService returns the name that has the most letters in common with a mistyped one, at its start and its end.
func nearestService(typed string) string {
	typed = strings.ToLower(typed)
	likeness := func(name string) int {
		start, end, most := 0, 0, min(len(name), len(typed))
		for start < most && name[start] == typed[start] {
			start++
		}
		for start+end < most && name[len(name)-1-end] == typed[len(typed)-1-end] {
			end++
		}
		return start + end
	}
	return slices.MaxFunc(aws.ServiceNames(), func(a, b string) int { return cmp.Or(likeness(a)-likeness(b), len(b)-len(a)) })
}

// writePolicies puts each grant in separate files, so that a role can be allowed to browse and not to delete.
func (a *app) writePolicies(folder string, grants []grant) error {
	err := os.MkdirAll(folder, 0o700)
	if err != nil {
		return usagef("--out %s: %w", folder, withoutPath(err))
	}
	var p page
	for _, g := range grants {
		for i, part := range splitToFit(g.statements) {
			path := filepath.Join(folder, fmt.Sprintf("unsnarl-%s-%d.json", g.purpose, i+1))
			content, _ := json.MarshalIndent(part, "", "  ") // it holds only strings
			err = store.WriteFile(path, append(content, '\n'))
			if err != nil {
				return usagef("--out %s: %w", path, withoutPath(err))
			}
			p.linef("%s", path)
		}
	}
	a.sayf("Make a managed policy of each file, and attach them all to the role.")
	return a.print(&p)
}

// splitToFit fills one policy after another with the statements' actions.
func splitToFit(statements []iamStatement) []iamPolicy {
	parts := []iamPolicy{newPolicy()}
	for _, statement := range statements {
		for rest := statement.Action; len(rest) > 0; {
			last := &parts[len(parts)-1]
			statement.Action = []string{}
			room, n := policyLimit-newPolicy(append(slices.Clip(last.Statement), statement)...).size(), 0
			for n < len(rest) && len(rest[n])+len(`"",`) <= room {
				room -= len(rest[n]) + len(`"",`)
				n++
			}
			statement.Action, rest = rest[:n], rest[n:]
			if n > 0 {
				last.Statement = append(last.Statement, statement)
			}
			if len(rest) > 0 {
				parts = append(parts, newPolicy())
			}
		}
	}
	return parts
}
