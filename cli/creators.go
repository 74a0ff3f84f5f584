package cli

import (
	"context"
	"slices"

	"unsnarl/graph"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// findCreators asks CloudTrail, under --creators, for the contacts that no tag gives. It changes the nodes, so call it last.
func (a *app) findCreators(ctx context.Context, b backend, nodes []*graph.Node) error {
	if !a.flags.creators {
		return nil
	}
	nameless := slices.DeleteFunc(slices.Clone(nodes), func(n *graph.Node) bool {
		return n.Contact != "" && !n.ContactGuessed || n.Fixed || n.Info.Attachment
	})
	if len(nameless) > shortList {
		a.sayf("Asking CloudTrail about %s. It answers two calls a second.", text.Count(len(nameless), "resource"))
	}
	reading, wait := a.startWait(ctx, "Asking CloudTrail")
	err := setCreators(reading, b, nameless)
	if stopped := wait.end(nil); stopped != nil {
		return stopped
	}
	if err != nil {
		a.notef("Note: CloudTrail could not be asked, so some contacts are missing: %s", err)
	}
	return nil
}

func setCreators(ctx context.Context, b backend, nodes []*graph.Node) error {
	graph.CountReads(ctx, 0, len(nodes))
	for _, n := range nodes {
		events, err := b.History(ctx, n.Item())
		if err != nil {
			return err
		}
		graph.CountReads(ctx, 1, 0)
		for _, e := range events {
			// A name can be used again, so the last creation is this resource's.
			if e.Change == "created" && e.Error == "" {
				n.SetContact(tags.ContactName(e.Who))
			}
		}
	}
	return nil
}
