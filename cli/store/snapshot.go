package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

const (
	snapshotFormat = "unsnarl snapshot"
	snapshotLimit  = 1 << 30
)

type snapshotFile struct {
	header
	graph.Inventory
}

// WriteSnapshot writes a scan.
func WriteSnapshot(w io.Writer, inv graph.Inventory) error {
	resources := inv.Resources
	inv.Resources, inv.Elsewhere = []*graph.Resource{}, slices.Clone(inv.Elsewhere)
	for i, r := range inv.Elsewhere {
		inv.Elsewhere[i] = r.Stored()
	}
	frame := snapshotFile{header{snapshotFormat, formatVersion}, inv}
	return stream(w, "", frame, "resources", resources, (*graph.Resource).Stored)
}

// ReadSnapshot reads a saved scan, given the kinds of this release.
func ReadSnapshot(r io.Reader, kinds []graph.Kind) (graph.Inventory, error) {
	return readSnapshot(r, kinds, true)
}

// SkimSnapshot is ReadSnapshot without AWS's descriptions (Resource.Raw), which take up to a quarter of the memory.
func SkimSnapshot(r io.Reader, kinds []graph.Kind) (graph.Inventory, error) {
	return readSnapshot(r, kinds, false)
}

func readSnapshot(r io.Reader, kinds []graph.Kind, described bool) (graph.Inventory, error) {
	text, err := clue.StreamText(r, snapshotLimit)
	if err != nil {
		return graph.Inventory{}, err
	}
	parts, err := splitSnapshot(text, described)
	if err != nil {
		return graph.Inventory{}, err
	}
	if err := check(parts.frame, snapshotFormat); err != nil {
		return graph.Inventory{}, err
	}
	var file struct {
		graph.Inventory
		Kinds []savedKind `json:"kinds"`
	}
	if err := cmp.Or(json.Unmarshal(parts.frame, &file), parts.damage); err != nil {
		return graph.Inventory{}, fmt.Errorf("the snapshot is damaged: %w", err)
	}
	file.Resources = parts.resources
	nameless := func(r *graph.Resource) bool { return r == nil || r.ID == "" || r.Kind == "" }
	if len(file.Accounts) == 0 || len(file.Kinds) == 0 || file.Resources == nil || file.Gaps == nil ||
		slices.ContainsFunc(file.Resources, nameless) {
		return graph.Inventory{}, errors.New("the snapshot is damaged: its accounts, kinds, resources or gaps are missing")
	}
	relations := []graph.Relation{graph.Blocks, graph.PartOf, graph.Manages, graph.Uses}
	for _, r := range file.Resources {
		for _, link := range r.Links {
			if !slices.Contains(relations, link.Relation) {
				return graph.Inventory{}, fmt.Errorf("the snapshot is damaged: %q has a link of the unknown relation %q", r.ID, link.Relation)
			}
		}
	}
	return upgradeSnapshot(file.Inventory, file.Kinds, kinds)
}
