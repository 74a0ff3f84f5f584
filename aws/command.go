package aws

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf16"

	"unsnarl/graph"
)

// command is a line of a shell script, already quoted.
type command string

// regionMark stands for the region flag in a command. No quoted value holds a NUL.
const regionMark = "\x00"

func regionFlag(r *graph.Resource) string {
	if r.Region == graph.Global {
		return ""
	}
	return " --region " + shellWord(r.Region)
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// query fills in a kind's Watch or Settle command.
func query(template string, r *graph.Resource) string {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(r.Raw, &fields) // a field that is missing is left empty, and the CLI says so
	args := mapped(words(template), func(word string) string {
		return shellWord(placeholder.ReplaceAllStringFunc(word, func(name string) string {
			switch name = strings.Trim(name, "{}"); name {
			case "id":
				return r.ID
			case "arn":
				return r.ARN
			}
			var value string
			if json.Unmarshal(fields[name], &value) != nil {
				return string(fields[name])
			}
			return value
		}))
	})
	return "aws " + strings.Join(args, " ") + regionFlag(r)
}

func shellWord(text string) string { return graph.Quote(graph.Clean(text)) }

// commandFor writes a call as flags. A value that the CLI would read as a flag
// or a file name, or that a terminal would act on, makes it use JSON instead.
func commandFor[I any](o operation, input I) command {
	head := "aws " + o.service.cli + " " + kebab(o.name)
	var flags strings.Builder
	safe := true
	word := func(text string) {
		safe = safe && text == graph.Clean(text) && !strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "file://") && !strings.HasPrefix(text, "fileb://")
		flags.WriteString(" " + graph.Quote(text))
	}
	for field, value := range reflect.ValueOf(input).Fields() {
		if !field.IsExported() || value.IsZero() {
			continue
		}
		if value = reflect.Indirect(value); value.Kind() == reflect.Bool && !value.Bool() {
			flags.WriteString(" --no-" + kebab(field.Name))
			continue
		}
		flags.WriteString(" --" + kebab(field.Name))
		switch {
		case value.Kind() == reflect.Bool:
		case value.Kind() == reflect.String:
			word(value.String())
		case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.String && value.Len() > 0:
			for i := range value.Len() {
				word(value.Index(i).String())
			}
		default:
			word(cliJSON(o, appendValue(nil, value)))
		}
	}
	if !safe {
		return command(head + " --cli-input-json " + graph.Quote(cliJSON(o, describeRaw(input))) + regionMark)
	}
	return command(head + flags.String() + regionMark)
}

var (
	memberName = regexp.MustCompile(`[{,]"[A-Z]\w*":`)
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})|([A-Z])(Id)`)
)

// cliJSON spells member names as the service does, and escapes all but ASCII.
func cliJSON(o operation, raw []byte) string {
	text := string(raw)
	if o.service.camel {
		text = memberName.ReplaceAllStringFunc(text, func(m string) string { return m[:2] + strings.ToLower(m[2:3]) + m[3:] })
	}
	var b strings.Builder
	for _, r := range text {
		if r < 0x7f {
			b.WriteRune(r)
			continue
		}
		for _, unit := range utf16.Encode([]rune{r}) {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}

// kebab spells a name as the AWS CLI does: DBInstanceIdentifier is db-instance-identifier.
func kebab(name string) string {
	for wordStart.MatchString(name) {
		name = wordStart.ReplaceAllString(name, "$1$3$5-$2$4$6")
	}
	return strings.ToLower(name)
}
