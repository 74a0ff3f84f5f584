package cli

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"unsnarl/graph/idlist"
	"unsnarl/graph/report"
)

func (f *selectFlags) addIDs(set *pflag.FlagSet) {
	set.Var(&once{value: &f.ids}, "ids", "the rows of a `FILE`: ids, or a CSV such as an export with decisions; - for standard input")
}

// decisionTaken says which rows of a list with decisions each command takes. The others take every row.
var decisionTaken = map[string]idlist.Decision{"plan": idlist.Delete, "delete": idlist.Delete, "park": idlist.Park, "keep": idlist.Keep}

// readIDs reads the file that --ids names, if any, and adds its regions to the scan.
func (a *app) readIDs(cmd *cobra.Command, q *request) (err error) {
	path := a.flags.ids
	if path == "" {
		return nil
	}
	q.List, err = readFile(a, "--ids", path, func(r io.Reader) (*idlist.List, error) {
		l, err := idlist.Read(r)
		if err != nil {
			return nil, err
		}
		l.Name = cmp.Or(map[string]string{"-": "the list"}[path], path)
		return l.Only(decisionTaken[cmd.Name()])
	})
	if err == nil {
		q.regions = append(q.regions, q.List.Regions()...)
	}
	return err
}

// sayAbsent lists the rows of --ids that were not found. A row that could not be looked for makes the command incomplete.
func (a *app) sayAbsent(m idlist.Matches) {
	gone, unseen := report.Absent(m)
	var p page
	p.section(gone, len(gone.Lines)) // no other output has them
	if gone.Aside != "" {
		p.linef("Note: %s; --region all looks in every region.", gone.Aside)
	}
	p.section(unseen, len(unseen.Lines))
	if p.Len() > 0 {
		a.sayf("%s", p.String())
	}
	a.incomplete = a.incomplete || len(m.Unseen) > 0
}
