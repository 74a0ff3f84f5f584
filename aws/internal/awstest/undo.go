package awstest

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

// Record carries out a plan with a journal of its own, and keeps that for an undo. It returns the run's name.
func (w *World) Record(plan *plan.Plan, r func(*plan.Plan) run.Receipt) (string, run.Receipt) {
	w.T.Helper()
	before := len(w.Journal.Entries)
	receipt := r(plan)
	name := fmt.Sprint("run-", len(w.Runs)+1)
	w.Runs = append(w.Runs, run.PastRun{Name: name, Account: plan.Account, Undoes: plan.Undoes, Plan: plan, Time: time.Now(),
		Entries: w.reread(w.Journal.Entries[before:])})
	return name, receipt
}

// reread puts entries through JSON, as a journal on disk does.
func (w *World) reread(entries []run.Entry) []run.Entry {
	var read []run.Entry
	err := json.Unmarshal(Must(json.Marshal(entries))(w.T), &read)
	if err != nil {
		w.T.Fatal(err)
	}
	return read
}

// PlanUndo plans the undo of a run that Record made.
func (w *World) PlanUndo(name string, only ...string) *plan.Plan {
	w.T.Helper()
	at := slices.IndexFunc(w.Runs, func(run run.PastRun) bool { return run.Name == name })
	job := Must(run.PlanUndo(w.T.Context(), w.Session, w.Settings, w.Runs[at], w.Runs, only...))(w.T)
	if w.undos == nil {
		w.undos = map[*plan.Plan]run.Job{}
	}
	w.undos[job.Plan] = job
	return job.Plan
}

// Undo undoes a run, and returns the receipt even if steps failed.
func (w *World) Undo(name string, only ...string) run.Receipt {
	w.T.Helper()
	plan := w.PlanUndo(name, only...)
	if len(plan.Steps) == 0 {
		return run.ReceiptOf(plan)
	}
	_, receipt := w.Record(plan, w.Run)
	return receipt
}

// wantWhole fails the test for each step that did not go through.
func (w *World) wantWhole(r run.Receipt) {
	w.T.Helper()
	for _, left := range slices.Concat(r.Failed, r.InFlight, r.Skipped) {
		w.T.Errorf("%s: %s", left.Title, left.Reason)
	}
	for _, held := range r.Kept {
		w.T.Errorf("%s is held back: %s", held.Title, held.Reason)
	}
}

// RoundTrip deletes an order, undoes the delete, and returns the undo's receipt. Everything that the review promised must be back
// as it was, apart from ids, times and the fields in ignore (at any depth). Each field in ignore must really differ.
func (w *World) RoundTrip(o Order, ignore ...string) run.Receipt {
	w.T.Helper()
	p := w.Plan(o)
	name, deleted := w.Record(p, w.Run)
	w.wantWhole(deleted)
	receipt := w.Undo(name)
	w.wantWhole(receipt)
	if len(receipt.Restored) == 0 {
		w.T.Errorf("nothing was restored; for good: %v", receipt.Lost)
	}
	for _, s := range p.Steps {
		lost := slices.IndexFunc(receipt.Lost, func(h plan.Hold) bool { return h.Key == s.Key })
		if lost >= 0 && s.Reversal != graph.ForGood {
			w.T.Errorf("the review said %q of %s, and then: %s", s.Reversal, s.Title, receipt.Lost[lost].Reason)
		}
	}
	excused := excuses{names: ignore, used: map[string]bool{}}
	w.wantAsItWas(name, excused)
	w.wantReadBack(receipt, excused)
	if needless := val.Where(ignore, func(field string) bool { return !excused.used[field] }); !w.T.Failed() && len(needless) > 0 {
		w.T.Errorf("do not ignore %v: each is the same in the copy, or its kind says that it differs", needless)
	}
	if again := w.PlanUndo(name); !w.T.Failed() && len(again.Steps) > 0 {
		w.T.Errorf("a second undo would %s", again.Steps[0].Sentence())
	}
	return receipt
}

// excuses holds the names of the fields that a test lets differ, and notes those that did.
type excuses struct {
	names []string
	used  map[string]bool
}

func (e excuses) cover(path string) bool {
	covering := val.Where(e.names, func(name string) bool { return slices.Contains(strings.Split(path, "."), name) })
	for _, name := range covering {
		e.used[name] = true
	}
	return len(covering) > 0
}

// wantReadBack fails the test for each difference that the undo itself found.
func (w *World) wantReadBack(r run.Receipt, excused excuses) {
	w.T.Helper()
	for _, back := range r.Restored {
		for _, field := range back.Differs {
			if !excused.cover(field) {
				w.T.Errorf("the undo found that %s of %s differs; it lacks %s", field, back.Title, back.Lacks)
			}
		}
		if strings.Contains(back.Lacks, "a check of its settings") {
			w.T.Errorf("%s lacks %s", back.Title, back.Lacks)
		}
	}
}

// WantAsItWas compares all that the undos of a run have restored with the run's journal.
func (w *World) WantAsItWas(name string) {
	w.T.Helper()
	w.wantAsItWas(name, excuses{})
}

func (w *World) wantAsItWas(name string, excused excuses) {
	w.T.Helper()
	was, made, renamed := map[graph.Key]*graph.Resource{}, map[graph.Key]*graph.Resource{}, map[string]string{}
	for _, run := range w.Runs {
		for _, e := range run.Entries {
			for _, r := range e.Was {
				if run.Name == name && was[r.Key] == nil {
					was[r.Key] = r
				}
			}
			if run.Undoes == name && e.Event == "after" && e.Now != nil {
				made[e.Item.Key] = e.Now
				maps.Copy(renamed, e.Renamed)
			}
		}
	}
	var swaps []string
	for _, old := range slices.SortedFunc(maps.Keys(renamed), func(a, b string) int { return len(b) - len(a) }) {
		swaps = append(swaps, old, renamed[old])
	}
	carry := strings.NewReplacer(swaps...)
	for _, key := range slices.SortedFunc(maps.Keys(made), graph.Key.Compare) {
		found := w.Session.Inspect(w.T.Context(), []*graph.Resource{made[key]}, graph.DetailsFor(!was[key].LateForSnapshot))
		if len(found) == 0 {
			w.T.Errorf("%s %s was restored as %s, which is not found", key.Kind, key.ID, made[key].ID)
			continue
		}
		ignore := val.Map(kind.Named(key.Kind).Info().Differs, func(name string) string { return val.Tail(name, ".") })
		before, after := w.fields(was[key], carry, ignore), w.fields(found[0], strings.NewReplacer(), ignore)
		for _, path := range slices.Sorted(maps.Keys(union(before, after))) {
			if before[path] != after[path] && !excused.cover(path) {
				w.T.Errorf("%s %s: %s was %q, and is %q", key.Kind, key.ID, path, before[path], after[path])
			}
		}
	}
}

func union(a, b map[string]string) map[string]string {
	all := maps.Clone(a)
	maps.Copy(all, b)
	return all
}

// fields flattens a description to the sorted values at each path, so that the order of a list makes no difference.
func (w *World) fields(r *graph.Resource, carry *strings.Replacer, ignore []string) map[string]string {
	var tree any
	err := json.Unmarshal([]byte(carry.Replace(string(r.Raw))), &tree)
	if err != nil {
		w.T.Fatalf("%s %s: %v", r.Kind, r.ID, err)
	}
	values := map[string][]string{}
	flatten("", tree, slices.Concat(ignore, []string{"Tags", "TagList", "TagSet"}), values)
	flat := map[string]string{}
	for path, all := range values {
		slices.Sort(all)
		flat[path] = strings.Join(all, ", ")
	}
	for key, value := range r.Tags {
		if !strings.HasPrefix(key, "aws:") {
			flat["the tag "+key] = "=" + value
		}
	}
	return flat
}

func flatten(path string, value any, ignore []string, into map[string][]string) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			if !slices.Contains(ignore, key) {
				flatten(path+"."+key, inner, ignore, into)
			}
		}
	case []any:
		for _, inner := range value {
			flatten(path, inner, ignore, into)
		}
	case nil:
	default:
		words := fmt.Sprint(value)
		_, notTime := time.Parse(time.RFC3339Nano, words)
		if notTime != nil && words != "" && words != "false" {
			into[path] = append(into[path], words)
		}
	}
}

// ParkAndWake parks an order, passes the parked account's graph to check, and wakes it. Every resource must be tagged,
// and switched off if it can be. Afterwards each must run as before, with its own tags.
func (w *World) ParkAndWake(o Order, check func(*graph.Graph)) {
	w.T.Helper()
	before, plan := w.PlanIn(w.Scan(), o.Parking(14))
	name, receipt := w.Record(plan, w.Run)
	w.wantWhole(receipt)
	parked := w.inspected(plan)
	for _, s := range plan.Steps {
		n := parked.Node(s.Key)
		if n == nil || n.Info.Taggable && !n.Parked() || n.Info.Parks && n.Woke() != "" {
			w.T.Errorf("%s is not parked: %+v", s.Title, n)
		}
	}
	if check != nil {
		check(parked)
	}
	w.wantWhole(w.Undo(name))
	after := w.inspected(plan)
	for _, s := range plan.Steps {
		was, n := before.Node(s.Key), after.Node(s.Key)
		if n == nil || n.Running != was.Running || n.Starts != was.Starts || !maps.Equal(n.Tags, was.Tags) {
			w.T.Errorf("%s is not as it was: %+v", s.Title, n)
		}
	}
}

// inspected scans, and reads all the details of a plan's resources.
func (w *World) inspected(p *plan.Plan) *graph.Graph {
	g := w.Scan()
	return g.Inspected(w.T.Context(), w.Session, plan.Touched(g, p), graph.ForReview)
}
