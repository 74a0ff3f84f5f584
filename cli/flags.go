package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// flags holds the values of the flags that several commands share. A command adds only the sets that it uses.
type flags struct {
	placeFlags
	selectFlags
	planFlags

	activity                              bool
	output, sort, log, out, plan, confirm string
	byContact                             string
	exitCode, creators, inside, blockers  bool
}

// placeFlags say where resources come from.
type placeFlags struct {
	demo, readOnly, org                    bool
	profiles, regions, states              []string
	endpoint, config, debug, from, orgRole string
}

// selectFlags say which resources a command is about.
type selectFlags struct {
	tags, kinds, types, tfstates              []string
	deep                                      bool
	owner, olderThan, metadata, where         string
	ids                                       string
	orphans, suspects, due, subtree, withUsed bool
	spareNewest                               int
}

// reshapes reports whether a flag adds to what the selectors match, or takes from it.
func (f selectFlags) reshapes() bool { return f.subtree || f.withUsed || f.spareNewest > 0 }

// planFlags say how a selection may be deleted.
type planFlags struct {
	allow                []string
	finalSnapshot, sweep bool
	max                  int
}

// addGlobal adds the flags that may come before the command's name.
func (f *placeFlags) addGlobal(cmd *cobra.Command) {
	addGroup(cmd.PersistentFlags(), placeGroup, func(set *pflag.FlagSet) {
		set.StringArrayVar(&f.profiles, "profile", nil, "AWS profile `NAME` (repeatable)")
		set.StringSliceVar(&f.regions, "region", nil, "`REGION` to scan (repeatable), or all")
		set.BoolVar(&f.org, "org", false, "look at every account of the organisation")
		set.Var(&once{value: &f.orgRole}, "org-role", "the role `NAME` to assume in each (default OrganizationAccountAccessRole)")
		set.Var(&once{value: &f.from}, "from", "read a snapshot `FILE` instead of AWS")
		set.StringArrayVar(&f.states, "states", nil, "protect what states at `PATH` manage: a file, folder or s3://BUCKET/PREFIX (repeatable)")
		set.BoolVar(&f.demo, "demo", false, "use a simulated account; needs no credentials and no network")
		set.StringVar(&f.endpoint, "endpoint-url", "", "send every call to this `URL`")
		set.BoolVar(&f.readOnly, "read-only", false, "refuse every write")
		set.Var(&once{value: &f.config}, "config", "config `FILE` (default unsnarl/config.yaml in the XDG config folder)")
		set.StringVar(&f.debug, "debug", "", "log each call to `FILE`")
	})
}

// orgArguments returns the --org flags, for use in a suggested command.
func (f *placeFlags) orgArguments() string {
	switch {
	case f.orgRole != "":
		return " --org --org-role " + text.Quote(f.orgRole)
	case f.org:
		return " --org"
	}
	return ""
}

func (f *flags) addSelection(cmd *cobra.Command) {
	addGroup(cmd.Flags(), selectGroup, func(set *pflag.FlagSet) {
		set.StringArrayVar(&f.tags, "tag", nil, "by `KEY[=VALUE]` (repeatable; all must match)")
		set.Var(&once{value: &f.owner}, "owner", "what a cluster or stack owns, by `NAME` or ID")
		set.StringSliceVar(&f.kinds, "kind", nil, "by `KIND`, or a word such as ec2 or buckets (repeatable; see unsnarl kinds)")
		set.BoolVar(&f.orphans, "orphans", false, "what nothing uses")
		set.BoolVar(&f.suspects, "suspects", false, "what is probably unused; reads metrics")
		set.BoolVar(&f.due, "due", false, "what was parked, is past its date, and is still off and quiet")
		set.Var(&once{value: &f.where}, "where", "by a `FILTER` such as 'contact:data-eng cost>5 age>90d'")
		set.Var(&once{value: &f.olderThan}, "older-than", "what is older than an `AGE` such as 7d")
		f.addIDs(set)
		set.Var(&once{value: &f.metadata}, "metadata", "the cluster in an OpenShift metadata.json `FILE`")
		set.StringArrayVar(&f.tfstates, "tfstate", nil,
			"what a Terraform state or Pulumi export `FILE` manages (repeatable); - for standard input")
		set.BoolVar(&f.subtree, "subtree", false, "and everything beneath")
		set.BoolVar(&f.withUsed, "with-used", false, "and what only the selection uses, such as its role, table and logs")
		set.Var(&count{value: &f.spareNewest}, "spare-newest", "but not the newest `N` of each family of snapshots, images or revisions")
	})
	complete(cmd, "kind", kindNames())
	f.addTypes(cmd)
	f.addActivity(cmd)
}

func (f *flags) addActivity(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.activity, "activity", false, "read the metrics of everything, which AWS bills; =false reads none")
}

func (f *planFlags) addPlanning(cmd *cobra.Command) {
	var meanings []string
	for _, c := range graph.Consents {
		meanings = append(meanings, string(c)+"\t"+c.Meaning())
	}
	addGroup(cmd.Flags(), planGroup, func(set *pflag.FlagSet) {
		set.StringSliceVar(&f.allow, "allow", nil, "consents, as `WORD,...`: "+strings.Join(graph.ConsentWords(graph.Consents), ", "))
		set.BoolVar(&f.sweep, "sweep", false, "add what the plan would leave pointing at nothing, or serving nothing")
		set.BoolVar(&f.finalSnapshot, "final-snapshot", false, "take final snapshots wherever AWS can; =false takes none (default: databases)")
	})
	complete(cmd, "allow", meanings)
}

func (f *planFlags) addMax(cmd *cobra.Command) {
	addGroup(cmd.Flags(), planGroup, func(set *pflag.FlagSet) {
		set.Var(&count{value: &f.max}, "max", "exit 3, and write nothing, if more than `N` resources are chosen")
	})
}

func (f *flags) addList(cmd *cobra.Command) {
	f.addOutput(cmd, "json", "csv", "md", "dot", "mermaid")
	cmd.Flags().StringVar(&f.sort, "sort", string(graph.ByName),
		"order rows by `name`, cost or age; without it, csv and md lead with what there is to decide")
	cmd.Flags().BoolVar(&f.exitCode, "exit-code", false, "exit 4 if anything is listed")
	complete(cmd, "sort", []string{"name", "cost", "age"})
}

func (f *flags) addCreators(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.creators, "creators", false, "where no tag names a contact, ask CloudTrail who created the resource")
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
