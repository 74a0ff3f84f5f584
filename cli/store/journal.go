package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"unsnarl/graph"
)

const (
	journalFormat = "unsnarl journal"
	journalSuffix = ".jsonl"
)

// JournalFolder holds one file for each run.
func JournalFolder() string {
	return filepath.Join(Folder("XDG_STATE_HOME", ".local/state"), "journal")
}

// Journal is one run's file: a line with its plan, two for each write, and one with its receipt.
type Journal struct {
	mu   sync.Mutex
	file *os.File
}

type journalStart struct {
	header
	Time    time.Time     `json:"time"`
	Account graph.Account `json:"account"`
	Plan    *graph.Plan   `json:"plan"`
}

type journalEnd struct {
	Receipt *graph.Receipt `json:"receipt"`
}

// NewJournal starts the journal of a run, readable only by the user.
func NewJournal(account graph.Account, plan *graph.Plan) (*Journal, error) {
	if err := os.MkdirAll(JournalFolder(), 0o700); err != nil {
		return nil, err
	}
	now := time.Now().UTC()
	file, err := os.CreateTemp(JournalFolder(), now.Format("20060102-150405")+"-*"+journalSuffix)
	if err != nil {
		return nil, err
	}
	j := &Journal{file: file}
	if err := appendLine(j, journalStart{header{journalFormat, formatVersion}, now, account, plan}); err != nil {
		return nil, errors.Join(err, j.Discard())
	}
	return j, nil
}

// appendLine returns once the line is on the disk.
func appendLine[T any](j *Journal, value T) error {
	line, err := encode(value, "")
	if err != nil {
		return err
	}
	j.mu.Lock()
	_, err = j.file.Write(line)
	j.mu.Unlock()
	if err != nil {
		return err
	}
	return j.file.Sync()
}

// Name is what the run is called.
func (j *Journal) Name() string {
	return strings.TrimSuffix(filepath.Base(j.file.Name()), journalSuffix)
}

// Record adds a write's entry.
func (j *Journal) Record(e graph.Entry) error { return appendLine(j, e) }

// Finish adds the receipt and closes the file.
func (j *Journal) Finish(r graph.Receipt) error {
	if err := errors.Join(appendLine(j, journalEnd{&r}), j.file.Close()); err != nil {
		return fmt.Errorf("finishing the journal: %w", err)
	}
	return nil
}

// Discard removes the journal of a run that never began.
func (j *Journal) Discard() error { return errors.Join(j.file.Close(), os.Remove(j.file.Name())) }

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
}

// ForUndo returns what an undo needs of the run.
func (run PastRun) ForUndo() graph.PastRun {
	return graph.PastRun{Name: run.Name, Account: run.Account.ID, Undoes: run.Undoes, Entries: run.Entries}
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
	first, rest, _ := bytes.Cut(text, []byte("\n"))
	var start journalStart
	if err := check(first, journalFormat); err != nil {
		return err
	}
	err = json.Unmarshal(first, &start)
	run.Time, run.Account = start.Time, start.Account
	if start.Plan != nil {
		run.Undoes = start.Plan.Undoes
	}
	number := 1
	for line := range bytes.Lines(rest) {
		var either struct {
			graph.Entry
			journalEnd
		}
		switch number++; {
		case json.Unmarshal(line, &either) != nil:
			err = fmt.Errorf("line %d is cut off or damaged", number)
		case either.Receipt != nil:
			run.Receipt = either.Receipt
		default:
			run.Entries = append(run.Entries, either.Entry)
		}
	}
	return err
}
