package names

import "iter"

// Finder finds known names in text as whole words, in time linear in the text.
type Finder struct {
	inWord func(byte) bool
	// known maps each name to its number. It also has each prefix that ends before a separator, so that a search can stop early.
	known map[string]int32
}

// onlyPrefix is the number of a prefix that is no name itself.
const onlyPrefix = -1

// NewFinder returns an empty Finder. inWord reports whether a character is part of a word.
func NewFinder(inWord func(byte) bool) Finder { return NewFinderFor(0, inWord) }

// NewFinderFor is NewFinder with room for so many names.
func NewFinderFor(names int, inWord func(byte) bool) Finder {
	return Finder{inWord, make(map[string]int32, names)}
}

func (f Finder) Add(name string) { f.Number(name, 0) }

// Number adds a name under a number of the caller's, unless the name has one already. It returns the name's number.
func (f Finder) Number(name string, number int) int {
	had, known := f.known[name]
	if known && had != onlyPrefix {
		return int(had)
	}
	f.known[name] = int32(number)
	// Once a prefix is known, so are all the shorter ones.
	for i := len(name) - 1; i > 0 && !known; i-- {
		if f.inWord(name[i]) {
			continue
		}
		if _, known = f.known[name[:i]]; !known {
			f.known[name[:i]] = onlyPrefix
		}
	}
	return number
}

// At yields the known names that start at an offset of the text, the shortest first, with their numbers.
func (f Finder) At(text string, start int) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		if start > 0 && f.inWord(text[start-1]) {
			return
		}
		for end := start + 1; end <= len(text); end++ {
			if end < len(text) && f.inWord(text[end]) {
				continue
			}
			number, leadsOn := f.known[text[start:end]]
			if !leadsOn || number != onlyPrefix && !yield(text[start:end], int(number)) {
				return
			}
		}
	}
}

// Alphanumeric reports whether a character is an ASCII letter or digit.
func Alphanumeric(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
}
