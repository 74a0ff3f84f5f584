package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
	"unsnarl/graph/plan"
	"unsnarl/graph/report"
	"unsnarl/graph/run"
)

// PastRun is a journal as it was read back.
type PastRun struct {
	Name    string        `json:"name"`
	Path    string        `json:"path"`
	Title   string        `json:"title"` // what the operator chose; empty if the plan cannot be read
	Time    time.Time     `json:"time"`
	Account graph.Account `json:"account"`
	Entries []run.Entry   `json:"entries"`
	Receipt *run.Receipt  `json:"receipt"` // nil if the run was killed
	Problem string        `json:"problem,omitempty"`
	Undoes  string        `json:"undoes,omitempty"` // the name of the run that it undid, if it is an undo

	plan     *plan.Plan
	revision int
	size     int64
}

// JournalNames returns the name of every run, in the order of the names.
func JournalNames() ([]string, error) {
	files, err := os.ReadDir(JournalFolder())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), journalSuffix); ok {
			names = append(names, name)
		}
	}
	return names, nil
}

func journalPath(name string) string { return filepath.Join(JournalFolder(), name+journalSuffix) }

// ReadRun reads every line of a journal. A damaged journal is returned as far as it can be read, with Problem set.
func ReadRun(name string) PastRun {
	r := PastRun{Name: name, Path: journalPath(name), Entries: []run.Entry{}}
	saved, err := os.ReadFile(r.Path)
	if err == nil {
		r.size, err = int64(len(saved)), r.parse(saved)
	}
	if err != nil {
		r.Problem = err.Error()
	}
	return r
}

// Changed reports whether AWS may have carried out a write of the run. A damaged line could hide one.
func (r PastRun) Changed() bool { return r.Problem != "" || r.forUndo().Changed() }

func (r PastRun) forUndo() run.PastRun {
	return run.PastRun{Name: r.Name, Account: r.Account.ID, Undoes: r.Undoes, Entries: r.Entries, Time: r.Time, Plan: r.plan,
		FewerSettings: r.revision < journalRevision, Killed: r.Receipt == nil, Finished: finished(r.Receipt)}
}

// finished reports whether a run ended with all that it planned to delete gone.
func finished(r *run.Receipt) bool {
	return r != nil && r.Stopped == "" && len(r.Failed)+len(r.Skipped)+len(r.InFlight)+len(r.Abandoned) == 0
}

// plainText undoes what an editor may have done to a file's encoding and line ends.
func plainText(saved []byte) ([]byte, error) {
	text, err := clue.ReadText(bytes.NewReader(saved), int64(len(saved)))
	if bytes.Contains(text, []byte("\r")) {
		text = []byte(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)))
	}
	return text, err
}

// parse drops a cut-off last line: each line is synced before the run goes on, so no AWS write followed it.
// Damage to an earlier line could hide a write, and is an error.
func (r *PastRun) parse(saved []byte) error {
	text, err := plainText(saved)
	if err != nil {
		return err
	}
	lines := bytes.Split(bytes.TrimRight(text, " \n"), []byte("\n"))
	if !bytes.Contains(text, []byte("\n")) && !json.Valid(text) {
		return nil // the run was killed before its first write
	}
	var start journalStart
	if err := check(lines[0], journalFormat); err != nil {
		return fmt.Errorf("line 1: %w", err)
	}
	if json.Unmarshal(lines[0], &start) != nil || start.Plan == nil {
		err = errors.New("line 1 is damaged")
	}
	r.Time, r.Account, r.plan, r.revision = start.Time, start.Account, start.Plan, start.Revision
	if start.Plan != nil {
		r.Undoes, r.Title = start.Plan.Undoes, report.TitleOf(start.Plan)
	}
	for i, line := range lines[1:] {
		var either struct {
			run.Entry
			journalEnd
		}
		read := json.Unmarshal(line, &either) == nil
		switch number := i + 2; {
		case read && either.Receipt != nil:
			r.Receipt = either.Receipt
		case read && either.Intact():
			r.Entries = append(r.Entries, either.Entry)
		case number < len(lines) && len(bytes.TrimSpace(line)) > 0 && err == nil:
			err = fmt.Errorf("line %d is damaged", number)
		}
	}
	return err
}
