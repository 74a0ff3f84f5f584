package mention

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/kind"
	_ "unsnarl/aws/internal/kinds"
	"unsnarl/graph"
)

const groupID = "sg-0123456789abcdef0"

func resource(kindName, name, arn string, called ...string) *graph.Resource {
	r := &graph.Resource{Key: graph.Key{Account: "1", Region: "here", Kind: kindName, ID: name}, ARN: arn}
	r.Called = called
	return r
}

func sample(more ...*graph.Resource) *Search {
	server := resource("instance", "i-0a1b2c3d", "", "10.0.1.5", "198.51.100.7")
	server.VPC = "vpc-1"
	all := append(more, server,
		resource("s3-bucket", "shop-assets", "arn:aws:s3:::shop-assets", "shop-assets"),
		resource("s3-bucket", "shop-assets.old", "arn:aws:s3:::shop-assets.old", "shop-assets.old"),
		resource("s3-bucket", "reports", "arn:aws:s3:::reports", "reports"),
		resource("dynamodb-table", "orders", "arn:aws:dynamodb:here:1:table/orders", "orders"),
		resource("sqs-queue", "shop-jobs", "arn:aws:sqs:here:1:shop-jobs", "shop-jobs"),
		resource("iam-role", "year-end", "arn:aws:iam::1:role/year-end"),
		resource("security-group", groupID, ""))
	return NewSearch(all, all)
}

// found names the targets of some links, with ~ before a weak one and ? before an undeclared one.
func found(links []graph.Link) string {
	var words []string
	for _, link := range links {
		mark := []string{"?", "~", ""}[strength(link)]
		words = append(words, mark+link.To.ID[strings.LastIndexAny(link.To.ID, ":/")+1:])
	}
	return strings.Join(words, " ")
}

func TestWhatATextMentions(t *testing.T) {
	for _, c := range []struct {
		text kind.Text
		want string
	}{
		{kind.Text{Field: "OUT", Value: "shop-assets"}, "shop-assets"},
		{kind.Text{Field: "OUT", Value: "https://shop-assets.s3.amazonaws.com/a"}, "shop-assets"},
		{kind.Text{Field: "OUT", Value: "shop-assets.old"}, "shop-assets.old"},
		{kind.Text{Field: "OUT", Value: "shop-assets-2 my-shop-assets"}, ""},
		{kind.Text{Field: "OUT", Value: `{"a":"shop-jobs","b":"arn:aws:s3:::reports/x"}`}, "shop-jobs reports"},
		{kind.Text{Field: "OUT", Value: `"#!/bin/sh\nshop-jobs"`}, "shop-jobs"},
		{kind.Text{Field: "OUT", Value: "arn:aws:sns:here:1:shop-jobs"}, ""},
		{kind.Text{Field: "MODE", Value: "orders"}, ""},
		{kind.Text{Field: "TABLE_NAME", Value: "orders"}, "orders"},
		{kind.Text{Field: "OUT", Value: "s3://reports/daily"}, "reports"},
		{kind.Text{Field: "OUT", Value: "year-end"}, "?year-end"},
		{kind.Text{Field: "OUT", Value: "%22" + groupID + "%22"}, groupID},
		{kind.Text{Field: "OUT", Value: "copy-of-" + strings.ToUpper(groupID) + "_2"}, groupID},
		{kind.Text{Field: "OUT", Value: "vol-0123456789abcdef0 sg-01234567 ami-0a1b2c3d"}, ""},
		{kind.Text{Field: "OUT", Value: "198.51.100.7/32"}, "i-0a1b2c3d"},
		{kind.Text{Field: "OUT", Value: "198.51.100.70 10.0.1.5"}, ""},
		{kind.Text{Field: "Policy", Value: `"arn:aws:s3:::reports/*"`, Policy: true}, "~reports"},
		{kind.Text{Field: "Policy", Value: `"arn:aws:s3:::reports*" shop-jobs`, Policy: true}, "?reports"},
		{kind.Text{Field: "Policy", Value: `"arn:aws:s3:::shop-*/*"`, Policy: true}, "?shop-assets ?shop-assets.old"},
		{kind.Text{Field: "Policy", Value: `"arn:aws:dynamodb:*:*:table/orders/index/*"`, Policy: true}, "?orders"},
		{kind.Text{Field: "Policy", Value: `"arn:aws:dynamodb:there:*:table/orders"`, Policy: true}, ""},
		{kind.Text{Field: "Policy", Value: `"arn:aws:s3:::*" "arn:aws:s3:::*/*" "arn:aws:dynamodb:*:*:table/*" "arn:*"`, Policy: true}, ""},
		{kind.Text{Field: "Policy", Value: `"arn:aws:ec2:*:*:security-group/` + groupID + `"`, Policy: true}, "~" + groupID},
		{kind.Text{Field: "Description", Value: "for shop-jobs", Undeclared: true}, "?shop-jobs"},
		{kind.Text{Field: "Name", Value: "shop-jobs", Undeclared: true, Plain: kind.Never}, ""},
		{kind.Text{Field: "Role", Value: "year-end shop-jobs", Undeclared: true, Uses: []string{"iam-role"}}, "year-end ?shop-jobs"},
	} {
		links := sample().LinksOf(resource("lambda-function", "f", ""), []kind.Text{c.text})
		if found(links) != c.want {
			t.Errorf("%s=%q mentions %q, want %q", c.text.Field, c.text.Value, found(links), c.want)
		}
		for _, link := range links {
			if link.Why != "{a} names {b} in "+c.text.Field {
				t.Errorf("%q gives the link %+v", c.text.Value, link)
			}
		}
	}
}

func TestOnlyWhatIsUniqueIsMeantFromAnotherRegion(t *testing.T) {
	far := resource("lambda-function", "f", "")
	far.Region = "there"
	links := sample().LinksOf(far, []kind.Text{{Field: "OUT", Value: "shop-jobs shop-assets 198.51.100.7 " + groupID}})
	if want := groupID + " shop-assets i-0a1b2c3d"; found(links) != want {
		t.Errorf("it mentions %q, want %q", found(links), want)
	}
}

func TestAPrivateAddressIsMeantInItsVPCAndItsZones(t *testing.T) {
	zone := resource("hosted-zone", "Z1", "")
	zone.Networks = []string{"vpc-1"}
	inZone := func(id string) *graph.Resource {
		record := resource("dns-record", id+"/db/A", "")
		record.Links = []graph.Link{{Relation: graph.PartOf, To: graph.Ref{Kind: "hosted-zone", ID: id}}}
		return record
	}
	inVPC := func(id string) *graph.Resource {
		function := resource("lambda-function", "in "+id, "")
		function.VPC = id
		return function
	}
	options, template, user := resource("dhcp-options", "dopt-1", ""), resource("launch-template", "lt-1", ""), inVPC("vpc-1")
	user.Links, template.Links = []graph.Link{{To: graph.Ref{ID: options.ID}}}, []graph.Link{{To: graph.Ref{ID: user.ID}}}
	for from, want := range map[*graph.Resource]int{inZone("Z1"): 1, inZone("Z2"): 0, inVPC("vpc-1"): 1, inVPC("vpc-2"): 0,
		options: 1, template: 1} {
		if links := sample(zone, user).LinksOf(from, []kind.Text{{Field: "Value", Value: "10.0.1.5"}}); len(links) != want {
			t.Errorf("%s mentions %q", from.ID, found(links))
		}
	}
}

func TestATagNamesWhatItDoesNotMerelyLabel(t *testing.T) {
	labelled := resource("sqs-queue", "shop-mail", "arn:aws:sqs:here:1:shop-mail", "shop-mail")
	labelled.Tags = map[string]string{"app": "shop-mail"}
	for tag, want := range map[[2]string]string{
		{"Standby", groupID}: "?" + groupID, {"Name", "for " + groupID}: "?" + groupID, {groupID, "yes"}: "?" + groupID,
		{"app", "shop-jobs"}: "?shop-jobs", {"app", "shop-mail"}: "", {"app", "orders"}: "",
		{"Name", "shop-jobs"}: "", {"Queue", "shop-jobs"}: "?shop-jobs", {"aws:backup:source", groupID}: "",
	} {
		from := resource("volume", "vol-1", "")
		from.Tags = map[string]string{tag[0]: tag[1]}
		if got := found(sample(labelled).LinksOf(from, nil)); got != want {
			t.Errorf("the tag %s=%s mentions %q, want %q", tag[0], tag[1], got, want)
		}
	}
}

func TestATagNamesEvenWhatBlocksItsResource(t *testing.T) {
	vpc, group := resource("vpc", "vpc-0a1b2c3d", ""), resource("security-group", "sg-0a1b2c3e", "")
	vpc.Tags = map[string]string{"quarantine": group.ID}
	group.Links = []graph.Link{{Relation: graph.Blocks, To: graph.Ref{Kind: "vpc", ID: vpc.ID}}}
	if got := found(sample(vpc, group).LinksOf(vpc, nil)); got != "?"+group.ID {
		t.Errorf("it mentions %q", got)
	}
}

func TestADeclaredLinkNeedsNoWeakOne(t *testing.T) {
	from := resource("launch-template", "lt-1", "")
	from.Links = []graph.Link{{Relation: graph.Uses, To: graph.Ref{Kind: "security-group", ID: groupID}}}
	if links := sample().LinksOf(from, []kind.Text{{Field: "Groups", Value: groupID, Undeclared: true}}); len(links) > 0 {
		t.Errorf("it mentions %q", found(links))
	}
}

func FuzzSearch(f *testing.F) {
	f.Add(`arn:aws:s3:::reports/x, shop-assets.old\nsg-0123`)
	search := sample()
	f.Fuzz(func(t *testing.T, text string) {
		search.eachName(text, func(h hit) {
			if !strings.HasPrefix(text[h.at:], h.name) || len(h.namesakes) == 0 {
				t.Errorf("found %q at %d of %q", h.name, h.at, text)
			}
		})
		links := search.LinksOf(resource("lambda-function", "f", ""), []kind.Text{{Value: text + groupID + " shop-jobs"}})
		if words := strings.Fields(found(links)); !slices.Contains(words, "shop-jobs") || !slices.Contains(words, groupID) {
			t.Errorf("a name is missed after %q", text)
		}
	})
}

// BenchmarkSearch reads texts that begin a known name at every word. The speed is the same at each size.
func BenchmarkSearch(b *testing.B) {
	for _, repeats := range []int{3_000, 300_000} {
		text := kind.Text{Value: strings.Repeat(`arn:aws:s3:::shop shop-assets.ol "orders" sg-0123456789abcdef1 `, repeats)}
		b.Run(fmt.Sprint(len(text.Value)), func(b *testing.B) {
			search, from := sample(), resource("lambda-function", "f", "")
			b.SetBytes(int64(len(text.Value)))
			for b.Loop() {
				search.LinksOf(from, []kind.Text{text})
			}
		})
	}
}

func TestAPatternFindsItsFewAmongMany(t *testing.T) {
	var queues []*graph.Resource
	for i := range 3 * fewCandidates {
		name := fmt.Sprintf("q%d-jobs", i)
		queues = append(queues, resource("sqs-queue", name, "arn:aws:sqs:here:1:"+name))
	}
	search := sample(queues...)
	for pattern, want := range map[string]string{
		"*:*:q17-*":      "?q17-jobs",
		"here:1:q?17-j*": "?q117-jobs ?q217-jobs ?q317-jobs ?q417-jobs ?q517-jobs",
		"*:*:q*-jobs":    "", // too many
		"*:*:*jobsarn*":  "", // the end of one ARN and the start of the next
	} {
		policy := kind.Text{Value: `"arn:aws:sqs:` + pattern + `"`, Policy: true}
		if got := found(search.LinksOf(resource("iam-role", "r", ""), []kind.Text{policy})); got != want {
			t.Errorf("%s finds %q, and not %q", pattern, got, want)
		}
	}
}
