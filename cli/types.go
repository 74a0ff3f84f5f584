package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unsnarl/aws"
	"unsnarl/graph"
	"unsnarl/graph/query"
)

// addTypes adds --type and --deep.
func (f *selectFlags) addTypes(cmd *cobra.Command) {
	addGroup(cmd.Flags(), selectGroup, func(set *pflag.FlagSet) {
		set.StringArrayVar(&f.types, "type", nil, "by a CloudFormation `TYPE` such as AWS::Kendra::Index, even one with no kind (repeatable)")
		set.BoolVar(&f.deep, "deep", false, "also list every type of each service in use, through Cloud Control")
	})
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("type", completeType))
}

// completeType reads the table of types only when a shell asks, so that no other command pays for it.
func completeType(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	others := func(name string) bool { return !strings.HasPrefix(name, typed) }
	return slices.DeleteFunc(aws.TypeNames(), others), cobra.ShellCompDirectiveNoFileComp
}

// readTypes reads the words of --type. A type that has a kind stands for that kind.
func (q *request) readTypes(words []string) error {
	if len(words) == 0 {
		return nil
	}
	for word := range strings.SplitSeq(strings.Join(words, ","), ",") {
		name, err := aws.TypeNamed(word)
		if err != nil {
			return usagef("--type: %w", err)
		}
		if meaning, covered := query.KindOfType(name); covered {
			q.addKinds(meaning)
		} else if !slices.Contains(q.Types, name) {
			q.Types = append(q.Types, name)
		}
	}
	return nil
}

// listsTypes reports whether the scan lists types of no kind, which a narrow look does not.
func (q *request) listsTypes() bool { return q.deep || len(q.typesToList()) > 0 }

// typesToList returns those of --type, and those that the ids show. An ARN counts only under the generic consent: without that, it
// means the tagging API's entry, as it always has.
func (q *request) typesToList() []string {
	types := slices.Clone(q.Types)
	for _, ref := range q.Refs {
		if name := aws.TypeOfID(ref); name != "" && (strings.HasPrefix(ref, name) || slices.Contains(q.allow, graph.Generic)) {
			types = append(types, name)
		}
	}
	return types
}

// sayUnlisted names each type of --type that could not be listed, and makes the exit code say so.
// Every resource that was named has been found by then, so a selection of ids lacks nothing.
func (a *app) sayUnlisted(g *graph.Graph, q *request) {
	for _, gap := range g.UnlistedTypes(q.Types) {
		if len(q.Refs) == 0 {
			a.incomplete = true
			a.notef("Not listed, so there may be some: %s.", gap)
		}
	}
}
