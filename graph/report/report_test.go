package report

import (
	"encoding/csv"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"unsnarl/graph"
)

func account(resources ...*graph.Resource) *graph.Graph {
	for _, r := range resources {
		r.Account, r.Region, r.Kind = "1", "r", "box"
	}
	return graph.Build(graph.Inventory{
		Taken: time.Now(), Accounts: []graph.Account{{ID: "1", Regions: []string{"r"}}},
		Kinds: []graph.Kind{{Name: "box", Noun: "box", Verb: "delete"}}, Resources: resources,
	}.AllListed(), graph.Settings{})
}

func TestOnlyWhatIsAbandonedIsGreenAndWaitingIsNoError(t *testing.T) {
	loose, busy := &graph.OrphanRule{Reason: "it is loose"}, &graph.Activity{State: graph.Active}
	for name, test := range map[string]struct {
		resource graph.Resource
		held     graph.Relation
		want     string
		mood     Mood
	}{
		"nothing known": {want: "no blocker", mood: Neutral},
		"an orphan":     {resource: graph.Resource{Usage: graph.Usage{OrphanRule: loose}}, want: "orphan", mood: Go},
		"running":       {resource: graph.Resource{Usage: graph.Usage{Running: true}}, want: "running", mood: Alive},
		"with traffic":  {resource: graph.Resource{Usage: graph.Usage{OrphanRule: loose, Activity: busy}}, want: "active", mood: Alive},
		"used":          {held: graph.Uses, want: "in use", mood: Alive},
		"waiting":       {held: graph.Blocks, want: "1 blocker", mood: Neutral},
		"held from outside": {resource: graph.Resource{Deletion: graph.Deletion{Holders: []graph.Holder{{ID: "x", Reason: "x"}}}},
			want: "blocked", mood: Trouble},
	} {
		test.resource.ID = "a"
		other := &graph.Resource{Key: graph.Key{ID: "b"}}
		if test.held != "" {
			other.Links = []graph.Link{{Relation: test.held, To: graph.Ref{ID: "a"}}}
		}
		got := StandingOf(account(&test.resource, other).Nodes[0])
		if got.Short() != test.want || got.Mood != test.mood {
			t.Errorf("%s: got %+v, want %q", name, got, test.want)
		}
	}
}

func TestAnUnknownPriceIsNeverNothing(t *testing.T) {
	g := account(&graph.Resource{Key: graph.Key{ID: "a"}, Unpriced: true}, &graph.Resource{Key: graph.Key{ID: "b"}, Monthly: 12})
	var sheet, table strings.Builder
	if WriteCSV(&sheet, Rows(g.Nodes[:1])) != nil || WriteMarkdown(&table, Rows(g.Nodes[:1])) != nil {
		t.Fatal("a table could not be written")
	}
	for got, want := range map[string]string{
		PriceOf(g.Nodes[0]).Short(): "?", Totals(g.Nodes): "$12/mo + ? (1 with no price)", sheet.String(): ",,false,", table.String(): "| ? |",
	} {
		if !strings.Contains(got, want) || strings.Contains(got, "0.00") {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnyNameStaysOneCellOfText(t *testing.T) {
	names := rapid.StringOf(rapid.RuneFrom([]rune("a1 =+-@|\\,;\"\t\r\n\x1b")))
	rapid.Check(t, func(t *rapid.T) {
		rows := Rows(account(&graph.Resource{Key: graph.Key{ID: "a"}, Name: names.Draw(t, "name")}).Nodes)
		var sheet, table strings.Builder
		if WriteCSV(&sheet, rows) != nil || WriteMarkdown(&table, rows) != nil {
			t.Fatal("a table could not be written")
		}
		cells, err := csv.NewReader(strings.NewReader(sheet.String())).ReadAll()
		if err != nil || len(cells) != 2 || strings.IndexAny(strings.TrimSpace(cells[1][1]), "=+-@") == 0 {
			t.Fatalf("%q (%v)", cells, err)
		}
		lines := strings.Split(strings.NewReplacer(`\\`, "", `\|`, "").Replace(strings.TrimSpace(table.String())), "\n")
		if len(lines) != 3 || strings.Count(lines[2], "|") != strings.Count(lines[0], "|") {
			t.Fatalf("%q", table.String())
		}
	})
}

func TestASparklineShowsWorkAndNotNoise(t *testing.T) {
	days := []float64{0, 0.1, 0.2, 0.4}
	for state, want := range map[graph.Use]string{graph.Active: "▁▃▅█", graph.Inactive: "▁▁▁▁"} {
		if got := Sparkline(&graph.Activity{State: state, Daily: days}); got != want {
			t.Errorf("%s: got %s, want %s", state, got, want)
		}
	}
}
