package clue

import (
	"bytes"
	"cmp"
	"strings"
)

// event is one CloudFormation stack event.
type event struct{ status, reason, physical, cfnType, stack string }

func (e event) report() (report, bool) {
	r := report{text: tidy(cmp.Or(e.reason, e.status)), subject: e.physical, kind: kindOfType(e.cfnType)}
	if a, ok := parseARN(e.stack); ok {
		r.context = "region=" + a.region
		if r.subject == "" && (e.cfnType == "" || r.kind == "stack") {
			r.subject = e.stack
		}
	}
	// A stack whose export is in use goes back to its last good status, with the refusal as the reason.
	failed := strings.HasSuffix(e.status, "_FAILED") || importer(r.text) != ""
	return r, failed && !containsAny(r.text, "creation cancelled", "update cancelled")
}

// importer is the stack that keeps an export from being deleted, or "".
func importer(text string) string {
	before, after, ok := strings.Cut(text, " as it is in use by ")
	if !ok || !containsAny(before, "Export ", "export ") {
		return ""
	}
	name, _, _ := strings.Cut(after, " ")
	return strings.Trim(name, `.,"'`)
}

// kindOfType reads a type such as AWS::EC2::Subnet.
func kindOfType(cfnType string) string {
	f := strings.Split(strings.ToLower(cfnType), "::")
	switch {
	case len(f) != 3:
		return ""
	case nouns[f[1]+f[2]] != "":
		return nouns[f[1]+f[2]]
	}
	return nouns[f[2]]
}

// eventBlockLen measures an event that the CLI printed with one field to a line, as a table or as YAML.
func eventBlockLen(b []byte) int {
	if !hasPrefix(b, "EventId") {
		return 0
	}
	return max(0, bytes.Index(b, []byte("Timestamp")))
}

var eventKeys = set(`EventId LogicalResourceId PhysicalResourceId ResourceProperties ResourceStatus
	ResourceStatusReason ResourceType StackId StackName DetailedStatus ClientRequestToken`)

func parseEventBlock(s string) event {
	fields, key := map[string][]string{}, ""
	for word := range strings.FieldsSeq(strings.ReplaceAll(s, "|", " ")) {
		if name := strings.TrimSuffix(word, ":"); eventKeys[name] {
			key = name
		} else {
			fields[key] = append(fields[key], word)
		}
	}
	get := func(key string) string { return strings.Trim(strings.Join(fields[key], " "), "'") }
	return event{get("ResourceStatus"), get("ResourceStatusReason"), get("PhysicalResourceId"), get("ResourceType"), get("StackId")}
}

// parseEvent reads an event from a table row, the CLI's text output, the
// console or eksctl. Columns come in any order, so each is known by its shape.
func parseEvent(s string) (event, bool) {
	if strings.HasPrefix(s, "EventId") {
		return parseEventBlock(s), true
	}
	if !strings.HasPrefix(s, "STACKEVENTS") && !containsAny(s, "DELETE_FAILED", "CREATE_FAILED", "UPDATE_FAILED") {
		if i := strings.Index(s, "Export "); i >= 0 && strings.Contains(s[:i], "_COMPLETE") && !strings.Contains(s[:i], "Stack (") {
			return event{reason: strings.TrimSpace(strings.Split(s[i:], "|")[0])}, true
		}
		return event{}, false
	}
	var e event
	cells := strings.FieldsFunc(s, func(r rune) bool { return r == '\t' || r == '|' })
	if len(cells) < 3 {
		before, after, _ := strings.Cut(strings.Join(cells, " "), "_FAILED")
		if !strings.HasPrefix(after, " ") || containsAny(before, "Error", "error", "status", "state") {
			return event{}, false // another tool's error that quotes a status
		}
		reason := strings.TrimLeft(after, " -")
		if strings.HasPrefix(reason, `"`) {
			reason, _ = cutQuoted(reason[1:])
		}
		cells, e.reason = strings.Fields(before+"_FAILED"), reason
	}
	for _, cell := range cells {
		cell = strings.TrimSpace(cell)
		switch {
		case len(cell) < 2, cell[0] == '{', strings.HasPrefix(cell, "UTC"):
		case strings.Contains(cell, " "):
			e.reason = cmp.Or(e.reason, cell)
		case strings.HasPrefix(cell, "AWS::"):
			e.cfnType, _, _ = strings.Cut(cell, "/")
		case strings.Contains(cell, "_") && cell == strings.ToUpper(cell) && isUpper(cell[0]):
			e.status = cmp.Or(e.status, cell)
		case KindOf(cell) == "stack":
			e.stack = cell
		case KindOf(cell) != "":
			e.physical = cell
		case e.stack == "" && KindOf(e.physical) == "" && strings.ContainsAny(cell, "-/") && !isUUID(cell) && !containsAny(cell, ":", "Console-"):
			e.physical = cell // a logical id has only letters and digits
		}
	}
	return e, true
}

func isUUID(s string) bool {
	return len(s) == 36 && s[8] == '-' && s[23] == '-' && strings.Trim(s, "0123456789abcdef-") == ""
}
