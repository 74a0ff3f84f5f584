package text

import (
	"regexp"
	"strings"
)

// inURL is a character of a URL, in plain text or in a string of JSON, where a quote ends it and & may be an escape.
const inURL = `(?:[^\s"\\]|\\+u[0-9a-fA-F]{4}|\\+/)`

var (
	// A token may stand alone before the @, and a password may hold a slash.
	signIn = regexp.MustCompile(`://(?:[^\s"\\/:]*:[^\s"\\/0-9]` + inURL + `*|(?:[^\s"\\/]|\\+u[0-9a-fA-F]{4})*)@`)
	// Without a scheme, as in a health check's path, a query is told from a wildcard by its equals sign.
	query = regexp.MustCompile(`(://[^\s"\\?]*)\?` + inURL + `+|(/[^\s"\\?]*)\?` + inURL + `*=` + inURL + `*`)
)

// WithoutURLSecrets cuts the password and the query from each URL in some text, which may be JSON.
func WithoutURLSecrets(text string) string {
	if strings.Contains(text, "?") {
		text = query.ReplaceAllString(text, "$1$2")
	}
	if strings.Contains(text, "@") && strings.Contains(text, "://") {
		text = signIn.ReplaceAllString(text, "://")
	}
	return text
}
