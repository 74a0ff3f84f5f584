package graph

import (
	"fmt"
	"hash/crc32"
	"regexp"
	"strings"
	"time"
)

// FinalSnapshotTag holds the name of a final snapshot, for the services whose snapshots have no name.
const FinalSnapshotTag = "unsnarl:final-snapshot"

// SnapshotName names a final snapshot. It fits the strictest of the services' rules: at most 63 letters, digits and single hyphens.
func SnapshotName(id string, at time.Time) string {
	const longest = 36
	words := strings.FieldsFunc(strings.ToLower(id), func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := strings.Join(words, "-")
	if len(name) > longest {
		// Long ids often differ only at their ends.
		name = fmt.Sprintf("%s-%08x", strings.TrimSuffix(name[:longest-9], "-"), crc32.ChecksumIEEE([]byte(id)))
	}
	return strings.TrimSuffix("unsnarl-"+name, "-") + at.UTC().Format("-20060102-150405")
}

var finalSnapshotName = regexp.MustCompile(`(^|[:/])unsnarl-([a-z0-9-]*-)?\d{8}-\d{6}$`)

// FinalSnapshot reports whether the resource is a snapshot that unsnarl took before a delete, judging by its tag or its name.
func (r *Resource) FinalSnapshot() bool {
	_, tagged := r.Tags[FinalSnapshotTag]
	named := func(name string) bool {
		return strings.Contains(name, "unsnarl-") && finalSnapshotName.MatchString(name)
	}
	return tagged || r.Data != "" && (named(r.ID) || named(r.Name))
}

// FinalSnapshot is the resource's, without reading its tags again if Build has the answer.
func (n *Node) FinalSnapshot() bool { return !n.notFinal && n.Resource.FinalSnapshot() }

const FinalSnapshotRule = "goes only by its id, or by --where is:final-snapshot"

func (n *Node) OffersSnapshot() bool {
	return n.Info.Snapshot != "" && !n.NoSnapshot && !n.Going && !n.Fixed
}
