package cli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/names"
	"unsnarl/graph/plan"
	"unsnarl/graph/query"
	"unsnarl/graph/text"
)

// request is a command's arguments and the files that they name, read and checked before any call.
type request struct {
	query.Selection
	config   config
	settings graph.Settings
	allow    []graph.Consent
	snapshot *bool
	activity *bool // nil reads only the metrics that an answer depends on
	sweep    bool
	deep     bool
	max      *int
	until    time.Time // of a park
	tagging  *plan.Tagging
	subject  string // the selector flags, as they were typed
	explains bool   // the answer says what each resource uses
	keeper   keeper
	states   states
	log      *clue.Log
	regions  []string // named by ARNs or files

	everywhere *graph.Graph // the result of widen, for --blockers
}

func (a *app) request(cmd *cobra.Command, refs []string) (*request, error) {
	f := &a.flags
	if err := rejectEmpty(cmd, refs); err != nil {
		return nil, err
	}
	q := &request{sweep: f.sweep, deep: f.deep, keeper: newKeeper(f.config), Selection: query.Selection{
		Refs: refs, Tags: f.tags, Owner: f.owner, Orphans: f.orphans, Suspects: f.suspects, Due: f.due, Where: f.where,
	}}
	q.subject = selectors(cmd)
	if cmd.Flags().Changed("final-snapshot") {
		q.snapshot = &f.finalSnapshot
	}
	if cmd.Flags().Changed("activity") {
		q.activity = &f.activity
	}
	if cmd.Flags().Changed("max") {
		q.max = &f.max
	}
	if err := q.readSettings(f.config); err != nil {
		return nil, err
	}
	if err := q.parse(f); err != nil {
		return nil, err
	}
	for _, ref := range refs {
		region := names.ReadPasted(ref).Region
		if region != "" {
			q.regions = append(q.regions, region)
		}
	}
	if err := a.readIDs(cmd, q); err != nil {
		return nil, err
	}
	if err := a.readChosenStates(cmd, q); err != nil {
		return nil, err
	}
	return q, a.readFiles(q)
}

// selectors writes the selector flags that were given, for the list of past runs: "--owner old --kind volume".
func selectors(cmd *cobra.Command) string {
	var words []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if groupOf(flag) != selectGroup || flag.Name == "subtree" || flag.Name == "blockers" {
			return
		}
		for _, value := range valuesOf(flag) {
			switch {
			case flag.NoOptDefVal == "":
				words = append(words, "--"+flag.Name, text.Quote(value))
			case value == flag.NoOptDefVal:
				words = append(words, "--"+flag.Name)
			}
		}
	})
	return strings.Join(words, " ")
}

func valuesOf(flag *pflag.Flag) []string {
	if list, ok := flag.Value.(pflag.SliceValue); ok {
		return list.GetSlice()
	}
	return []string{flag.Value.String()}
}

// lingering is how long a deleted resource's leftover network interfaces are waited for, and not treated as someone else's.
const lingering = 4 * time.Hour

func (q *request) readSettings(config string) (err error) {
	q.config, err = loadConfig(config)
	if err != nil {
		return err
	}
	q.settings.Keep = q.config.rules()
	q.settings.Departed = store.Departed(time.Now().Add(-lingering))
	q.settings.Keeps, err = q.keeper.Keeps()
	return err
}

// parse checks the flags whose values have a syntax of their own.
func (q *request) parse(f *flags) (err error) {
	q.allow, err = graph.ParseConsents(f.allow)
	if err != nil {
		return err
	}
	if err := cmp.Or(q.readKinds(f.kinds), q.readTypes(f.types)); err != nil {
		return err
	}
	for _, tag := range f.tags {
		key, value, hasValue := strings.Cut(tag, "=")
		if key == "" || hasValue && value == "" {
			return usagef("--tag %q is missing its key or its value; give KEY or KEY=VALUE", tag)
		}
	}
	if f.where != "" {
		if err := checkWhere(f.where); err != nil {
			return err
		}
	}
	age, ok := text.ParseSpan(f.olderThan)
	if f.olderThan != "" && (!ok || age == 0) {
		return usagef("--older-than %q is not an age; give one such as 90m, 12h, 7d or 2w", f.olderThan)
	}
	q.OlderThan = age
	return nil
}

// checkWhere parses --where, and underlines the bad word in its error.
func checkWhere(where string) error {
	_, err := query.ParseWhere(where)
	var bad *query.FilterError
	switch {
	case err == nil:
		return nil
	case errors.As(err, &bad) && bad.Offset <= len(where):
		before, word := ansi.StringWidth(text.Clean(where[:bad.Offset])), ansi.StringWidth(text.Clean(bad.Word))
		return usagef("--where: %w\n  %s\n  %s%s", err, text.Clean(where), strings.Repeat(" ", before), strings.Repeat("^", max(1, word)))
	}
	return usagef("--where: %w", err)
}

// rejectEmpty stops an unset shell variable from widening a selection.
func rejectEmpty(cmd *cobra.Command, refs []string) error {
	var err error
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if slices.ContainsFunc(refs, blank) {
		err = usagef("an id is empty; is a shell variable unset?")
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if values := valuesOf(flag); len(values) == 0 || slices.ContainsFunc(values, blank) {
			err = usagef("--%s is empty; is a shell variable unset?", flag.Name)
		}
	})
	return err
}

func (a *app) readFiles(q *request) error {
	if path := a.flags.metadata; path != "" {
		m, err := readFile(a, "--metadata", path, clue.ReadMetadata)
		if err != nil {
			return err
		}
		q.Metadata = &m
		if m.Region != "" {
			q.regions = append(q.regions, m.Region)
		}
	}
	if path := a.flags.log; path != "" {
		var err error
		q.log, err = readFile(a, "--log", path, clue.ReadLog)
		if err != nil {
			return err
		}
		for _, c := range q.clues() {
			if c.Region != "" {
				q.regions = append(q.regions, c.Region)
			}
		}
	}
	return nil
}

// readFile parses the file that a flag names, or standard input for "-".
func readFile[T any](a *app, flag, path string, parse func(io.Reader) (T, error)) (value T, err error) {
	in := a.in
	if path == "-" {
		if a.usedStdin {
			return value, usagef("%s: only one file can be standard input", flag)
		}
		a.usedStdin = true
		if isTerminal(a.in) {
			a.sayf("Paste it, then press Ctrl-D.")
		}
	} else {
		file, err := os.Open(path)
		if err != nil {
			return value, usagef("%s %s: %w", flag, path, withoutPath(err))
		}
		a.closers, in = append(a.closers, file), file
	}
	value, err = parse(in)
	if err != nil {
		return value, usagef("%s %s: %w", flag, path, withoutPath(err))
	}
	return value, nil
}

func withoutPath(err error) error {
	var path *fs.PathError
	if errors.As(err, &path) {
		return path.Err
	}
	return err
}

// searchesBeyondKind reports whether the selection needs a full scan. With an id, --kind only says which kind the id is.
func (q *request) searchesBeyondKind() bool {
	s := q.Selection
	if len(s.Refs) > 0 {
		s.Kinds = nil
	}
	return s.Searches()
}
