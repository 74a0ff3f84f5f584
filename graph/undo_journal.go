package graph

import (
	"maps"
	"slices"
	"time"
)

// The events of a journal's entries.
const (
	eventBefore = "before"
	eventAfter  = "after"
	eventMade   = "made"   // a restore has got some way through its calls
	eventListed = "listed" // what an undo found of a kind before it made any
)

// PastRun is what an undo needs of a journal.
type PastRun struct {
	Name    string
	Account string
	Undoes  string // the run that this one took back, if it is an undo
	Entries []Entry
}

// past is what one run did to one resource, and how far that has been taken back.
type past struct {
	action   Action
	was      *Resource
	at       time.Time
	snapshot string    // the name of its final snapshot
	unnamed  bool      // a snapshot was taken, and the journal does not say what it is called
	sure     bool      // AWS took the call
	after    *Resource // as a park left it

	undone bool
	made   *Resource // as a restore that did not finish left it, after calls of its calls
	calls  int
	// unanswered is when a restore was sent whose answer the journal lacks, and before what there was of its kind until then.
	unanswered time.Time
	before     []string
}

// pastOf reads a run's journal, and those of the undos that have followed it.
func pastOf(run PastRun, all []PastRun) []*past {
	var pasts []*past
	byKey := map[Key]*past{}
	for _, e := range run.Entries {
		if e.Action != Delete && e.Action != GiveUp && e.Action != Park {
			continue
		}
		if e.Event == eventAfter && byKey[e.Item.Key] != nil {
			p := byKey[e.Item.Key]
			p.sure, p.after = p.sure || e.Error == "", e.Now
		}
		for _, was := range e.Was {
			if was == nil || was.Deleting || byKey[was.Key] != nil {
				continue
			}
			p := &past{action: e.Action, was: was, at: e.Time}
			if was.Key == e.Item.Key && e.Snapshot {
				p.snapshot, p.unnamed = e.Item.SnapshotName, e.Item.SnapshotName == ""
			}
			byKey[was.Key], pasts = p, append(pasts, p)
		}
	}
	for _, later := range all {
		if later.Undoes == run.Name && run.Name != "" {
			noteUndo(later.Entries, byKey)
		}
	}
	return pasts
}

// reachBack makes the undo of a second parking wake the resource. That parking found it off, so its sizes are in the first one's journal.
func reachBack(pasts []*past, run PastRun, all []PastRun) {
	again := map[Key]*past{}
	for _, p := range pasts {
		if p.parkedAgain() {
			again[p.was.Key] = p
		}
	}
	at := slices.IndexFunc(all, func(other PastRun) bool { return other.Name == run.Name })
	for i := at - 1; i >= 0 && len(again) > 0; i-- {
		for _, earlier := range pastOf(all[i], all) {
			p := again[earlier.was.Key]
			if p == nil {
				continue
			}
			if earlier.action == Park && !earlier.undone {
				p.was = earlier.was
			}
			if p.was != earlier.was || !p.parkedAgain() {
				delete(again, p.was.Key)
			}
		}
	}
}

func (p *past) parkedAgain() bool {
	_, tagged := p.was.Tags[ParkTag]
	return p.action == Park && tagged && !p.was.Running
}

func noteUndo(entries []Entry, byKey map[Key]*past) {
	listed := map[Key][]string{}
	for _, e := range entries {
		place := e.Item.place()
		p := byKey[e.Item.Key]
		switch {
		case e.Event == eventListed:
			listed[place] = e.Listed
		case p == nil:
		case e.Event == eventBefore && p.made == nil && p.unanswered.IsZero():
			p.unanswered, p.before = e.Time, listed[place]
		case e.Event == eventMade && e.Now != nil:
			p.made, p.calls = e.Now, e.Calls
		case e.Event == eventAfter && e.Error == "":
			p.undone = true
		case e.Event == eventAfter && e.Refused:
			p.unanswered = time.Time{}
		}
	}
}

// renamesIn gathers the new ids that every undo in an account has given out. What one run deleted may name what another did.
func renamesIn(all []PastRun, account string) map[string]string {
	renamed := map[string]string{}
	for _, run := range all {
		for _, e := range run.Entries {
			if run.Account != account {
				break
			}
			for old, now := range renamed {
				latest, again := e.Renamed[now]
				if again {
					renamed[old] = latest
				}
			}
			maps.Copy(renamed, e.Renamed)
		}
	}
	return renamed
}

// madeIn lists the ids of all that undos have made, none of which can be the result of an unanswered call.
func madeIn(all []PastRun) map[string]bool {
	made := map[string]bool{}
	for _, run := range all {
		for _, e := range run.Entries {
			if e.Action == Restore && e.Now != nil {
				made[e.Now.ID] = true
			}
		}
	}
	return made
}

// liftsLeft returns what a run took the protection from, and then did not delete.
func liftsLeft(run PastRun) []Item {
	var lifted []Item
	for _, e := range run.Entries {
		switch {
		case e.Event != eventAfter || e.Error != "":
		case e.Action == Lift:
			lifted = append(lifted, e.Item)
		default:
			lifted = slices.DeleteFunc(lifted, func(item Item) bool { return item.Key == e.Item.Key })
		}
	}
	return lifted
}
