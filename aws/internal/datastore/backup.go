package datastore

import (
	"slices"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph/names"
)

// FindSource is the detail of a snapshot that looks for its source in their shared listing. gone is told whether that is known to be gone.
// It gives no link, since a database can be deleted and its snapshots stay. If the listing fails, the source may exist.
func FindSource[T, S any](sources kind.Source[S], isOf func(T, S) bool, gone func(*T, bool)) kind.Detail[T] {
	return kind.NewDetail(func(l *kind.Look, snapshot *T) error {
		all, err := kind.Fetch(l, sources)
		gone(snapshot, err == nil && !slices.ContainsFunc(all, func(source S) bool { return isOf(*snapshot, source) }))
		return nil
	})
}

// SourceIsGone makes a suspect of a backup that has outlived its source, such as "database orders".
func SourceIsGone(d *kind.Draft, noun string, name *string) {
	if val.Str(name) != "" {
		d.Suspect("it is a backup of "+noun+" "+*name+", which is gone", "it may be the last copy of that data")
		d.OrphanRule.Brief = "its " + noun + " is gone"
	}
}

// FromElsewhere reports whether a snapshot was copied from another region or account, where its source may still run.
// origins are regions or ARNs, and may be nil.
func FromElsewhere(d *kind.Draft, origins ...*string) bool {
	return slices.ContainsFunc(val.Strs(origins...), func(origin string) bool {
		if arn, isARN := names.ParseARN(origin); isARN {
			return arn.Region != d.Region || arn.Account != d.Account
		}
		return origin != "" && origin != d.Region
	})
}
