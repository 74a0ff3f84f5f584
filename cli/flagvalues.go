package cli

import (
	"errors"
	"slices"
	"strconv"
	"sync"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/graph"
	"unsnarl/graph/query"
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

// count is a number flag that may not be negative or repeated.
type count struct {
	value *int
	given bool
}

func (c *count) String() string { return strconv.Itoa(*c.value) }
func (c *count) Type() string   { return "int" }

func (c *count) Set(typed string) error {
	value, err := strconv.Atoi(typed)
	switch {
	case err != nil || value < 0:
		return errors.New("it takes a count of 0 or more")
	case c.given && value != *c.value:
		return errors.New("it can be given only once")
	}
	*c.value, c.given = value, true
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

// checkKind rejects all but a kind's own name, for a file that must mean the same to every release.
func checkKind(kind string) error {
	if slices.Contains(kindNames(), kind) {
		return nil
	}
	return usagef("%w", query.NoKind(kind))
}

// readKinds reads the words of --kind.
func (q *request) readKinds(words []string) error {
	for _, word := range words {
		meaning, err := query.ReadKind(word)
		if err != nil {
			return usagef("%w", err)
		}
		q.addKinds(meaning)
	}
	return nil
}

func (q *request) addKinds(meaning query.KindWord) {
	q.KindWords = append(q.KindWords, meaning)
	for _, kind := range meaning.Kinds {
		if !slices.Contains(q.Kinds, kind) {
			q.Kinds = append(q.Kinds, kind)
		}
	}
}
