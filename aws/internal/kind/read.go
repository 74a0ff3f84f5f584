package kind

import (
	"cmp"
	"encoding/json"
	"errors"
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
	Err       error // some resources may be missing
	DetailErr error // some resources have unread tags or late details
	UnreadErr error // some resources may lack links; their Unseen says which
	// Texts holds each resource's text, to search for the names of others.
	Texts map[graph.Key][]Text
	// Passed holds the bystanders of which some details were not read.
	Passed map[graph.Key]bool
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
	l = new(*l)
	l.polls = true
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
		// Finding mentions takes a full scan, metrics are billed and vetting is slow, so those are copied from the earlier read.
		was := asked[r.ID]
		r.Links = append(r.Links, val.Where(was.Links, func(link graph.Link) bool { return link.Mention })...)
		r.Activity, r.Vetted = cmp.Or(r.Activity, was.Activity), was.Vetted
		if was.Pool == was.ID { // a poll does not see the rest of a pool
			r.Pool = was.Pool
		}
		if l.Details == graph.ForSkim {
			r.Name, r.Tags, r.TagsIndexed, r.Loads = was.Name, was.Tags, was.TagsIndexed, nil
			r.Skimmed, r.Late, r.Saved = true, true, false
		}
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
	texts        []Text
	unseen       []graph.Unseen
	passed       bool // see Listing.Passed
	err, lateErr error
}

// read turns items into resources, with the calls that depth and late ask for.
func (k *Handler) read(l *Look, items []item, depth Depth, late func(*graph.Resource) bool) Listing {
	results, _ := api.GatherEach(l.Ctx, items, func(it item) ([]result, error) { // errors travel in the results
		res := k.readOne(l, it, depth, late, len(items))
		return val.One(val.When(res.Draft != nil, res)), nil
	})
	found := Listing{Texts: map[graph.Key][]Text{}, Passed: map[graph.Key]bool{}}
	var readable, unread []*graph.Resource
	for _, res := range results {
		found.Resources = append(found.Resources, res.Resource)
		found.UnreadErr, found.DetailErr = api.Worst(found.UnreadErr, res.err), api.Worst(found.DetailErr, res.lateErr)
		if len(res.texts) > 0 {
			found.Texts[res.Key] = res.texts
		}
		if res.passed {
			found.Passed[res.Key] = true
		}
		if res.Unread != "" && res.lateErr == nil {
			unread = append(unread, res.Resource)
		} else {
			readable = append(readable, res.Resource)
		}
	}
	if depth >= Tagged && l.Details != graph.ForSkim {
		found.DetailErr = api.Worst(k.readTags(l, readable, late), found.DetailErr)
		// A resource whose own policy shuts the caller out hides its tags too. It is shown as unread, and that is no gap.
		found.UnreadErr = api.Worst(found.UnreadErr, k.readTags(l, unread, late))
	}
	if api.ShutOut(found.DetailErr) {
		found.UnreadErr, found.DetailErr = api.Worst(found.UnreadErr, found.DetailErr), nil
	}
	return found
}

// readOne reads one of count items.
func (k *Handler) readOne(l *Look, it item, depth Depth, late func(*graph.Resource) bool, count int) result {
	res := result{Draft: k.describe(l.Site, it, len(k.late) == 0)}
	if res.Draft == nil {
		return res
	}
	if l.Focus.crowded(count) {
		l = l.standingBy(res.Resource)
	}
	var saveErr error
	var unsaved []string
	var heard replies
	few := count <= FewUpTo
	now := depth > Bare && !res.Deleting && late(res.Resource)
	// What only a restore needs is read for a review, and never in a scan.
	save := now && (depth == Inspected || l.Focus.Wants(res.Resource))
	if depth > Bare && !res.Deleting && k.hasDetails() {
		it = api.Copy(it) // other kinds may share the listing
		var made callsMade
		l = l.counting(&made)
		k.fetchDetails(l.listening(heard.hear), it, &res, now, few)
		if save {
			unsaved, saveErr = k.fetchNeeds(l, it)
		}
		res.Draft = k.describe(l.Site, it, len(k.late) == 0 || now && cmp.Or(res.err, res.lateErr) == nil)
		if res.Draft == nil {
			return res
		}
		k.markLate(l, res.Resource, now, save)
		res.passed = l.bystander != nil && l.bystander.passed.Load()
		res.Late = res.Late || res.passed || !now && !few && len(k.whileFew) > 0
		if !res.Late {
			res.Loads = k.loadsAfter(&made)
		}
		res.WouldLack(len(unsaved) > 0, strings.Join(unsaved, "; "))
		res.noteFailures()
	}
	res.PolicyUnread = len(k.policy) > 0
	var left omitted
	res.Raw, left = encode(it, k.declared.Secrets)
	res.LeftOut = left.String()
	res.Saved = len(k.writes[graph.Restore]) > 0 && saveErr == nil && (save || len(k.forUndo) == 0)
	k.judgeRestore(res.Resource, left, saveErr)
	if depth > Bare {
		res.texts = k.textsOf(res.Resource, it, &heard)
	}
	return res
}

func (k *Handler) hasDetails() bool {
	return len(k.details)+len(k.whileFew)+len(k.late)+len(k.forUndo)+len(k.forSnapshot) > 0
}

// fetchDetails fetches the details, and the late ones too if now is set. It records in res what it could not fetch, or has deferred.
func (k *Handler) fetchDetails(l *Look, it item, res *result, now, few bool) {
	if k.passesOverAll(l) {
		return
	}
	note := func(d detail, cause graph.UnseenCause, err error) {
		if u, holdsLinks := d.unseen(cause, err); holdsLinks {
			res.unseen = append(res.unseen, u)
		}
	}
	fetch := func(d detail) error {
		err := d.fetch(l, it)
		if err != nil && d.evidence && !errors.Is(err, graph.ErrExpired) {
			note(d, graph.EvidenceMissing, err)
			return nil
		}
		return err
	}
	defers := !now && !few || k.routine && (l.Details == graph.ForLastLook || l.Details == graph.ForSkim)
	for i, d := range slices.Concat(k.details, k.whileFew) {
		if i >= len(k.details) && defers {
			note(d, graph.ReadDeferred, nil)
			continue
		}
		err := fetch(d)
		if err == nil {
			continue
		}
		res.err = api.Worst(res.err, err)
		note(d, graph.ReadFailed, err)
		if d.what == "" { // later details may depend on this one, and all their links are in doubt already
			return
		}
	}
	for i := 0; now && res.err == nil && res.lateErr == nil && i < len(k.late); i++ {
		res.lateErr = fetch(k.late[i])
	}
}

// markLate records on a resource which details a review must still read.
func (k *Handler) markLate(l *Look, r *graph.Resource, readLate, readNeeds bool) {
	r.Late = r.Late || !readLate && len(k.late) > 0 || !readNeeds && len(k.forUndo) > 0
	r.LateForSnapshot = len(k.forSnapshot) > 0 && (!readNeeds || l.Details != graph.ForSnapshot)
}

// noteFailures records the failed reads on the resource.
func (res result) noteFailures() {
	res.Unseen = append(res.Unseen, res.unseen...)
	if err := cmp.Or(res.err, res.lateErr); err != nil {
		res.Unread = api.WithAction(err)
	}
	for _, u := range res.Unseen {
		if u.Cause == graph.EvidenceMissing || u.Cause == graph.TextSealed {
			res.Note("its %s could not be read: %s", u.What, u.Why)
		}
	}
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
		k.setPrice(d.Resource, k.price(it))
	}
	if d.ARN != "" {
		d.Console = ConsoleURL(s.Account.Partition, d.ARN)
	}
	return d
}
