package aws_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/aws/smithy-go/middleware"

	"unsnarl/aws"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

// conform holds every resource of a scan to what its kind declares.
func (w *world) conform(g *graph.Graph) {
	w.t.Helper()
	for _, gap := range g.Inventory.Gaps {
		w.t.Errorf("gap: %s", gap)
	}
	byKind := map[graph.Key][]*graph.Resource{}
	for _, n := range g.Nodes {
		if !json.Valid(n.Raw) || n.Info.Noun == "" || n.Account == "" {
			w.t.Errorf("%s has no description, noun or account", n.Title())
		}
		for _, link := range n.Links {
			w.conformLink(g, n, link)
		}
		if n.Kind != graph.Unsupported {
			key := graph.Key{Region: n.Region, Kind: n.Kind}
			byKind[key] = append(byKind[key], n.Resource)
		}
	}
	// A poll that misses a resource would report it deleted.
	for _, resources := range byKind {
		found := must(w.session.Poll(w.t.Context(), resources, true))(w.t)
		for _, r := range resources {
			i := slices.IndexFunc(found, func(now *graph.Resource) bool { return now.Key == r.Key })
			if i < 0 && !r.Deleting {
				w.t.Errorf("a poll does not find %s %s", r.Kind, r.ID)
			} else if i >= 0 && (!found[i].Created.Equal(r.Created) || found[i].Version != r.Version || len(found[i].Tags) != len(r.Tags)) {
				w.t.Errorf("a poll sees %s %s differently: %+v, was %+v", r.Kind, r.ID, found[i], r)
			}
		}
	}
}

func (w *world) conformLink(g *graph.Graph, n *graph.Node, link graph.Link) {
	w.t.Helper()
	a, b := n.Kind, link.To.Kind
	if link.Reverse {
		a, b = b, a
	}
	known := func(name string) bool {
		return slices.ContainsFunc(g.Inventory.Kinds, func(k graph.Kind) bool { return k.Name == name })
	}
	// An interface's owner and a stack's members are found by their own marks.
	exempt := a == "stack" || !known(a) || !known(b) || link.Relation == graph.PartOf && n.Fixed
	holdsNothing := link.Relation == graph.Blocks && link.Loose
	if !exempt && !holdsNothing && !slices.Contains(g.Kind(a).Touches, b) {
		w.t.Errorf("%s %s %s, which its Touches does not name", a, link.Relation, b)
	}
	if link.Why == "" || link.Field == "" {
		w.t.Errorf("a link of %s to %s has no sentence or no field", n.Kind, link.To.Kind)
	}
}

func TestTheDemoConforms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := sim.DemoWith(sim.Options{})
		w := newWorld(t, a.Config())
		g := w.scan()
		w.conform(g)
		listed := map[string]bool{}
		for _, n := range g.Nodes {
			if listed[n.ID] = true; !a.Alive()[n.ID] && n.Kind != graph.Unsupported {
				t.Errorf("%s is listed, and does not exist", n.Title())
			}
		}
		for id := range a.Alive() {
			if !listed[id] {
				t.Errorf("%s %s exists, and is not listed", a.Kind(id), id)
			}
		}
		if len(a.Writes()) > 0 {
			t.Errorf("a scan wrote: %v", a.Writes())
		}
	})
}

// iamPrefixes is written apart from the product's own table, from the SDK's service ids.
var iamPrefixes = map[string]string{
	"Elastic Load Balancing v2": "elasticloadbalancing", "Application Auto Scaling": "application-autoscaling", "CloudWatch Logs": "logs",
	"Resource Groups Tagging API": "tag", "EFS": "elasticfilesystem", "OpenSearch": "es", "ApiGatewayV2": "apigateway",
}

// holdToPolicy fails a test that makes a call which unsnarl policy would not allow.
func holdToPolicy(t testing.TB) func(*middleware.Stack) error {
	browse, remove := aws.Actions()
	check := middleware.InitializeMiddlewareFunc("Policy",
		func(ctx context.Context, in middleware.InitializeInput, next middleware.InitializeHandler) (middleware.InitializeOutput, middleware.Metadata, error) {
			prefix, name := iamPrefixes[middleware.GetServiceID(ctx)], middleware.GetOperationName(ctx)
			if prefix == "" {
				prefix = strings.ToLower(strings.ReplaceAll(middleware.GetServiceID(ctx), " ", ""))
			}
			if prefix == "apigateway" {
				name = map[bool]string{true: "GET", false: "DELETE"}[strings.HasPrefix(name, "Get")]
			}
			if other := map[string]string{"ListBuckets": "ListAllMyBuckets", "ListObjectVersions": "ListBucketVersions", "DeleteObjects": "DeleteObjectVersion"}[name]; other != "" {
				name = other
			}
			_, writing := graph.Permitted(ctx)
			_, mayBrowse := slices.BinarySearch(browse, prefix+":"+name)
			if !mayBrowse && (!writing || !slices.Contains(remove, prefix+":"+name)) {
				t.Errorf("the policy does not allow %s:%s", prefix, name)
			}
			return next.HandleInitialize(ctx, in)
		})
	return func(stack *middleware.Stack) error { return stack.Initialize.Add(check, middleware.After) }
}
