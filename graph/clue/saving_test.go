package clue

import (
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"golang.org/x/text/encoding/charmap"
)

func sample(t testing.TB, name string) string {
	t.Helper()
	b, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(b)
}

type saving struct {
	name string
	save func(string) string
}

func replacing(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }

func eachLine(change func(string) string) func(string) string {
	return func(s string) string {
		var out strings.Builder
		for line := range strings.Lines(s) {
			out.WriteString(change(strings.TrimSuffix(line, "\n")) + "\n")
		}
		return out.String()
	}
}

func inUTF16(order binary.AppendByteOrder, mark string) func(string) string {
	return func(s string) string {
		var b []byte
		for _, unit := range utf16.Encode([]rune(mark + s)) {
			b = order.AppendUint16(b, unit)
		}
		return string(b)
	}
}

func misreadAs(page *charmap.Charmap) func(string) string {
	return func(s string) string {
		var out strings.Builder
		for _, c := range []byte(s) {
			out.WriteRune(page.DecodeByte(c))
		}
		return out.String()
	}
}

var colourCode = regexp.MustCompile("\x1b\\[[0-9;]*m")

func cutAt(width int) func(string) string {
	return eachLine(func(line string) string {
		runes, out := []rune(colourCode.ReplaceAllString(line, "")), ""
		for ; len(runes) > width; runes = runes[width:] {
			out += string(runes[:width]) + "\n"
		}
		return out + string(runes)
	})
}

func wrapAt(width int) func(string) string {
	return eachLine(func(line string) string {
		out, column := "", 0
		for i, word := range strings.Split(colourCode.ReplaceAllString(line, ""), " ") {
			if i > 0 && column+1+len(word) > width {
				out, column = out+"\n", 0
			} else if i > 0 {
				out, column = out+" ", column+1
			}
			out, column = out+word, column+len(word)
		}
		return out
	})
}

// encodings are the ways of saving that any file may meet.
var encodings = []saving{
	{"clean", func(s string) string { return s }},
	{"CRLF", replacing("\n", "\r\n")},
	{"bare CR", replacing("\n", "\r")},
	{"BOM", func(s string) string { return "\ufeff" + s }},
	{"UTF-16LE", inUTF16(binary.LittleEndian, "\ufeff")},
	{"UTF-16BE", inUTF16(binary.BigEndian, "\ufeff")},
	{"UTF-16LE without BOM", inUTF16(binary.LittleEndian, "")},
	{"UTF-16BE without BOM", inUTF16(binary.BigEndian, "")},
	{"curly quotes", replacing(`"`, "”", "'", "’")},
	{"non-breaking spaces", replacing(" ", "\u00a0")},
	{"one line", replacing("\n", " ")},
}

func logSavings() []saving {
	colour := eachLine(func(line string) string { return "\x1b[1;31m" + line + "\x1b[0m" })
	stamp := eachLine(func(line string) string { return "2026-03-02T09:14:06.1234567Z " + line })
	all := append([]saving{
		{"colours", colour},
		{"caret colours", func(s string) string { return strings.ReplaceAll(colour(s), "\x1b", "^[") }},
		{"quoted colours", func(s string) string { return strings.ReplaceAll(colour(s), "\x1b", `\u001b`) }},
		{"code page 437", misreadAs(charmap.CodePage437)},
		{"code page 1252", misreadAs(charmap.Windows1252)},
		{"CI timestamps", stamp},
		{"bracketed times", eachLine(func(line string) string { return "[09:14:06] " + line })},
		{"CI timestamps on one line", func(s string) string { return strings.ReplaceAll(stamp(s), "\n", " ") }},
	}, encodings...)
	for _, width := range []int{60, 72, 80, 100, 120} {
		all = append(all, saving{fmt.Sprint("wrapped at ", width), wrapAt(width)}, saving{fmt.Sprint("cut at ", width), cutAt(width)})
	}
	return all
}
