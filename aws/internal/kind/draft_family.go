package kind

import (
	"slices"
	"strconv"
	"strings"

	"unsnarl/aws/internal/ref"
	"unsnarl/graph"
)

// usable lists the states, in lower case, of a backup that can be restored. A backup in any other state spares no older one.
var usable = []string{"available", "completed", "retained"}

// BackupOf puts a backup in the family of its source. An empty source is unknown. Call State first.
func (d *Draft) BackupOf(of ref.Kind, source string) {
	d.Family = &graph.Family{Name: source, Source: graph.Ref{Kind: of.String(), ID: source}}
	d.Family.Unusable = !slices.Contains(usable, d.Facts["status"])
}

// ApartBy splits a family by whatever tells apart two sources of one name, such as a database's resource id or its region.
func (d *Draft) ApartBy(marks ...*string) {
	for _, mark := range marks {
		if d.Family.Name != "" && mark != nil {
			d.Family.Name += " " + *mark
		}
	}
}

// Revised puts a revision or a version in its family, given a name such as "web:12". A name with no such number gets no family.
func (d *Draft) Revised(name string) {
	colon := strings.LastIndexByte(name, ':')
	number, err := strconv.Atoi(name[colon+1:])
	if colon > 0 && err == nil {
		d.Family = &graph.Family{Name: name[:colon], Revision: number}
	}
}
