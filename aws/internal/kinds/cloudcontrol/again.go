package cloudcontrol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// This file reads single resources: a generic one again, or a stray for the first time.

// Poll reads some generic resources of one region again, and omits those that have gone.
func Poll(a *kind.Asking, known []*graph.Resource) ([]*graph.Resource, error) {
	rd := &reader{Asking: a}
	all, err := rd.loadKnown(known)
	for _, r := range all {
		err = cmp.Or(err, r.unread)
	}
	if err != nil {
		return nil, err
	}
	return val.Map(Join(rd.rows(all), known, true), func(row Row) *graph.Resource {
		row.Links = known[slices.IndexFunc(known, row.Is)].Links
		return row.Resource
	}), nil
}

// Read returns a row for each of one region's subjects that Cloud Control knows for certain, and for its parents and children.
// A subject is a resource of no kind, or a stack, which stands for the members of no kind that it failed to delete.
func Read(a *kind.Asking, subjects []*graph.Resource) ([]Row, error) {
	rd := &reader{Asking: a}
	all, err := api.Gather(subjects, func(subject *graph.Resource) ([]resource, error) {
		switch {
		case subject.Generic():
			return rd.loadKnown([]*graph.Resource{subject})
		case subject.Kind == ref.Stack.String():
			return val.Flat(val.Where(membersOf(subject), member.failed), rd.identifyMember), nil
		}
		return rd.identify(subject), nil
	})
	return rd.rows(rd.withFamily(all)), err
}

func (rd *reader) loadKnown(known []*graph.Resource) ([]resource, error) {
	return api.Gather(known, func(r *graph.Resource) ([]resource, error) {
		t := typeOf(r.Type)
		if t == nil {
			return nil, fmt.Errorf("this version does not reach %q through Cloud Control; plan again", r.Type)
		}
		return rd.load(t, []string{r.Identifier})
	})
}

// try reads a resource whose identifier is a guess. It returns nothing unless that is right.
func (rd *reader) try(t *cftypes.Type, ids ...string) []resource {
	if t == nil || !t.Gets || isRDSs(t) {
		return nil
	}
	found, _ := rd.load(t, val.Where(ids, func(id string) bool { return id != "" && strings.Count(id, "|") == len(t.Identifier)-1 }))
	return val.Where(found, func(r resource) bool { return r.unread == nil && r.kind() == "" })
}

// identifyMember finds a stack's member. Its physical id is its identifier, or else a part of that or its ARN.
func (rd *reader) identifyMember(m member) []resource {
	t := typeOf(m.Type)
	if t == nil || !t.Deletes || WhyNeverDeleted(t) != "" {
		return nil // as a row it would hold its stack for ever, and CloudFormation may yet succeed
	}
	if found := rd.try(t, m.PhysicalID); len(found) > 0 || !strings.HasPrefix(m.PhysicalID, "arn:") {
		return found
	}
	return rd.identify(&graph.Resource{ARN: m.PhysicalID, Type: m.Type})
}

// identify finds the resource behind a stray. One that has an ARN must turn out to have that same ARN.
func (rd *reader) identify(stray *graph.Resource) []resource {
	if stray.ARN == "" {
		return rd.try(typeOf(stray.Type), strings.TrimPrefix(stray.ID, graph.TypedID(stray.Type, "")))
	}
	same := func(r resource) bool { return cmp.Or(r.arn(), r.arnAmong([]string{stray.ARN})) == stray.ARN }
	if name, id := cftypes.OfARN(stray.ARN); name != "" {
		if found := val.Where(rd.try(typeOf(name), id), same); len(found) > 0 {
			return found
		}
	}
	types := typesOfARN(stray.ARN)
	if stray.Type != "" {
		types = []*cftypes.Type{typeOf(stray.Type)}
	}
	found := val.Flat(types, func(t *cftypes.Type) []resource { return val.Where(rd.try(t, rd.guesses(t, stray.ARN)...), same) })
	if len(found) != 1 {
		return nil
	}
	return found
}

// guesses returns the identifiers of a type that may be an ARN's: those that it spells, or else all.
func (rd *reader) guesses(t *cftypes.Type, arn string) []string {
	if t == nil {
		return nil
	}
	if len(t.Identifier) == 1 && strings.HasSuffix(strings.ToLower(t.Identifier[0]), "arn") {
		return []string{arn}
	}
	ids, err := rd.list(t)
	if errors.Is(err, errUnlistable) {
		return []string{arn[strings.LastIndexAny(arn, "/:")+1:]}
	}
	if spelt := val.Where(ids, func(id string) bool { return resource{Type: t, id: id}.isSpeltIn(arn) }); len(spelt) > 0 {
		return spelt
	}
	return ids
}
