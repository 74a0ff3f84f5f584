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
	"unsnarl/graph/text"
)

const source = "what Cloud Control lists of the services in use"

var _ = kind.RegisterQuestion(kind.Question{What: source, About: kind.AboutAnything, Ask: ask,
	Calls: []api.Op{listResources, getResource}})

// miss is a type that could not be read in full.
type miss struct {
	*cftypes.Type
	err   error
	kinds []string // those that it casts doubt on
}

func ask(a *kind.Asking) error {
	found := findTraces(a)
	types := val.Where(possibleUsers(), func(t *cftypes.Type) bool {
		// The first region answers for the global types. A stack's member of one is read in the stack's region.
		return found.services[t.Service()] && (!t.Global() || a.Region == a.Account.Regions[0] || len(found.membersOfType(t)) > 0) &&
			(t.Lists || len(found.membersOfType(t))+len(found.taggedOfType(t)) > 0)
	})
	a.NothingToAsk(len(types) == 0)
	rd := &reader{Asking: a}
	if err := rd.probe(types); err != nil {
		a.Missed(kind.Missed{What: source, Err: err, About: about(val.Flat(types, (*cftypes.Type).Uses)),
			Remedy: remedyFor(val.Map(types, (*cftypes.Type).Service)...)})
		return nil
	}
	users := make([][]kind.User, len(types))
	misses, _ := api.Gather(types, func(t *cftypes.Type) ([]miss, error) {
		resources, err := rd.read(t, &found)
		resources = val.Where(resources, func(r resource) bool { return !r.hasKind() })
		users[slices.Index(types, t)] = rd.usersOf(t, resources, &found)
		return missesOf(t, resources, err), nil
	})
	a.Found(slices.Concat(users...)...)
	report(a, misses)
	return nil
}

// probe makes the first listing alone, so that a caller who may not use Cloud Control is denied once and not for each type.
func (rd *reader) probe(types []*cftypes.Type) error {
	i := slices.IndexFunc(types, func(t *cftypes.Type) bool { return t.Lists && t.Parent.Type == "" && !t.Global() })
	if i < 0 {
		return nil
	}
	if _, err := rd.listOnce(types[i], ""); failsEveryType(err) {
		return err
	}
	return nil
}

// read returns a type's resources. If it cannot be listed, they are those that a stack or a tag shows.
func (rd *reader) read(t *cftypes.Type, found *traces) ([]resource, error) {
	ids, listErr := rd.list(t)
	var shownErr error
	if errors.Is(listErr, api.ErrNotOffered) {
		var shown []string
		shown, shownErr = shownOf(t, found)
		ids, listErr = val.Union(ids, shown), nil
	}
	resources, err := rd.getAll(t, ids)
	return resources, api.Worst(listErr, err, shownErr)
}

// shownOf returns the identifiers of the resources that the traces show. It fails if there is one that cannot be read by what they show.
func shownOf(t *cftypes.Type, found *traces) (ids []string, err error) {
	for _, m := range found.membersOfType(t) {
		if t.Gets && strings.Count(m.PhysicalID, "|") == len(t.Identifier)-1 {
			ids = append(ids, m.PhysicalID)
		} else {
			err = fmt.Errorf("stack %s has an %s, which Cloud Control cannot read", m.stack.ID, t.Name)
		}
	}
	for _, arn := range found.taggedOfType(t) {
		inStack := slices.ContainsFunc(ids, func(id string) bool { return strings.HasSuffix(arn, id) })
		switch {
		case inStack:
		case t.Gets && len(t.Identifier) == 1 && strings.HasSuffix(strings.ToLower(t.Identifier[0]), "arn"):
			ids = append(ids, arn)
		default:
			err = fmt.Errorf("%s may be an %s, which Cloud Control cannot list", text.Clean(arn), t.Name)
		}
	}
	return ids, err
}

// usersOf makes a user of each resource. What a stack's member names counts as the stack's, and what a setting names as its whole's.
// A row of its own would outlive them in every plan, and would hold back what they use.
func (rd *reader) usersOf(t *cftypes.Type, resources []resource, found *traces) []kind.User {
	if len(resources) == 0 {
		return nil
	}
	var wholes []*graph.Resource
	if t.SettingOf.Kind != "" {
		wholes = glanceAt(rd.Asking, ref.Kind(t.SettingOf.Kind))
	}
	members := found.membersOfType(t)
	return val.Map(resources, func(r resource) kind.User {
		if row := rd.rowOf(r); row != nil && row.Generic() {
			return kind.User{Resource: row, Texts: r.texts("")}
		}
		if whole := cmp.Or(stackOf(r, members), wholeOf(r, wholes)); whole != nil {
			return kind.User{Resource: whole, Texts: r.texts(" of its " + t.Name + " " + text.Clean(r.name()))}
		}
		row := rd.Outsider(t.Name, cmp.Or(r.arn(), r.arnAmong(found.tagged), graph.TypedID(t.Name, r.id)), text.Clean(r.name()),
			kind.Removing(t.Name, r.id, kind.ByHand("delete it through "+t.Service())))
		if t.Global() {
			row.Region = graph.Global
		}
		if known := rd.rowOf(r); known != nil {
			row.Key = known.Key // the tagging API lists a global resource in one region
		}
		return kind.User{Resource: row, Texts: r.texts("")}
	})
}

// stackOf returns the stack whose delete takes a resource, or nil.
func stackOf(r resource, members []member) *graph.Resource {
	for _, m := range members {
		if (m.Fate == "" || m.Fate == "snapshot") && m.is(r) {
			return m.stack
		}
	}
	return nil
}

func wholeOf(setting resource, wholes []*graph.Resource) *graph.Resource {
	name := setting.value(setting.SettingOf.Property)
	for _, r := range wholes {
		if isCalled(r, name) {
			return r
		}
	}
	return nil
}

// missesOf says what is unknown about a type: all that it can use if a read failed, and otherwise what its write-only properties name.
func missesOf(t *cftypes.Type, resources []resource, err error) []miss {
	if err != nil && !errors.Is(err, api.ErrNotOffered) {
		return []miss{{t, err, t.Uses()}}
	}
	// A bucket in such a property is where the resource was uploaded from, and IAM records the use of a role.
	hidden := val.Where(t.Hides, func(name string) bool { return name != ref.S3Bucket.String() && name != ref.IAMRole.String() })
	if len(resources) == 0 || len(hidden) == 0 {
		return nil
	}
	return []miss{{t, fmt.Errorf("there is an %s, and Cloud Control does not return all that it names", t.Name), hidden}}
}

// report makes one blind spot of each service's denials, and one of each other miss. Those of a service have one name.
func report(a *kind.Asking, misses []miss) {
	var merged []miss
	for _, m := range misses {
		i := slices.IndexFunc(merged, func(other miss) bool {
			return other.Service() == m.Service() && errors.Is(other.err, graph.ErrDenied) && errors.Is(m.err, graph.ErrDenied)
		})
		if i >= 0 {
			merged[i].kinds = val.Union(merged[i].kinds, m.kinds)
		} else {
			merged = append(merged, m)
		}
	}
	for _, m := range merged {
		a.Missed(kind.Missed{What: "the resources of " + m.Service(), Err: m.err, About: about(m.kinds), Remedy: remedyFor(m.Service())})
	}
}

func about(kinds []string) func(*graph.Resource) bool {
	kinds = val.Union(kinds)
	return func(r *graph.Resource) bool { return slices.Contains(kinds, r.Kind) }
}
