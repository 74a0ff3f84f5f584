package contract_test

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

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

var plain struct {
	once sync.Once
	*graph.Graph
}

// plainScan is the account of all fixtures as it is. A graph never changes, so the tests share one.
func plainScan(t *testing.T) *graph.Graph {
	plain.once.Do(func() { plain.Graph = scanAltered(t, nil) })
	return plain.Graph
}

// onFixtures runs a subtest in parallel, on a clock that jumps over the waits for rate limits.
func onFixtures(t *testing.T, name string, test func(*testing.T, *Modelled)) {
	plainScan(t) // it must not be made under one subtest's clock
	t.Run(name, func(t *testing.T) {
		t.Parallel()
		synctest.Test(t, func(t *testing.T) { test(t, Fixtures(t)) })
	})
}

func report(t *testing.T, faults ...error) {
	t.Helper()
	if err := errors.Join(faults...); err != nil {
		t.Error(err)
	}
}

// wantFault is for the tests that plant a fault, to show that a check finds it.
func wantFault(t *testing.T, words string, faults ...error) {
	t.Helper()
	if err := errors.Join(faults...); err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("want a fault that says %q; found: %v", words, err)
	}
}

func ofKind(g *graph.Graph, name string) []*graph.Node {
	return val.Where(g.Nodes, func(n *graph.Node) bool { return n.Kind == name })
}

// TestContract holds every kind to its declaration, on an account that is made of all their fixtures.
func TestContract(t *testing.T) {
	t.Parallel()
	fixtures := Must(LoadFixtures())(t)
	all := scans{plainScan(t), scanAltered(t, tagEverything), scanAltered(t, emptyFirstPage), scanAltered(t, plantSecrets)}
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
			if name == graph.Unsupported {
				return
			}
			synctest.Test(t, func(t *testing.T) {
				m := Fixtures(t)
				for _, n := range nodes {
					report(t, checkNarrowLook(m, n), checkHolders(m, n), checkPoll(m, n))
				}
				report(t, checkIDsMatter(m, nodes)...)
			})
			synctest.Test(t, func(t *testing.T) {
				m := Fixtures(t, crowded)
				for _, n := range nodes {
					report(t, inACrowd(checkNarrowLook(m, n), checkFoundAlone(m, n), checkReadAgain(m, n)))
				}
			})
			checkDeletes(t, newNaming(all.plain, fixtures[name]), nodes)
			report(t, checkDistinct(nodes, fixtures[name].SharesID))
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
		"takes time, and has no Watch":               info.Wait > 0 && declared.Watch == "" && info.Name != graph.Unsupported,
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
		for _, gap := range g.GapsAbout(name) {
			if gap.Kind == name {
				t.Errorf("gap: %s", gap)
			}
		}
	}
	for _, n := range ofKind(all.plain, name) {
		if n.Unread != "" {
			t.Errorf("%s is unread: %s", n.Title(), n.Unread)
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
