package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/cli/store"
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
	Resource    string
}

func newPolicy(statements ...iamStatement) iamPolicy { return iamPolicy{"2012-10-17", statements} }

func (p iamPolicy) size() int {
	compact, _ := json.Marshal(p) // it holds only strings
	return len(compact)
}

func (a *app) policyCommand() *cobra.Command {
	var deleting, undoing bool
	var folder string
	cmd := &cobra.Command{
		Use:   "policy [--delete] [--undo] [--out DIR]",
		Short: "Print the least IAM policy for browsing, deleting or undoing",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			err := rejectEmpty(cmd, nil)
			if err != nil {
				return err
			}
			policy := policyFor(deleting, undoing)
			if folder != "" {
				return a.writePolicies(folder, policy)
			}
			if policy.size() > policyLimit {
				a.sayf("This has %d characters, and a managed policy holds %d. Add --out DIR for files that each fit.", policy.size(), policyLimit)
			}
			return printJSON(a, policy)
		},
	}
	a.flags.addOutput(cmd, "json")
	cmd.Flags().BoolVar(&deleting, "delete", false, "add the actions that deleting needs")
	cmd.Flags().BoolVar(&undoing, "undo", false, "add the actions that undoing and parking need")
	cmd.Flags().StringVar(&folder, "out", "", "write files that each fit a managed policy to `DIR`")
	return cmd
}

func policyFor(deleting, undoing bool) iamPolicy {
	browse, remove := aws.Actions()
	policy := newPolicy(iamStatement{"UnsnarlBrowse", "Allow", browse, "*"})
	if deleting {
		policy.Statement = append(policy.Statement, iamStatement{"UnsnarlDelete", "Allow", remove, "*"})
	}
	undo := aws.UndoActions()
	if undoing && len(undo) > 0 {
		policy.Statement = append(policy.Statement, iamStatement{"UnsnarlUndo", "Allow", undo, "*"})
	}
	return policy
}

// writePolicies puts each statement in separate files, so that a role can be allowed to browse and not to delete.
func (a *app) writePolicies(folder string, policy iamPolicy) error {
	err := os.MkdirAll(folder, 0o700)
	if err != nil {
		return usagef("--out %s: %w", folder, withoutPath(err))
	}
	var p page
	for _, statement := range policy.Statement {
		purpose := strings.ToLower(strings.TrimPrefix(statement.Sid, "Unsnarl"))
		for i, part := range splitToFit(statement) {
			path := filepath.Join(folder, fmt.Sprintf("unsnarl-%s-%d.json", purpose, i+1))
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

func splitToFit(statement iamStatement) []iamPolicy {
	var parts []iamPolicy
	for rest := statement.Action; len(rest) > 0; {
		statement.Action = []string{}
		room, n := policyLimit-newPolicy(statement).size(), 0
		for n < len(rest) && len(rest[n])+len(`"",`) <= room {
			room -= len(rest[n]) + len(`"",`)
			n++
		}
		statement.Action, rest = rest[:n], rest[n:]
		parts = append(parts, newPolicy(statement))
	}
	return parts
}
