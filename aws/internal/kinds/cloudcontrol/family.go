package cloudcontrol

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// A keep on a parent holds its children, and a child holds its parent back. So a generic resource is read with its family.

var reference = regexp.MustCompile(`(?i)(Id|Arn|Name|Identifier)$`)

// subjectOf returns what a property names, in lower case: "index" for IndexId.
func subjectOf(property string) string {
	return strings.ToLower(reference.ReplaceAllString(property, ""))
}

// siblingIn returns the other type of the same service that a property names, or nil.
func siblingIn(t *cftypes.Type, property string) *cftypes.Type {
	sibling := cftypes.Named("AWS::" + t.Service() + "::" + reference.ReplaceAllString(property, ""))
	if subject := subjectOf(property); sibling == nil && subject != "" && strings.HasPrefix(strings.ToLower(t.Noun()), subject) {
		// A BucketPolicy's Bucket is the service's one sort of bucket, such as a DirectoryBucket.
		alike := val.Where(cftypes.Of(t.Service()), func(o *cftypes.Type) bool { return strings.HasSuffix(strings.ToLower(o.Noun()), subject) })
		if len(alike) == 1 {
			sibling = alike[0]
		}
	}
	if sibling == t {
		return nil
	}
	return sibling
}

// lineage is one way in which a type names a parent: the parent's type, and which of the child's properties have its values.
type lineage struct {
	parent *cftypes.Type
	copies []cftypes.Copy
	// byProperty means that only the name of a property suggests it, so that the parent's type may be one that cannot be listed.
	byProperty bool
}

// lineagesOf returns the parent that a type is listed under, and those that its identifier names.
func lineagesOf(t *cftypes.Type) []lineage {
	var all []lineage
	if parent := cftypes.Named(t.Parent.Type); parent != nil {
		all = append(all, lineage{parent: parent, copies: t.Parent.Model})
	}
	for _, property := range t.Identifier {
		if parent := siblingIn(t, property); parent != nil && parent.Name != t.Parent.Type {
			all = append(all, lineage{parent: parent, copies: []cftypes.Copy{{To: property, From: property}}})
		}
	}
	return all
}

func leadsTo(all []lineage, parent *cftypes.Type) bool {
	return slices.ContainsFunc(all, func(l lineage) bool { return l.parent == parent })
}

// findLineages adds to the type's lineages each property that is named after another type of the service, as a schema's Registry is.
// A subnet or a security group is only where a resource runs.
func (r resource) findLineages() []lineage {
	all := lineagesOf(r.Type)
	for _, property := range slices.Sorted(maps.Keys(r.properties)) {
		parent := siblingIn(r.Type, property)
		if parent == nil || r.value(property) == "" || leadsTo(all, parent) || leadsTo(lineagesOf(parent), r.Type) {
			continue
		}
		if k := kind.Named(parent.Kind()); k == nil || !k.Info().Placement {
			all = append(all, lineage{parent, []cftypes.Copy{{To: property, From: property}}, true})
		}
	}
	return all
}

// isChildOf reports whether the resource names another as its parent, or has an ARN beneath that one's.
func (r resource) isChildOf(parent resource) bool {
	if r.Service() != parent.Service() || r.Type == parent.Type {
		return false
	}
	differs := func(c cftypes.Copy) bool {
		value := r.value(c.To)
		return value == "" || value != parent.value(c.From) && value != parent.id && value != parent.arn() && value != parent.name()
	}
	named := slices.ContainsFunc(r.lineages, func(l lineage) bool {
		return l.parent == parent.Type && !slices.ContainsFunc(l.copies, differs)
	})
	return named || parent.arn() != "" && strings.HasPrefix(r.arn(), parent.arn()+"/")
}

// load reads some resources of a type. One that cannot be read is returned all the same, marked unread.
func (rd *reader) load(t *cftypes.Type, ids []string) ([]resource, error) {
	return kind.ReadEach(rd.Asking, ids, func(id string) ([]resource, error) {
		r, err := rd.get(t, id)
		switch {
		case errors.Is(err, graph.ErrGone), errors.Is(err, graph.ErrExpired):
			return nil, err
		case errors.Is(err, api.ErrNotOffered):
			err = fmt.Errorf("an %s cannot be read through Cloud Control here", t.Name)
		}
		r = resource{Type: t, id: id, properties: r.properties, unread: err}
		r.lineages = r.findLineages()
		return []resource{r}, nil
	})
}

// parentsOf returns a resource's parents of no kind. It fails if there may be one that it could not read.
func (rd *reader) parentsOf(r resource) ([]resource, error) {
	lineages := val.Where(r.lineages, func(l lineage) bool { return l.parent.Kind() == "" })
	return api.Gather(lineages, func(l lineage) ([]resource, error) {
		value := r.value(l.copies[0].To)
		ids, listErr := []string{value}, error(nil)
		if value == "" || len(l.copies) > 1 || !slices.Equal(l.parent.Identifier, []string{l.copies[0].From}) {
			ids, listErr = rd.list(l.parent)
		}
		if l.byProperty && errors.Is(listErr, api.ErrNotOffered) {
			return val.Where(rd.try(l.parent, value), r.isChildOf), nil
		}
		candidates, err := rd.load(l.parent, ids)
		parents := val.Where(candidates, r.isChildOf)
		if len(parents) > 0 {
			return parents, nil
		}
		for _, other := range candidates {
			err = cmp.Or(err, other.unread)
		}
		if value == "" && len(candidates) > 0 {
			err = errors.New("it does not say which one it belongs to")
		}
		if err = cmp.Or(listErr, err); err != nil {
			err = fmt.Errorf("its %s is unknown (%s)", l.parent.Name, api.WithAction(err))
		}
		return nil, err
	})
}

// childrenOf returns a resource's children of no kind. Its error says which of their types could not be listed, since a child may be kept.
// The service's other main types are searched too, for a resource that names this one as its parent.
func (rd *reader) childrenOf(r resource) (children []resource, notes []string, unlisted error) {
	listable := ListableOf(r.Service())
	for _, t := range cftypes.Of(r.Service()) {
		known := leadsTo(lineagesOf(t), r.Type)
		if t.Kind() != "" || !t.Lists || t == r.Type || !known && (t.Parent.Type != "" || !slices.Contains(listable, t)) {
			continue
		}
		ids, listErr := rd.listUnder(t, r)
		found, err := rd.load(t, ids)
		children = append(children, val.Where(found, func(child resource) bool { return child.isChildOf(r) })...)
		if err = cmp.Or(listErr, err); err == nil || isAbsent(err) || !known {
			continue
		}
		doubt := fmt.Sprintf("it may have an %s, which could not be listed (%s)", t.Name, api.WithAction(err))
		if errors.Is(err, errUnlistable) {
			notes = append(notes, doubt)
		} else {
			unlisted = errors.New(doubt)
		}
	}
	return children, notes, unlisted
}

// listUnder lists a type under one parent if it can be, and otherwise in full.
func (rd *reader) listUnder(t *cftypes.Type, parent resource) ([]string, error) {
	if t.Parent.Type != parent.Name || parent.unread != nil {
		return rd.list(t)
	}
	ids, err := rd.listOnce(t, modelOf(t, parent.value))
	return ids, api.UnlessGone(unwrapped(t, listResources, err))
}

// withParents adds the parents of some resources, and theirs in turn. A resource whose parent is unknown may be kept, and is marked.
func (rd *reader) withParents(all []resource) []resource {
	return spread(all, func(r *resource) []resource {
		if r.unread != nil {
			return nil
		}
		parents, err := rd.parentsOf(*r)
		r.unread = err
		return parents
	})
}

// withFamily is withParents that adds the children too, and theirs in turn.
func (rd *reader) withFamily(all []resource) []resource {
	return rd.withParents(spread(all, func(r *resource) (children []resource) {
		children, r.notes, r.unlisted = rd.childrenOf(*r)
		return children
	}))
}

// spread returns some resources and all that next leads to, each once. next may change the resource that it is given.
func spread(start []resource, next func(*resource) []resource) (all []resource) {
	seen := map[string]bool{}
	for len(start) > 0 {
		var round []*resource
		for _, r := range start {
			if id := graph.TypedID(r.Name, r.id); !seen[id] {
				seen[id], round = true, append(round, &r)
			}
		}
		start, _ = api.Gather(round, func(r *resource) ([]resource, error) { return next(r), nil })
		all = append(all, val.Map(round, val.Of)...)
	}
	return all
}
