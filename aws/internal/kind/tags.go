package kind

import (
	"cmp"
	"errors"
	"maps"
	"reflect"
	"slices"
	"time"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Tagger says where a kind's tags come from.
type Tagger struct {
	declared bool
	calls    []api.Operation
	batch    int
	read     func(*Look, []*graph.Resource) error
}

var (
	// TagsInline is for a kind whose T has a field Tags, TagSet or TagList.
	TagsInline = Tagger{declared: true}
	// NoTags is for a kind that AWS cannot tag.
	NoTags = Tagger{declared: true, batch: -1}
)

// TagsFrom reads each resource's tags with a call of its own. A nil input skips it.
func TagsFrom[C, I, O, Opt any](m api.Method[C, I, O, Opt], input func(*graph.Resource) *I) Tagger {
	return tagsFrom(api.For(m), request(input))
}

func tagsFrom(o api.Op, input func(item) any) Tagger {
	return Tagger{true, []api.Operation{o.Operation}, 1, func(l *Look, one []*graph.Resource) error {
		in := input(&one[0])
		if in == nil {
			return nil
		}
		return o.Pages(l.Ctx, l.Site, in, func(out any) bool {
			addTags(one[0], tagsIn(reflect.ValueOf(out), 1))
			return true
		})
	}}
}

// TagsInBatches reads the tags of up to size ids in one call. pick returns the reply's rows, and id returns a row's resource id.
func TagsInBatches[Row, C, I, O, Opt any](
	size int, m api.Method[C, I, O, Opt], input func(ids []string) *I, pick func(*O) []Row, id func(Row) *string,
) Tagger {
	o := api.For(m)
	return Tagger{true, []api.Operation{o.Operation}, size, func(l *Look, batch []*graph.Resource) error {
		out, err := o.Call(l.Ctx, l.Site, input(val.Map(batch, func(r *graph.Resource) string { return r.ID })))
		if err != nil {
			return err
		}
		for _, row := range pick(out.(*O)) {
			i := slices.IndexFunc(batch, func(r *graph.Resource) bool { return r.ID == val.Str(id(row)) })
			if i >= 0 {
				addTags(batch[i], TagsOf(row))
			}
		}
		return nil
	}}
}

// OrIndexed falls back to the tagging API, for a service that refuses to read tags while a resource is busy.
func (t Tagger) OrIndexed() Tagger {
	read := t.read
	t.read = func(l *Look, batch []*graph.Resource) error {
		err := read(l, batch)
		if !errors.Is(err, graph.ErrGone) && !errors.Is(err, graph.ErrInUse) {
			return err
		}
		index, err := TagIndex(l)
		for _, r := range batch {
			addTags(r, index[r.ARN])
		}
		return err
	}
	return t
}

// TagIndex returns, by ARN, the tags that the tagging API has for a site. That service's package sets it.
var TagIndex func(*Look) (map[string]map[string]string, error)

// TagsOfARNs is TagIndex for only some resources.
var TagsOfARNs func(l *Look, arns []string) (map[string]map[string]string, error)

// Tags come from the tagging API if a call for each resource would take longer than indexAfter, or more than indexBeyond calls.
const (
	indexAfter  = 3 * time.Second
	indexBeyond = 100
)

// ReadTags reads the tags that a listing at the depth Linked left out.
func (k *Handler) ReadTags(l *Look, all []*graph.Resource) error {
	return k.readTags(l, all, l.Focus.needsOwnTags)
}

// readTags asks the resource's own service, or the tagging API if that saves very many calls and own is false.
// The tagging API can lag, so resources that get their tags from it are marked, and read again before their delete.
func (k *Handler) readTags(l *Look, all []*graph.Resource, own func(*graph.Resource) bool) error {
	if k.tags.read == nil {
		return nil
	}
	if k.info.Indexed && k.tags.batch == 1 && !l.polls {
		limit := k.tags.calls[0].Limit()
		if len(all) > min(indexBeyond, int(limit.Burst+limit.Refill*indexAfter.Seconds())) {
			all = fromIndex(l, all, own)
		}
	}
	return k.tags.readAll(l, all)
}

// fromIndex fills in tags from the tagging API, and returns the resources that still need a call to their own service.
func fromIndex(l *Look, all []*graph.Resource, own func(*graph.Resource) bool) []*graph.Resource {
	indexed := val.Where(all, func(r *graph.Resource) bool { return !own(r) })
	if len(indexed) == 0 {
		return all
	}
	var index map[string]map[string]string
	var err error
	if l.Focus != nil && l.Focus.Subjects != nil {
		index, err = TagsOfARNs(l, val.Map(indexed, func(r *graph.Resource) string { return r.ARN }))
	} else {
		index, err = TagIndex(l) // a scan lists it in any case
	}
	if err != nil {
		return all
	}
	for _, r := range indexed {
		addTags(r, index[r.ARN])
		r.TagsIndexed, r.Late = true, r.Late || !l.Focus.Wants(r)
	}
	return val.Where(all, own)
}

// readAll reads tags in batches, and sets TagsUnread where that fails.
func (t Tagger) readAll(l *Look, all []*graph.Resource) error {
	_, err := api.GatherEach(l.Ctx, slices.Collect(slices.Chunk(all, t.batch)), func(batch []*graph.Resource) ([]struct{}, error) {
		err := t.read(l, batch)
		if errors.Is(err, graph.ErrGone) && len(batch) > 1 {
			// One just-deleted resource fails its whole batch, so retry one at a time.
			return nil, Tagger{batch: 1, read: t.read}.readAll(l, batch)
		}
		err = api.UnlessGone(err)
		if err != nil {
			for _, r := range batch {
				r.TagsUnread = api.WithAction(err)
			}
		}
		return nil, err
	})
	return err
}

func addTags(r *graph.Resource, tags map[string]string) {
	if r.Tags == nil {
		r.Tags = maps.Clone(tags)
	} else {
		maps.Copy(r.Tags, tags)
	}
	r.Name = cmp.Or(r.Name, r.Tags["Name"])
}

// TagsOf returns the tags in a description, from its field Tags, TagSet or TagList.
func TagsOf[T any](item T) map[string]string { return tagsIn(reflect.ValueOf(item), 0) }

var tagFields = []string{"Tags", "TagSet", "TagList", "TagsList", "ResourceTags"}

// tagsIn looks depth levels into a value. Every service has a Tag type of its own, but they differ only in spelling.
func tagsIn(v reflect.Value, depth int) map[string]string {
	v = reflect.Indirect(v)
	if v.Kind() == reflect.Slice && v.Len() == 1 { // a batch call that was asked about one resource
		v = v.Index(0)
	}
	if v.Kind() != reflect.Struct {
		return nil
	}
	for _, name := range tagFields {
		field := v.FieldByName(name)
		if field.IsValid() {
			return tagMap(field)
		}
	}
	for i := 0; depth > 0 && i < v.NumField(); i++ {
		if !v.Type().Field(i).IsExported() {
			continue
		}
		tags := tagsIn(v.Field(i), depth-1)
		if tags != nil {
			return tags
		}
	}
	return nil
}

func tagMap(v reflect.Value) map[string]string {
	v = reflect.Indirect(v)
	if v.Kind() == reflect.Struct { // CloudFront wraps every list
		v = v.FieldByName("Items")
	}
	if !v.IsValid() || v.Len() == 0 {
		return nil
	}
	tags, ok := v.Interface().(map[string]string)
	if ok {
		return maps.Clone(tags)
	}
	tags = make(map[string]string, v.Len())
	for i := range v.Len() {
		key, value := v.Index(i).FieldByName("Key"), v.Index(i).FieldByName("Value")
		if !key.IsValid() {
			key, value = v.Index(i).FieldByName("TagKey"), v.Index(i).FieldByName("TagValue")
		}
		tags[api.TextOf(key)] = api.TextOf(value)
	}
	return tags
}
