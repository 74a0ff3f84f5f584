package graph

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"unsnarl/graph/clue"
)

// UsualParking is as long as activity is read for, so that what is due has had no traffic since it was parked.
const UsualParking = "14d"

// ParkUntil reads a period such as 14d or 4w, or a date, and returns the last day of the parking.
func ParkUntil(period string, now time.Time) (time.Time, error) {
	const mostDays = 3650
	period = strings.ToLower(strings.ReplaceAll(period, " ", ""))
	today := now.UTC().Truncate(24 * time.Hour)
	until, _ := time.Parse(time.DateOnly, period) // what is no date is tried as a period
	for unit, days := range map[string]int{"d": 1, "day": 1, "days": 1, "w": 7, "week": 7, "weeks": 7} {
		number, found := strings.CutSuffix(period, unit)
		count, err := strconv.Atoi(number)
		if found && err == nil && count <= mostDays {
			until = today.AddDate(0, 0, count*days)
		}
	}
	if !until.After(today) {
		return until, inputError("%q is no period of whole days, nor a day to come; give one such as 14d, 4w or %s", period,
			today.AddDate(0, 1, 0).Format(time.DateOnly))
	}
	return until, nil
}

// PlanPark plans how to switch resources off until the end of a day. What has no switch is only tagged.
func (g *Graph) PlanPark(selected Selected, allow []Consent, until time.Time) (*Plan, error) {
	nodes := selected.Sure
	if slices.Contains(allow, Likely) {
		nodes = selected.All()
	}
	plan := newChangePlan(g.Inventory.Accounts[0].ID)
	plan.Until, plan.Allow, plan.Gaps = until.Format(time.DateOnly), append(plan.Allow, allow...), append(plan.Gaps, selected.Gaps...)
	chosen := map[*Node]bool{}
	for _, n := range nodes {
		chosen[n], plan.Account = true, nodes[0].Account
		if n.Account != plan.Account {
			return nil, inputError("the selection is in more than one account; park in one at a time")
		}
	}
	for _, n := range selected.Likely {
		if !chosen[n] {
			plan.Suggested = append(plan.Suggested, Hold{Item: n.item(), Reason: "it is only likely owned", Consent: Likely})
		}
	}
	for _, n := range nodes {
		for part, e := range n.below() {
			if e.Relation == PartOf && part.wakesItsWhole() && !chosen[part] {
				chosen[part] = true
				plan.addPark(part, chosen, until)
			}
		}
		plan.addPark(n, chosen, until)
	}
	return plan, nil
}

// wakesItsWhole is true of a part that must be switched off too, as a service's scaling must.
func (n *Node) wakesItsWhole() bool { return n.Info.Parks && n.Starts != "" && !n.Fixed }

func (p *Plan) addPark(n *Node, chosen map[*Node]bool, until time.Time) {
	var starter *Node
	for up, e := range n.above() {
		restarts := e.Relation == Manages && !up.Info.Traits.Stack
		if chosen[up] && (restarts || e.Relation == PartOf && !n.wakesItsWhole() && (n.Fixed || up.Info.Parks || !n.Info.Parks)) {
			return // it is parked with what it belongs to
		}
		if restarts {
			starter = up
		}
	}
	hold := Hold{Item: n.item()}
	switch {
	case n.deleting:
		return
	case n.Kept != "":
		hold.Reason = n.Kept
	case n.tagsUnread() != nil:
		hold.Reason = "its tags could not be read, so it may be kept"
	case starter != nil:
		hold.Reason = starter.Title() + " would start another; park that instead"
	case !n.Info.Parks && !n.Info.Taggable:
		p.Unsupported = append(p.Unsupported, hold.Item)
		return
	}
	if hold.Reason != "" {
		p.Held = append(p.Held, hold)
		return
	}
	step := Step{Action: Park, Item: hold.Item, Verb: "tag", Suspect: n.Suspect, Orphan: n.Orphan}
	if n.Info.Parks {
		step.Verb = "switch off"
		p.warnOfPark(n, chosen)
	}
	if n.Info.Parks && n.Running {
		step.Monthly = n.Monthly
		p.Monthly += n.Monthly
	}
	p.Steps, p.changes = append(p.Steps, step), append(p.changes, job{node: n, until: until})
}

func (p *Plan) warnOfPark(n *Node, chosen map[*Node]bool) {
	warn := func(format string, args ...any) { p.Warnings = append(p.Warnings, Clean(fmt.Sprintf(format, args...))) }
	if n.Active() {
		warn("%s has had traffic: %s", n.Title(), n.Activity.Evidence)
	}
	if n.Info.Traits.Restarts {
		warn("AWS starts %s again after seven days; whether it is due is then judged by its connections", n.Title())
	}
	if !n.Info.Taggable {
		warn("%s cannot be tagged, so it will never be due", n.Title())
	}
	for _, e := range n.Users() {
		if !chosen[e.A] {
			warn("%s, and is not parked", e.Sentence())
		}
	}
}

// lookBefore reads a resource whole, with its sizes and its tags, just before it is switched.
func (c *changes) lookBefore(ctx context.Context, n *Node) (*Resource, error) {
	found := c.cloud.Inspect(ctx, []*Resource{n.Resource})
	// An EC2 id is never given out twice, and an instance's time is that of its last start.
	unique := clue.KindOf(n.ID) == n.Kind && !strings.HasPrefix(n.ID, "arn:")
	if len(found) == 0 || found[0].Deleting || !unique && found[0].Created.After(n.Created) && !n.Created.IsZero() {
		return nil, skipped{errors.New("it has been deleted")}
	}
	now := found[0]
	unread := cmp.Or(now.Unread, now.TagsUnread)
	if unread != "" {
		return nil, errors.New("it could not be checked before the call: " + unread)
	}
	kept := c.keeper().why(now)
	if kept != "" {
		return nil, skipped{errors.New(kept)}
	}
	return now, nil
}

// flip makes a park's or a wake's write.
func (c *changes) flip(ctx context.Context, n *Node, entry Entry, w Write, how Change, say func(string)) error {
	leave, err := c.writers.enter(c.stopping, n, Park)
	if err != nil {
		return skipped{err}
	}
	leave() // the write may wait for minutes, so the gate only paces it
	_, err = c.write(ctx, entry, w, how, "", say)
	if errors.As(err, &skipped{}) {
		return err
	}
	if err == nil && w.Action == Park {
		entry.Now, _ = c.polls.look(ctx, w.Resource, false) // without it, a wake goes by the time that has passed
	}
	c.recordEnd(entry, err)
	return err
}

func (c *changes) park(ctx context.Context, own job, say func(string)) result {
	now, err := c.lookBefore(ctx, own.node)
	if err != nil {
		return result{err: err}
	}
	entry := Entry{Action: Park, Item: own.node.item(), Was: []*Resource{now}}
	how := Change{Tags: map[string]string{ParkTag: own.until.Format(time.DateOnly)}, OnlyTags: !own.node.Info.Parks}
	return result{err: c.flip(ctx, own.node, entry, Write{Action: Park, Resource: now}, how, say)}
}

// stopsWithin is how long something that was switched off may still seem to run, as a group's instances do while they drain.
const stopsWithin = 15 * time.Minute

// wake switches a resource on as it was before the park. If someone has done so since, their settings stay.
func (c *changes) wake(ctx context.Context, own job, say func(string)) result {
	now, err := c.lookBefore(ctx, own.node)
	if err != nil {
		return result{err: err}
	}
	wasSeenOff := own.after != nil && !own.after.Running
	woken := now.Running && (wasSeenOff || time.Since(own.at) > stopsWithin)
	how := Change{Untag: []string{ParkTag}, OnlyTags: woken || !own.node.Info.Parks}
	earlier, parkedBefore := own.was.Tags[ParkTag]
	if parkedBefore {
		how.Tags, how.Untag = map[string]string{ParkTag: earlier}, nil
	}
	entry := Entry{Action: Wake, Item: own.node.item()}
	entry.Item.Key = own.was.Key
	return result{err: c.flip(ctx, own.node, entry, Write{Action: Wake, Resource: own.node.Resource}, how, say)}
}
