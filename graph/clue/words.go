package clue

import "strings"

// pairs reads a table of key=value words. A word alone is a key with no value.
func pairs(table string) map[string]string {
	m := map[string]string{}
	for word := range strings.FieldsSeq(table) {
		key, value, _ := strings.Cut(word, "=")
		m[key] = value
	}
	return m
}

func set(words string) map[string]bool {
	m := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		m[word] = true
	}
	return m
}
