package run

import (
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/plan"
)

// PastRun is what an undo needs of a journal.
type PastRun struct {
	Name    string
	Time    time.Time
	Account string
	Undoes  string // the name of the run that this one undid, if it is an undo
	Plan    *plan.Plan
	Entries []Entry
	Killed  bool // it has no receipt
	// FewerSettings means that an older release wrote the journal, without some of the settings that an undo now restores.
	FewerSettings bool
	// Finished means that the receipt leaves nothing for a later run to resume.
	Finished bool
	// Unread is set if only the journal's outline has been read. Then Entries is empty, and Plan may lack its steps.
	Unread Unread
}

// Unread is the rest of a journal. Reading a year of journals takes seconds, so an undo reads only those that could bear on it.
type Unread interface {
	// Whole returns the run with its plan and entries.
	Whole() PastRun
	// MayPlan is false only if the run's plan is sure to hold no resource with that id.
	MayPlan(id string) bool
	// Copies returns what the run's entries say of the copies that it restored.
	Copies() []Copy
}

// Copy is what one entry says of a restored resource. Every undo needs these of every other, since resources refer to each other.
type Copy struct {
	Of      graph.Item
	ID      string            // empty if the entry does not give it
	Renamed map[string]string // see Entry.Renamed
}

func (run PastRun) whole() PastRun {
	if run.Unread == nil {
		return run
	}
	return run.Unread.Whole()
}

// Changed reports whether AWS may have carried out any write of the run.
func (run PastRun) Changed() bool {
	writes := 0
	for _, e := range run.Entries {
		switch {
		case e.Event == eventBefore:
			writes++
		case e.Refused:
			writes--
		}
	}
	return writes > 0
}

// WithResumed returns the earlier runs that this run resumed, oldest first, and then the run itself. An undo treats them as one job.
func (run PastRun) WithResumed(all []PastRun) []PastRun {
	job := []PastRun{run.whole()}
	at := slices.IndexFunc(all, func(other PastRun) bool { return other.Name == run.Name })
	for i := at - 1; i >= 0; i-- {
		undone := func(between PastRun) bool { return between.Undoes == all[i].Name }
		if job[0].resumes(all[i]) && !slices.ContainsFunc(all[i:at], undone) {
			job, at = slices.Insert(job, 0, all[i].whole()), i
		}
	}
	return job
}

// retryWithin is how soon a delete must follow an unfinished one to count as resuming it, unless both plans have as many steps.
const retryWithin = 24 * time.Hour

// resumes reports whether this delete continued an unfinished one: it planned nothing new, and worked on a resource that was left.
func (run PastRun) resumes(earlier PastRun) bool {
	if !run.mayResume(earlier) {
		return false
	}
	earlier = earlier.whole()
	if earlier.Plan == nil || len(run.Plan.Steps) != len(earlier.Plan.Steps) && run.Time.Sub(earlier.Time) > retryWithin {
		return false
	}
	left := map[graph.Key]bool{}
	for _, item := range earlier.Plan.Items() {
		left[item.Key] = true
	}
	if slices.ContainsFunc(run.Plan.Steps, func(s plan.Step) bool { _, planned := left[s.Key]; return s.Deletes() && !planned }) {
		return false
	}
	for _, e := range earlier.Entries {
		if e.Event == eventAfter && e.Error == "" && e.Action != graph.Lift {
			delete(left, e.Item.Key)
		}
	}
	return slices.ContainsFunc(run.Entries, func(e Entry) bool { return left[e.Item.Key] })
}

// mayResume is the part of resumes that needs only the earlier run's outline.
func (run PastRun) mayResume(earlier PastRun) bool {
	if !run.deletes() || !earlier.resumable() || run.Account != earlier.Account {
		return false
	}
	return earlier.Unread == nil ||
		!slices.ContainsFunc(run.Plan.Steps, func(s plan.Step) bool { return s.Deletes() && !earlier.Unread.MayPlan(s.ID) })
}

func (run PastRun) deletes() bool { return run.Plan != nil && run.Plan.Purpose() == graph.Delete }

func (run PastRun) resumable() bool { return run.deletes() && !run.Finished }

// undosOf returns the undos that covered any run of a job, including the undo of a later run that resumed it.
func undosOf(job, all []PastRun) []PastRun {
	var undos []PastRun
	inJob := func(run PastRun) bool {
		return slices.ContainsFunc(job, func(part PastRun) bool { return part.Name == run.Name })
	}
	resumable := slices.ContainsFunc(job, PastRun.resumable)
	for _, later := range all {
		if later.Undoes == "" {
			continue
		}
		at := slices.IndexFunc(all, func(run PastRun) bool { return run.Name == later.Undoes })
		if at < 0 || all[at].Time.Before(job[0].Time) {
			continue
		}
		if inJob(all[at]) || resumable && slices.ContainsFunc(all[at].WithResumed(all), inJob) {
			undos = append(undos, later.whole())
		}
	}
	return undos
}

func (run PastRun) copies() []Copy {
	if run.Unread != nil && (run.Undoes != "" || run.Plan == nil) { // a run whose plan is damaged may be an undo
		return run.Unread.Copies()
	}
	var copies []Copy
	for _, e := range run.Entries {
		copies = append(copies, e.Copy())
	}
	return copies
}

// Copy returns what the entry says of a restored resource, which may be nothing.
func (e Entry) Copy() Copy {
	c := Copy{Of: e.Item, Renamed: e.Renamed}
	if e.Action == graph.Restore && e.Now != nil {
		c.ID = e.Now.ID
	}
	return c
}
