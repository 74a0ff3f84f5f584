package sim

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// query is what EC2's Describe calls have in common.
type query struct {
	ids     []string
	filters []types.Filter
	token   *string
	max     *int32
}

// describe selects, pages and renders one EC2 kind.
func describe[T any](a *Account, k kind, q query, render func(*resource) T) ([]T, *string, error) {
	least, most := int32(5), int32(1000)
	switch k {
	case kTable:
		most = 100
	case kTemplate:
		least, most = 1, 200
	}
	switch {
	case q.max != nil && len(q.ids) > 0:
		return nil, nil, refuse("InvalidParameterCombination", "A list of ids cannot be used with the parameter maxResults")
	case q.max != nil && (*q.max < least || *q.max > most):
		return nil, nil, refuse("InvalidParameterValue", "Value ( %d ) for parameter maxResults is invalid. Expecting %d to %d.", *q.max, least,
			most)
	}
	rows, err := a.findAll(k, q.ids)
	if err != nil {
		return nil, nil, err
	}
	for _, filter := range q.filters {
		field := a.filterField(k, text(filter.Name))
		if field == nil {
			return nil, nil, refuse("InvalidParameterValue", "The filter '%s' is invalid", text(filter.Name))
		}
		if len(filter.Values) > 200 {
			return nil, nil, refuse("FilterLimitExceeded", "The maximum number of filter values specified on a single call is 200")
		}
		rows = where(rows, func(r *resource) bool {
			return slices.ContainsFunc(field(r), func(value string) bool { return slices.Contains(filter.Values, value) })
		})
	}
	var next *string
	if len(q.ids) == 0 && k != kAddress && k != kKeyPair {
		rows, next = a.page(rows, q.token)
	}
	return each(rows, render), next, nil
}

// filterField returns what a filter compares, or nil for a filter that is not modelled.
func (a *Account) filterField(k kind, name string) func(*resource) []string {
	if tag, ok := strings.CutPrefix(name, "tag:"); ok {
		return func(r *resource) []string {
			if value, ok := r.tags[tag]; ok {
				return []string{value}
			}
			return nil
		}
	}
	switch {
	case name == kinds[k].filter:
		return func(r *resource) []string { return []string{r.id} }
	case name == "group-id" && k == kGroupRule:
		return func(r *resource) []string { return []string{r.parent.id} }
	case name == "ip-permission.group-id" && k == kGroup:
		return func(r *resource) []string { return namedByRules(r, ingress) }
	case name == "egress.ip-permission.group-id" && k == kGroup:
		return func(r *resource) []string { return namedByRules(r, egress) }
	case name == "instance.group-id" && k == kInstance:
		return func(r *resource) []string { return idsOf(r.many(kGroup)) }
	case name == "attachment.instance-id":
		return func(r *resource) []string { return idsOf(r.many(kInstance)) }
	case name == "tag-key":
		return func(r *resource) []string { return pairs(r.tags, func(key, _ *string) string { return *key }) }
	case name == "owner-id":
		return func(r *resource) []string { return []string{r.owner} }
	case name == "description":
		return func(r *resource) []string { return []string{r.note} }
	case name == "volume-id" && k == kSnapshot, name == "group-name" && k == kGroup, name == "launch-template-name" && k == kTemplate:
		return func(r *resource) []string { return []string{r.name} }
	case name == "state" && k == kNAT, name == "instance-state-name" && k == kInstance:
		return func(r *resource) []string { return []string{r.state} }
	}
	return a.linkFilter(name)
}

// linkFilter is filterField for filters on a related resource, such as vpc-id.
func (a *Account) linkFilter(name string) func(*resource) []string {
	for _, used := range []kind{kVPC, kSubnet, kGroup} {
		if name == kinds[used].filter {
			return func(r *resource) []string { return idsOf(r.many(used)) }
		}
	}
	if link, ok := associationFilters[name]; ok {
		return func(r *resource) []string { return idsOf(a.users(r, link)) }
	}
	return nil
}

// namedByRules lists the groups that a group's rules name in one direction.
func namedByRules(group *resource, direction string) []string {
	rules := where(ofKind(group.users, kGroupRule), func(rule *resource) bool {
		return rule.live() && rule.parent == group && rule.peer != nil && rule.class == direction
	})
	return each(rules, func(rule *resource) string { return rule.peer.id })
}

var associationFilters = map[string]kind{
	"association.route-table-association-id": kTableLink,
	"association.association-id":             kACLLink,
	"association-id":                         kAddressLink,
}

func ec2Tags(r *resource) []types.Tag {
	return pairs(r.tags, func(k, v *string) types.Tag { return types.Tag{Key: k, Value: v} })
}
