package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"unsnarl/aws"
	"unsnarl/cli/store"
	"unsnarl/graph"
	"unsnarl/graph/report"
	"unsnarl/graph/text"
)

type keepsJSON struct {
	Version int        `json:"version"`
	Keeps   []keepJSON `json:"keeps"`
}

type keepJSON struct {
	store.Keep
	Lapsed bool `json:"lapsed"`
	Shared bool `json:"shared,omitempty"`
}

// listKeeps lists the operator's own keeps, which needs no credentials.
func (a *app) listKeeps(k keeper) error {
	keeps, err := k.stored()
	if err != nil {
		return err
	}
	var p page
	if len(keeps) == 0 {
		p.linef("Nothing is kept in %s. unsnarl keep ID --reason TEXT adds a keep.", k[0])
	}
	p.keeps(keeps, time.Now(), "unsnarl keep")
	p.headf("Keeps for everyone are tags in AWS. unsnarl keep --shared lists them.")
	return a.printKeeps(&p, keeps, time.Now(), false)
}

// listSharedKeeps scans the account for the keeps that are tags.
func (a *app) listSharedKeeps(ctx context.Context, q *request) error {
	b, err := a.open(ctx, q)
	if err != nil {
		return err
	}
	g, err := a.scan(ctx, b, q)
	if err != nil {
		return err
	}
	var keeps []store.Keep
	for _, n := range g.Nodes {
		if all := n.Keeps(); len(all) > 0 && all[0].Shared {
			keeps = append(keeps, store.Keep{Key: n.Key, Name: n.Name, ARN: n.ARN, Reason: all[0].Reason, Until: all[0].Until})
		}
	}
	var p page
	if len(keeps) == 0 {
		p.linef("Nothing in %s is tagged %s. unsnarl keep ID --reason TEXT --shared tags a resource.", g.Scope(), graph.KeepTag)
	}
	p.keeps(keeps, g.Inventory.Taken, "unsnarl keep --shared")
	a.sayUnseen(g)
	return cmp.Or(a.printKeeps(&p, keeps, g.Inventory.Taken, true), incompleteIf(len(g.Inventory.Gaps) > 0))
}

func (a *app) printKeeps(p *page, keeps []store.Keep, now time.Time, shared bool) error {
	if a.flags.output != "json" {
		return a.print(p)
	}
	doc := keepsJSON{jsonVersion, []keepJSON{}}
	for _, keep := range keeps {
		doc.Keeps = append(doc.Keeps, keepJSON{keep, keep.ForModel().Lapsed(now), shared})
	}
	return printJSON(a, doc)
}

// keeps lists keeps, and last those that need a decision. command is the one that changes them.
func (p *page) keeps(all []store.Keep, now time.Time, command string) {
	line := func(keep store.Keep) string {
		words := keep.Account + " " + keep.Region + "  " + titleOfKeep(keep) + ": "
		words += text.Clauses(cmp.Or(keep.Reason, "no reason given"), keep.ForModel().Term(now))
		if keep.Date == "" {
			return words
		}
		return keep.Date + "  " + words
	}
	var lapsed []store.Keep
	for _, keep := range all {
		if keep.ForModel().Lapsed(now) {
			lapsed = append(lapsed, keep)
		} else {
			p.linef("%s", line(keep))
		}
	}
	section(p, "Lapsed, and waiting for a decision", lapsed, line)
	if len(lapsed) > 0 {
		p.linef("%s ID --until DATE renews one, and %s --remove ID releases it.", command, command)
	}
}

// titleOfKeep names a kept resource as sentences do: "Elastic IP old-bastion (eipalloc-0a1b2c3d)".
func titleOfKeep(keep store.Keep) string {
	noun, kinds := "resource", aws.ModelKinds()
	if i := slices.IndexFunc(kinds, func(k graph.Kind) bool { return k.Name == keep.Kind }); i >= 0 {
		noun = kinds[i].Noun
	}
	return report.WithID(noun+" "+cmp.Or(keep.Name, keep.ID), keep.ID)
}
