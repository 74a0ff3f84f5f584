package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// settings is a resource's JSON description, flattened to the sorted values at each path so that list order does not matter.
// It leaves out timestamps, and values that are empty, false or zero.
type settings map[string][]string

// within separates the path of a field that holds a JSON document, such as a policy, from a path inside that.
const within = "#"

var tagFields = []string{"Tags", "TagList", "TagSet", "TagsList"}

func settingsOf(r *graph.Resource) settings {
	all := settings{}
	if r == nil {
		return all
	}
	r = r.Stored()
	all.addJSON("", string(r.Raw))
	own, _ := graph.SplitParkTags(r.Tags)
	for key, value := range own {
		if !strings.HasPrefix(key, "aws:") {
			all["tag "+key] = []string{cmp.Or(value, "empty")}
		}
	}
	for _, values := range all {
		slices.Sort(values)
	}
	return all
}

// addJSON adds the values of a JSON object, and reports whether document is one.
func (all settings) addJSON(path, document string) bool {
	var tree any // a description has whatever shape its service gives it
	decoder := json.NewDecoder(strings.NewReader(document))
	decoder.UseNumber()
	if !strings.HasPrefix(strings.TrimSpace(document), "{") || decoder.Decode(&tree) != nil {
		return false
	}
	all.add(path, tree)
	return true
}

func (all settings) add(path string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if !slices.Contains(tagFields, key) || strings.Contains(path, within) {
				all.add(strings.TrimPrefix(path+"."+key, "."), inner)
			}
		}
	case []any:
		for _, inner := range value {
			all.add(path, inner)
		}
	case nil:
	default:
		all.addValue(path, fmt.Sprint(value))
	}
}

func (all settings) addValue(path, value string) {
	if decoded, err := url.PathUnescape(value); err == nil && strings.HasPrefix(value, "%7B") {
		value = decoded // IAM returns policies URL-encoded
	}
	_, notTime := time.Parse(time.RFC3339Nano, value)
	// Inside a policy, keep false and timestamps: there they are conditions.
	blank := (notTime == nil || value == "false" || value == "0") && !strings.Contains(path, within)
	if value != "" && !blank && !all.addJSON(path+within, value) {
		all[path] = append(all[path], value)
	}
}

type difference struct {
	field    string
	was, now []string
}

func (d difference) String() string {
	const longest = 60
	spell := func(values, others []string) string {
		only := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return slices.Contains(others, value) })
		if len(only) == 0 {
			only = values
		}
		words := []rune(cmp.Or(strings.Join(only, ", "), "none"))
		if len(words) > longest {
			return string(words[:longest]) + "…"
		}
		return string(words)
	}
	return text.Clean(fmt.Sprintf("its %s (was %s; is %s)", d.field, spell(d.was, d.now), spell(d.now, d.was)))
}

var (
	idField    = regexp.MustCompile(`(?i)(ids?|arns?|identifier|revision|dnsname|url)$`)
	stateField = regexp.MustCompile(`(?i)(status|state)(\.(code|name|state))?$`)
	underWay   = regexp.MustCompile(`(?i)ing$|ing[-_ ]|progress|^initial`)
)

// comparison compares a restored copy with the journal's description of the deleted resource.
type comparison struct {
	kind *graph.Kind
	was  *graph.Resource
	made *graph.Resource // the copy after the restore's calls, with the ids that AWS returned
	on   *graph.Resource // the resource before its park, if it was parked when it was deleted
	// earlier means that an older release wrote the journal, with fewer settings. A setting that only the copy has is then ignored.
	earlier bool
}

// differences returns the settings that differ, except those that AWS chooses anew for a copy (Kind.Differs).
func (c comparison) differences(r *graph.Resource) []difference {
	was, now, made, on := settingsOf(c.was), settingsOf(r), settingsOf(c.made), settingsOf(c.on)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(was)), maps.Keys(now))
	slices.Sort(paths)
	var found []difference
	for _, path := range slices.Compact(paths) {
		field, _, _ := strings.Cut(path, within)
		is := func(other settings) bool { return slices.Equal(now[path], other[path]) }
		switch {
		case is(was), c.on != nil && is(on), c.earlier && len(was[path]) == 0, choosesAnew(c.kind, field):
		case idField.MatchString(path) && len(now[path]) > 0 && is(made):
		case stateField.MatchString(path) && slices.ContainsFunc(now[path], underWay.MatchString):
		case len(found) > 0 && found[len(found)-1].field == field:
		default:
			found = append(found, difference{field, was[path], now[path]})
		}
	}
	return found
}

func choosesAnew(k *graph.Kind, field string) bool {
	return slices.ContainsFunc(k.Differs, func(name string) bool { return strings.Contains("."+field+".", "."+name+".") })
}
