package graph

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"unsnarl/graph/names"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// KeepMatcher matches resources against the operator's keeps. It matches loosely, because only keeping too much can be put right.
type KeepMatcher struct {
	now   time.Time
	rules []keepTest
	keeps map[string][]Keep // by spelling
}

// keepTest is a KeepRule made ready to match.
type keepTest struct {
	rule            KeepRule
	kind            string
	name, id        pattern
	tagKey, tagWant string
	hasValue        bool
}

// pattern holds every spelling that a name or id in a keep could stand for.
type pattern []string

func NewKeepMatcher(s Settings, now time.Time) KeepMatcher {
	k := KeepMatcher{now: now, keeps: map[string][]Keep{}}
	for _, rule := range s.Keep {
		key, value, hasValue := strings.Cut(rule.Tag, "=")
		k.rules = append(k.rules, keepTest{rule: rule, kind: tags.Squeeze(rule.Kind), name: readPattern(rule.Name), id: readPattern(rule.ID),
			tagKey: fold(key), tagWant: fold(value), hasValue: hasValue})
	}
	for _, keep := range s.Keeps {
		for _, spelling := range readPattern(keep.ID) {
			k.keeps[spelling] = append(k.keeps[spelling], keep)
		}
	}
	return k
}

func fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }

// plain normalises a name: it drops case, outer spaces, a zone's prefix and last dot, and a log group's ":*".
func plain(name string) string {
	name = strings.TrimSuffix(strings.TrimSuffix(fold(name), ":*"), ".")
	return strings.TrimPrefix(name, "/hostedzone/")
}

func readPattern(written string) pattern {
	if written == "" {
		return nil
	}
	p := pattern{fold(written), plain(written)}
	// Keeping a function's alias keeps the function.
	for _, candidate := range append(names.ReadPasted(written).Candidates, strings.TrimSpace(written)) {
		p = append(p, plain(candidate), plain(names.WholeARN(candidate)))
	}
	// Keeping a path in a bucket keeps the bucket.
	for _, prefix := range []string{"s3://", ":s3:::"} {
		_, path, found := strings.Cut(p[0], prefix)
		if found {
			bucket, _, _ := strings.Cut(path, "/")
			p = append(p, bucket)
		}
	}
	slices.Sort(p)
	return slices.DeleteFunc(slices.Compact(p), func(spelling string) bool { return spelling == "" })
}

// spellings holds a resource's id, ARN, name and Name tag, each normalised by plain.
type spellings struct{ id, arn, name, tag string }

func spellingsOf(r *Resource) spellings {
	return spellings{plain(r.ID), plain(r.ARN), plain(r.Name), plain(r.Tags[tags.Name])}
}

// matches tries a spelling with a * only on the meant names. It tries an exact one on all names, so an id given as a name still matches.
func (p pattern) matches(r *Resource, all spellings, meant ...string) bool {
	return slices.ContainsFunc(p, func(spelling string) bool {
		if strings.Contains(spelling, "*") {
			return slices.ContainsFunc(meant, func(name string) bool { return name != "" && glob(spelling, name) })
		}
		alias := func(alias string) bool { return !r.Fixed && strings.EqualFold(alias, spelling) }
		return spelling == all.id || spelling == all.arn || spelling == all.name || spelling == all.tag ||
			arnOf(r, spelling, all) || mayBeARNOf(r, spelling) || slices.ContainsFunc(r.Aliases, alias)
	})
}

// arnOf reports whether a spelling is an ARN of the resource other than the recorded one, such as a role's without its path.
func arnOf(r *Resource, spelling string, all spellings) bool {
	if !strings.HasSuffix(spelling, all.id) || names.KindOf(spelling) != r.Kind {
		return false
	}
	before := strings.TrimSuffix(spelling, all.id)
	return (strings.HasSuffix(before, "/") || strings.HasSuffix(before, ":")) && !elsewhere(spelling, r.Key)
}

// mayBeARNOf is arnOf for a generic resource whose ARN is unknown. Any ARN of no kind that ends in a part of its identifier counts.
func mayBeARNOf(r *Resource, spelling string) bool {
	if !r.Generic() || r.ARN != "" || !strings.HasPrefix(spelling, "arn:") || names.KindOf(spelling) != "" || elsewhere(spelling, r.Key) {
		return false
	}
	return slices.ContainsFunc(strings.Split(plain(r.Identifier), "|"), func(part string) bool {
		return strings.HasSuffix(spelling, "/"+part) || strings.HasSuffix(spelling, ":"+part)
	})
}

func (t keepTest) matches(r *Resource, all spellings) bool {
	return (t.rule.Kind == "" || t.kind == tags.Squeeze(r.Kind)) &&
		(t.rule.Name == "" || t.name.matches(r, all, all.name, all.id, all.tag)) &&
		(t.rule.ID == "" || t.id.matches(r, all, all.id, all.arn, plain(r.Identifier))) &&
		(t.rule.Tag == "" || t.matchesTag(r.Tags))
}

func (t keepTest) matchesTag(tags map[string]string) bool {
	for key, value := range tags {
		if glob(t.tagKey, fold(key)) && (!t.hasValue || glob(t.tagWant, fold(value))) {
			return true
		}
	}
	return false
}

// glob is like path.Match, but a * crosses the slashes in ARNs and log group names, and no pattern is malformed.
func glob(pattern, name string) bool {
	head, rest, starred := strings.Cut(pattern, "*")
	if !starred {
		return pattern == name
	}
	name, ok := strings.CutPrefix(name, head)
	for ok {
		head, rest, starred = strings.Cut(rest, "*")
		if !starred {
			return strings.HasSuffix(name, head)
		}
		_, name, ok = strings.Cut(name, head)
	}
	return false
}

// keepsOf returns the keep in a resource's tags, if any, and then those of the operator's own that name it.
func (k KeepMatcher) keepsOf(r *Resource) []Keep {
	var found []Keep
	if shared, tagged := sharedKeep(r); tagged {
		found = append(found, shared)
	}
	if len(k.keeps) == 0 {
		return found
	}
	keeps := slices.Concat(k.keeps[plain(r.ID)], k.keeps[plain(r.ARN)])
	if r.Generic() { // its id depends on whether its ARN was known
		keeps = slices.Concat(keeps, k.keeps[plain(TypedID(r.Type, r.Identifier))], k.keeps[plain(r.Identifier)])
		for _, spelling := range slices.Sorted(maps.Keys(k.keeps)) {
			if mayBeARNOf(r, spelling) {
				keeps = append(keeps, k.keeps[spelling]...)
			}
		}
	}
	for _, keep := range keeps {
		misplaced := keep.Account != "" && keep.Account != r.Account || keep.Kind != "" && keep.Kind != r.Kind ||
			keep.Region != "" && keep.Region != r.Region && r.Region != Global
		if !misplaced && !slices.Contains(found, keep) {
			found = append(found, keep)
		}
	}
	return found
}

// Why says why a resource is kept, or returns "". It ignores keeps that spread from other resources.
func (k KeepMatcher) Why(r *Resource) string {
	why := text.Clean(r.Locked)
	for _, keep := range k.keepsOf(r) {
		why = text.Clauses(why, keep.sentence(k.now))
	}
	if why != "" {
		return why
	}
	for key, value := range r.Tags {
		why = max(why, tags.Spared(key, value, k.now)) // max, so that the map's order does not change the result
	}
	if why != "" || len(k.rules) == 0 {
		return why
	}
	all := spellingsOf(r)
	for _, t := range k.rules {
		if t.matches(r, all) {
			return text.Clean(fmt.Sprintf("a keep rule in the config matches it (%s)", t.rule))
		}
	}
	return ""
}

// WhyUnchanged is Why for an undo. It ignores Locked, which forbids deleting a resource but not adding to it.
func (k KeepMatcher) WhyUnchanged(r *Resource) string {
	unlocked := *r
	unlocked.Locked = ""
	return k.Why(&unlocked)
}
