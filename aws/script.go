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

const scriptHead = `#!/bin/sh
# A plan from unsnarl: %s in account %s.
# It does not check what has changed since the plan was made; unsnarl delete --plan does.
set -eu
export AWS_PAGER=

if [ "$(aws sts get-caller-identity --query Account --output text)" != %s ]; then
  echo "These credentials are for another account." >&2
  exit 1
fi

# gone runs a query until it prints nothing or fails as not found, for at most an hour.
gone() {
  tries=720
  while [ "$tries" -gt 0 ]; do
    if ! seen=$("$@" --output text 2>&1); then
      case $seen in
        *NotFound* | *NoSuch* | *"not found"* | *"does not exist"*) return 0 ;;
        *) printf '%%s\n' "$seen" >&2; exit 1 ;;
      esac
    fi
    case $seen in "" | None) return 0 ;; esac
    tries=$((tries - 1))
    sleep 5
  done
  echo "Gave up waiting: $*" >&2
  exit 1
}
`

// Script writes a plan as AWS CLI commands. Each waits for its own
// prerequisites, so slow deletions overlap as they do in a run.
func Script(g *graph.Graph, plan *graph.Plan) (string, error) {
	var b strings.Builder
	fmt.Fprintf(&b, scriptHead, graph.Count(plan.Size(), "resource"), graph.Clean(plan.Account), graph.Quote(plan.Account))
	for _, h := range plan.Held {
		fmt.Fprintf(&b, "# Held back: %s: %s\n", h.Title, h.Reason)
	}
	if !plan.Runnable() {
		b.WriteString("\necho 'This plan deletes nothing: it is empty, or holds something back.' >&2\nexit 3\n")
		return b.String(), nil
	}
	waited := map[graph.Key]bool{}
	with := map[graph.Key]graph.Key{}
	var wait func(key graph.Key)
	wait = func(key graph.Key) {
		if n := g.Node(key); n != nil && !waited[key] {
			waited[key] = true
			if whole, ok := with[key]; ok {
				wait(whole)
			}
			gone, _ := registry[n.Kind].watches()
			b.WriteString(watch(gone, n.Resource))
		}
	}
	for i, step := range plan.Steps {
		fmt.Fprintf(&b, "\n# %d. %s\n", i+1, step.Sentence())
		n, k := g.Node(step.Key), registry[step.Kind]
		if n == nil || k == nil {
			return "", fmt.Errorf("this version cannot write a command for %s", step.Title)
		}
		for _, part := range step.Takes {
			with[part.Key] = part.With
		}
		for _, key := range step.After {
			wait(key)
		}
		if _, settled := k.watches(); step.Action == graph.Delete {
			b.WriteString(watch(settled, n.Resource))
		}
		commands, err := k.script(graph.Write{Action: step.Action, Resource: n.Resource, Snapshot: step.Snapshot})
		if err != nil {
			return "", err
		}
		for _, c := range commands {
			b.WriteString(strings.ReplaceAll(string(c), regionMark, regionFlag(n.Resource)) + "\n")
		}
	}
	b.WriteString("\n# What is still on its way out.\n")
	for _, item := range plan.Items() {
		wait(item.Key)
	}
	return b.String(), nil
}

// regionMark stands for the region flag in a command. No quoted value holds a NUL.
const regionMark = "\x00"

func regionFlag(r *graph.Resource) string {
	if r.Region == graph.Global {
		return ""
	}
	return " --region " + shellWord(r.Region)
}

var placeholder = regexp.MustCompile(`\{\w+\}`)

// watch fills in a kind's Watch or Settle command.
func watch(template string, r *graph.Resource) string {
	if template == "" {
		return ""
	}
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
	return "gone aws " + strings.Join(args, " ") + regionFlag(r) + "\n"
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
