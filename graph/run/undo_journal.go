package run

import (
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// past is what one run did to one resource, and how much of that has been undone.
type past struct {
	action   graph.Action // Delete, Park, or Lift if the run only lifted its protection
	was      *graph.Resource
	at       time.Time
	snapshot string          // the name of its final snapshot
	unnamed  bool            // a snapshot was taken, and the journal does not say what it is called
	writes   int             // how many writes to it AWS may have carried out, fully or partly
	lifted   bool            // the run tried to lift its deletion protection
	sure     bool            // AWS accepted the delete or the park
	after    *graph.Resource // the resource just after a park
	parking  *past           // the park that switched it off before its delete; nil once it is woken
	strands  string          // see Promise.Strands
	address  string          // in a Terraform state

	back   bool            // it has been restored, mended or woken
	closed bool            // it was restored out of service, and has not been opened yet
	made   *graph.Resource // the copy that a restore made; calls is how many of the restore's calls succeeded
	calls  int
	woken  *past // the former value of parking, once the copy has been woken
	// unchecked means that the undo that restored it was killed before comparing the copy with the journal.
	unchecked bool
	// unanswered is the time of a restore call whose result is not in the journal. before has the ids of the kind that existed earlier.
	unanswered time.Time
	before     []string
}

func (p *past) undone() bool { return p.back && !p.closed && p.parking == nil }

type pasts struct {
	all   []*past
	byKey map[graph.Key]*past
}

// pastOf reads the journals of a run, of the earlier runs that it resumed, and of any undos of them.
func pastOf(run PastRun, all []PastRun) []*past {
	found := pasts{byKey: map[graph.Key]*past{}}
	job := run.WithResumed(all)
	for _, part := range job {
		for _, e := range part.Entries {
			found.note(e)
		}
		found.notePlan(part.Plan)
	}
	found.reachBack(run, all)
	for _, later := range undosOf(job, all) {
		found.noteUndo(later.Entries)
		found.noteChecks(later)
	}
	return found.all
}

func (found *pasts) note(e Entry) {
	action := e.Action
	if action == graph.GiveUp {
		action = graph.Delete
	}
	if action != graph.Delete && action != graph.Park && action != graph.Lift {
		return
	}
	for _, was := range e.Was {
		if was != nil && !was.Deleting {
			found.remember(was, action, e.Time)
		}
	}
	p := found.byKey[e.Item.Key]
	switch {
	case p == nil:
	case e.Event == eventBefore:
		p.writes, p.lifted = p.writes+1, p.lifted || action == graph.Lift
		if action == graph.Delete {
			p.snapshot, p.unnamed = e.Item.SnapshotName, e.Snapshot && e.Item.SnapshotName == ""
		}
	case e.Refused:
		p.writes--
	case action != graph.Lift:
		p.sure, p.after = p.sure || e.Error == "", e.Now
	}
}

// remember saves the resource's last description from before the first write to it.
func (found *pasts) remember(was *graph.Resource, action graph.Action, at time.Time) {
	p := found.byKey[was.Key]
	if p == nil {
		p = &past{}
		found.byKey[was.Key], found.all = p, append(found.all, p)
	}
	if p.writes == 0 {
		p.was = was
	}
	if p.action != graph.Delete {
		p.action = action
	}
	p.at = at
}

// notePlan copies from a run's plan the fields that its journal entries lack.
func (found *pasts) notePlan(reviewed *plan.Plan) {
	if reviewed == nil {
		return
	}
	for _, s := range reviewed.Steps {
		for _, part := range append([]plan.Part{{Item: s.Item, Promise: s.Promise}}, s.Takes...) {
			if p := found.byKey[part.Key]; p != nil && s.Action != graph.Lift {
				p.strands, p.address = part.Strands, part.Address
			}
		}
	}
}

// reachBack finds the original park of each resource that was already parked before the run. Its journal has the sizes to wake to.
func (found *pasts) reachBack(run PastRun, all []PastRun) {
	wanting := map[graph.Key]*past{}
	for _, p := range found.all {
		if p.foundParked() {
			wanting[p.was.Key] = p
		}
	}
	at := slices.IndexFunc(all, func(other PastRun) bool { return other.Name == run.Name })
	for i := at - 1; i >= 0 && len(wanting) > 0; i-- {
		if !all[i].mayHaveParked(wanting) {
			continue
		}
		earlier := pasts{byKey: map[graph.Key]*past{}}
		for _, e := range all[i].whole().Entries {
			if e.Action == graph.Park && wanting[e.Item.Key] != nil {
				earlier.note(e)
			}
		}
		if len(earlier.all) == 0 {
			continue
		}
		for _, later := range undosOf(all[i:i+1], all) {
			earlier.noteUndo(later.Entries)
		}
		for _, parking := range earlier.all {
			p := wanting[parking.was.Key]
			switch {
			case parking.back:
			case p.action == graph.Park:
				p.was = parking.was
			default:
				p.parking = parking
			}
			if parking.back || !parking.foundParked() {
				delete(wanting, p.was.Key)
			}
		}
	}
}

// mayHaveParked reports whether the run must be read to learn if it parked any of the resources.
func (run PastRun) mayHaveParked(resources map[graph.Key]*past) bool {
	if run.Unread == nil || run.Plan == nil {
		return true
	}
	if run.Plan.Purpose() != graph.Park {
		return false
	}
	for key := range resources {
		if run.Unread.MayPlan(key.ID) {
			return true
		}
	}
	return false
}

func (p *past) foundParked() bool {
	_, tagged := p.was.Tags[graph.ParkTag]
	return p.action != graph.Lift && tagged && !p.was.Running
}

func (found *pasts) noteUndo(entries []Entry) {
	listed := map[graph.Key][]string{}
	for _, e := range entries {
		place := e.Item.Place()
		p := found.byKey[e.Item.Key]
		succeeded := e.Event == eventAfter && e.Error == ""
		switch {
		case e.Event == eventListed:
			listed[place] = e.Listed
		case p == nil:
		case e.Action == graph.Open:
			p.closed = p.closed && !succeeded
		case e.Action == graph.Wake && p.action != graph.Park:
			if succeeded {
				p.woken, p.parking = p.parking, nil
			}
		case e.Action != graph.Restore:
			p.back = p.back || succeeded
			if succeeded {
				p.parking = nil // the delete was mended, so the resource is still parked
			}
		default:
			p.noteRestore(e, listed[place])
		}
	}
}

func (p *past) noteRestore(e Entry, listed []string) {
	p.closed = p.closed || e.Closed
	switch {
	case e.Event == eventBefore && p.made == nil && p.unanswered.IsZero():
		p.unanswered, p.before = e.Time, listed
	case e.Event == eventMade && e.Now != nil:
		p.made, p.calls = e.Now, e.Calls
	case e.Event == eventAfter && e.Error == "":
		p.back = true
		// The restore found the resource already there, so there is no copy to open or wake.
		if p.made == nil {
			p.closed, p.parking = false, nil
		}
	case e.Event == eventAfter && e.Refused:
		p.unanswered = time.Time{}
	}
}

// renamesIn collects the new ids from every undo in an account, since one run's resources may refer to those of another run.
func renamesIn(all []PastRun, account string) renames {
	renamed := newRenames()
	for _, run := range all {
		if run.Account != account {
			continue
		}
		for _, c := range run.copies() {
			renamed.add(c.Of, c.Renamed)
		}
	}
	return renamed
}

// madeIn returns the ids that earlier undos are known to have created, so that none is mistaken for an unanswered call's result.
func madeIn(all []PastRun) map[string]bool {
	made := map[string]bool{}
	for _, run := range all {
		for _, c := range run.copies() {
			if c.ID != "" {
				made[c.ID] = true
			}
		}
	}
	return made
}
