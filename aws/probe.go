package aws

import (
	"context"
	"slices"

	"golang.org/x/sync/errgroup"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// signsOfLife are the kinds listed in each probed region. The tagging API (ref.Other) stands in for the other kinds that run.
var signsOfLife = val.Map([]ref.Kind{ref.Instance, ref.AutoScalingGroup, ref.EKSCluster, ref.Stack, ref.Other}, ref.Kind.String)

// probeAll searches the unscanned regions for running resources, in each account that has an owner that looks dead in the scanned ones.
func (sc *scan) probeAll(ctx context.Context, inv *graph.Inventory) {
	if !slices.ContainsFunc(sc.accounts, func(a *account) bool { return !a.AllRegions }) {
		return
	}
	quiet := withQuietOwners(*inv)
	found := make([][]*graph.Resource, len(sc.accounts))
	users := make([][]*graph.Resource, len(sc.accounts))
	var group errgroup.Group
	group.SetLimit(2 * accountsAtOnce)
	for i, a := range sc.accounts {
		group.Go(func() error {
			if !a.AllRegions {
				users[i] = a.farUsers(ctx, inv)
			}
			return nil
		})
		group.Go(func() error {
			if quiet[a.ID] && !a.AllRegions {
				found[i] = a.probe(ctx, &inv.Accounts[i])
			}
			return nil
		})
	}
	_ = group.Wait() // a probe has no error
	inv.Elsewhere = slices.Concat(found...)
	markFarUse(inv.Resources, slices.Concat(users...), sweepsGlobal)
	markFarUse(inv.Resources, inv.Elsewhere, needsGlobal)
}

// probe returns the running resources of the unscanned regions, and lists in record.Probed the regions that it searched.
// A region that fails is not a gap. It is only left out of Probed, so that nothing is concluded from it.
func (a *account) probe(ctx context.Context, record *graph.Account) []*graph.Resource {
	enabled, err := a.enabledRegions(ctx)
	if err != nil {
		return nil
	}
	others := val.Where(enabled, func(region string) bool { return !slices.Contains(a.Regions, region) })
	sc := &scan{accounts: []*account{a}}
	if sc.fetch(ctx, a.partsFor(ctx, others, signsOfLife, kind.Bare)) != nil {
		return nil
	}
	var tagged []string
	for _, part := range sc.parts {
		if part.kind == graph.Unsupported && len(part.listing.Resources) > 0 {
			tagged = append(tagged, part.look.Region)
		}
	}
	running := val.Where(kind.Names(), func(name string) bool { return kind.Named(name).Info().Live && !slices.Contains(signsOfLife, name) })
	// An untagged function keeps no owner alive, but may still run under an owner's role.
	untagged := val.Where(others, func(region string) bool { return !slices.Contains(tagged, region) })
	functions := a.partsFor(ctx, untagged, []string{ref.LambdaFunction.String()}, kind.Bare)
	if sc.fetch(ctx, append(a.partsFor(ctx, tagged, running, kind.Tagged), functions...)) != nil {
		return nil
	}
	found := sc.inventory()
	record.Probed = val.Where(others, func(region string) bool {
		return !slices.ContainsFunc(found.Gaps, func(gap graph.Gap) bool { return gap.Region == region })
	})
	record.AllProbed = len(record.Probed) == len(others)
	return val.Where(found.Resources, func(r *graph.Resource) bool { return r.Kind != graph.Unsupported })
}

// withQuietOwners returns the accounts that have an owner or an attempt with nothing running. Only tagged resources can name an owner.
func withQuietOwners(inv graph.Inventory) map[string]bool {
	inv.Resources = val.Where(inv.Resources, func(r *graph.Resource) bool { return len(r.Tags) > 0 || kind.Named(r.Kind).Info().Live })
	quiet := map[string]bool{}
	for _, o := range graph.Build(inv, graph.Settings{}).Owners {
		if o.Life != graph.Live || slices.ContainsFunc(o.Attempts, func(a *graph.Attempt) bool { return a.Life != graph.Live }) {
			quiet[o.Account] = true
		}
	}
	return quiet
}
