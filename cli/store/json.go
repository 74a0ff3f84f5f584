package store

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"unsnarl/graph/text"
)

// oneLevel is the indentation of the documents that people read.
const oneLevel = "  "

// JSON returns an indented document that is safe to print: characters that a terminal could act on are escaped.
func JSON[T any](value T) ([]byte, error) { return encode(value, oneLevel) }

// StreamJSON writes what JSON would return, for a document with one long list. frame is the document with an empty list in the field.
// The entries are made and written one at a time, since all at once takes several times the document's size in memory.
func StreamJSON[Frame, Item, Entry any](w io.Writer, frame Frame, field string, items []Item, entry func(Item) Entry) error {
	return stream(w, oneLevel, frame, field, items, entry)
}

func stream[Frame, Item, Entry any](w io.Writer, indent string, frame Frame, field string, items []Item, entry func(Item) Entry) error {
	whole, err := encode(frame, indent)
	if err != nil {
		return err
	}
	// Inside a string the quotes would be escaped, so the opening can only be the field.
	opening, outer, inner := `"`+field+`":[`, "", "" // outer and inner start a line of the frame and of an entry
	if indent != "" {
		outer, inner = "\n"+indent, "\n"+indent+indent
		opening = outer + `"` + field + `": [`
	}
	before, after, found := bytes.Cut(whole, []byte(opening))
	if !found {
		return fmt.Errorf("the document has no list of %s", field)
	}
	out := bufio.NewWriterSize(w, 64<<10) // it keeps its first error for Flush
	_, _ = fmt.Fprintf(out, "%s%s", before, opening)
	entries := newEncoder(indent+indent, indent)
	for i, item := range items {
		line, err := entries.encode(entry(item))
		if err == nil {
			_, err = fmt.Fprintf(out, "%s%s%s", commaBefore(i), inner, bytes.TrimSuffix(line, []byte("\n")))
		}
		if err != nil {
			return err
		}
	}
	if len(items) > 0 {
		_, _ = out.WriteString(outer)
	}
	_, _ = out.Write(after)
	return out.Flush()
}

// commaBefore is what stands before the entry of a list that has some index.
func commaBefore(index int) string {
	if index == 0 {
		return ""
	}
	return ","
}

func encode[T any](value T, indent string) ([]byte, error) {
	return newEncoder("", indent).encode(value)
}

// encoder makes JSON that is safe to print. It reuses its buffer, so each result is good only until the next.
type encoder struct {
	buffer bytes.Buffer
	json   *json.Encoder
}

func newEncoder(prefix, indent string) *encoder {
	e := &encoder{}
	e.json = json.NewEncoder(&e.buffer)
	e.json.SetIndent(prefix, indent)
	e.json.SetEscapeHTML(false)
	return e
}

func (e *encoder) encode(value any) ([]byte, error) {
	e.buffer.Reset()
	if err := e.json.Encode(value); err != nil {
		return nil, err
	}
	return escaped(e.buffer.Bytes()), nil
}

// escaped replaces the characters that a terminal could act on. Most documents have none, and are not copied.
func escaped(document []byte) []byte {
	unprintable := func(r rune) bool { return r != '\n' && text.Unprintable(r) }
	// encoding/json has escaped the control characters below DEL.
	if !slices.ContainsFunc(document, func(c byte) bool { return c >= 0x7f }) || !bytes.ContainsFunc(document, unprintable) {
		return document
	}
	safe := make([]byte, 0, len(document))
	for _, r := range string(document) {
		if !unprintable(r) {
			safe = utf8.AppendRune(safe, r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			safe = fmt.Appendf(safe, `\u%04x`, unit)
		}
	}
	return safe
}
