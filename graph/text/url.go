package text

import (
	"regexp"
	"strings"
)

// inURL matches one character of a URL, in plain text or in a JSON string. In JSON a quote ends the URL, and & may be written \u0026.
const inURL = `(?:[^\s"\\]|\\+u[0-9a-fA-F]{4}|\\+/)`

var (
	// A token may stand alone before the @, and a password may hold a slash.
	signIn = regexp.MustCompile(`://(?:[^\s"\\/:]*:[^\s"\\/0-9]` + inURL + `*|(?:[^\s"\\/]|\\+u[0-9a-fA-F]{4})*)@`)
	// In a path with no scheme, such as a health check's, a ? may be a wildcard. It starts a query only if an = follows.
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
