package kind

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Depth is how much of a resource to read.
type Depth int

const (
	Bare      Depth = iota // enough to see whether it still exists
	Linked                 // with its links
	Tagged                 // with its tags too
	Inspected              // with its late details too
)

// A scan reads late details at once if a kind has at most eagerUpTo resources, which is about one burst of calls.
const eagerUpTo = 40

// FewUpTo is the most resources that a kind can have for Spec.WhileFew to count as Details.
const FewUpTo = 100

// Listing is what was read of one kind. Its resources may be incomplete.
type Listing struct {
	Resources []*graph.Resource
	Err       error // some resources may be missing, or lack links
	DetailErr error // some resources have unread tags or late details
	BlindErr  error // a detail is a blind spot; see api.Blind
	// Texts holds each resource's text to search for mentions. Names holds what such text may call each resource.
	Texts map[graph.Key][]Text
	Names map[graph.Key][]string
}

// Collect lists the kind.
func (k *Handler) Collect(l *Look, depth Depth) Listing {
	items, err := k.list.get(l)
	late := func(r *graph.Resource) bool { return l.Focus == nil && len(items) <= eagerUpTo || l.Focus.Wants(r) }
	found := k.read(l, items, depth, late)
	found.Err = api.Worst(err, found.Err)
	return found
}

// Refresh reads known resources again, and returns the ones that still exist.
func (k *Handler) Refresh(l *Look, known []*graph.Resource, depth Depth) (Listing, error) {
	items := make([]item, len(known))
	asked := map[string]*graph.Resource{}
	var err error
	for i, r := range known {
		items[i], err = k.decode(r)
		if err != nil {
			return Listing{}, err
		}
		asked[r.ID] = r
	}
	if k.find.fetch != nil {
		items, err = k.find.fetch(l, k.list, items)
	} else {
		items, err = k.list.get(l)
	}
	if err != nil {
		return Listing{}, err
	}
	items = val.Where(items, func(it item) bool {
		d := k.describe(l.Site, it, false)
		return d != nil && asked[d.ID] != nil
	})
	found := k.read(l, items, depth, func(*graph.Resource) bool { return depth == Inspected })
	for _, r := range found.Resources {
		// Finding mentions takes a full scan, and metrics are billed, so both are copied from the earlier read.
		was := asked[r.ID]
		r.Links = append(r.Links, val.Where(was.Links, func(link graph.Link) bool { return link.Mention })...)
		r.Activity = cmp.Or(r.Activity, was.Activity)
		k.Resize(r)
	}
	return found, nil
}

func (k *Handler) decode(r *graph.Resource) (item, error) {
	it := k.newItem()
	err := json.Unmarshal(r.Raw, it)
	if err != nil {
		return it, fmt.Errorf("the description of %s is damaged: %w", text.Clean(r.ID), err)
	}
	return it, nil
}

// result is one resource as it was read.
type result struct {
	*Draft
	texts                  []Text
	err, lateErr, blindErr error
}

// read turns items into resources, with the calls that depth and late ask for.
func (k *Handler) read(l *Look, items []item, depth Depth, late func(*graph.Resource) bool) Listing {
	staged := *k
	if len(items) <= FewUpTo {
		staged.details = slices.Concat(k.details, k.whileFew)
	} else {
		staged.late = slices.Concat(k.whileFew, k.late)
	}
	results, _ := api.Gather(items, func(it item) ([]result, error) { // errors travel in the results
		res := staged.readOne(l, it, depth, late)
		return val.One(val.When(res.Draft != nil, res)), nil
	})
	found := Listing{Texts: map[graph.Key][]Text{}, Names: map[graph.Key][]string{}}
	for _, res := range results {
		found.Resources = append(found.Resources, res.Resource)
		found.Err, found.DetailErr = api.Worst(found.Err, res.err), api.Worst(found.DetailErr, res.lateErr)
		found.BlindErr = cmp.Or(found.BlindErr, res.blindErr)
		if len(res.texts) > 0 {
			found.Texts[res.Key] = res.texts
		}
		if len(res.called) > 0 {
			found.Names[res.Key] = res.called
		}
	}
	if depth >= Tagged {
		found.DetailErr = api.Worst(k.readTags(l, found.Resources, late), found.DetailErr)
	}
	return found
}

func (k *Handler) readOne(l *Look, it item, depth Depth, late func(*graph.Resource) bool) result {
	res := result{Draft: k.describe(l.Site, it, len(k.late) == 0)}
	if res.Draft == nil {
		return res
	}
	var saveErr error
	var unread []string
	now := depth > Bare && !res.Deleting && late(res.Resource)
	// What only a restore needs is read for a review, and never in a scan.
	save := now && (depth == Inspected || l.Focus.Wants(res.Resource))
	if depth > Bare && !res.Deleting && len(k.details)+len(k.late)+len(k.forUndo)+len(k.forSnapshot) > 0 {
		it = api.Copy(it) // other kinds may share the listing
		res.err, res.blindErr = fetchAll(l, k.details, it)
		if now {
			var blindErr error
			res.lateErr, blindErr = fetchAll(l, k.late, it)
			res.blindErr = cmp.Or(res.blindErr, blindErr)
		}
		// Blind spots are tolerated for roles made from the first release's policy. Those cannot list this kind, so a denial is an error.
		if !k.listedByFirstPolicy() {
			res.lateErr = cmp.Or(res.lateErr, res.blindErr)
		}
		if save {
			unread, saveErr = k.fetchNeeds(l, it)
		}
		res.Draft = k.describe(l.Site, it, len(k.late) == 0 || now && res.lateErr == nil)
		if res.Draft == nil {
			return res
		}
		k.markLate(l, res.Resource, now, save)
		res.WouldLack(len(unread) > 0, strings.Join(unread, "; "))
		res.noteFailures()
	}
	res.PolicyUnread = len(k.policy) > 0
	var left omitted
	res.Raw, left = encode(it, k.declared.Secrets)
	res.Saved = len(k.writes[graph.Restore]) > 0 && saveErr == nil && (save || len(k.forUndo) == 0)
	k.judgeRestore(res.Resource, left, saveErr)
	if k.mentions != nil && depth > Bare {
		res.texts = k.mentions(it)
	}
	return res
}

// markLate records on a resource which details a review must still read.
func (k *Handler) markLate(l *Look, r *graph.Resource, readLate, readNeeds bool) {
	r.Late = r.Late || !readLate && len(k.late) > 0 || !readNeeds && len(k.forUndo) > 0
	r.LateForSnapshot = len(k.forSnapshot) > 0 && (!readNeeds || l.Details != graph.ForSnapshot)
}

func (k *Handler) listedByFirstPolicy() bool {
	return len(k.list.calls) == 0 || slices.ContainsFunc(k.list.calls, api.Operation.InFirstPolicy)
}

// noteFailures records the failed reads on the resource.
func (res result) noteFailures() {
	err := cmp.Or(res.err, res.lateErr)
	if err != nil {
		res.Unread = api.WithAction(err)
	}
	if res.blindErr != nil {
		res.Note("not all of it could be read: %s", api.WithAction(res.blindErr))
		res.Doubt("not all of it could be read: " + api.WithAction(res.blindErr))
	}
}

// fetchAll stops at an error, and goes on past a blind spot.
func fetchAll(l *Look, all []detail, it item) (err, blindErr error) {
	for _, d := range all {
		err := d.fetch(l, it)
		if api.Blind(err) {
			blindErr = cmp.Or(blindErr, err)
		} else if err != nil {
			return err, blindErr
		}
	}
	return nil, blindErr
}

// describe returns nil if the kind's Describe sets Draft.Gone, or no id.
func (k *Handler) describe(s *api.Site, it item, inspected bool) *Draft {
	key := graph.Key{Account: s.Account.ID, Region: s.Region, Kind: k.info.Name}
	d := &Draft{Site: s, Inspected: inspected, Resource: &graph.Resource{Key: key, Tags: tagsIn(reflect.ValueOf(it), 0)}}
	k.describer(d, it)
	if d.Gone || d.ID == "" {
		return nil
	}
	d.Name = cmp.Or(d.Name, d.Tags["Name"])
	d.Links = slices.Clip(append(d.Links, k.linksOf(d, it)...))
	if k.price != nil {
		cost := k.price(it)
		d.Monthly, d.Unpriced = cost.USD, cost.Unknown
	}
	if d.ARN != "" {
		d.Console = consoleURL(s.Account.Partition, d.ARN)
	}
	return d
}
