package cli

import (
	"context"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

// insideJSON is a look inside one resource, or the reason why it failed.
type insideJSON struct {
	*graph.Contents
	Error string `json:"error,omitempty"`
}

// checkInside rejects --inside where it could show nothing, before any scan.
func (a *app) checkInside() error {
	switch f := a.flags; {
	case f.inside && f.from != "":
		return usagef("--inside reads from AWS, and a snapshot stores no contents; leave out --from")
	case f.inside && f.output != "text" && f.output != "json":
		return usagef("--inside goes with -o text or -o json")
	}
	return nil
}

// lookInside reads the contents of those nodes whose kind has any, if --inside is given. It reports whether a read failed.
func (a *app) lookInside(ctx context.Context, b backend, nodes []*graph.Node) (looks map[*graph.Node]*insideJSON, failed bool) {
	if !a.flags.inside {
		return nil, false
	}
	looks = map[*graph.Node]*insideJSON{}
	var closed []*graph.Node
	for _, n := range nodes {
		if !n.Info.LooksInside {
			closed = append(closed, n)
			continue
		}
		contents, err := b.LookInside(ctx, n.Resource)
		contents.Lists = append([]graph.ContentList{}, contents.Lists...)
		looks[n] = &insideJSON{Contents: &contents}
		if err != nil {
			looks[n], failed = &insideJSON{Error: err.Error()}, true
		}
	}
	if len(closed) > 0 {
		var nouns []string
		for _, k := range closed[0].Graph.Inventory.Kinds {
			if k.LooksInside {
				nouns = append(nouns, text.Plural(k.Noun))
			}
		}
		a.notef("Note: --inside cannot look into %s. It looks into %s.", graph.Titles(closed), text.And(nouns))
	}
	return looks, failed
}

func (p *page) inside(found answer) {
	for _, n := range found.nodes {
		look := found.inside[n]
		if look == nil {
			continue
		}
		p.headf("Inside %s", n.Title())
		if look.Contents == nil {
			p.linef("  It could not be read: %s.", look.Error)
			continue
		}
		p.linef("  %s", report.ContentsSummary(*look.Contents, time.Now()))
		for _, list := range look.Lists {
			p.linef("  %s", list.Heading)
			for _, e := range list.Entries {
				p.linef("    %s  %s  %s", report.EntryDate(e), e.Name, e.Detail)
			}
			if list.More > 0 {
				p.linef("    ... and %d more", list.More)
			}
		}
	}
}
