package text

import "strings"

func ContainsAny(s string, parts ...string) bool {
	for _, p := range parts {
		if strings.Contains(s, p) {
			return true
		}
	}
	return false
}

// UpTo returns s up to, but not including, the first of the characters.
func UpTo(s, characters string) string {
	i := strings.IndexAny(s, characters)
	if i < 0 {
		return s
	}
	return s[:i]
}
