package graph_test

import (
	"strconv"
	"testing"

	"unsnarl/graph"
	. "unsnarl/graph/internal/graphtest"
)

func backupOf(r *graph.Resource, source string) *graph.Resource {
	r.Family = &graph.Family{Name: source, Source: graph.Ref{ID: source}}
	return r
}

func TestContactsFollowLinks(t *testing.T) {
	a := NewAccount()
	a.Kinds = append(a.Kinds, graph.Kind{Name: "alarm", Noun: "alarm", Watches: true})
	uses := func(ids ...string) (links []graph.Link) {
		for _, id := range ids {
			links = append(links, Link(graph.Uses, id))
		}
		return links
	}
	links := append(uses("profile", "both", "also-stranger", "default", "tagged", "unread", "half"), Link(graph.Blocks, "disk"))
	a.Add("instance", "pay", links...).Tags = Tagged("team=payments")
	a.Add("function", "pay-too", uses("role")...).Tags = Tagged("Owner=Payments")
	a.Add("function", "search", uses("both", "borrowed", "part-of-half")...).Tags = Tagged("team=search")
	a.Add("function", "stranger", uses("also-stranger")...)
	a.Add("network-interface", "eni", Link(graph.PartOf, "pay"), Link(graph.Blocks, "group")).Fixed = true
	a.Add("thing", "profile", uses("role")...)
	for _, id := range []string{"disk", "role", "both", "also-stranger", "default", "tagged", "unread", "group", "other-group", "half"} {
		a.Add("thing", id)
	}
	a.Get("default").Default, a.Get("tagged").Tags, a.Get("unread").TagsUnread = true, Tagged("team=search"), "denied"
	a.Add("thing", "part-of-half", Link(graph.PartOf, "half"))
	a.Add("thing", "part-of-role", Link(graph.PartOf, "role"))
	a.Add("rule", "rule", Link(graph.PartOf, "other-group"), Link(graph.Blocks, "group"))
	a.Add("alarm", "alarm", uses("role")...)
	backupOf(a.Add("thing", "snapshot"), "disk")
	backupOf(a.Add("thing", "copy"), "snapshot")
	backupOf(a.Add("thing", "borrowed"), "disk")
	backupOf(a.Add("thing", "of-nothing"), "gone")
	a.Add("thing", "loop-a", uses("loop-b")...)
	a.Add("thing", "loop-b", uses("loop-a")...)

	g := a.Build()
	for contact, want := range map[string]string{
		"payments": "borrowed copy disk eni group part-of-role pay pay-too profile role snapshot",
		"search":   "search tagged",
	} {
		if got := IDsOf(g.NodesThat(func(n *graph.Node) bool { return n.Contact == contact })); got != want {
			t.Errorf("%s has %q, want %q", contact, got, want)
		}
	}
	for id, want := range map[string]string{
		"pay": "", "eni": "it is part of instance pay", "group": "instance pay uses it, and no other team does",
		"copy": "it was made from thing snapshot; the tag is on instance pay",
	} {
		n := g.Node(a.Get(id).Key)
		if n.ContactReason() != want || n.ContactGuessed != (id == "group" || id == "copy") {
			t.Errorf("%s has its contact because %q; guessed: %t", id, n.ContactReason(), n.ContactGuessed)
		}
	}
}

func TestAFailedListingMayHideAnotherTeam(t *testing.T) {
	a := NewAccount()
	a.Add("instance", "pay", Link(graph.Blocks, "group")).Tags = Tagged("team=payments")
	a.Add("security-group", "group")
	a.Gaps = []graph.Gap{{Account: "1", Region: "r", Kind: "build"}}
	if contact := a.Node("group").Contact; contact != "" {
		t.Errorf("the group is %s's, although a build may use it too", contact)
	}
}

func TestAContactPassesAlongAChainOfAnyLength(t *testing.T) {
	a := NewAccount()
	const length = 5000
	for i := range length {
		a.Add("thing", strconv.Itoa(i), Link(graph.Uses, strconv.Itoa(i-1)))
	}
	a.Resources[length-1].Tags = Tagged("team=payments")
	if last := a.Node("0"); last.Contact != "payments" || last.ContactFrom().ID != strconv.Itoa(length-1) {
		t.Errorf("the end of the chain has the contact %q", last.Contact)
	}
}
