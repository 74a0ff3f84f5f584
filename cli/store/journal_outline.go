package store

import (
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
)

// Outline is what a list says of a run, and what tells an undo whether to read the rest. It is small, however large the run was.
type Outline struct {
	Name      string
	Path      string
	Title     string // what the operator chose; empty if the plan cannot be read. See FillForList.
	Time      time.Time
	Account   graph.Account
	Undoes    string // the name of the run that it undid, if it is an undo
	Tally     string // how it ended; empty if it has no receipt
	LastWrite string // the title of the last resource that it wrote to, if it has no receipt
	Problem   string // the damage seen so far. Only Whole is sure to have read every line.
	Size      int64  // of the file, in bytes

	purpose  *plan.Plan // only the fields that give the plan's Purpose; nil if the plan cannot be read
	finished bool
	wrote    bool // there is a sign that it changed something

	whole   *PastRun        // nil until Whole is called
	planned func() []string // see plannedIDs
}

// Outlines returns the outline of every journal, oldest first.
func Outlines() ([]*Outline, error) {
	names, err := JournalNames()
	if err != nil {
		return nil, err
	}
	runs := make([]*Outline, len(names))
	sideBySide(len(names), func(i int) {
		outline, skimmed := skim(names[i])
		if !skimmed {
			outline = ReadRun(names[i]).Outline()
		}
		runs[i] = outline
	})
	// Names are exact only to the second, so sort by time. A journal with an unreadable first line has no time, and sorts by name.
	slices.SortStableFunc(runs, func(a, b *Outline) int {
		if a.Time.IsZero() || b.Time.IsZero() {
			return strings.Compare(a.Name, b.Name)
		}
		return a.Time.Compare(b.Time)
	})
	return runs, nil
}

// checkedBytes is how much a list reads line by line. That takes a few milliseconds.
const checkedBytes = 256 << 10

// FillForList reads what a list shows and an undo does not need: the titles of an earlier release's runs, and any damage in the
// newest journals, up to checkedBytes.
func FillForList(runs []*Outline) {
	left := int64(checkedBytes)
	for i, r := range slices.Backward(runs) {
		if r.Size <= left {
			runs[i], left = ReadRun(r.Name).Outline(), left-r.Size
		}
	}
	sideBySide(len(runs), func(i int) {
		if r := runs[i]; r.Title == "" && r.purpose != nil {
			r.Title = titleFromSteps(r.Name)
		}
	})
}

// mostReaders limits how many journals are in memory at once.
const mostReaders = 4

func sideBySide(count int, read func(i int)) {
	var reading errgroup.Group
	reading.SetLimit(min(runtime.GOMAXPROCS(0), mostReaders))
	for i := range count {
		reading.Go(func() error {
			read(i)
			return nil
		})
	}
	_ = reading.Wait() // no read returns an error
}

// Outline returns the outline of a run that has been read whole.
func (r PastRun) Outline() *Outline {
	o := &Outline{Name: r.Name, Path: r.Path, Title: r.Title, Time: r.Time, Account: r.Account, Undoes: r.Undoes, Problem: r.Problem,
		Size: r.size, finished: finished(r.Receipt), wrote: r.Changed()}
	if r.plan != nil {
		o.purpose = &plan.Plan{Undoes: r.plan.Undoes, Until: r.plan.Until, Tagging: r.plan.Tagging}
	}
	if r.Receipt != nil {
		o.Tally = report.TallyOf(*r.Receipt, len(r.Receipt.Deleted))
	} else if len(r.Entries) > 0 {
		o.LastWrite = r.Entries[len(r.Entries)-1].Item.Title
	}
	return o
}

// MayHaveChanged is PastRun.Changed, but it takes the receipt's word that something was done, to save reading the journal.
func (o *Outline) MayHaveChanged() bool { return o.wrote || ReadRun(o.Name).Changed() }

// Whole reads every line, once, so that an undo plans from the same lines that were checked for damage.
func (o *Outline) Whole() PastRun {
	if o.whole == nil {
		o.whole = new(ReadRun(o.Name))
	}
	return *o.whole
}

// ForUndo returns the run with its lines unread, until the undo asks for them. redescribe upgrades an earlier release's resource.
func (o *Outline) ForUndo(redescribe func(*graph.Resource) *graph.Resource) run.PastRun {
	if o.planned == nil {
		o.planned = sync.OnceValue(func() []string { return plannedIDs(o.Name) })
	}
	whole := sync.OnceValue(func() run.PastRun { return o.Whole().upgraded(redescribe).forUndo() })
	return run.PastRun{Name: o.Name, Time: o.Time, Account: o.Account.ID, Undoes: o.Undoes, Plan: o.purpose, Finished: o.finished,
		Unread: unread{whole, o.planned, sync.OnceValue(func() []run.Copy { return readCopies(o.Name) })}}
}

type unread struct {
	whole   func() run.PastRun
	planned func() []string
	copies  func() []run.Copy
}

func (u unread) Whole() run.PastRun { return u.whole() }

func (u unread) Copies() []run.Copy { return u.copies() }

func (u unread) MayPlan(id string) bool {
	ids := u.planned()
	_, found := slices.BinarySearch(ids, id)
	return found || ids == nil
}
