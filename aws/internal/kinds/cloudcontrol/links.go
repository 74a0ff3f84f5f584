package cloudcontrol

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/cftypes"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
)

// Join returns a copy of each row that is linked to its parents, to what it is a setting of, and to its stack.
// A row that stands for one of known takes that one's key, if keepKeys is set.
func Join(rows []Row, known []*graph.Resource, keepKeys bool) []Row {
	byKind := map[string][]*graph.Resource{}
	for _, r := range known {
		byKind[r.Kind] = append(byKind[r.Kind], r)
	}
	var joined []Row
	seen, byService := map[graph.Key]bool{}, map[string][]Row{}
	for _, row := range rows {
		identity := graph.Key{Account: row.Account, Region: row.Region, Kind: row.Type, ID: row.Identifier}
		if row.read.Global() {
			identity.Region = graph.Global
		}
		if seen[identity] {
			continue
		}
		row.Resource = new(*row.Resource)
		if i := slices.IndexFunc(byKind[graph.Unsupported], row.Is); i >= 0 && keepKeys {
			row.Key = byKind[graph.Unsupported][i].Key
		}
		seen[identity], joined = true, append(joined, row)
		byService[row.read.Service()] = append(byService[row.read.Service()], row)
	}
	members := val.Flat(byKind[ref.Stack.String()], membersOf)
	for _, row := range joined {
		row.Links = slices.Concat(row.toParents(byService[row.read.Service()]), row.toWholes(byKind), row.toStacks(members))
	}
	return joined
}

func (row Row) isNear(other *graph.Resource) bool {
	anywhere := other.Region == graph.Global || row.Region == graph.Global || ref.Kind(other.Kind) == ref.S3Bucket // its name is global
	return other.Account == row.Account && (other.Region == row.Region || anywhere)
}

func (row Row) toParents(others []Row) []graph.Link {
	parents := val.Where(others, func(other Row) bool { return row.isNear(other.Resource) && row.read.isChildOf(other.read) })
	return val.Map(parents, func(parent Row) graph.Link {
		return graph.Link{Relation: graph.Blocks, To: kind.RefTo(parent.Resource), Why: "{a} belongs to {b}",
			InDelete: graph.InDelete{Setting: true}}
	})
}

// joining matches the types that exist only to tie other resources together, or to configure one.
var joining = regexp.MustCompile(`(Associations?|Attachment|Policy|Permissions?|Registration|Config)$`)

// wholes returns, by property, the kinds of the resources that this one is a setting of.
// Those are the table's, its parent if that has a kind, and whatever its identifier names.
func (r resource) wholes() map[string]string {
	kinds := map[string]string{}
	properties := r.Identifier
	if joining.MatchString(r.Noun()) {
		properties = slices.Concat(properties, slices.Collect(maps.Keys(r.properties)))
	}
	for _, property := range properties {
		kinds[property] = names.KindOf(r.value(property))
	}
	for _, l := range r.lineages {
		if l.parent.Kind() != "" && len(l.copies) == 1 {
			kinds[l.copies[0].To] = l.parent.Kind()
		}
	}
	kinds[r.SettingOf.Property] = r.SettingOf.Kind
	maps.DeleteFunc(kinds, func(property, kind string) bool { return kind == "" || r.value(property) == "" })
	return kinds
}

func (row Row) toWholes(byKind map[string][]*graph.Resource) (links []graph.Link) {
	wholes := row.read.wholes()
	for _, property := range slices.Sorted(maps.Keys(wholes)) {
		name := row.read.value(property)
		targets := val.Map(val.Where(byKind[wholes[property]], func(r *graph.Resource) bool { return row.isNear(r) && isCalled(r, name) }),
			kind.RefTo)
		if len(targets) == 0 { // its kind may not have been listed
			targets = []graph.Ref{{Kind: wholes[property], ID: name}}
		}
		for _, to := range targets {
			links = append(links, graph.Link{Relation: graph.Blocks, To: to, Field: property, Why: "{a} is a setting of {b}",
				InDelete: graph.InDelete{Setting: true, Loose: true}})
		}
	}
	return links
}

// isCalled reports whether a property's value could mean a resource.
func isCalled(r *graph.Resource, name string) bool {
	return name != "" && (name == r.ID || name == r.ARN || name == r.Name || slices.Contains(r.Aliases, name) ||
		slices.Contains(r.Called, name) || strings.HasPrefix(name, "arn:") && names.WholeARN(name) == r.ARN)
}

// toStacks declares from the member's end the links that a stack declares to its members of a kind.
func (row Row) toStacks(members []member) (links []graph.Link) {
	for _, m := range members {
		tagged := tags.StackID(row.Tags)
		if !row.isNear(m.stack) || !m.is(row.read) && (m.Type != row.Type || m.PhysicalID != row.ARN) || tagged != "" && tagged != m.stack.ARN {
			continue
		}
		link := graph.Link{Relation: graph.Manages, Reverse: true, To: kind.RefTo(m.stack), Field: "ListStackResources",
			Why: "{a} manages {b}", InDelete: graph.InDelete{Boundary: true}}
		if m.Fate == "retained" {
			link.Relation, link.Retained, link.Why = graph.Uses, true, "{a} made {b}, and would leave it behind"
		}
		links = append(links, link)
		if m.failed() {
			links = append(links, graph.Link{Relation: graph.Blocks, To: link.To, Field: link.Field, Why: "{b} failed to delete {a}"})
		}
	}
	return links
}

// typeOf returns a type of no kind by its name, or nil.
func typeOf(name string) *cftypes.Type {
	if t := cftypes.Named(name); t != nil && t.Kind() == "" {
		return t
	}
	return nil
}
