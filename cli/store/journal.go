package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
)

const (
	journalFormat = "unsnarl journal"
	journalSuffix = ".jsonl"
	journalStamp  = "20060102-150405" // how a journal's name starts: the time at which its run began, in UTC
)

// JournalFolder holds one file for each run.
func JournalFolder() string {
	return filepath.Join(Folder("XDG_STATE_HOME", ".local/state"), "journal")
}

// Journal is one run's file: a line with its plan, two for each write, and one with its receipt.
type Journal struct {
	mu   sync.Mutex
	file *os.File
	size int64 // bytes of complete lines
	torn error // a partial line could not be removed, so nothing more may be written
}

// journalRevision rises when a release records more settings. The format is unchanged, so earlier releases can still read it.
const journalRevision = 2

type journalStart struct {
	header
	Revision int           `json:"revision,omitempty"`
	Time     time.Time     `json:"time"`
	Account  graph.Account `json:"account"`
	Plan     *plan.Plan    `json:"plan"`
}

type journalEnd struct {
	Receipt *run.Receipt `json:"receipt"`
}

// NewJournal starts the journal of a run, readable only by the user.
func NewJournal(account graph.Account, plan *plan.Plan) (*Journal, error) {
	if err := os.MkdirAll(JournalFolder(), 0o700); err != nil {
		return nil, err
	}
	now := time.Now().UTC()
	file, err := os.CreateTemp(JournalFolder(), now.Format(journalStamp)+"-*"+journalSuffix)
	if err != nil {
		return nil, err
	}
	j := &Journal{file: file}
	if err := appendLine(j, journalStart{header{journalFormat, formatVersion}, journalRevision, now, account, plan}); err != nil {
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
	err = j.append(line)
	if err != nil {
		return err
	}
	return j.file.Sync()
}

// append removes a partly written line, so that the next line can follow if the disk has room again.
func (j *Journal) append(line []byte) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.torn != nil {
		return j.torn
	}
	_, err := j.file.WriteAt(line, j.size)
	if err == nil {
		j.size += int64(len(line))
	} else if j.file.Truncate(j.size) != nil {
		j.torn = err
	}
	return err
}

func (j *Journal) Name() string {
	return strings.TrimSuffix(filepath.Base(j.file.Name()), journalSuffix)
}

func (j *Journal) Record(e run.Entry) error { return appendLine(j, e) }

// Finish adds the receipt and closes the file.
func (j *Journal) Finish(r run.Receipt) error {
	if err := errors.Join(appendLine(j, journalEnd{&r}), j.file.Close()); err != nil {
		return fmt.Errorf("finishing the journal: %w", err)
	}
	return nil
}

// Discard removes the journal of a run that never began.
func (j *Journal) Discard() error { return errors.Join(j.file.Close(), os.Remove(j.file.Name())) }

// TakeTurn waits until no other undo is running in an account. It calls waiting first, if it must wait.
func TakeTurn(ctx context.Context, account string, waiting func()) (release func() error, err error) {
	folder := filepath.Dir(JournalFolder())
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, "undo-"+account+".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	return lock.Unlock, err
}
