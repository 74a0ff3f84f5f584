package aws

import (
	"context"
	"errors"
	"slices"
	"time"

	"unsnarl/aws/internal/billing"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/bill"
)

// ReadBill reads an account's last 30 days from Cost Explorer. If AWS refuses, the bill's Error says why.
func (s *Session) ReadBill(ctx context.Context, id string) (*graph.Bill, error) {
	a, err := s.account(ctx, id)
	if err != nil {
		return nil, err
	}
	read, err := billing.Read(ctx, a.Site(graph.Global), a.ID, time.Now())
	if err != nil && a.Assumed {
		// An organisation can deny Cost Explorer to its members. A delegated administrator sees only its own bill, so an empty one is no answer.
		home, _ := s.account(ctx, "")
		if fromHome, homeErr := billing.Read(ctx, home.Site(graph.Global), a.ID, time.Now()); homeErr == nil && len(fromHome.Lines) > 0 {
			return fromHome, nil
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, graph.ErrExpired) && !a.Assumed:
		return nil, a.explain(err)
	case err != nil:
		read.Error = billing.Explain(err)
	}
	return read, nil
}

// FollowBills makes later scans cover what some bills name: their regions, unless regions were chosen, and their types of no kind.
func (s *Session) FollowBills(ctx context.Context, bills []*graph.Bill) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	// Scans and runs may be using the session's accounts, so those are replaced and not changed.
	accounts, err := connectAll(ctx, s.opts)
	if err != nil {
		return err
	}
	for _, a := range accounts {
		for _, b := range val.Where(bills, func(b *graph.Bill) bool { return b.Account == a.ID }) {
			a.follow(b, len(s.opts.Regions) == 0)
		}
	}
	s.accounts = accounts
	return nil
}

func (a *account) follow(b *graph.Bill, addsRegions bool) {
	a.BillFollowed = true
	for i := range b.Lines {
		l := &b.Lines[i]
		if addsRegions && needsRegion(l) && !slices.Contains(a.Regions, l.Region) {
			a.Regions, a.FromBill = val.Union(a.Regions, []string{l.Region}), val.Union(a.FromBill, []string{l.Region})
		}
	}
	for _, l := range b.Lines {
		for _, region := range a.Regions {
			if len(l.Types) > 0 && !l.Ended() && l.Total.USD != 0 && l.Reaches(region) {
				a.alsoList(region, l.Types...)
			}
		}
	}
}

// needsRegion reports whether a scan of a line's region could show what causes it. Nearly every bill has a little traffic in every region.
func needsRegion(l *graph.BillLine) bool {
	causes := l.Causes(kind.Infos())
	switch {
	case l.Region == graph.Global || l.Ended() || l.Total.USD < 0.005 && !bill.IsCounted(l, causes):
		return false
	case len(causes) == 0:
		return !l.IsTraffic()
	}
	return slices.ContainsFunc(causes, func(c graph.BilledKind) bool { return !c.Global })
}
