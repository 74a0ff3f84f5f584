package api

import (
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/aws/smithy-go"

	"unsnarl/graph/text"
)

// DebugLog writes a line for each attempt. It holds no request or reply, so no secrets.
type DebugLog struct {
	mu  sync.Mutex
	out io.Writer
}

// NewDebugLog returns nil for a nil writer.
func NewDebugLog(out io.Writer) *DebugLog {
	if out == nil {
		return nil
	}
	return &DebugLog{out: out}
}

func (s *Site) note(called Operation, began time.Time, err error) {
	d := s.Account.Debug
	if d == nil {
		return
	}
	result := "ok"
	if err != nil {
		result = s.classify(called, err).Error()
	}
	if answer, ok := errors.AsType[smithy.APIError](err); ok && called.Service().Quotes {
		result = text.Clean(answer.ErrorCode())
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	// A failure to write the debug log must not stop a run.
	_, _ = fmt.Fprintf(d.out, "%s %s %s:%s %dms %s\n", began.UTC().Format("2006-01-02T15:04:05.000Z"), s.Region,
		called.Service().CLI, called.Name, time.Since(began).Milliseconds(), result)
}
