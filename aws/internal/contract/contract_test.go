package contract_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/aws/smithy-go"

	"unsnarl/aws/internal/api"
	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// scans holds the account of all fixtures as it is, and as it is with each sort of reply altered.
type scans struct{ plain, tagged, paged, secret *graph.Graph }

func scanAltered(t *testing.T, alter func(api.Operation, any, any) error) *graph.Graph {
	m := Fixtures(t)
	m.Alter = alter
	g := m.Scan()
	return g.Inspected(t.Context(), m.Session, g.Nodes, graph.ForReview)
}

func ofKind(g *graph.Graph, name string) []*graph.Node {
	return val.Where(g.Nodes, func(n *graph.Node) bool { return n.Kind == name })
}

// TestContract holds every kind to its declaration, on an account that is made of all their fixtures.
func TestContract(t *testing.T) {
	fixtures := Must(LoadFixtures())(t)
	all := scans{scanAltered(t, nil), scanAltered(t, tagEverything), scanAltered(t, emptyFirstPage), scanAltered(t, plantSecrets)}
	for _, name := range kind.Names() {
		k := kind.Named(name)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			checkDeclaration(t, k)
			nodes := ofKind(all.plain, name)
			if _, has := fixtures[name]; !has || len(nodes) == 0 {
				t.Fatalf("testdata/%s.yaml must hold one of these; gaps: %v", name, all.plain.Inventory.Gaps)
			}
			checkLinks(t, k, all.plain)
			checkAltered(t, k, all)
			checkDenied(t, nodes[0])
			if name != graph.Unsupported {
				checkNarrowLook(t, nodes[:min(len(nodes), 2)])
				checkDelete(t, nodes[0])
			}
		})
	}
}

func checkDeclaration(t *testing.T, k *kind.Handler) {
	info, declared := k.Info(), k.Declared()
	_, watchable := kind.QueryCall(declared.Watch)
	for fault, has := range map[string]bool{
		"has no noun": info.Noun == "",
		"does not declare " + strings.Join(declared.Missing, ", "): len(declared.Missing) > 0,
		"cannot be deleted":                          len(k.Calls(graph.Delete)) == 0 && info.Name != graph.Unsupported,
		"takes time, and has no Watch":               info.Wait > 0 && declared.Watch == "",
		"has a Watch of an unknown service":          declared.Watch != "" && !watchable,
		"settles, and has no Settle":                 info.Settles && declared.Settle == "",
		"would be given up on before its Wait":       info.Deadline > 0 && info.Deadline < 2*info.Wait,
		"is severable, and no attachment":            info.Severable && !info.Attachment,
		"is in the tagging API, and says NoTags":     info.Indexed && declared.Untagged,
		"deletes in several writes, and has no Mend": k.Stepwise() && !info.Mends && info.HalfLoses+declared.Harmless == "",
		"lifts protection, and cannot put it back":   len(k.Calls(graph.Lift)) > 0 && !declared.Protects,
		"has a Reversal, and no Restore":             info.Reversal != "" && len(k.Calls(graph.Restore)) == 0,
		"can be switched off, and not on or tagged":  info.Parks && (len(k.Calls(graph.Wake)) == 0 || !info.Taggable && !declared.Untagged),
	} {
		if has {
			t.Errorf("it %s", fault)
		}
	}
}

// fits reports whether a resource's link is one that a shape declares.
func fits(shape kind.Shape, link graph.Link) bool {
	return shape.Relation == link.Relation && shape.Reverse == link.Reverse && slices.Contains(shape.Targets(), link.To.Kind)
}

func resolves(g *graph.Graph, link graph.Link) bool {
	return slices.ContainsFunc(ofKind(g, link.To.Kind), func(n *graph.Node) bool {
		return n.ID == link.To.ID || n.ARN == link.To.ID || slices.Contains(n.Aliases, link.To.ID)
	})
}

func checkLinks(t *testing.T, k *kind.Handler, g *graph.Graph) {
	shapes := k.Declared().Links
	links := val.Flat(ofKind(g, k.Info().Name), func(n *graph.Node) []graph.Link { return n.Links })
	for _, link := range links {
		if !link.Mention && !slices.ContainsFunc(shapes, func(s kind.Shape) bool { return fits(s, link) }) {
			t.Errorf("its %s link to a %s is not declared, so a narrow look would miss it", link.Field, link.To.Kind)
		}
		if link.Why == "" || link.Field == "" {
			t.Errorf("its link to a %s has no sentence or no field", link.To.Kind)
		}
	}
	for _, shape := range shapes {
		shown := func(link graph.Link) bool {
			return fits(shape, link) && (shape.Field == "" || link.Field == shape.Field) && resolves(g, link)
		}
		if !slices.ContainsFunc(links, shown) {
			t.Errorf("in its fixture, %s (%s) leads to no %v", shape.Field, shape.Relation, shape.Kinds)
		}
	}
}

func checkAltered(t *testing.T, k *kind.Handler, all scans) {
	name := k.Info().Name
	for _, g := range []*graph.Graph{all.plain, all.tagged, all.paged, all.secret} {
		for _, gap := range slices.Concat(g.Inventory.Gaps, g.Inventory.Blind) {
			if gap.Kind == name {
				t.Errorf("gap: %s", gap)
			}
		}
	}
	kept := func(n *graph.Node) bool { return n.Tags[graph.KeepTag] != "" }
	if slices.ContainsFunc(ofKind(all.tagged, name), kept) == k.Declared().Untagged {
		t.Errorf("it sees the keep tag: %t; it says NoTags: %t", k.Declared().Untagged, k.Declared().Untagged)
	}
	for _, n := range ofKind(all.plain, name) {
		paged := all.paged.Node(n.Key)
		if paged == nil || len(paged.Links) != len(n.Links) {
			t.Errorf("%s, or a link of it, is lost when it is on a second page", n.Title())
		}
	}
	for _, n := range ofKind(all.secret, name) {
		before, _, leaked := strings.Cut(string(Must(json.Marshal(n.Resource))(t)), planted)
		if leaked {
			t.Errorf("%s keeps a secret, after %s", n.Title(), before[max(0, len(before)-60):])
		}
	}
}

func checkDenied(t *testing.T, n *graph.Node) {
	m := Fixtures(t)
	m.Alter = func(api.Operation, any, any) error { return &smithy.GenericAPIError{Code: "AccessDenied"} }
	inv := Must(m.Session.Recount(t.Context(), []graph.Item{{Key: n.Key}}))(t)
	if !slices.ContainsFunc(inv.Gaps, func(gap graph.Gap) bool { return gap.Kind == n.Kind && gap.Denied }) {
		t.Errorf("a denied listing is no gap: %v", inv.Gaps)
	}
}

// holders says in words all that holds or uses a resource.
func holders(n *graph.Node) []string {
	return val.Union(strings.Split(Explanation(n), "\n"), val.Map(slices.Concat(n.Users(), n.Managers()), (*graph.Edge).Sentence))
}

func checkNarrowLook(t *testing.T, nodes []*graph.Node) {
	m := Fixtures(t)
	for _, n := range nodes {
		g := graph.Build(Must(m.Session.Look(t.Context(), []graph.Item{{Key: n.Key, VPC: n.VPC}}, graph.ForReview))(t), graph.Settings{})
		near := g.Node(n.Key)
		if near == nil {
			t.Fatalf("a narrow look does not find %s", n.Title())
		}
		causes, more := n.Causes(100)
		missed := val.Where(holders(n), func(holder string) bool { return !slices.Contains(holders(near), holder) })
		if len(missed) > 0 && !more {
			t.Errorf("of the %d causes of %s and its users, a narrow look misses %q", len(causes), n.Title(), missed)
		}
	}
}
