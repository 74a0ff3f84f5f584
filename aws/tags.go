package aws

import (
	"errors"
	"maps"
	"reflect"
	"slices"

	"unsnarl/graph"
)

// tagger reads the tags of a kind whose listing leaves them out.
type tagger struct {
	action string
	batch  int
	read   func(*look, []*graph.Resource) error
}

// tagsFrom reads each resource's tags with a call of its own. A nil input skips it.
func tagsFrom[C, I, O, Opt any](m method[C, I, O, Opt], input func(*graph.Resource) *I) tagger {
	o := api(m)
	return tagger{o.action, 1, func(l *look, one []*graph.Resource) error {
		in := input(one[0])
		if in == nil {
			return nil
		}
		return o.pages(l.ctx, l.site, in, func(out *O) bool {
			setTags(one[0], tagsIn(reflect.ValueOf(out), 1))
			return true
		})
	}}
}

// tagsInBatches reads tags by ids. pick returns the reply's rows, and id says whose a row is.
func tagsInBatches[Row, C, I, O, Opt any](size int, m method[C, I, O, Opt], input func(ids []string) *I, pick func(*O) []Row, id func(Row) *string) tagger {
	o := api(m)
	return tagger{o.action, size, func(l *look, batch []*graph.Resource) error {
		out, err := o.call(l.ctx, l.site, input(mapped(batch, func(r *graph.Resource) string { return r.ID })))
		if err != nil {
			return err
		}
		for _, row := range pick(out) {
			if i := slices.IndexFunc(batch, func(r *graph.Resource) bool { return r.ID == str(id(row)) }); i >= 0 {
				setTags(batch[i], tagsIn(reflect.ValueOf(row), 0))
			}
		}
		return nil
	}}
}

// readAll reads the tags of some resources, and marks those that it could not.
func (t tagger) readAll(l *look, all []*graph.Resource) error {
	_, err := gather(slices.Collect(slices.Chunk(all, t.batch)), func(batch []*graph.Resource) ([]struct{}, error) {
		err := t.read(l, batch)
		if errors.Is(err, graph.ErrGone) && len(batch) > 1 {
			// One resource that has just gone fails its whole batch.
			return nil, tagger{t.action, 1, t.read}.readAll(l, batch)
		}
		if err = unlessGone(err); err != nil {
			for _, r := range batch {
				r.TagsUnread = withAction(err)
			}
		}
		return nil, err
	})
	return err
}

func setTags(r *graph.Resource, tags map[string]string) {
	if r.Tags == nil {
		r.Tags = tags
	} else {
		maps.Copy(r.Tags, tags)
	}
}

// tagsIn finds the tags in a description, looking depth levels into it. Every
// service has a Tag type of its own, but they differ only in spelling.
func tagsIn(v reflect.Value, depth int) map[string]string {
	if v = reflect.Indirect(v); v.Kind() != reflect.Struct {
		return nil
	}
	for _, name := range []string{"Tags", "TagSet", "TagList"} {
		if field := v.FieldByName(name); field.IsValid() {
			return tagMap(field)
		}
	}
	for i := 0; depth > 0 && i < v.NumField(); i++ {
		if v.Type().Field(i).IsExported() {
			if tags := tagsIn(v.Field(i), depth-1); tags != nil {
				return tags
			}
		}
	}
	return nil
}

func tagMap(v reflect.Value) map[string]string {
	if v.Len() == 0 {
		return nil
	}
	if tags, ok := v.Interface().(map[string]string); ok {
		return maps.Clone(tags)
	}
	tags := make(map[string]string, v.Len())
	for i := range v.Len() {
		key, value := v.Index(i).FieldByName("Key"), v.Index(i).FieldByName("Value")
		if !key.IsValid() {
			key, value = v.Index(i).FieldByName("TagKey"), v.Index(i).FieldByName("TagValue")
		}
		tags[text(key)] = text(value)
	}
	return tags
}
