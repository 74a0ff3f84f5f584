package idlist

import (
	"fmt"
	"strings"
	"testing"

	"unsnarl/graph"
)

const ours = "012345678901"

func resource(kind, region, id, name, arn string) *graph.Resource {
	return &graph.Resource{Key: graph.Key{Account: ours, Region: region, Kind: kind, ID: id}, Name: name, ARN: arn}
}

// account has scanned two regions, and could not list the addresses of the second.
func account(more ...*graph.Resource) *graph.Graph {
	inv := graph.Inventory{
		Accounts: []graph.Account{{ID: ours, Regions: []string{"us-east-1", "eu-west-1"}}},
		Gaps:     []graph.Gap{{Account: ours, Region: "eu-west-1", Kind: "elastic-ip", Error: "it timed out"}},
		Resources: append(more,
			resource("volume", "us-east-1", volume, "scratch", "arn:aws:ec2:us-east-1:"+ours+":volume/"+volume),
			resource("snapshot", "us-east-1", "snap-0aa11bb22cc33dd04", "vol-0aa11bb22cc33dd09", ""),
			resource("security-group", "us-east-1", "sg-0aa11bb22cc33dd05", "reports", ""),
			resource("db-instance", "us-east-1", "reports", "reports", "arn:aws:rds:us-east-1:"+ours+":db:reports"),
			resource("db-instance", "eu-west-1", "reports", "reports", "arn:aws:rds:eu-west-1:"+ours+":db:reports"),
			resource("log-group", "us-east-1", "/app", "/app", "arn:aws:logs:us-east-1:"+ours+":log-group:/app"),
			resource("s3-bucket", "us-east-1", "2024e10", "2024e10", "arn:aws:s3:::2024e10")),
	}
	for _, name := range strings.Fields("volume snapshot security-group db-instance log-group s3-bucket elastic-ip") {
		inv.Kinds = append(inv.Kinds, graph.Kind{Name: name, Noun: strings.ReplaceAll(name, "-", " ")})
	}
	return graph.Build(inv.AllListed(), graph.Settings{})
}

func outcome(g *graph.Graph, content string) string {
	l, err := Read(strings.NewReader(content))
	var m Matches
	if err == nil {
		m, err = l.Match(g, nil)
	}
	if err != nil {
		return "error" + err.Error()
	}
	var words []string
	for _, n := range m.Nodes {
		words = append(words, n.Kind+" "+n.Region)
	}
	for _, u := range m.Unseen {
		words = append(words, "unseen: "+u.Gap.Error)
	}
	return strings.Join(words, ", ") + strings.Repeat("gone", len(m.Gone))
}

func TestARowMeansOneResourceOrSaysWhyNot(t *testing.T) {
	g, found := account(), "volume us-east-1"
	for content, want := range map[string]string{
		strings.ToUpper(volume) + "\nscratch":                              found,
		"id,kind,region\nreports,DB instance,EU-West-1":                    "db-instance eu-west-1",
		"Identifier,Service,Type,Region\nreports,RDS,DBInstance,us-east-1": "db-instance us-east-1",
		"arn\narn:aws:logs:us-east-1:" + ours + ":log-group:/app:*":        "log-group us-east-1",
		"id,arn\n2.024E+13,arn:aws:s3:::2024e10":                           "s3-bucket us-east-1",
		"id,decision\n" + volume + ",delete\nscratch,":                     found,

		"id,account\nscratch,12345678901":               found,
		"id,account\nscratch,1.23457E+10":               found,
		"id;account\nscratch;1,23457E+10":               found,
		"id;account\nscratch;12.345.678.901,00":         found,
		"id,account\nscratch,1.2E+10":                   "error: line 2: the account \"1.2E+10\" has lost too many digits",
		"id,account\nscratch,1.23457E+11":               "error: line 2: scratch is of account",
		"arn:aws:rds:us-east-1:999999999999:db:reports": "error: line 1: arn:aws:rds:us-east-1:999999999999:db:reports is of account",

		// A row that has gone must not come to mean something else.
		"vol-0aa11bb22cc33dd09": "gone",
		"id,arn\nscratch,arn:aws:rds:us-east-1:" + ours + ":db:scratch":      "gone",
		"id,arn\nreports,arn:aws:nowhere:us-east-1:" + ours + ":job/reports": "unseen: no kind covers",
		"Identifier,Service,Type\nscratch,Nowhere,Job":                       "unseen: no kind covers",
		"id,region\n" + address + ",us-east-1":                               "gone",
		address:                                                              "unseen: it timed out",
		"some-name":                                                          "unseen: it timed out",
		"id,region\nvol-0aa11bb22cc33dd09,ap-south-1":                        "unseen: the region was not scanned",

		"reports":                          "error: line 1: reports is ambiguous: it names 3 resources",
		"/App":                             "error: line 1: /App was not found, and log group /app differs from it only in letter case",
		"id,kind\nreports,table":           "error: line 2: there is no kind",
		"id,kind\n" + volume + ",snapshot": "error: line 2: " + volume + " is of kind volume",
		"id,arn\n" + volume + ",arn:aws:s3:::2024e10":      "error: line 2: the id is " + volume + ", and the ARN is that of",
		"id,decision\n" + volume + ",delete\nscratch,keep": "error: line 3: the decision on volume scratch is keep, but on line 2 it is delete",
	} {
		if got := outcome(g, content); !strings.HasPrefix(got, want) || !strings.Contains(want, ":") && got != want {
			t.Errorf("%q: got %q, want %q", content, got, want)
		}
	}
}

// BenchmarkNames reads and finds 100,000 names, of which half have gone.
func BenchmarkNames(b *testing.B) {
	var resources []*graph.Resource
	content := []byte("id,kind,account,decision\n")
	for i := range 100_000 {
		resources = append(resources, resource("volume", "us-east-1", fmt.Sprintf("vol-%017x", i), fmt.Sprint("disk-", i), ""))
		content = fmt.Appendf(content, "disk-%d,volume,1.23457E+10,delete\n", 2*i)
	}
	g := account(resources...)
	for b.Loop() {
		if gone := strings.Count(outcome(g, string(content)), "gone"); gone != 50_000 {
			b.Fatalf("%d have gone", gone)
		}
	}
}
