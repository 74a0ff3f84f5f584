package run

import (
	"slices"
	"testing"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// shelved is a journal that notes when it is read.
type shelved struct {
	run  PastRun
	read map[string]bool
}

func (s shelved) Whole() PastRun {
	s.read[s.run.Name] = true
	return s.run
}

func (s shelved) Copies() []Copy { return s.run.copies() }

func (s shelved) MayPlan(id string) bool {
	return slices.ContainsFunc(s.run.Plan.Items(), func(item graph.Item) bool { return item.ID == id })
}

func TestAnUndoReadsOnlyTheJournalsThatBearOnIt(t *testing.T) {
	var all []PastRun
	read, wanted := map[string]bool{}, map[string]bool{}
	for i, c := range []struct {
		name, id string
		action   graph.Action
		finished bool
		wanted   bool
	}{
		{"the park of it", "a", graph.Park, true, true},
		{"a park of another", "b", graph.Park, true, false},
		{"a finished delete of the same name", "a", graph.Delete, true, false},
		{"an unfinished delete of another", "b", graph.Delete, false, false},
		{"an undo of another run", "c", graph.Restore, true, false},
		{"the run that it resumed", "a", graph.Delete, false, true},
		{"the run", "a", graph.Delete, true, true},
		{"a later delete", "a", graph.Delete, true, false},
	} {
		item := graph.Item{Key: graph.Key{Kind: "instance", ID: c.id}}
		was := &graph.Resource{Key: item.Key, Tags: map[string]string{graph.ParkTag: "2000-01-01"}}
		was.Running = c.action == graph.Park
		purpose := plan.Plan{}
		switch c.action {
		case graph.Park:
			purpose.Until = "2000-01-01"
		case graph.Restore:
			purpose.Undoes = "an unfinished delete of another"
		}
		outline := PastRun{Name: c.name, Time: time.Unix(int64(i), 0), Undoes: purpose.Undoes, Plan: new(purpose), Finished: c.finished}
		whole := outline
		purpose.Steps = []plan.Step{{Action: c.action, Item: item}}
		whole.Plan, whole.Entries = &purpose, []Entry{{Event: eventBefore, Action: c.action, Item: item, Was: []*graph.Resource{was}}}
		whole.Entries[0].Now, whole.Entries[0].Renamed = was, map[string]string{"was " + c.id: c.id}
		outline.Unread = shelved{whole, read}
		all, wanted[c.name] = append(all, outline), c.wanted
	}
	pasts := pastOf(all[6], all)
	if made, renamed := madeIn(all), renamesIn(all, ""); !made["c"] || renamed.find("was c", "") == nil {
		t.Errorf("the other undo's copy is missed: %v, %v", made, renamed.to)
	}
	if len(pasts) != 1 || pasts[0].writes != 2 || pasts[0].parking == nil {
		t.Errorf("the undo does not see both deletes and the park: %+v", pasts)
	}
	for name := range wanted {
		if read[name] != wanted[name] {
			t.Errorf("%s: read is %t", name, read[name])
		}
	}
}
