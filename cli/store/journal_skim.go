package store

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"slices"
	"sync"
	"unicode/utf8"

	"unsnarl/graph/report"
)

// This file makes an outline from a journal's first and last lines. Even those list every resource of the run, and decoding a year
// of them takes a second. So it cuts the long lists out, and decodes what is left. It finds them by their keys, which cannot be
// mistaken for text, since JSON escapes each quote inside a string. A journal that is laid out in any other way is read whole.

// buffers hold a journal's first and last lines. They are used again, since a year of those lines is some 70 MB.
type buffers struct{ head, tail []byte }

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

// skim returns a journal's outline, or false if the journal must be read whole for that, as a killed run's must.
func skim(name string) (*Outline, bool) {
	r := PastRun{Name: name, Path: journalPath(name)}
	file, size, err := openSized(r.Path)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }() // nothing was written
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	first := b.firstLine(file, size)
	last := b.lastLine(file, size, len(first)) // a receipt lists what the plan did, in fewer words
	start, startOK := skimStart(first)
	end, deleted, endOK := skimEnd(last)
	if !startOK || !endOK {
		return nil, false
	}
	p, receipt := start.Plan, end.Receipt
	// The receipt repeats these. If it differs, they were among what was cut out.
	if p.Undoes != receipt.Undoes || p.Until != receipt.Until || (p.Tagging == nil) != (receipt.Tagging == nil) {
		return nil, false
	}
	r.Title, r.Time, r.Account, r.Undoes, r.Receipt, r.plan, r.size = report.TitleOf(p), start.Time, start.Account, p.Undoes, receipt, p, size
	o := r.Outline()
	o.Tally = report.TallyOf(*receipt, deleted)
	hasEntries := size > int64(len(first)+len(last)+len("\r\n\r\n"))
	o.wrote = hasEntries && deleted+len(receipt.Parked)+len(receipt.Tagged) > 0
	return o, true
}

// skimStart decodes a first line, without the lists that the plan starts with.
func skimStart(line []byte) (start journalStart, ok bool) {
	short, _ := cutOut(line, `"steps":`, `"accepted":`)
	if json.Unmarshal(short, &start) != nil || start.Plan == nil || check(short, journalFormat) != nil {
		return start, false
	}
	if start.Plan.Chosen == "" && start.Plan.Undoes == "" {
		return start, json.Unmarshal(line, &start) == nil && start.Plan != nil // an earlier release's run takes its title from its steps
	}
	return start, true
}

// skimEnd decodes a receipt's line. It counts the deleted resources, and leaves them out.
func skimEnd(line []byte) (end journalEnd, deleted int, ok bool) {
	short, list := cutOut(line, `"deleted":`, `"already_gone":`)
	if json.Unmarshal(short, &end) != nil || end.Receipt == nil {
		return end, 0, false
	}
	deleted = bytes.Count(list, []byte(`{"account":`))
	counted := deleted > 0 || !bytes.Contains(list, []byte("{"))
	// These lists are always written, so one that is missing was cut out too.
	r := end.Receipt
	return end, deleted, counted && r.Failed != nil && r.Skipped != nil && r.InFlight != nil
}

// cutOut removes the fields from one key up to, but not including, another. It returns nil if the line does not have them in order.
func cutOut(line []byte, from, to string) (short, cut []byte) {
	i, j := bytes.Index(line, []byte(from)), bytes.LastIndex(line, []byte(to))
	if i < 0 || j < i {
		return nil, nil
	}
	return slices.Concat(line[:i], line[j:]), line[i:j]
}

// plannedIDs returns the ids in a journal's first line, sorted, or nil if it cannot tell them all.
func plannedIDs(name string) []string {
	file, size, err := openSized(journalPath(name))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // nothing was written
	b := spareBuffers.Get().(*buffers)
	defer spareBuffers.Put(b)
	_, values, _ := bytes.Cut(b.firstLine(file, size), []byte(`"id":`))
	var ids []string
	for value := range bytes.SplitSeq(values, []byte(`"id":`)) {
		value, quoted := bytes.CutPrefix(bytes.TrimLeft(value, " "), []byte(`"`))
		id, _, closed := bytes.Cut(value, []byte(`"`))
		if !quoted || !closed || bytes.Contains(id, []byte(`\`)) || !utf8.Valid(id) {
			return nil
		}
		ids = append(ids, string(id))
	}
	slices.Sort(ids)
	return slices.Clone(slices.Compact(ids))
}

func openSized(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, 0, err
	}
	file, err := os.Open(path)
	return file, info.Size(), err
}

// chunk is how much is read at a time in search of a line's end.
const chunk = 32 << 10

// firstLine returns nil if the file has no complete line.
func (b *buffers) firstLine(file io.ReaderAt, size int64) []byte {
	b.head = b.head[:0]
	for at := 0; int64(at) < size; at = len(b.head) {
		more := int(min(chunk, size-int64(at)))
		b.head = slices.Grow(b.head, more)[:at+more]
		if _, err := file.ReadAt(b.head[at:], int64(at)); err != nil {
			return nil
		}
		if end := bytes.IndexByte(b.head[at:], '\n'); end >= 0 {
			return b.head[:at+end]
		}
	}
	return nil
}

// lastLine returns the last line that is not blank, or nil if that is the first line. guess is how long it may be.
func (b *buffers) lastLine(file io.ReaderAt, size int64, guess int) []byte {
	for length := max(guess, 1<<10); ; length *= 2 {
		b.tail = slices.Grow(b.tail[:0], length)[:length]
		from := max(0, size-int64(length))
		text := b.tail[:size-from]
		if _, err := file.ReadAt(text, from); err != nil {
			return nil
		}
		text = bytes.TrimRight(text, " \r\n")
		var last []byte
		for last = range bytes.Lines(text) { // searching forwards is many times faster than bytes.LastIndexByte
		}
		if len(last) < len(text) {
			return last
		}
		if from == 0 {
			return nil
		}
	}
}
