package aws

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// Look scans what could block, use, manage or protect the items.
func (s *Session) Look(ctx context.Context, items []graph.Item, details graph.Details) (graph.Inventory, error) {
	return s.look(ctx, items, details, func(*kind.Subjects) {})
}

func (s *Session) look(
	ctx context.Context, items []graph.Item, details graph.Details, adjust func(*kind.Subjects),
) (graph.Inventory, error) {
	look, err := s.narrowTo(ctx, items)
	if err != nil || look == nil {
		return graph.Inventory{Kinds: slices.Clone(kind.Infos())}, err
	}
	look.details = details
	adjust(look.about)
	for _, item := range items {
		look.needHolders(item.Key, item.VPC)
	}
	return look.follow(func(g *graph.Graph) []*graph.Node {
		nodes := val.Map(items, func(item graph.Item) *graph.Node { return g.Node(item.Key) })
		return val.Where(nodes, func(n *graph.Node) bool { return n != nil })
	})
}

// Recount lists the items' own kinds again, and nothing else.
func (s *Session) Recount(ctx context.Context, items []graph.Item) (graph.Inventory, error) {
	look, err := s.narrowTo(ctx, items)
	if err != nil || look == nil {
		return graph.Inventory{Kinds: slices.Clone(kind.Infos())}, err
	}
	look.about.Namesakes = map[string]bool{}
	for _, item := range items {
		look.about.Namesakes[item.Name] = item.Name != ""
	}
	err = look.fetch(ctx, look.takeWanted(kind.Bare))
	return look.inventory(), err
}

// narrowTo starts a narrow look that will fetch the items. It returns nil if there are no items.
func (s *Session) narrowTo(ctx context.Context, items []graph.Item) (*narrowLook, error) {
	if len(items) == 0 {
		return nil, nil
	}
	var accounts []*account
	for _, item := range items {
		_, a, err := s.locate(ctx, item.Key)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(accounts, a) {
			accounts = append(accounts, a)
		}
	}
	look := s.newNarrowLook(ctx, accounts)
	look.about.Exact = true
	for _, item := range items {
		look.ids[item.ID] = true
		look.about.Add(item.Kind)
		if item.Identifier == "" {
			look.need(item.Key, item.VPC).required = true
		}
	}
	return look, s.lookAtGeneric(look, val.Where(items, func(item graph.Item) bool { return item.Identifier != "" }))
}

// Around says what a narrow look is for.
type Around struct {
	Refs []string
	Kind string // of any ref that does not show its own, such as a name
	Uses bool   // also fetch what the resources use
}

// A queue's id is its URL, which shows its kind as an ARN does.
var (
	queueURL = regexp.MustCompile(`^https?://[^/]+/\d{12}/[\w.-]+$`)
	queues   = ref.SQSQueue.String()
)

// ScanAround is a narrow look at the resources that some refs name. It reports false if a ref's kind is unknown.
func (s *Session) ScanAround(ctx context.Context, around Around) (graph.Inventory, bool, error) {
	refs := around.Refs
	kindOf := func(ref string) *kind.Handler {
		if queueURL.MatchString(ref) {
			return kind.Named(queues)
		}
		if names.KindOf(ref) == "" {
			return kind.Named(around.Kind)
		}
		return kind.Named(names.KindOf(ref))
	}
	// An attachment's id may start with the ARN of one of its ends, and so be mistaken for that end.
	unknown := func(ref string) bool {
		return kindOf(ref) == nil || kindOf(ref).Info().Name == graph.Unsupported || strings.Contains(ref, ",") || len(names.KindsOf(ref)) > 1
	}
	if len(refs) == 0 || slices.ContainsFunc(refs, unknown) {
		return graph.Inventory{}, false, nil
	}
	accounts, err := s.connect(ctx)
	if err != nil {
		return graph.Inventory{}, false, err
	}
	s.answers.Forget()
	look := s.newNarrowLook(ctx, accounts)
	look.settled.Gaps, look.uses = accounts[0].refused, around.Uses
	for _, ref := range refs {
		look.ids[ref] = true
		info := kindOf(ref).Info()
		look.about.Add(info.Name)
		for _, place := range placesOf(ctx, accounts, ref, accounts[len(accounts)-1].Assumed) {
			look.need(graph.Key{Account: place.Account, Region: regionFor(info, place.Region), Kind: info.Name, ID: ref}, "")
		}
	}
	inv, err := look.follow(func(g *graph.Graph) []*graph.Node {
		return val.Flat(refs, func(ref string) []*graph.Node { return g.Find(ref, kindOf(ref).Info().Name) })
	})
	for _, l := range look.looks {
		s.answers.KeepListings(l)
	}
	if s.opts.Unattended {
		s.justRead.Store(&justRead{look.about, time.Now().Add(max(justReadFor, time.Since(look.began)))})
	}
	return inv, true, err
}
