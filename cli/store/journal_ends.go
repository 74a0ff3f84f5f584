package store

import (
	"bytes"
	"io"
	"os"
	"slices"
	"sync"
)

// buffers hold a journal's first and last lines. They are used again, since a year of those lines is some 70 MB.
type buffers struct{ head, tail []byte }

var spareBuffers = sync.Pool{New: func() any { return new(buffers) }}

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

// firstLineOf returns nil if the journal cannot be read.
func (b *buffers) firstLineOf(name string) []byte {
	file, size, err := openSized(journalPath(name))
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }() // nothing was written
	return b.firstLine(file, size)
}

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
		for line := range bytes.Lines(text) { // searching forwards is faster than bytes.LastIndexByte, which takes a byte at a time
			last = line
		}
		if len(last) < len(text) {
			return last
		}
		if from == 0 {
			return nil
		}
	}
}
