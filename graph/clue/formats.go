package clue

import (
	"bytes"
	"cmp"
	"strings"
)

// parseEntry reads one entry in any tool's format, and says whether it is an error.
func parseEntry(s string) (report, bool) {
	if opensJSON([]byte(s[:min(len(s), 8)])) {
		return parseJSON(s)
	}
	if e, ok := parseEvent(s); ok {
		return e.report()
	}
	var r report
	text, severe := cutLevel(strings.ReplaceAll(s, "\t", " "))
	if strings.HasPrefix(s, "level=") {
		text, r.context = cutMessage(text)
	}
	text = strings.TrimLeft(text, "* ")
	if n := addressLen([]byte(text)); n > 0 {
		r.address = strings.ReplaceAll(text[:n], `\"`, `"`)
		severe = severe || strings.HasPrefix(s, "*")
		_, text, _ = strings.Cut(text[n:], ": ")
	}
	r.text, r.severe = tidy(text), severe
	// A plan prints attributes, such as an alarm's description, that only read like errors.
	return r, severe || !strings.Contains(text, " = ") && soundsLikeError(r.text)
}

// cutLevel removes what a logger puts in front of a message, and says whether that marks an error.
func cutLevel(s string) (text string, severe bool) {
	first, rest, _ := strings.Cut(s, " ")
	switch first {
	case "Error:", "ERROR", "ERROR:", "FATAL", "[ERROR]", "[x]", "error:", "fatal:", "##[error]Error:", "::error::Error:":
		return rest, true
	case "level=error", "level=fatal", "level=ERROR":
		return rest, true
	case "WARNING", "WARN", "INFO", "DEBUG", "[i]", "[!]", "Warning":
		return rest, false
	}
	if isKlog([]byte(s[:min(len(s), 6)])) {
		if _, message, ok := strings.Cut(s, "] "); ok {
			return message, s[0] == 'E' || s[0] == 'F'
		}
	}
	return s, false
}

// cutMessage splits logfmt into its message, with any error field, and the other fields.
func cutMessage(s string) (message, fields string) {
	_, rest, ok := strings.Cut(s, "msg=")
	if !ok {
		return s, ""
	}
	message = rest
	if strings.HasPrefix(rest, `"`) {
		message, fields = cutQuoted(rest[1:])
	}
	for _, key := range []string{` error="`, ` err="`} {
		if before, value, ok := strings.Cut(fields, key); ok {
			cause, after := cutQuoted(value)
			message, fields = message+": "+cause, before+after
		}
	}
	return strings.TrimPrefix(message, "Error: "), fields
}

// cutQuoted splits s at the quote that closes a string.
func cutQuoted(s string) (inside, after string) {
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"':
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}

func opensJSON(b []byte) bool { return hasPrefix(b, `{"`, `{ "`, "{\n\"", "{\t\"", `[{"`) }

// jsonLen measures an object up to its end or its first list of objects, so
// that each event in a list is an entry of its own.
func jsonLen(b []byte) int {
	depth, quoted := 0, false
	for i := 0; i < len(b); i++ {
		switch c := b[i]; {
		case c == '\\':
			i++
		case c == '\n' && hasPrefix(b[i+1:], `{"`) && !hasSuffix(b[:i], ":"): // the object was cut off
			return i
		case c == '"':
			quoted = !quoted
		case quoted:
		case c == '{':
			if depth > 0 && hasSuffix(bytes.TrimSpace(b[:i]), "[") {
				return i
			}
			depth++
		case c == '}':
			if depth--; depth <= 0 {
				if hasPrefix(b[i+1:], ",") {
					i++
				}
				return i + 1
			}
		}
	}
	return len(b)
}

// jsonField finds the first of the keys that has a string. It is no JSON
// parser, because a pasted log is often no longer valid JSON.
func jsonField(s string, keys ...string) string {
	for _, key := range keys {
		_, rest, ok := strings.Cut(s, `"`+key+`":`)
		if rest, quoted := strings.CutPrefix(strings.TrimLeft(rest, " \t"), `"`); ok && quoted {
			if value, _ := cutQuoted(rest); value != "" {
				return value
			}
		}
	}
	return ""
}

func parseJSON(s string) (report, bool) {
	if status := jsonField(s, "ResourceStatus", "StackStatus"); status != "" {
		return event{
			status:   status,
			reason:   jsonField(s, "ResourceStatusReason", "StackStatusReason"),
			physical: jsonField(s, "PhysicalResourceId"),
			cfnType:  jsonField(s, "ResourceType"),
			stack:    jsonField(s, "StackId"),
		}.report()
	}
	text := jsonField(s, "summary", "msg", "message", "@message", "Message", "errorMessage", "log")
	cause := jsonField(s, "error", "err")
	if detail := cmp.Or(cause, jsonField(s, "detail")); detail != "" {
		text = strings.TrimPrefix(text+": "+detail, ": ")
	}
	if code := jsonField(s, "Code", "errorCode"); code != "" {
		text = code + ": " + text
	}
	r := report{text: tidy(text), address: strings.ReplaceAll(jsonField(s, "address"), `\"`, `"`)}
	if addressLen([]byte(r.address)) == 0 {
		r.address = ""
	}
	for _, key := range []string{"arn", "id", "region"} {
		if value := jsonField(s, key); value != "" {
			r.context += " " + key + "=" + value
		}
	}
	level := strings.ToLower(jsonField(s, "@level", "level", "severity"))
	return r, level == "error" || level == "fatal" || cause != "" || soundsLikeError(r.text)
}

var unescaper = strings.NewReplacer(`\\\"`, `"`, `\"`, `"`, `\u003c`, "<", `\u003e`, ">", `\u0026`, "&", `\u0027`, "'", `\/`, "/", "\t", " ")

// tidy removes from a message what differs each time that the same error happens.
func tidy(s string) string {
	if strings.ContainsAny(s, "\\\t") {
		s = unescaper.Replace(s)
	}
	for _, label := range []string{"https response error StatusCode: ", "status code: ", "RequestID: ", "HostID: ", "request id: ", "host id: ", "Request ID: ", "RequestToken: "} {
		before, after, ok := strings.Cut(s, label)
		if !ok {
			continue
		}
		end := strings.IndexAny(after, ` ,;)"`)
		if end < 0 {
			end = len(after)
		}
		if after = strings.TrimLeft(after[end:], " ,;"); strings.HasPrefix(after, ")") || strings.HasPrefix(after, `"`) {
			before = strings.TrimRight(before, " ,;")
		}
		s = before + after
	}
	s, _, _ = strings.Cut(s, " Encoded authorization failure message")
	return strings.Trim(s, " ,")
}
