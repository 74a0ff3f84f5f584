package plan

import (
	"cmp"
	"maps"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// Tagging is a change of tags, to be made to each chosen resource. A key stands for all its spellings.
type Tagging struct {
	// Verb and Aim word the change around its subject: "keep", "for everyone until 2030-03-01".
	Verb string `json:"verb"`
	Aim  string `json:"aim,omitempty"`

	Set       map[string]string `json:"-"`
	IfMissing map[string]string `json:"-"` // set only on a resource that lacks the key
	Remove    []string          `json:"-"`
	// Fallback is the keep to store in the operator's own file for each resource that cannot be tagged, if the change is a keep.
	Fallback *graph.Keep `json:"-"`
}

// Of says what the change does to a subject: "keep 3 resources for everyone".
func (t *Tagging) Of(subject string) string {
	if t.Aim == "" {
		return t.Verb + " " + subject
	}
	return t.Verb + " " + subject + " " + t.Aim
}

// ShareKeep keeps for everyone. Without a reason it leaves an earlier reason, and without a date it removes an earlier date.
func ShareKeep(keep graph.Keep) *Tagging {
	t := &Tagging{Verb: "keep", Aim: "for everyone", Set: map[string]string{}, Fallback: &keep}
	if keep.Reason == "" {
		t.IfMissing = map[string]string{graph.KeepTag: "true"}
	} else {
		t.Set[graph.KeepTag] = keep.Reason
	}
	if keep.Until == "" {
		t.Remove = []string{graph.KeepUntilTag}
	} else {
		t.Set[graph.KeepUntilTag], t.Aim = keep.Until, t.Aim+" until "+keep.Until
	}
	return t
}

func ReleaseKeep() *Tagging {
	return &Tagging{Verb: "remove the shared keep of", Remove: []string{graph.KeepTag, graph.KeepUntilTag}}
}

// SetContact names whom to ask. It refuses a name that would not be read back from the tag, on every service, as it was typed.
func SetContact(typed string) (*Tagging, error) {
	name := tags.Contact(map[string]string{tags.ContactKey: typed})
	if name == "" {
		return nil, graph.InputErrorf("%q names no person or team; give a name such as data-eng or ann@example.com", typed)
	}
	for _, value := range []string{tags.AsValue(typed, false), tags.AsValue(name, false)} {
		if tags.ContactName(value) == name {
			return &Tagging{Verb: "set the contact of", Aim: "to " + name, Set: map[string]string{tags.ContactKey: value}}, nil
		}
	}
	return nil, graph.InputErrorf("%q does not fit in a tag, which holds up to 256 letters, digits, spaces and _.:/=+-@", typed)
}

func RemoveContact() *Tagging {
	return &Tagging{Verb: "remove the contact of", Remove: []string{tags.ContactKey}}
}

// Retag is what one step does to a resource's tags.
type Retag struct {
	Tags  map[string]string `json:"tags,omitempty"` // to write
	Untag []string          `json:"untag,omitempty"`
	// Replaces has the values that those keys had at the review, as a journal may store them. A key that was missing is not here.
	Replaces map[string]string `json:"replaces,omitempty"`
}

// TagKeys lists the keys that the step writes or removes.
func (r Retag) TagKeys() []string { return append(slices.Sorted(maps.Keys(r.Tags)), r.Untag...) }

// Reversed returns the change that takes this one back.
func (r Retag) Reversed() Retag {
	added := slices.DeleteFunc(r.TagKeys(), func(key string) bool { _, had := r.Replaces[key]; return had })
	return Retag{Tags: r.Replaces, Untag: added, Replaces: r.Tags}
}

// Left returns what remains to do on a resource with the given tags, since an interrupted write may have made half the change.
// If someone else has changed one of the keys, it returns that key instead.
func (r Retag) Left(now map[string]string) (left Retag, foreign string) {
	left = Retag{Tags: map[string]string{}, Replaces: map[string]string{}}
	for _, key := range r.TagKeys() {
		value, has := now[key]
		value = text.WithoutURLSecrets(value)
		old, had := r.Replaces[key]
		wanted, writes := r.Tags[key]
		switch {
		case has == writes && value == wanted:
			continue
		case has != had || value != old:
			return Retag{}, key
		case writes:
			left.Tags[key] = wanted
		default:
			left.Untag = append(left.Untag, key)
		}
		if has {
			left.Replaces[key] = value
		}
	}
	return left, ""
}

// on works out the change for one resource. It writes to the spellings of a key that are already there: IAM takes them all for one key.
func (t *Tagging) on(n *graph.Node) Retag {
	r := Retag{Tags: map[string]string{}, Replaces: map[string]string{}}
	for key, value := range t.IfMissing {
		if len(spellings(n, key)) == 0 {
			r.Tags[key] = value
		}
	}
	for key, typed := range t.Set {
		there := spellings(n, key)
		if len(there) == 0 {
			there = []string{key}
		}
		for _, spelling := range there {
			if value := cmp.Or(tags.AsValue(typed, n.Info.FreeTags), "true"); n.Tags[spelling] != value {
				r.Tags[spelling] = value
			}
		}
	}
	for _, key := range t.Remove {
		r.Untag = append(r.Untag, spellings(n, key)...)
	}
	for _, key := range r.TagKeys() {
		if old, had := n.Tags[key]; had {
			r.Replaces[key] = text.WithoutURLSecrets(old)
		}
	}
	return r
}

func spellings(n *graph.Node, key string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(n.Tags)), func(other string) bool { return !tags.SameKey(other, key) })
}
