package cli

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/graph"
)

// flags holds every flag of every command.
type flags struct {
	demo, readOnly                bool
	profiles, regions             []string
	endpoint, config, debug, from string

	tags, kinds, allow                  []string
	owner, olderThan, metadata, tfstate string
	orphans, subtree, finalSnapshot     bool

	output, sort, log, out, plan, confirm string
}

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

func (f *flags) addGlobal(cmd *cobra.Command) {
	set := cmd.PersistentFlags()
	set.BoolVar(&f.demo, "demo", false, "use a simulated account; needs no credentials and no network")
	set.StringArrayVar(&f.profiles, "profile", nil, "AWS profile `NAME` (repeatable)")
	set.StringSliceVar(&f.regions, "region", nil, "`REGION` to scan (repeatable), or all")
	set.StringVar(&f.endpoint, "endpoint-url", "", "send every call to this `URL`")
	set.BoolVar(&f.readOnly, "read-only", false, "refuse every write")
	set.Var(&once{value: &f.config}, "config", "config `FILE` (default unsnarl/config.yaml in the XDG config folder)")
	set.StringVar(&f.debug, "debug", "", "log each call to `FILE`")
	set.Var(&once{value: &f.from}, "from", "read a snapshot `FILE` instead of AWS")
}

func (f *flags) addSelection(cmd *cobra.Command) {
	set := cmd.Flags()
	set.StringArrayVar(&f.tags, "tag", nil, "select by `KEY[=VALUE]` (repeatable; all must match)")
	set.Var(&once{value: &f.owner}, "owner", "select what a cluster or stack owns, by `NAME` or ID")
	set.BoolVar(&f.orphans, "orphans", false, "select orphans")
	set.StringSliceVar(&f.kinds, "kind", nil, "select by `KIND` (repeatable; see unsnarl kinds)")
	set.Var(&once{value: &f.olderThan}, "older-than", "select what is older than an `AGE` such as 7d")
	set.Var(&once{value: &f.metadata}, "metadata", "select the cluster in an OpenShift metadata.json `FILE`")
	set.Var(&once{value: &f.tfstate}, "tfstate", "select what a Terraform state `FILE` manages; - for standard input")
	set.BoolVar(&f.subtree, "subtree", false, "also select everything beneath")
	set.StringSliceVar(&f.allow, "allow", nil, "consents, as `WORD,...`: data, likely, foreign, breakage, unprotect, gaps, partial")
	set.BoolVar(&f.finalSnapshot, "final-snapshot", false, "take final snapshots wherever AWS can; =false takes none (default: of databases)")
	complete(cmd, "kind", kindNames())
	var consents []string
	for _, c := range graph.Consents {
		consents = append(consents, string(c)+"\t"+c.Meaning())
	}
	complete(cmd, "allow", consents)
}

func (f *flags) addList(cmd *cobra.Command) {
	f.addOutput(cmd, "json", "dot", "mermaid")
	cmd.Flags().StringVar(&f.sort, "sort", string(graph.ByName), "order rows by `name`, cost or age")
	complete(cmd, "sort", []string{"name", "cost", "age"})
}

func (f *flags) addLog(cmd *cobra.Command) {
	cmd.Flags().Var(&once{value: &f.log}, "log", "explain the errors in a log `FILE`; - for standard input")
}

// addOutput adds -o, which takes text and the given formats.
func (f *flags) addOutput(cmd *cobra.Command, formats ...string) {
	formats = append([]string{"text"}, formats...)
	cmd.Flags().StringVarP(&f.output, "output", "o", "text", "`FORMAT`: "+strings.Join(formats, ", "))
	complete(cmd, "output", formats)
	cmd.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if !slices.Contains(formats, f.output) {
			return usagef("%s has no output format %q; it has %s", cmd.Name(), f.output, strings.Join(formats, ", "))
		}
		return nil
	}
}

func complete(cmd *cobra.Command, flag string, words []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)))
}

func kindNames() []string {
	var names []string
	for _, k := range aws.Kinds() {
		names = append(names, k.Name)
	}
	return append(names, graph.Unsupported)
}

// checkKind names the kinds that an unknown one resembles.
func checkKind(kind string) error {
	names := kindNames()
	if slices.Contains(names, kind) {
		return nil
	}
	stem := strings.TrimSuffix(strings.ToLower(strings.ReplaceAll(kind, "_", "-")), "s")
	near := slices.DeleteFunc(names, func(name string) bool { return len(stem) < 2 || !strings.Contains(name, stem) })
	if slices.SortStableFunc(near, func(a, b string) int { return len(a) - len(b) }); len(near) > 0 {
		return usagef("there is no kind %q; did you mean %s? unsnarl kinds lists them all", kind, strings.Join(near[:min(len(near), 3)], " or "))
	}
	return usagef("there is no kind %q; unsnarl kinds lists them", kind)
}

// parseAge reads days and weeks as well as Go's durations.
func parseAge(text string) (time.Duration, error) {
	age, err := time.ParseDuration(text)
	for suffix, unit := range map[string]time.Duration{"d": 24 * time.Hour, "w": 7 * 24 * time.Hour} {
		if number, ok := strings.CutSuffix(text, suffix); ok {
			var count float64
			if count, err = strconv.ParseFloat(number, 64); count < 10_000 {
				age = time.Duration(count * float64(unit))
			}
		}
	}
	if err != nil || age <= 0 {
		return 0, usagef("--older-than %q is not an age; give one such as 90m, 12h, 7d or 2w", text)
	}
	return age, nil
}
