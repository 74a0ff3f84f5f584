package graph

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph/clue"
)

// Verdict is what became of the resource that an error names.
type Verdict string

const (
	StillHeld    Verdict = "blocked"
	Freed        Verdict = "free"
	AlreadyGone  Verdict = "gone"
	OtherAccount Verdict = "other-account"
	Unseen       Verdict = "unknown"
	Leftover     Verdict = "leftover"
	OverQuota    Verdict = "quota"
)

// Finding answers one error from a log.
type Finding struct {
	Clue    clue.Clue
	Verdict Verdict
	Nodes   []*Node // what the error names; for a quota, that kind's orphans
	Advice  []string
}

// Diagnose looks up what an error names.
func (g *Graph) Diagnose(c clue.Clue) Finding {
	f := Finding{Clue: c}
	say := func(format string, args ...any) { f.Advice = append(f.Advice, Clean(fmt.Sprintf(format, args...))) }
	ours := c.Account == "" || slices.ContainsFunc(g.Inventory.Accounts, func(a Account) bool { return a.ID == c.Account })
	switch {
	case !ours:
		f.Verdict = OtherAccount
		say("%s is in another account, %s; this is %s. Run again with that account's --profile.", c.Ref, c.Account, g.Scope())
		return f
	case c.Cause == clue.Quota:
		f.Verdict, f.Nodes = OverQuota, g.orphansLike(c.Kind)
		if len(f.Nodes) == 0 {
			say("The quota for %s is used up, and none of them is an orphan. See them all with: unsnarl list --kind %s", g.Kind(c.Kind).Noun+"s", c.Kind)
		} else {
			say("The quota for %s is used up. Deleting these orphans makes room: unsnarl delete --orphans --kind %s", g.Kind(c.Kind).Noun+"s", f.Nodes[0].Kind)
		}
		return f
	}
	if c.Kind != "" {
		f.Nodes = g.Find(c.Ref, c.Kind)
	} else {
		f.Nodes = g.Find(c.Ref)
	}
	if len(f.Nodes) == 0 {
		if f.Verdict = AlreadyGone; g.unseen(c) != "" {
			f.Verdict = Unseen
			say("%s was not found, but %s.", c.Ref, g.unseen(c))
		} else {
			say("%s is already gone from %s.", c.Ref, g.Scope())
		}
	}
	for _, n := range f.Nodes {
		switch {
		case c.Cause == clue.Exists:
			f.Verdict = Leftover
			say("%s already exists, so it cannot be created again. If it is a leftover, remove it with: unsnarl delete %s --kind %s", n.Title(), Quote(n.ID), n.Kind)
		case n.State == Unknown:
			f.Verdict = Unseen
		case n.State == Deleting:
			f.Verdict = Freed
			say("%s is on its way out. A rerun will pass once it has gone.", n.Title())
		case n.State == Ready && c.Cause == clue.InUse && n.awaited() != nil:
			f.Verdict = Freed
			say("%s is no longer blocked, but %s is still on its way out. That is the likely cause; a rerun will pass once it has gone.", n.Title(), n.awaited().Title())
		case n.State == Ready && c.Cause == clue.InUse:
			f.Verdict = Freed
			say("%s is still there, but no longer blocked. The likely cause: %s. A rerun will pass.", n.Title(), likelyCause(n))
		case n.State == Ready:
			f.Verdict = Freed
			say("%s is still there, and nothing blocks it: the error was not about a dependency.", n.Title())
		default:
			f.Verdict = StillHeld
		}
	}
	if strings.Contains(c.Message, "in use by registered target") {
		say("The lasting fix: make the target attachment depend on the ALB's listener (depends_on in aws_lb_target_group_attachment), so that it is removed first.")
	}
	return f
}

// awaited returns a blocker that is on its way out, or nil.
func (n *Node) awaited() *Node {
	for _, inner := range n.contents() {
		for _, e := range inner.in {
			if e.blocking() && e.A.deleting {
				return e.A
			}
		}
	}
	return nil
}

func likelyCause(n *Node) string {
	switch n.Kind {
	case kindListener:
		return "its load balancer was still a registered target, or still draining, in a target group that has let go since"
	case kindSubnet, kindGroup, kindVPC:
		return "network interfaces outlast the load balancer, task or function that owned them, and have gone since"
	}
	return "what held it was still on its way out, and has gone since"
}

// unseen says why the scan could have missed what a clue names, or returns "".
func (g *Graph) unseen(c clue.Clue) string {
	for _, a := range g.Inventory.Accounts {
		if c.Region != "" && !g.scanned(a.ID, c.Region) {
			return "its region was not scanned; add --region " + c.Region
		}
	}
	for _, gap := range g.Inventory.Gaps {
		if !gap.Detail && (c.Kind == "" || gap.Kind == c.Kind) {
			return gap.String()
		}
	}
	if c.Kind == "" && strings.HasPrefix(c.Ref, "arn:") {
		return "unsnarl has no kind for it, and sees such resources only when they are tagged"
	}
	return ""
}

// orphansLike includes classic load balancers with the newer ones: the error is the same.
func (g *Graph) orphansLike(kind string) []*Node {
	return slices.DeleteFunc(g.Orphans(), func(n *Node) bool { return n.Kind != kind && n.Kind != "classic-"+kind })
}
