package aws_test

import (
	"testing"
	"testing/synctest"

	. "unsnarl/aws/internal/awstest"
	"unsnarl/aws/sim"
	"unsnarl/graph"
)

func TestTheDemoConforms(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := sim.DemoWith(sim.Options{})
		w := NewWorld(t, a.Config())
		g := w.Scan()
		w.Conform(g)
		listed := map[string]bool{}
		for _, n := range g.Nodes {
			if listed[n.ID] = true; !a.Alive()[n.ID] && n.Kind != graph.Unsupported {
				t.Errorf("%s is listed, and does not exist", n.Title())
			}
		}
		for id := range a.Alive() {
			if !listed[id] {
				t.Errorf("%s %s exists, and is not listed", a.Kind(id), id)
			}
		}
		if len(a.Writes()) > 0 {
			t.Errorf("a scan wrote: %v", a.Writes())
		}
	})
}
