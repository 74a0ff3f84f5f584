package text

import "strings"

// ContainsAny reports whether s contains one of the parts.
func ContainsAny(s string, parts ...string) bool {
	for _, p := range parts {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}

// UpTo returns s as far as the first of the characters.
func UpTo(s, characters string) string {
	i := strings.IndexAny(s, characters)
	if i < 0 {
		return s
	}
	return s[:i]
}
