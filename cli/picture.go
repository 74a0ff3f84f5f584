package cli

import (
	"fmt"
	"strings"
	"unicode"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/text"
)

// picture is a directed graph to draw. An arrow leads from a resource that is deleted first to the one that it unblocks.
type picture struct {
	labels []string
	arrows []arrow
}

type arrow struct {
	from, to int
	label    string
}

func treePicture(roots []*graph.Node) picture {
	var pic picture
	at := map[*graph.Node]int{}
	var nodes []*graph.Node
	place := func(n *graph.Node) int {
		if _, ok := at[n]; !ok {
			at[n], nodes = len(nodes), append(nodes, n)
			pic.labels = append(pic.labels, fmt.Sprintf("%s (%s)", n.Title(), n.State))
		}
		return at[n]
	}
	for _, n := range roots {
		place(n)
	}
	relations := map[graph.Relation]string{graph.Blocks: "blocks", graph.PartOf: "part of", graph.Manages: "managed by"}
	for i := 0; i < len(nodes); i++ {
		for _, c := range nodes[i].Children {
			pic.arrows = append(pic.arrows, arrow{place(c.Node), i, relations[c.Edge.Relation]})
		}
	}
	return pic
}

func planPicture(plan *plan.Plan) picture {
	var pic picture
	removes, lifts := map[graph.Key]int{}, map[graph.Key]int{}
	for i, step := range plan.Steps {
		pic.labels = append(pic.labels, fmt.Sprintf("%d. %s", i+1, step.Sentence()))
		drawn := map[int]bool{}
		for _, key := range step.After {
			if from := removes[key]; !drawn[from] {
				drawn[from], pic.arrows = true, append(pic.arrows, arrow{from: from, to: i})
			}
		}
		for _, key := range step.Lifts {
			pic.arrows = append(pic.arrows, arrow{from: lifts[key], to: i})
		}
		if step.Action == graph.Lift {
			lifts[step.Key] = i
			continue
		}
		removes[step.Key] = i
		for _, part := range step.Takes {
			removes[part.Key] = i
		}
	}
	for _, h := range plan.Held {
		pic.labels = append(pic.labels, "held back: "+h.Title)
	}
	return pic
}

func (p *page) draw(format string, pic picture) {
	if format == "mermaid" {
		p.linef("flowchart LR")
		for i, label := range pic.labels {
			p.linef(`  n%d["%s"]`, i, mermaidText(label))
		}
		for _, a := range pic.arrows {
			p.linef("  n%d -->%s n%d", a.from, strings.TrimSuffix("|"+a.label+"|", "||"), a.to)
		}
		return
	}
	p.linef("digraph unsnarl {")
	p.linef("  rankdir=LR;")
	p.linef("  node [shape=box];")
	for i, label := range pic.labels {
		p.linef(`  n%d [label="%s"];`, i, dotText.Replace(text.Clean(label)))
	}
	for _, a := range pic.arrows {
		p.linef(`  n%d -> n%d [label="%s"];`, a.from, a.to, a.label)
	}
	p.linef("}")
}

var dotText = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// mermaidText escapes as entities every character that Mermaid could read as syntax, Markdown or HTML.
func mermaidText(label string) string {
	var b strings.Builder
	for _, r := range text.Clean(label) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -./:,()", r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "#%d;", r)
		}
	}
	return b.String()
}
