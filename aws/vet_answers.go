package aws

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/mention"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// vetting gathers the answers.
type vetting struct {
	graph.Vetting
	inAccount map[string][]*graph.Resource
	was       map[graph.Key]*graph.Resource
	now       map[graph.Key]*graph.Resource // the users that have changed, or are new
	results   map[graph.Key]*graph.Vetted
}

func newVetting(v graph.Vetting) *vetting {
	found := &vetting{Vetting: v, was: make(map[graph.Key]*graph.Resource, len(v.Inventory.Resources)),
		now: map[graph.Key]*graph.Resource{}, results: map[graph.Key]*graph.Vetted{}, inAccount: map[string][]*graph.Resource{}}
	for _, r := range v.Inventory.Resources {
		found.was[r.Key], found.inAccount[r.Account] = r, append(found.inAccount[r.Account], r)
	}
	for _, r := range v.Subjects {
		found.results[r.Key] = &graph.Vetted{Review: v.Review}
	}
	return found
}

// addUsers searches the users' texts for the subjects, and records the links.
func (found *vetting) addUsers(one *asked) {
	if len(one.Users) == 0 {
		return
	}
	users := val.Map(one.Users, func(u kind.User) *graph.Resource { return u.Resource })
	search := mention.NewSearch(one.subjects, slices.Concat(found.inAccount[one.at.Account.ID], users))
	subjects := graph.NewRefs(one.subjects)
	for _, user := range one.Users {
		links := slices.Concat(user.Links, search.LinksOf(user.Resource, user.Texts))
		known := cmp.Or(found.now[user.Key], found.was[user.Key])
		if known == nil || !user.Changed {
			links = val.Where(links, func(link graph.Link) bool { return subjects.Has(link.To) })
		}
		switch {
		case known == nil && len(links) == 0:
			continue
		case known == nil:
			known = rowOf(user.Resource)
		}
		fuller := *known
		fuller.Type = cmp.Or(user.Type, known.Type)
		fuller.Links = kind.WithLinks(known.Links, links)
		if user.Type != "" && !known.Generic() {
			fuller.Name = user.Name
		}
		if user.Changed && found.was[user.Key] != nil {
			fuller.Unseen, fuller.PolicyUnread = user.Unseen, known.PolicyUnread && user.PolicyUnread
		}
		found.now[user.Key] = &fuller
	}
}

// rowOf returns only what names a user that the inventory lacks. The rest of its description would have links that lead nowhere.
func rowOf(r *graph.Resource) *graph.Resource {
	row := &graph.Resource{Key: r.Key, ARN: r.ARN, Name: r.Name, Console: r.Console, Raw: r.Raw, Unpriced: r.Unpriced}
	row.Holders, row.Deleting, row.Late = r.Holders, r.Deleting, r.Kind != graph.Unsupported
	return row
}

// addVerdicts records on each subject that the question was answered, or what of it was not.
func (found *vetting) addVerdicts(one *asked) {
	for _, r := range one.subjects {
		result := found.results[r.Key]
		result.Shared, result.Doubt = cmp.Or(result.Shared, one.Shared[r.Key]), cmp.Or(result.Doubt, one.Doubts[r.Key])
		missed := val.Where(one.Missed, func(m kind.Missed) bool { return one.concerns(m, r) })
		if len(missed)+len(one.Skimmed) == 0 && !one.Silent {
			result.Asked = append(result.Asked, one.What)
		}
		result.Skimmed = val.Union(result.Skimmed, one.Skimmed)
		for _, m := range missed {
			gap := one.at.Gap(m.What, m.Err)
			gap.Remedy, gap.Detail = m.Remedy, true
			if one.Holds() {
				result.Unread = append(result.Unread, m.What+" could hold it, and could not all be read: "+m.Err.Error())
			} else {
				result.Blind = graph.AddBlindSpots(result.Blind, []*graph.Gap{&gap})
			}
		}
	}
}

// concerns reports whether what a question missed could have named a subject.
func (one *asked) concerns(m kind.Missed, subject *graph.Resource) bool {
	far := one.at.Region != subject.Region && one.at.Region != graph.Global && subject.Region != graph.Global
	// Organisations close whole regions, and nothing runs there that could use a resource elsewhere.
	if far && one.at.Gap(m.What, m.Err).DeniedBy != "" {
		return false
	}
	return m.About == nil || m.About(subject)
}

// changes returns the resources that differ from the inventory's.
func (found *vetting) changes() []*graph.Resource {
	for _, r := range found.Subjects {
		vetted, result := *cmp.Or(found.now[r.Key], r), found.results[r.Key]
		// A question that failed in one region has not been answered.
		result.Asked = val.Where(val.Union(result.Asked), func(what string) bool {
			return !slices.ContainsFunc(result.Blind, func(gap graph.Gap) bool { return gap.Kind == what })
		})
		if r.Vetted != nil && !found.Unused[r.Key] {
			result.Doubt = cmp.Or(result.Doubt, r.Vetted.Doubt) // an earlier review asked CloudTrail
		}
		vetted.Vetted = result
		found.now[r.Key] = &vetted
	}
	fresh := val.Where(slices.Collect(maps.Values(found.now)), func(r *graph.Resource) bool { return !reflect.DeepEqual(r, found.was[r.Key]) })
	slices.SortFunc(fresh, func(a, b *graph.Resource) int { return a.Compare(b.Key) })
	return fresh
}
