package mention

import (
	"slices"
	"strings"
	"testing"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

func resource(kindName, name, arn string) *graph.Resource {
	return &graph.Resource{Key: graph.Key{Account: "1", Region: "here", Kind: kindName, ID: name}, ARN: arn}
}

func sample() index {
	known := index{map[string][]*graph.Resource{}, names.NewFinder(inWord)}
	for _, r := range []*graph.Resource{
		resource("s3-bucket", "shop-assets", "arn:aws:s3:::shop-assets"),
		resource("s3-bucket", "shop-assets.old", "arn:aws:s3:::shop-assets.old"),
		resource("s3-bucket", "reports", "arn:aws:s3:::reports"),
		resource("dynamodb-table", "orders", "arn:aws:dynamodb:here:1:table/orders"),
		resource("sqs-queue", "shop-jobs", "arn:aws:sqs:here:1:shop-jobs"),
	} {
		known.add(r.ID, r)
		known.add(r.ARN, r)
	}
	return known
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
		{kind.Text{Field: "OUT", Value: "arn:aws:sns:here:1:shop-jobs"}, ""},
		{kind.Text{Field: "MODE", Value: "orders"}, ""},
		{kind.Text{Field: "TABLE_NAME", Value: "orders"}, "orders"},
		{kind.Text{Field: "OUT", Value: "s3://reports/daily"}, "reports"},
		{kind.Text{Field: "Policy", Value: `"arn:aws:s3:::reports/*"`, Policy: true}, "reports"},
		{kind.Text{Field: "Policy", Value: `"arn:aws:s3:::reports*" shop-jobs`, Policy: true}, ""},
	} {
		var found []string
		for _, link := range sample().linksOf(resource("lambda-function", "f", ""), []kind.Text{c.text}) {
			found = append(found, link.To.ID[strings.LastIndexAny(link.To.ID, ":/")+1:])
			if link.Weak != c.text.Policy || link.Why != "{a} names {b} in "+c.text.Field {
				t.Errorf("%q gives the link %+v", c.text.Value, link)
			}
		}
		if strings.Join(found, " ") != c.want {
			t.Errorf("%s=%q mentions %q, want %q", c.text.Field, c.text.Value, found, c.want)
		}
	}
}

func TestAPlainNameMeansWhatIsInTheSameRegion(t *testing.T) {
	far := resource("lambda-function", "f", "")
	far.Region = "there"
	links := sample().linksOf(far, []kind.Text{{Field: "OUT", Value: "shop-jobs shop-assets"}})
	if len(links) != 1 || links[0].To.Kind != "s3-bucket" {
		t.Errorf("want only the bucket, whose name is the same everywhere: %+v", links)
	}
}

func FuzzSearch(f *testing.F) {
	f.Add("arn:aws:s3:::reports/x, shop-assets.old")
	known := sample()
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range known.search(text) {
			if !strings.Contains(text, name) || known.names[name] == nil {
				t.Errorf("found %q in %q", name, text)
			}
		}
		if !slices.Contains(known.search(text+" shop-jobs"), "shop-jobs") {
			t.Errorf("a name is missed after %q", text)
		}
	})
}

// BenchmarkSearch reads a text that begins a known name at every word.
func BenchmarkSearch(b *testing.B) {
	known, text := sample(), strings.Repeat("arn:aws:s3:::shop shop-assets.ol ", 30_000)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		known.search(text)
	}
}
