package text

import (
	"cmp"
	"strings"
)

// CompareNatural orders names as people do, with each run of digits as a number: web:2 comes before web:10.
func CompareNatural(a, b string) int {
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	// The longer number is the greater. Numbers of one length are in the order of their text.
	inNumber := same > 0 && digitsAt(a, same-1) > 0
	if x, y := digitsAt(a, same), digitsAt(b, same); x != y && (inNumber || x > 0 && y > 0) {
		return cmp.Compare(x, y)
	}
	return strings.Compare(a[same:], b[same:])
}

func digitsAt(name string, start int) int {
	end := start
	for end < len(name) && name[end] >= '0' && name[end] <= '9' {
		end++
	}
	return end - start
}
