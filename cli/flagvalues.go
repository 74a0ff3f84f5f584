package cli

import (
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/graph"
)

// once is a text flag that may not be repeated, since a keep rule or a selector would be dropped silently.
type once struct {
	value *string
	given bool
}

func (o *once) String() string { return *o.value }
func (o *once) Type() string   { return "string" }

func (o *once) Set(value string) error {
	if o.given && value != *o.value {
		return errors.New("it can be given only once")
	}
	*o.value, o.given = value, true
	return nil
}

func complete(cmd *cobra.Command, flag string, words []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

// kindNames is cached, since every command needs it, and so does each write. The slice is shared.
var kindNames = sync.OnceValue(func() []string {
	var names []string
	for _, k := range aws.Kinds() {
		names = append(names, k.Name)
	}
	return append(names, graph.Unsupported)
})

// checkKind rejects an unknown kind, and suggests similar ones.
func checkKind(kind string) error {
	names := kindNames()
	if slices.Contains(names, kind) {
		return nil
	}
	stem := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(kind, "_", "-")), "s")
	near := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return len(stem) < 2 || !strings.Contains(name, stem) })
	slices.SortStableFunc(near, func(a, b string) int { return len(a) - len(b) })
	if len(near) > 0 {
		nearest := strings.Join(near[:min(len(near), 3)], " or ")
		return usagef("there is no kind %q; did you mean %s? unsnarl kinds lists them all", kind, nearest)
	}
	return usagef("there is no kind %q; unsnarl kinds lists them", kind)
}
