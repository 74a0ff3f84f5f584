// Package diagnose looks up the AWS errors of a log in the graph, and says for each error whether its cause is still there.
package diagnose

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/text"
)

// Verdict is what became of the resource that an error names.
type Verdict string

const (
	StillHeld    Verdict = "blocked"
	Freed        Verdict = "free"
	OnItsWayOut  Verdict = "deleting"
	AlreadyGone  Verdict = "gone"
	OtherAccount Verdict = "other-account"
	Unseen       Verdict = "unknown"
	Leftover     Verdict = "leftover"
	OverQuota    Verdict = "quota"
)

// Finding is the diagnosis of one error from a log.
type Finding struct {
	Clue    clue.Clue
	Verdict Verdict
	Nodes   []*graph.Node // the resources that the error names; for a quota error, the orphans that count against the quota
	Advice  []string

	// NotADelete means that the failed call was not a delete of Nodes (a detach, say), so deleting them would not help.
	NotADelete bool
	// Elsewhere means that the resource was not found, but could be in a region that was not scanned.
	Elsewhere bool
}

func (f *Finding) say(format string, args ...any) {
	f.Advice = append(f.Advice, text.Clean(fmt.Sprintf(format, args...)))
}

// Explain diagnoses one error. If the graph has no account, the advice comes from the error's text alone.
func Explain(g *graph.Graph, c clue.Clue) Finding {
	f := Finding{Clue: c}
	refusal, known := c.Refusal()
	account := c.Account
	if account == "" && c.Ref != "" && (!c.Unique() || len(subjects(g, c)) == 0) {
		account = c.Caller
	}
	ours := account == "" || slices.ContainsFunc(g.Inventory.Accounts, func(a graph.Account) bool { return a.ID == account })
	switch {
	case len(g.Inventory.Accounts) == 0:
		f.Verdict = Unseen
		f.say("No account could be read, so this rests on the error's words alone.")
	case !ours:
		f.Verdict = OtherAccount
		f.say("%s is in another account, %s; this is %s. Run again with that account's --profile.", c.Ref, account, g.Scope())
	case c.Cause == clue.Quota:
		explainQuota(g, &f)
	default:
		explainResource(g, &f, refusal)
	}
	if known {
		// Leave out "the usual cause" when the scan already names the real blocker.
		if f.Verdict != StillHeld && f.Verdict != Leftover || refusal.Shows != clue.AsBlocker {
			f.say("The usual cause: %s.", refusal.Cause)
		}
		f.say("The lasting fix: %s.", refusal.Fix)
	}
	if c.Recreated != "" {
		f.say("This log shows a controller deleting a load balancer and creating it again (%s). Deleting it by hand will not last.", c.Recreated)
		f.say("Check whether something deletes and re-applies its Service or Ingress, whether its type, scheme, class or group changed, " +
			"and whether a second controller runs under the same cluster name. CloudTrail's DeleteLoadBalancer events name the caller.")
	}
	return f
}

// Headline names an error in a few words: "Error DependencyViolation on aws_vpc.main".
func Headline(g *graph.Graph, c clue.Clue) string {
	subject := cmp.Or(c.Address, c.Ref)
	switch {
	case subject != "":
	case c.Kind != "" && c.Cause == clue.Quota:
		subject = text.Plural(g.Kind(c.Kind).Noun)
	case c.Kind != "" || c.Noun != "":
		subject = "an unnamed " + cmp.Or(c.Noun, g.Kind(c.Kind).Noun)
	default:
		subject = "an unnamed resource"
	}
	return text.Clean("Error " + strings.TrimSpace(c.Code+" on "+subject))
}

func explainQuota(g *graph.Graph, f *Finding) {
	kind := f.Clue.Kind
	f.Verdict = OverQuota
	if kind == "" {
		f.say("A quota is used up, and the error does not say of what. The Service Quotas console shows what is near its limit.")
		return
	}
	sharesQuota := func(n *graph.Node) bool {
		return n.Kind == kind || n.Info.Quota == kind || g.Kind(kind).Quota == n.Kind
	}
	f.Nodes = slices.DeleteFunc(g.Orphans(), func(n *graph.Node) bool { return !sharesQuota(n) })
	nouns := text.Plural(g.Kind(kind).Noun)
	if len(f.Nodes) == 0 {
		f.say("The quota for %s is used up, and none of them is an orphan. See them all with: unsnarl list --kind %s", nouns, kind)
	} else {
		f.say("The quota for %s is used up. Deleting these orphans makes room: unsnarl delete --orphans --kind %s", nouns, f.Nodes[0].Kind)
	}
}

func explainResource(g *graph.Graph, f *Finding, refusal clue.Refusal) {
	c := f.Clue
	f.Nodes = subjects(g, c)
	if len(f.Nodes) == 0 {
		explainAbsent(g, f)
		return
	}
	network := f.Nodes[0].Info.Network
	if network && refusal.Part != "" {
		f.explainPart(refusal.Part)
		return
	}
	f.NotADelete = !c.Deletes() && (c.Cause == clue.Other || c.Cause == clue.InUse && network)
	// A name may match several resources. The worst of their verdicts wins.
	order := []Verdict{"", Freed, OnItsWayOut, Unseen, StillHeld, Leftover}
	for _, n := range f.Nodes {
		verdict := f.judge(n, refusal)
		if slices.Index(order, verdict) > slices.Index(order, f.Verdict) {
			f.Verdict = verdict
		}
	}
}

// judge says whether the error would happen again to a resource that still exists.
func (f *Finding) judge(n *graph.Node, refusal clue.Refusal) Verdict {
	c := f.Clue
	switch {
	case n.State == graph.Deleting:
		f.say("%s is being deleted, and has not gone yet. Run again once it has.", n.Title())
		return OnItsWayOut
	case c.Cause == clue.Exists:
		f.say("%s already exists, so it cannot be created again. If it is a leftover, remove it with: unsnarl delete %s --kind %s",
			n.Title(), text.Quote(n.ID), n.Kind)
		return Leftover
	case n.State == graph.Unknown || n.Undescribed:
		return Unseen
	case n.State != graph.Ready:
		return StillHeld
	}
	if unread := n.UnreadUsers(graph.ByItself{Node: n}.Stays); len(unread) > 0 {
		f.say("%s is still there, and may be held: %s.", n.Title(), unread[0])
		return Unseen
	}
	holder := holderBeyondLinks(n, refusal)
	switch {
	case holder != "":
		f.say("%s is still held: %s.", n.Title(), strings.TrimSuffix(holder, "."))
		return StillHeld
	case refusal.Shows == clue.Nowhere || refusal.Shows == clue.AsData && n.Late:
		f.say("%s is still there. No other resource blocks it, but a scan cannot tell whether this error's cause is over.", n.Title())
		return Unseen
	case c.Cause == clue.InUse:
		f.say("%s is still there, but no longer blocked. The likely cause: %s. A rerun will pass.", n.Title(),
			cmp.Or(n.Info.Lag, "what held it was still being deleted, and has gone since"))
	default:
		f.say("%s is still there, and nothing blocks it: the error was not about a dependency.", n.Title())
	}
	return Freed
}

// holderBeyondLinks says why AWS would still refuse to delete a resource whose state is Ready, or returns "".
func holderBeyondLinks(n *graph.Node, refusal clue.Refusal) string {
	for _, inner := range n.WithContents() {
		switch {
		case inner.Busy != "":
			return "AWS still counts a user (" + inner.Busy + ")"
		case inner.Failed != "":
			return "its last delete failed (" + inner.Failed + ")"
		case inner.Running && refusal.Shows == clue.AsRunning:
			return "it still has instances"
		case inner.Data != "" && refusal.Shows == clue.AsData:
			return "it is not empty (" + inner.Data + ")"
		}
		for _, e := range inner.In {
			if e.Blocking() && e.A.Going {
				return e.A.Title() + " is being deleted, and a rerun will pass once it has gone"
			}
		}
	}
	return ""
}

// explainPart narrows the advice when an error names a VPC but is about only some of it, such as the subnets in one CIDR block.
func (f *Finding) explainPart(kind string) {
	network, block := f.Nodes[0], blockIn(f.Clue.Message)
	f.Nodes, f.Verdict = nil, Freed
	for _, e := range network.In {
		if e.A.Kind != kind || slices.Contains(f.Nodes, e.A) {
			continue
		}
		own, err := netip.ParsePrefix(e.A.Facts["cidr"])
		switch {
		case block.IsValid() && (err != nil || own.Addr().Is4() != block.Addr().Is4()):
			f.Verdict = Unseen
		case !block.IsValid() || block.Overlaps(own):
			f.Nodes = append(f.Nodes, e.A)
		}
	}
	// A subnet in the CIDR block always blocks the call. An attachment does so only while it is blocked itself.
	inTheWay := func(n *graph.Node) bool {
		return block.IsValid() || n.State != graph.Ready || holderBeyondLinks(n, clue.Refusal{}) != ""
	}
	switch {
	case slices.ContainsFunc(f.Nodes, inTheWay):
		f.Verdict = StillHeld
		f.say("Only that is in the way; %s can stay.", network.Title())
	case f.Verdict == Unseen || len(network.GapsWithin()) > 0:
		f.Verdict = Unseen
		f.say("%s is still there, but the scan cannot tell which of its parts is in the way.", network.Title())
	default:
		f.say("Nothing in %s is in the way any more. A rerun will pass.", network.Title())
	}
}

// blockIn returns the first CIDR block in a message.
func blockIn(message string) netip.Prefix {
	for word := range strings.FieldsSeq(message) {
		block, err := netip.ParsePrefix(strings.Trim(word, `"'().,`))
		if err == nil {
			return block
		}
	}
	return netip.Prefix{}
}
