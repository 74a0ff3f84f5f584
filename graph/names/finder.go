package names

import "iter"

// Finder finds known names in text as whole words, in time linear in the text.
type Finder struct {
	inWord func(byte) bool
	// known maps each name to true, and each prefix that ends before a separator to false, so that a search can stop early.
	known map[string]bool
}

// NewFinder returns an empty Finder. inWord reports whether a character is part of a word.
func NewFinder(inWord func(byte) bool) Finder { return Finder{inWord, map[string]bool{}} }

func (f Finder) Add(name string) {
	for i := 1; i < len(name); i++ {
		if !f.inWord(name[i]) && !f.known[name[:i]] {
			f.known[name[:i]] = false
		}
	}
	f.known[name] = true
}

// At yields the known names that start at an offset of the text, the shortest first.
func (f Finder) At(text string, start int) iter.Seq[string] {
	return func(yield func(string) bool) {
		if start > 0 && f.inWord(text[start-1]) {
			return
		}
		for end := start + 1; end <= len(text); end++ {
			if end < len(text) && f.inWord(text[end]) {
				continue
			}
			isName, leadsOn := f.known[text[start:end]]
			if !leadsOn || isName && !yield(text[start:end]) {
				return
			}
		}
	}
}

// Alphanumeric reports whether a character is an ASCII letter or digit.
func Alphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
