package tags

import (
	"strings"
	"unicode"
	"unicode/utf16"

	"unsnarl/graph/text"
)

// valueLimit is the longest value of a tag. S3 counts it in UTF-16.
const valueLimit = 256

// AsValue turns typed text into a value that AWS accepts for a tag. Most services take only letters, digits, spaces and _.:/=+-@,
// and anyText is for one that takes all, as EC2 does. A URL loses its password and query, since the value goes into the journal.
func AsValue(typed string, anyText bool) string {
	value := strings.Map(func(r rune) rune {
		switch {
		case text.Unprintable(r):
			return ' '
		case anyText || unicode.IsLetter(r) || unicode.IsNumber(r) || strings.ContainsRune("_.:/=+-@", r):
			return r
		case r == '\'' || r == '’':
			return -1
		}
		return ' '
	}, text.WithoutURLSecrets(typed))
	if start := strings.TrimSpace(value); strings.HasPrefix(strings.ToLower(start), "aws:") { // AWS reserves this prefix
		value = strings.Replace(start, ":", " ", 1)
	}
	value = strings.Join(strings.Fields(value), " ")
	length := 0
	for i, r := range value {
		if length += utf16.RuneLen(r); length > valueLimit {
			return strings.TrimSpace(value[:i])
		}
	}
	return value
}
