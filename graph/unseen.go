package graph

import (
	"fmt"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Unseen is a part of a resource that was not read, and that may hold links. Whatever those could lead to is no orphan.
type Unseen struct {
	Cause  UnseenCause `json:"cause"`
	What   string      `json:"what"`            // "environment"
	Why    string      `json:"why,omitempty"`   // the error
	Kinds  []string    `json:"kinds,omitempty"` // the kinds that the links could lead to; if it is empty, all of Kind.Touches
	Text   bool        `json:"text,omitempty"`  // it holds its kind's free text, although it has Kinds
	Denied bool        `json:"denied,omitempty"`
}

// UnseenCause says why a part was not read, which decides what it holds back.
type UnseenCause string

const (
	// ReadFailed makes a delete that the resource could hold need the gaps consent.
	ReadFailed UnseenCause = "failed"
	// TextSealed is text that AWS withheld, such as an environment under a key. It holds back only the kinds that have Kind.NamedInText.
	TextSealed UnseenCause = "sealed"
	// ReadDeferred means that the kind has too many resources for a scan to make this call for each. A review makes it.
	ReadDeferred UnseenCause = "deferred"
	// EvidenceMissing is a blind spot: it holds nothing back.
	EvidenceMissing UnseenCause = "blind"
)

// WhyUnread says why some of the resource's links are unknown although a scan asked for them, or returns "".
func (r *Resource) WhyUnread() string {
	for _, u := range r.Unseen {
		if u.Cause == ReadFailed || u.Cause == TextSealed {
			return "its " + u.What + " could not be read: " + u.Why
		}
	}
	return ""
}

// unseenLinks is one part that is unseen in some resources of one kind and region.
type unseenLinks struct {
	Unseen
	in []*Node
}

// findUnseenLinks indexes the unseen parts of all resources by the places that their links could lead to.
func (s *coverage) findUnseenLinks(g *Graph) {
	type sameness struct {
		place Key
		cause UnseenCause
		what  string
	}
	groups := map[sameness]*unseenLinks{}
	for _, n := range g.Nodes {
		for _, u := range n.Unseen {
			key := sameness{n.Place(), u.Cause, u.What}
			if groups[key] == nil {
				groups[key] = &unseenLinks{Unseen: u}
				s.addUnseenLinks(g, n, groups[key])
			}
			groups[key].in = append(groups[key].in, n)
		}
	}
}

func (s *coverage) addUnseenLinks(g *Graph, first *Node, u *unseenLinks) {
	kinds := u.Kinds
	if len(kinds) == 0 {
		kinds = first.Info.Touches
	}
	places := g.placesOf(first.Place(), kinds)
	if u.Cause == EvidenceMissing {
		spot := &Gap{Account: first.Account, Region: first.Region, Kind: text.Plural(first.Info.Noun) + "' " + u.What,
			Error: u.Why, Denied: u.Denied, Detail: true}
		s.blindDetails = append(s.blindDetails, spot)
		for _, place := range places {
			s.blindOver[place] = append(s.blindOver[place], spot)
		}
		return
	}
	if u.Cause != ReadDeferred && (len(u.Kinds) == 0 || u.Text) {
		for _, key := range namedBy(first.Info, Key{Account: first.Account}) {
			s.textsOver[key] = append(s.textsOver[key], u)
		}
	}
	s.hasUnread[first.Place()] = s.hasUnread[first.Place()] || u.Cause == ReadFailed
	for _, place := range places {
		s.linksOver[place] = append(s.linksOver[place], u)
	}
}

// reaches reports whether an unseen link could lead to n, which is of a kind that it can lead to.
func (u *unseenLinks) reaches(n *Node) bool {
	service := u.in[0].Info.AssumesAs
	return u.Cause == TextSealed || !n.Info.Assumer || service == "" || n.TrustsService(service)
}

// describe names the resources in which the part is unseen and that pass the test. It returns "" if none does.
func (u *unseenLinks) describe(counts func(*Node) bool) string {
	i := slices.IndexFunc(u.in, counts)
	if i < 0 {
		return ""
	}
	first := u.in[i]
	if u.Cause == ReadDeferred {
		return fmt.Sprintf("the %s of %s, which could use it, were left for a review to read", u.What, text.Count(len(u.in), first.Info.Noun))
	}
	who := first.Title()
	if others := len(u.in) - i - 1; others > 0 {
		who += fmt.Sprintf(" (and up to %d more)", others)
	}
	return text.Clean(fmt.Sprintf("%s could use it, and its %s could not be read: %s", who, u.What, u.Why))
}

// unseenLinksThat describes the unseen parts of other resources that could hold a link to n.
// matters chooses among their causes, and counts among the resources that they are in.
func (n *Node) unseenLinksThat(matters func(UnseenCause) bool, counts func(*Node) bool) []string {
	var found []string
	for _, u := range n.Graph.coverage.linksOver[n.Place()] {
		if !matters(u.Cause) || !u.reaches(n) {
			continue
		}
		why := u.describe(func(user *Node) bool { return user != n && !user.Going && counts(user) })
		if why != "" {
			found = append(found, why)
		}
	}
	return found
}

func everyNode(*Node) bool { return true }

// UnreadUsers describes each survivor that could block or use the resource through something that could not be read.
func (n *Node) UnreadUsers(stays func(*Node) bool) []string {
	found := n.unseenLinksThat(func(c UnseenCause) bool { return c == ReadFailed || c == TextSealed && n.Info.NamedInText }, stays)
	if len(found) == 0 && n.Info.NamedInText {
		found = n.unreadTextsThat(func(user *Node) bool {
			return slices.Contains(user.Info.Touches, n.Kind) && user.Info.NamesAnything && stays(user)
		})
	}
	if n.Vetted != nil {
		found = append(found, n.Vetted.Unread...)
	}
	return found
}

// DeferredUsers describes the details that could hold a link to the resource, if no review has read them.
func (n *Node) DeferredUsers() []string {
	if n.Vetted != nil && n.Vetted.Review {
		return nil
	}
	return n.unseenLinksThat(func(c UnseenCause) bool { return c == ReadDeferred }, everyNode)
}

// TrustsService reports whether a role lets a service assume it. It matches loosely: ecs-tasks.amazonaws.com counts for "ecs".
func (r *Resource) TrustsService(service string) bool {
	labels := strings.Split(strings.Join(r.Trusts, "."), ".")
	return slices.ContainsFunc(labels, func(label string) bool {
		return label == service || strings.HasPrefix(label, service+"-") || strings.HasPrefix(service, label+"-")
	})
}
