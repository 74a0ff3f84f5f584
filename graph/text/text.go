// Package text turns values into words, and makes text from AWS or a file safe to print.
package text

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Clean makes untrusted text safe to print on one line. It escapes characters that could move the cursor, reorder the line or be invisible.
func Clean(text string) string {
	if plainASCII(text) || !strings.ContainsFunc(text, Unprintable) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || r == '\r':
			b.WriteByte(' ')
		case Unprintable(r) && r != utf8.RuneError:
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// plainASCII is the quick test that nearly all text passes.
func plainASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Unprintable reports whether a terminal could act on a character instead of showing it.
func Unprintable(r rune) bool {
	if r < 0x7f {
		return r < ' '
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Count writes "1 blocker" or "3 blockers".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %s", n, Plural(noun))
}

// Money writes a monthly estimate: "$3.60/mo" or "$12/mo".
func Money(usd float64) string {
	if usd < 9.995 {
		return fmt.Sprintf("$%.2f/mo", usd)
	}
	return fmt.Sprintf("$%.0f/mo", usd)
}

// Span writes a duration in its largest sensible unit.
func Span(d time.Duration) string {
	switch {
	case d < 90*time.Second:
		return fmt.Sprintf("%.0f s", max(0, d.Seconds()))
	case d < 90*time.Minute:
		return fmt.Sprintf("%.0f min", d.Minutes())
	case d < 48*time.Hour:
		return fmt.Sprintf("%.0f h", d.Hours())
	}
	return fmt.Sprintf("%.0f days", d.Hours()/24)
}

// Moment is the longest wait that counts as a few seconds.
const Moment = 15 * time.Second

// About writes an expected time: "a few seconds" or "about 5 min".
func About(d time.Duration) string {
	if d < Moment {
		return "a few seconds"
	}
	return "about " + Span(d)
}

// List joins up to three names and counts the rest.
func List(names []string) string {
	if len(names) > 3 {
		names = append(names[:3:3], fmt.Sprintf("%d more", len(names)-3))
	}
	return And(names)
}

// And joins names as a sentence does: "a, b and c".
func And(names []string) string {
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// Quote makes text one word of a POSIX shell command.
func Quote(word string) string {
	plain := func(r rune) bool {
		return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || strings.ContainsRune("-_./:=,@+", r)
	}
	if word != "" && !strings.ContainsFunc(word, func(r rune) bool { return !plain(r) }) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// Clauses joins the phrases that are not empty with semicolons.
func Clauses(phrases ...string) string {
	return strings.Join(slices.DeleteFunc(phrases, func(phrase string) bool { return phrase == "" }), "; ")
}

// Plural is the one rule for plurals: "policies", "addresses", "DHCP options".
func Plural(noun string) string {
	switch {
	case strings.HasSuffix(noun, "options"):
		return noun
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "x"), strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "sh"):
		return noun + "es"
	case len(noun) > 1 && strings.HasSuffix(noun, "y") && !strings.Contains("aeou", noun[len(noun)-2:len(noun)-1]):
		return noun[:len(noun)-1] + "ies"
	}
	return noun + "s"
}
