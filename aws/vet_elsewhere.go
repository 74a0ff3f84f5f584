package aws

import (
	"context"
	"slices"
	"strings"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// usersElsewhere looks in the regions that were not scanned for users of what --with-used would add, such as a role or a bucket.
// It says of each resource that has one, or that may have, why.
//
// It lists only the kinds that use such a resource here, and those of the services that a role trusts: an application is often
// deployed to several regions with one role.
func (a *account) usersElsewhere(ctx context.Context, inv graph.Inventory, used []*graph.Resource) map[graph.Key]string {
	used = val.Where(used, func(r *graph.Resource) bool { return r.Region == graph.Global || kind.Named(r.Kind).Info().NamedInText })
	if a.AllRegions || len(used) == 0 {
		return nil
	}
	refs := graph.NewRefs(used)
	kinds := a.kindsThatLink(inv, func(link graph.Link) bool { return !link.Weak && !link.Reverse && refs.Has(link.To) })
	far, err := a.listElsewhere(ctx, val.Union(kinds, val.Flat(used, trustedKinds)), used)
	unknown := ""
	failed := slices.Concat(far.Gaps, far.Blind)
	// Organisations close whole regions, and nothing runs there.
	if i := slices.IndexFunc(failed, func(gap graph.Gap) bool { return gap.DeniedBy == "" && !gap.Detail }); i >= 0 {
		unknown = "its users in other regions are unknown: " + failed[i].String()
	} else if err != nil {
		unknown = "its users in other regions are unknown: " + err.Error()
	}
	g, found := graph.Build(far, graph.Settings{}), map[graph.Key]string{}
	for _, r := range used {
		found[r.Key] = unknown
		if user := farUser(g.Node(r.Key), a.Regions); user != nil {
			found[r.Key] = user.Title() + " in " + user.Region + " needs it"
		}
	}
	return found
}

// farUser returns a resource outside the scanned regions that has a link to n, or nil. n may be nil.
func farUser(n *graph.Node, scanned []string) *graph.Node {
	if n == nil {
		return nil
	}
	for _, e := range slices.Concat(n.In, n.NamedIn) {
		if !e.A.Going && e.A.Region != graph.Global && !slices.Contains(scanned, e.A.Region) {
			return e.A
		}
	}
	return nil
}

// trustedKinds returns the regional kinds that can run under a role, going by the services that it trusts.
func trustedKinds(role *graph.Resource) []string {
	return val.Where(kind.Names(), func(name string) bool {
		k := kind.Named(name)
		service, _, _ := strings.Cut(k.Declared().Known.ARNs, ":")
		return service != "" && !k.Info().Global && slices.Contains(k.Info().Touches, ref.IAMRole.String()) && role.TrustsService(service)
	})
}
