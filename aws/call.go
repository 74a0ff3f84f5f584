package aws

import (
	"context"
	"path"
	"reflect"
	"strings"
)

// method is an SDK operation as a method expression, such as (*ec2.Client).DeleteSubnet.
type method[C, I, O, Opt any] = func(*C, context.Context, *I, ...func(*Opt)) (*O, error)

// operation names an API call.
type operation struct {
	service *service
	name    string // "DeleteSubnet"
	action  string // the IAM action that allows it
}

// otherActions holds the calls whose IAM action is not named after them.
var otherActions = map[string]string{
	"s3:ListBuckets":        "s3:ListAllMyBuckets",
	"s3:ListObjectVersions": "s3:ListBucketVersions",
	"s3:DeleteObjects":      "s3:DeleteObjectVersion",
}

func operationOf(input reflect.Type) operation {
	o := operation{service: services[path.Base(input.PkgPath())], name: strings.TrimSuffix(input.Name(), "Input")}
	o.action = o.service.iam + ":" + o.name
	switch {
	case otherActions[o.action] != "":
		o.action = otherActions[o.action]
	case o.service.iam == "apigateway" && o.reads():
		o.action = "apigateway:GET"
	case o.service.iam == "apigateway":
		o.action = "apigateway:DELETE"
	}
	return o
}

// op is an operation that can be called at any site.
type op[I, O any] struct {
	operation
	call func(context.Context, *site, *I) (*O, error)
}

func api[C, I, O, Opt any](m method[C, I, O, Opt]) op[I, O] {
	o := operationOf(reflect.TypeFor[I]())
	return op[I, O]{o, func(ctx context.Context, s *site, in *I) (*O, error) {
		client, ok := s.clients.Load(o.service)
		if !ok {
			client, _ = s.clients.LoadOrStore(o.service, o.service.client(s.config))
		}
		out, err := m(client.(*C), ctx, in)
		if err != nil {
			return nil, classify(o, err)
		}
		return out, nil
	}}
}

// tokens pairs an output's paging field with the input's. AWS has a few spellings.
var tokens = [][2]string{
	{"NextToken", "NextToken"}, {"NextMarker", "Marker"}, {"Marker", "Marker"}, {"PaginationToken", "PaginationToken"},
	{"ContinuationToken", "ContinuationToken"}, {"Position", "Position"}, {"LastEvaluatedTableName", "ExclusiveStartTableName"},
	{"NextRecordName", "StartRecordName"}, {"NextRecordType", "StartRecordType"}, {"NextRecordIdentifier", "StartRecordIdentifier"},
	{"NextKeyMarker", "KeyMarker"}, {"NextVersionIdMarker", "VersionIdMarker"},
}

// pages calls an operation until its pages run out, or until page returns false.
func (o op[I, O]) pages(ctx context.Context, s *site, first *I, page func(*O) bool) error {
	for in := *first; ; {
		sent := in
		out, err := o.call(ctx, s, &sent)
		if err != nil {
			return err
		}
		if !page(out) || !advance(reflect.ValueOf(&in).Elem(), reflect.ValueOf(out).Elem()) {
			return nil
		}
	}
}

// advance copies a reply's tokens to the next request, and reports whether there is a next page.
func advance(in, out reflect.Value) bool {
	for _, name := range []string{"IsTruncated", "Truncated"} {
		if flag := reflect.Indirect(out.FieldByName(name)); flag.IsValid() && !flag.Bool() {
			return false
		}
	}
	more, moved := false, false
	for _, pair := range tokens {
		from, to := out.FieldByName(pair[0]), in.FieldByName(pair[1])
		// Beside a NextMarker, Marker only repeats the request's.
		if !from.IsValid() || !to.IsValid() || pair[0] == "Marker" && out.FieldByName("NextMarker").IsValid() {
			continue
		}
		more = more || text(from) != ""
		moved = moved || text(from) != text(to)
		to.Set(from)
	}
	return more && moved
}

func text(v reflect.Value) string {
	if v = reflect.Indirect(v); v.IsValid() {
		return v.String()
	}
	return ""
}
