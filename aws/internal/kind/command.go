package kind

import (
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unicode/utf16"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Command is a line of a shell script, already quoted.
type Command string

// RegionMark stands for the region flag in a command. No quoted value holds a NUL.
const RegionMark = "\x00"

// In fills in the command's region. An empty region leaves the choice to the AWS CLI.
func (c Command) In(region string) string {
	flag := ""
	if region != "" {
		flag = " --region " + ShellWord(region)
	}
	return strings.ReplaceAll(string(c), RegionMark, flag)
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// Query fills in a kind's Watch or Settle command.
func Query(template string, r *graph.Resource) Command {
	var fields map[string]json.RawMessage
	_ = json.Unmarshal(r.Raw, &fields) // a field that is missing is left empty, and the CLI says so
	args := val.Map(strings.Fields(template), func(word string) string {
		return ShellWord(placeholder.ReplaceAllStringFunc(word, func(name string) string {
			name = strings.Trim(name, "{}")
			switch name {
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
	return Command("aws " + strings.Join(args, " ") + RegionMark)
}

// ShellWord cleans and quotes text from AWS as one shell word.
func ShellWord(word string) string { return text.Quote(text.Clean(word)) }

// CommandFor turns an SDK input into an AWS CLI command with flags. It passes JSON instead if a value starts with "-" or "file://",
// or has characters that a terminal would act on.
func CommandFor(o api.Operation, input any) Command {
	head := "aws " + o.Service().CLI + " " + Kebab(o.Name)
	var flags strings.Builder
	safe := true
	asJSON := func(v reflect.Value) string { return cliJSON(o, (&encoder{whole: true}).appendValue(nil, v)) }
	word := func(word string) {
		special := strings.HasPrefix(word, "-") || strings.HasPrefix(word, "file://") || strings.HasPrefix(word, "fileb://")
		safe = safe && !special && word == text.Clean(word)
		flags.WriteString(" " + text.Quote(word))
	}
	for field, value := range reflect.Indirect(reflect.ValueOf(input)).Fields() {
		if !field.IsExported() || value.IsZero() {
			continue
		}
		value = reflect.Indirect(value)
		if value.Kind() == reflect.Bool && !value.Bool() {
			flags.WriteString(" --no-" + Kebab(field.Name))
			continue
		}
		flags.WriteString(" --" + Kebab(field.Name))
		switch {
		case value.Kind() == reflect.Bool:
		case value.Kind() == reflect.String:
			word(value.String())
		case value.Kind() == reflect.Slice && value.Type().Elem().Kind() == reflect.String && value.Len() > 0:
			for i := range value.Len() {
				word(value.Index(i).String())
			}
		default:
			word(asJSON(value))
		}
	}
	if !safe {
		return Command(head + " --cli-input-json " + text.Quote(asJSON(reflect.ValueOf(input))) + RegionMark)
	}
	return Command(head + flags.String() + RegionMark)
}

var (
	memberName = regexp.MustCompile(`[{,]"[A-Z]\w*":`)
	wordStart  = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z]{2})|([A-Z])(Id)`)
)

// cliJSON spells member names as the service does, and escapes all but ASCII.
func cliJSON(o api.Operation, raw []byte) string {
	spelt := string(raw)
	if o.Service().Camel {
		spelt = memberName.ReplaceAllStringFunc(spelt, func(m string) string { return m[:2] + strings.ToLower(m[2:3]) + m[3:] })
	}
	var b strings.Builder
	for _, r := range spelt {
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

// Kebab spells a name as the AWS CLI does: DBInstanceIdentifier is db-instance-identifier.
func Kebab(name string) string {
	for wordStart.MatchString(name) {
		name = wordStart.ReplaceAllString(name, "$1$3$5-$2$4$6")
	}
	return strings.ToLower(name)
}

// QueryCall returns the operation that a Watch or Settle command calls. Its capitals may differ from the SDK's, which IAM ignores.
func QueryCall(template string) (api.Operation, bool) {
	words := strings.Fields(template)
	if len(words) < 2 {
		return api.Operation{}, false
	}
	name := val.Map(strings.Split(words[1], "-"), func(word string) string { return strings.ToUpper(word[:1]) + word[1:] })
	return api.OperationNamed(words[0], strings.Join(name, ""))
}
