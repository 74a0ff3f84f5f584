package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

// PastRun is a journal as it was read back.
type PastRun struct {
	Name    string         `json:"name"`
	Path    string         `json:"path"`
	Time    time.Time      `json:"time"`
	Account graph.Account  `json:"account"`
	Entries []graph.Entry  `json:"entries"`
	Receipt *graph.Receipt `json:"receipt"` // nil if the run was killed
	Problem string         `json:"problem,omitempty"`
	Undoes  string         `json:"undoes,omitempty"` // the run that it took back, if it is an undo

	plan     *graph.Plan
	revision int
}

// ForUndo returns what an undo needs of the run.
func (run PastRun) ForUndo() graph.PastRun {
	return graph.PastRun{Name: run.Name, Account: run.Account.ID, Undoes: run.Undoes, Entries: run.Entries,
		Time: run.Time, Plan: run.plan, FewerSettings: run.revision < journalRevision, Killed: run.Receipt == nil}
}

// PastRuns reads every journal, oldest first. One that is damaged gives what can be read of it.
func PastRuns() ([]PastRun, error) {
	runs := []PastRun{}
	files, err := os.ReadDir(JournalFolder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), journalSuffix); ok {
			run := PastRun{Name: name, Path: filepath.Join(JournalFolder(), file.Name()), Entries: []graph.Entry{}}
			if err := run.read(); err != nil {
				run.Problem = err.Error()
			}
			runs = append(runs, run)
		}
	}
	// A name has only the second. A journal whose first line cannot be read has no time, and keeps its place by name.
	slices.SortStableFunc(runs, func(a, b PastRun) int {
		if a.Time.IsZero() || b.Time.IsZero() {
			return strings.Compare(a.Name, b.Name)
		}
		return a.Time.Compare(b.Time)
	})
	return runs, nil
}

func (run *PastRun) read() error {
	text, err := os.ReadFile(run.Path)
	if err != nil {
		return err
	}
	return run.parse(text)
}

var lineEnd = regexp.MustCompile("\r\n?")

// parse drops a last line that is torn: each line is on the disk before the run goes on, so no write followed it.
// Damage before that could hide a write, and is an error.
func (run *PastRun) parse(saved []byte) error {
	text, err := clue.ReadText(bytes.NewReader(saved), int64(len(saved)))
	if err != nil {
		return err
	}
	text = lineEnd.ReplaceAll(text, []byte("\n"))
	lines := bytes.Split(bytes.TrimRight(text, " \n"), []byte("\n"))
	if !bytes.Contains(text, []byte("\n")) && !json.Valid(text) {
		return nil // it never got as far as a write
	}
	var start journalStart
	if err := check(lines[0], journalFormat); err != nil {
		return fmt.Errorf("line 1: %w", err)
	}
	if json.Unmarshal(lines[0], &start) != nil || start.Plan == nil {
		err = errors.New("line 1 is damaged")
	}
	run.Time, run.Account, run.plan, run.revision = start.Time, start.Account, start.Plan, start.Revision
	if start.Plan != nil {
		run.Undoes = start.Plan.Undoes
	}
	for i, line := range lines[1:] {
		var either struct {
			graph.Entry
			journalEnd
		}
		read := json.Unmarshal(line, &either) == nil
		switch number := i + 2; {
		case read && either.Receipt != nil:
			run.Receipt = either.Receipt
		case read && either.Whole():
			run.Entries = append(run.Entries, either.Entry)
		case number < len(lines) && len(bytes.TrimSpace(line)) > 0 && err == nil:
			err = fmt.Errorf("line %d is damaged", number)
		}
	}
	return err
}
