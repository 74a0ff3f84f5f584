package awstest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Fixture is one kind's file in the testdata of its service: AWS's replies about a resource or two.
//
//	moto: true                # a test deletes the kind on moto too
//	settings: {fields: {...}, kinds: {...}, waived: {...}} # see Settings
//	delete: {DeleteAlias: {by: [AliasName], why: ...}}     # see DeleteCall
//	sharesID: why             # its id is always that of something that it links to
//	listsWithout: {DescribeVolumes: why}  # a call of its listing whose denial in a scan leaves the kind whole
//	replies:
//	  - ListQueues: {QueueUrls: [...]}   # an operation, or package.Operation, and the fields of its output
//	    when: app-jobs                   # only for a request that holds this text, or each of a list
//	    only: app-jobs                   # like when, but a request that no reply answers is told NotFound
//	    after: SetQueueAttributes        # only once this write has been made, and then in place of the plain reply
//
// A reply needs no when for the ids and filters that its own rows show; see ids.go and filters.go.
type Fixture struct {
	Moto         bool
	Settings     Settings
	Delete       map[string]DeleteCall
	SharesID     string            `yaml:"sharesID"`
	ListsWithout map[string]string `yaml:"listsWithout"`
	replies      []reply
}

// DeleteCall is an exception to the rule that each write of a delete names the resource by its id or ARN, and names no other.
type DeleteCall struct {
	By   []string // the fields of the description, or of an earlier write, whose values it must carry instead
	Also []string // the fields of its input that may name other resources
	Why  string
}

// Settings accounts for each setting of a restorable kind that has no field of the same name in the kind's description.
// Each key is a property of the CloudFormation schema or a read call of the service, and may use * as a wildcard.
type Settings struct {
	Fields map[string]string // the field of the description that holds it, so that an undo restores it or names it as lost
	Kinds  map[string]string // the kind that covers the setting as resources of its own
	Waived map[string]string // why a delete cannot lose it
}

type reply struct {
	file   string // the kind that it belongs to, or "" for a test's own
	called api.Operation
	when   []string
	only   bool
	after  string
	body   []byte
}

// LoadFixtures reads every kind's fixture, by the kind's name.
var LoadFixtures = sync.OnceValues(func() (map[string]Fixture, error) {
	root, err := os.Getwd()
	for ; err == nil && filepath.Dir(root) != root; root = filepath.Dir(root) {
		_, missing := os.Stat(filepath.Join(root, "go.mod"))
		if !errors.Is(missing, fs.ErrNotExist) {
			break
		}
	}
	paths, globErr := filepath.Glob(filepath.Join(root, "aws/internal/kinds/*/testdata/*.yaml"))
	errs := []error{err, globErr}
	all := map[string]Fixture{}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		all[name], err = readFixture(path, name)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s.yaml: %w", name, err))
		}
	}
	return all, errors.Join(errs...)
})

func readFixture(path, name string) (Fixture, error) {
	k := kind.Named(name)
	if k == nil {
		return Fixture{}, errors.New("there is no such kind")
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return Fixture{}, err
	}
	calls := append(k.Reads(), k.Calls(graph.Delete)...)
	return parseFixture(text, name, calls[len(calls)-1].Package())
}

func parseFixture(text []byte, file, pkg string) (Fixture, error) {
	var document struct {
		Fixture `yaml:",inline"`
		Replies []map[string]any // an output's fields are checked against the SDK's type below
	}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	err := decoder.Decode(&document)
	fixture := document.Fixture
	for _, entry := range document.Replies {
		r, replyErr := parseReply(entry, pkg)
		r.file = file
		fixture.replies = append(fixture.replies, r)
		err = errors.Join(err, replyErr)
	}
	return fixture, err
}

func parseReply(entry map[string]any, pkg string) (r reply, err error) {
	for key, value := range entry {
		switch key {
		case "when", "only":
			texts, isList := value.([]any)
			if !isList {
				texts = []any{value}
			}
			r.when, r.only = val.Map(texts, func(text any) string { return fmt.Sprint(text) }), key == "only"
		case "after":
			r.after = fmt.Sprint(value)
		default:
			if !strings.Contains(key, ".") {
				key = pkg + "." + key
			}
			r.called, err = operationCalled(key)
			if err == nil {
				r.body, err = json.Marshal(value)
			}
			if err == nil {
				_, err = r.decode()
			}
		}
		if err != nil {
			return r, fmt.Errorf("%s: %w", key, err)
		}
	}
	return r, nil
}

func operationCalled(name string) (api.Operation, error) {
	for called := range api.Outputs() {
		if fullName(called) == name {
			return called, nil
		}
	}
	return api.Operation{}, errors.New("no kind makes this call")
}

// isFor reports whether a request, as JSON, contains every string in the reply's when.
func (r reply) isFor(request []byte) bool {
	return !slices.ContainsFunc(r.when, func(text string) bool { return !bytes.Contains(request, []byte(text)) })
}

// decode returns a pointer to the SDK's output.
func (r reply) decode() (reflect.Value, error) {
	out := reflect.New(r.called.Output())
	decoder := json.NewDecoder(bytes.NewReader(r.body))
	decoder.DisallowUnknownFields()
	return out, decoder.Decode(out.Interface())
}

// merge adds one reply to another: lists are joined, and otherwise the first value wins.
func merge(into, from reflect.Value) {
	switch {
	case !into.CanSet() && into.Kind() != reflect.Pointer, from.IsZero():
	case into.IsZero():
		into.Set(from)
	case into.Kind() == reflect.Slice:
		into.Set(reflect.AppendSlice(into, from))
	case into.Kind() == reflect.Pointer:
		merge(into.Elem(), from.Elem())
	case into.Kind() == reflect.Struct:
		for i := range into.NumField() {
			if into.Type().Field(i).IsExported() {
				merge(into.Field(i), from.Field(i))
			}
		}
	}
}
