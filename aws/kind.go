package aws

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"unsnarl/graph"
)

// kind declares how to list, describe and delete one sort of resource. T is
// AWS's description of one, and must survive describeRaw.
type kind[T any] struct {
	graph.Kind
	// Within names the kinds that one of these is part of or managed by, or
	// must see to be described: a narrow look lists them too.
	Within []string

	List     source[T]
	Find     finder[T]
	Tags     tagger      // for when T has no Tags field
	Details  []detail[T] // links depend on these, so a scan always fetches them
	Late     []detail[T] // only a review needs these: protection flags, contents
	Describe func(*draft, T)

	Delete    []write[T]
	Unprotect []write[T]
	Rehearse  []write[T] // Delete as a dry run

	// Watch is an AWS CLI command that prints nothing, or fails as not found,
	// once the resource has gone; Settle is one for when it is no longer Busy.
	// {id} and {arn} stand for the resource's, and {Field} for a field of T.
	Watch, Settle string
}

// handler is a kind with its T hidden.
type handler interface {
	info() graph.Kind
	within() []string
	reads() []string
	writes(graph.Action) []string
	collect(*look) listing
	peek(*look) []*graph.Resource
	refresh(l *look, known []*graph.Resource, depth depth) (listing, error)
	apply(*job, graph.Write) error
	script(graph.Write) ([]command, error)
	watches() (gone, settled string)
}

var registry = map[string]handler{}

// register adds a kind. It returns a value so that a declaration can call it.
func register[T any](k kind[T]) bool {
	k.Verb, k.Rehearses = cmp.Or(k.Verb, "delete"), len(k.Rehearse) > 0
	registry[k.Name] = &k
	return true
}

func kindNames() []string { return slices.Sorted(maps.Keys(registry)) }

func kindInfos() []graph.Kind {
	return mapped(kindNames(), func(name string) graph.Kind { return registry[name].info() })
}

// words splits a list of kind names.
func words(names string) []string { return strings.Fields(names) }

func (k *kind[T]) info() graph.Kind                { return k.Kind }
func (k *kind[T]) within() []string                { return k.Within }
func (k *kind[T]) watches() (gone, settled string) { return k.Watch, k.Settle }

func (k *kind[T]) reads() []string {
	actions := slices.Concat(k.List.actions, k.Find.actions)
	for _, d := range slices.Concat(k.Details, k.Late) {
		actions = append(actions, d.action)
	}
	if k.Tags.read != nil {
		actions = append(actions, k.Tags.action)
	}
	return union(actions, nil)
}

// depth is how much of a resource to read.
type depth int

const (
	bare    depth = iota // enough to tell whether it has gone
	tagged               // with its tags and links
	inspect              // with its late details too
)

const (
	// eagerUpTo is how many of a kind have their late details read in a scan: about one burst of calls.
	eagerUpTo = 40
	// indexBeyond is how many of a kind are too many for a tag call each.
	indexBeyond = 100
)

// listing is what was read of one kind. Its resources may be incomplete.
type listing struct {
	resources []*graph.Resource
	err       error // some may be missing, or lack links
	detailErr error // some have unread tags or late details
}

func (k *kind[T]) collect(l *look) listing {
	items, err := k.List.get(l)
	late := func(r *graph.Resource) bool { return l.focus == nil && len(items) <= eagerUpTo || l.focus.wants(r) }
	found := k.read(l, items, tagged, late)
	found.err = firstOf(err, found.err)
	return found
}

func (k *kind[T]) peek(l *look) []*graph.Resource {
	items, _ := k.List.get(l) // collect reports the error
	return k.read(l, items, bare, nil).resources
}

func (k *kind[T]) refresh(l *look, known []*graph.Resource, depth depth) (listing, error) {
	items := make([]T, len(known))
	asked := map[string]bool{}
	var err error
	for i, r := range known {
		if items[i], err = k.decode(r); err != nil {
			return listing{}, err
		}
		asked[r.ID] = true
	}
	if k.Find.find != nil {
		items, err = k.Find.find(l, k.List, items)
	} else {
		items, err = k.List.get(l)
	}
	if err != nil {
		return listing{}, err
	}
	items = slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		r := k.describe(l.site, item)
		return r == nil || !asked[r.ID]
	})
	return k.read(l, items, depth, func(*graph.Resource) bool { return depth == inspect }), nil
}

func (k *kind[T]) decode(r *graph.Resource) (item T, err error) {
	if err := json.Unmarshal(r.Raw, &item); err != nil {
		return item, fmt.Errorf("the description of %s is damaged: %w", graph.Clean(r.ID), err)
	}
	return item, nil
}

// read turns items into resources, with the calls that depth and late ask for.
func (k *kind[T]) read(l *look, items []T, depth depth, late func(*graph.Resource) bool) listing {
	type result struct {
		*graph.Resource
		err, lateErr error
	}
	one := func(item T) ([]result, error) {
		res := result{Resource: k.describe(l.site, item)}
		if res.Resource == nil {
			return nil, nil
		}
		if depth > bare && len(k.Details)+len(k.Late) > 0 && !res.Deleting {
			res.err = fetchAll(l, k.Details, &item)
			now := late(res.Resource)
			if now {
				res.lateErr = fetchAll(l, k.Late, &item)
			}
			if res.Resource = k.describe(l.site, item); res.Resource == nil {
				return nil, nil
			}
			res.Late = !now && len(k.Late) > 0
			if err := firstOf(res.err, res.lateErr); err != nil {
				res.Unread = withAction(err)
			}
		}
		res.Raw = describeRaw(item)
		return []result{res}, nil
	}
	results, _ := gather(items, one) // errors travel in the results
	var found listing
	for _, res := range results {
		found.resources = append(found.resources, res.Resource)
		found.err, found.detailErr = firstOf(found.err, res.err), firstOf(found.detailErr, res.lateErr)
	}
	if depth > bare && k.Tags.read != nil {
		found.detailErr = firstOf(k.readTags(l, found.resources, late), found.detailErr)
	}
	for _, r := range found.resources {
		r.Name = cmp.Or(r.Name, r.Tags["Name"])
	}
	return found
}

func fetchAll[T any](l *look, all []detail[T], item *T) error {
	for _, d := range all {
		if err := d.fetch(l, item); err != nil {
			return err
		}
	}
	return nil
}

// readTags asks the service itself, unless that would take a call for each of
// very many. The tagging API can lag, so what it answers for is marked late,
// and is read again before a review.
func (k *kind[T]) readTags(l *look, all []*graph.Resource, late func(*graph.Resource) bool) error {
	if k.Indexed && k.Tags.batch == 1 && len(all) > indexBeyond {
		if index, err := tagIndex(l); err == nil {
			all = slices.DeleteFunc(slices.Clone(all), func(r *graph.Resource) bool {
				if late(r) {
					return false
				}
				r.Tags, r.Late = index[r.ARN], true
				return true
			})
		}
	}
	return k.Tags.readAll(l, all)
}

// describe returns nil for something that AWS still lists, but that has gone.
func (k *kind[T]) describe(s *site, item T) *graph.Resource {
	d := &draft{site: s, Resource: &graph.Resource{Key: graph.Key{Account: s.ID, Region: s.region, Kind: k.Name}}}
	d.Tags = tagsIn(reflect.ValueOf(item), 0)
	k.Describe(d, item)
	if d.gone || d.ID == "" {
		return nil
	}
	d.Links = slices.Clip(d.Links)
	if d.ARN != "" {
		d.Console = consoleURL(s.Partition, d.ARN)
	}
	return d.Resource
}
