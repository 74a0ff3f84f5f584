package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// The headings under which --help lists flags.
const (
	selectGroup = "Select"
	planGroup   = "Plan"
	ownGroup    = "Flags"
	placeGroup  = "Where to look"
)

const groupNote = "group"

// offline lists the commands that use no account, so their help omits placeGroup.
var offline = []string{"kinds", "policy", "journal", "completion", "help"}

// addGroup adds flags that --help lists together, in the order given.
func addGroup(to *pflag.FlagSet, group string, add func(*pflag.FlagSet)) {
	set := pflag.NewFlagSet(group, pflag.ContinueOnError)
	set.SortFlags, to.SortFlags = false, false
	add(set)
	set.VisitAll(func(flag *pflag.Flag) { flag.Annotations = map[string][]string{groupNote: {group}} })
	to.AddFlagSet(set)
}

func groupOf(flag *pflag.Flag) string {
	if len(flag.Annotations[groupNote]) == 0 {
		return ownGroup
	}
	return flag.Annotations[groupNote][0]
}

// printUsage replaces cobra's usage, which lists every flag in one alphabetical list.
func printUsage(cmd *cobra.Command) error {
	var b strings.Builder
	fmt.Fprintf(&b, "Usage:\n  %s\n", cmd.UseLine())
	if cmd.HasExample() {
		fmt.Fprintf(&b, "\nExamples:\n%s\n", cmd.Example)
	}
	if cmd.HasAvailableSubCommands() {
		b.WriteString("\nCommands:\n")
	}
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			fmt.Fprintf(&b, "  %-11s %s\n", sub.Name(), sub.Short)
		}
	}
	looks := !slices.Contains(offline, cmd.Name()) && (!cmd.HasParent() || !slices.Contains(offline, cmd.Parent().Name()))
	for _, group := range []string{selectGroup, planGroup, ownGroup, placeGroup} {
		set := pflag.NewFlagSet(group, pflag.ContinueOnError)
		set.SortFlags = false
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if groupOf(flag) == group {
				set.AddFlag(flag)
			}
		})
		if set.HasAvailableFlags() && (looks || group != placeGroup) {
			fmt.Fprintf(&b, "\n%s:\n%s", group, set.FlagUsagesWrapped(helpWidth))
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), b.String())
	return err
}

const helpWidth = 110
