package cli

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

// query is a command's arguments and the files that they name, read and checked before any call.
type query struct {
	graph.Selection
	config   config
	settings graph.Settings
	allow    []graph.Consent
	snapshot *bool
	clues    []clue.Clue
	regions  []string // named by ARNs or files
}

func (a *app) query(cmd *cobra.Command, refs []string) (*query, error) {
	f := &a.flags
	if err := rejectEmpty(cmd, refs); err != nil {
		return nil, err
	}
	q := &query{Selection: graph.Selection{Refs: refs, Tags: f.tags, Kinds: f.kinds, Owner: f.owner, Orphans: f.orphans}}
	var err error
	if q.config, err = loadConfig(f.config); err != nil {
		return nil, err
	}
	q.settings.Keep = q.config.rules()
	if q.allow, err = graph.ParseConsents(f.allow); err != nil {
		return nil, err
	}
	if cmd.Flags().Changed("final-snapshot") {
		q.snapshot = &f.finalSnapshot
	}
	for _, kind := range f.kinds {
		if err := checkKind(kind); err != nil {
			return nil, err
		}
	}
	for _, tag := range f.tags {
		if key, value, hasValue := strings.Cut(tag, "="); key == "" || hasValue && value == "" {
			return nil, usagef("--tag %q is missing its key or its value; give KEY or KEY=VALUE", tag)
		}
	}
	if f.olderThan != "" {
		if q.OlderThan, err = parseAge(f.olderThan); err != nil {
			return nil, err
		}
	}
	for _, ref := range refs {
		if part := strings.SplitN(ref, ":", 6); len(part) == 6 && part[0] == "arn" && part[3] != "" {
			q.regions = append(q.regions, part[3])
		}
	}
	return q, a.readFiles(q)
}

// rejectEmpty stops an unset shell variable from widening a selection.
func rejectEmpty(cmd *cobra.Command, refs []string) error {
	var err error
	blank := func(text string) bool { return strings.TrimSpace(text) == "" }
	if slices.ContainsFunc(refs, blank) {
		err = usagef("an id is empty; is a shell variable unset?")
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		if len(values) == 0 || slices.ContainsFunc(values, blank) {
			err = usagef("--%s is empty; is a shell variable unset?", flag.Name)
		}
	})
	return err
}

func (a *app) readFiles(q *query) error {
	if path := a.flags.metadata; path != "" {
		m, err := readFile(a, "--metadata", path, clue.ReadMetadata)
		if err != nil {
			return err
		}
		if q.Metadata = &m; m.Region != "" {
			q.regions = append(q.regions, m.Region)
		}
	}
	if path := a.flags.tfstate; path != "" {
		state, err := readFile(a, "--tfstate", path, clue.ReadState)
		if err != nil {
			return err
		}
		if path == "-" {
			path = cmp.Or(state.Lineage, "on standard input")
		}
		q.InState, q.settings.State = true, &graph.Terraform{Name: path, State: state}
		q.regions = append(q.regions, state.Regions...)
	}
	if path := a.flags.log; path != "" {
		var err error
		if q.clues, err = readFile(a, "--log", path, clue.ReadLog); err != nil {
			return err
		}
		for _, c := range q.clues {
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
		if a.usedStdin = true; isTerminal(a.in) {
			a.sayf("Paste it, then press Ctrl-D.")
		}
	} else {
		file, err := os.Open(path)
		if err != nil {
			return value, usagef("%s %s: %w", flag, path, withoutPath(err))
		}
		a.closers, in = append(a.closers, file), file
	}
	if value, err = parse(in); err != nil {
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

// request turns what was selected into a plan's request.
func (q *query) request(selected graph.Selected, subtree bool) graph.Request {
	req := selected.Request()
	req.Subtree, req.Allow, req.Snapshot, req.SkipNew = subtree, q.allow, q.snapshot, q.Orphans && len(q.Refs) == 0
	return req
}
