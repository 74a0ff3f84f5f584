package api

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"sync"
)

// Pages calls the operation until its pages run out, or until page returns false.
// A page that has failed in part is still handed over, and its failure is returned at the end.
func (o Op) Pages(ctx context.Context, s *Site, first any, page func(out any) bool) error {
	next, err := pagerOf(reflect.TypeOf(first).Elem(), o.Output())
	if err != nil {
		return err
	}
	in, asked := Copy(first), map[string]bool{}
	var failed error
	for {
		out, err := o.reply(ctx, s, Copy(in))
		if err != nil {
			return err
		}
		failed = Worst(failed, o.failedPart(out))
		if !page(out) || !next(in, out) {
			return failed
		}
		request, _ := json.Marshal(in) // the input of a read is plain data
		if asked[string(request)] {
			return &Error{Action: o.Action(), Message: "its pages go round in a circle, so some may be missing"}
		}
		asked[string(request)] = true
	}
}

// Copy returns a pointer to a shallow copy of what a pointer points at.
func Copy(pointer any) any {
	from := reflect.ValueOf(pointer).Elem()
	to := reflect.New(from.Type())
	to.Elem().Set(from)
	return to.Interface()
}

// pager prepares an input for the next page, and reports whether there is one.
type pager func(in, out any) bool

// pagers caches a pager for each input type.
var pagers sync.Map

// PagedBy says how an operation pages, where it has no token of a usual name. next
// prepares the input for the next page, and reports whether there is one.
func PagedBy[I, O any](next func(in *I, out *O) bool) bool {
	pagers.Store(reflect.TypeFor[I](), pager(func(in, out any) bool { return next(in.(*I), out.(*O)) }))
	return true
}

// tokens pairs a reply's paging field with the request's. The first pair that fits is used.
var tokens = [][2]string{
	{"NextToken", "NextToken"}, {"NextMarker", "NextMarker"}, {"NextMarker", "Marker"}, {"Marker", "Marker"},
	{"PaginationToken", "PaginationToken"}, {"ContinuationToken", "ContinuationToken"}, {"Position", "Position"},
}

// looksPaged matches the fields by which a reply says that there is more.
var looksPaged = regexp.MustCompile(`^(Next\w*|Pagination|Continuation|Page)?(Token|Marker)$|^(Is)?Truncated$|^HasMore|^LastEvaluated`)

// pagerOf fails if it does not understand an operation's paging, since resources on later pages would seem not to exist.
func pagerOf(in, out reflect.Type) (pager, error) {
	known, ok := pagers.Load(in)
	if ok {
		return known.(pager), nil
	}
	next := pager(func(_, _ any) bool { return false })
	holder, path := pagingPart(out)
	if holder != nil {
		pair, ok := tokenPair(in, holder)
		if !ok {
			return nil, fmt.Errorf("the paging of %s is not declared", operationOf(in).Name)
		}
		next = func(in, out any) bool {
			reply := reflect.ValueOf(out).Elem()
			if path != "" {
				reply = reflect.Indirect(reply.FieldByName(path))
			}
			return reply.IsValid() && advance(reflect.ValueOf(in).Elem().FieldByName(pair[1]), reply, pair[0])
		}
	}
	pagers.Store(in, next)
	return next, nil
}

// pagingPart finds the struct that holds a reply's paging fields: the reply, or the field of it that path names.
func pagingPart(out reflect.Type) (holder reflect.Type, path string) {
	if hasPaging(out) {
		return out, ""
	}
	for field := range out.Fields() {
		if field.Type.Kind() == reflect.Pointer && field.Type.Elem().Kind() == reflect.Struct && hasPaging(field.Type.Elem()) {
			return field.Type.Elem(), field.Name
		}
	}
	return nil, ""
}

func hasPaging(t reflect.Type) bool {
	for field := range t.Fields() {
		if looksPaged.MatchString(field.Name) || field.Name == "Position" {
			return true
		}
	}
	return false
}

func tokenPair(in, out reflect.Type) ([2]string, bool) {
	for _, pair := range tokens {
		_, given := out.FieldByName(pair[0])
		_, taken := in.FieldByName(pair[1])
		if given && taken {
			return pair, true
		}
	}
	return [2]string{}, false
}

// advance copies a reply's token to the next request, and reports whether there is a next page.
func advance(to, reply reflect.Value, token string) bool {
	for _, name := range []string{"IsTruncated", "Truncated"} {
		flag := reflect.Indirect(reply.FieldByName(name))
		if flag.IsValid() && !flag.Bool() {
			return false
		}
	}
	from := reply.FieldByName(token)
	more := TextOf(from) != "" && TextOf(from) != TextOf(to)
	to.Set(from)
	return more
}

// TextOf reads a field that is a string or a *string.
func TextOf(v reflect.Value) string {
	v = reflect.Indirect(v)
	if !v.IsValid() {
		return ""
	}
	return v.String()
}
