package clue

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	megabyte  = 1 << 20
	sniffSize = 4096
	utf8BOM   = "\xef\xbb\xbf"
)

// ReadText returns a file as UTF-8, without a byte order mark. It decodes UTF-16, and stops with an error after limit bytes.
func ReadText(r io.Reader, limit int64) ([]byte, error) {
	size := sizeLeft(r)
	text, err := StreamText(r, limit)
	if err != nil {
		return nil, err
	}
	buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	if _, err := buf.ReadFrom(text); err != nil {
		return nil, err
	}
	return buf.Bytes(), nil
}

// StreamText is ReadText for a file that is too large to hold at once.
func StreamText(r io.Reader, limit int64) (io.Reader, error) {
	if sizeLeft(r) > limit {
		return nil, tooLarge(limit)
	}
	return decode(&boundedFile{file: r, limit: limit})
}

// boundedFile fails once more than limit bytes have been read, and words its errors for the operator.
type boundedFile struct {
	file        io.Reader
	read, limit int64
}

func (b *boundedFile) Read(into []byte) (int, error) {
	n, err := b.file.Read(into)
	b.read += int64(n)
	switch {
	case b.read > b.limit:
		return 0, tooLarge(b.limit)
	case err != nil && !errors.Is(err, io.EOF):
		return n, fmt.Errorf("cannot read the file: %w", err)
	}
	return n, err
}

// sizeLeft is the unread size of a regular file, and 0 for any other reader.
func sizeLeft(r io.Reader) int64 {
	file, ok := r.(interface {
		io.Seeker
		Stat() (fs.FileInfo, error)
	})
	if !ok {
		return 0
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return 0
	}
	at, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return 0
	}
	return max(0, info.Size()-at)
}

func tooLarge(limit int64) error {
	size := fmt.Sprintf("%d bytes", limit)
	if limit >= megabyte && limit%megabyte == 0 {
		size = fmt.Sprintf("%d MB", limit/megabyte)
	}
	return fmt.Errorf("the file is larger than the limit of %s; check that it is the right file", size)
}

// decode turns a stream into UTF-8. PowerShell writes UTF-16, and an excerpt has no byte order mark, so zero bytes count as evidence too.
func decode(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReaderSize(r, sniffSize)
	head, err := buffered.Peek(sniffSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if hasPrefix(head, utf8BOM) {
		_, err := buffered.Discard(len(utf8BOM))
		return buffered, err
	}
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	mostly := func(side int) bool { return zeros[side] > len(head)/4 && zeros[1-side] <= zeros[side]/4 }
	var order unicode.Endianness
	switch {
	case hasPrefix(head, "\xff\xfe"), mostly(1):
		order = unicode.LittleEndian
	case hasPrefix(head, "\xfe\xff"), mostly(0):
		order = unicode.BigEndian
	default:
		return buffered, nil
	}
	return transform.NewReader(buffered, unicode.UTF16(order, unicode.UseBOM).NewDecoder()), nil
}

// notText returns an error that says what a binary file is, or nil for text.
func notText(head []byte) error {
	head = head[:min(len(head), sniffSize)]
	switch {
	case hasPrefix(head, "PK\x03\x04"):
		return errors.New("this is a compressed zip archive or a saved Terraform plan, not text; unpack an archive first, and in place of a " +
			"plan give the output of the run to --log or the state to --tfstate")
	case hasPrefix(head, "\x1f\x8b", "BZh9", "\xfd7zXZ", "\x28\xb5\x2f\xfd", "7z\xbc\xaf"):
		return errors.New("this is a compressed file, not text; unpack it first (for a log: zcat FILE | unsnarl why --log -)")
	case hasPrefix(head, "%PDF-", "\x89PNG", "\xff\xd8\xff"), bytes.Count(head, []byte{0}) > 1+len(head)/500:
		return errors.New("this is a binary file, not text; save the text itself and give that")
	}
	return nil
}

func hasPrefix(b []byte, prefixes ...string) bool {
	for _, p := range prefixes {
		if len(b) >= len(p) && b[0] == p[0] && string(b[:len(p)]) == p {
			return true
		}
	}
	return false
}

func hasSuffix(b []byte, suffixes ...string) bool {
	for _, s := range suffixes {
		if len(b) >= len(s) && b[len(b)-1] == s[len(s)-1] && string(b[len(b)-len(s):]) == s {
			return true
		}
	}
	return false
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLetter(c byte) bool { return isLower(c) || isUpper(c) }
func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' }

func containsAny(b []byte, parts ...string) bool {
	for _, part := range parts {
		if bytes.Contains(b, []byte(part)) {
			return true
		}
	}
	return false
}
