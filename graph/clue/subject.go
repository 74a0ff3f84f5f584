package clue

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

const maxMessage = 400

// mention is a resource that an error speaks of.
type mention struct {
	ref, kind  string
	start, end int
	byName     bool
	headline   bool // Terraform's "deleting Thing (ID):", which is always the subject
}

// clues says what a report is about. It is empty when the error names no resource.
func (r report) clues() []Clue {
	c := Clue{Code: findCode(r.text), Address: r.address, Message: shorten(r.text)}
	c.Cause = causeOf(c.Code, r.text)
	c.Region = statedRegion(r.text + " " + r.context)
	kind := cmp.Or(r.kind, kindOfAddress(r.address), operationKind(r.text))
	if c.Cause == Quota {
		c.Kind = cmp.Or(quotaKind(c.Code, r.text), kind)
		if c.Kind == "load-balancer" && kind == "classic-load-balancer" {
			c.Kind = kind // both generations use the one code
		}
		if c.Kind == "" && c.Code == "" {
			return nil
		}
		return []Clue{c}
	}
	var clues []Clue
	for _, m := range r.subjects(c, kind) {
		found := c
		found.Ref, found.Kind = m.ref, m.kind
		if a, ok := parseARN(m.ref); ok {
			found.Region, found.Account = a.region, a.account
		} else if a, ok := arnEndingIn(r.text+" "+r.context, m.ref); ok {
			found.Region, found.Account = a.region, a.account
		}
		clues = append(clues, found)
	}
	return clues
}

// subjects picks what the error is about from all that it mentions. The kind is
// what the failed call or the failed resource is known to be.
func (r report) subjects(c Clue, kind string) []mention {
	if r.subject != "" {
		return []mention{{ref: r.subject, kind: cmp.Or(KindOf(r.subject), kind)}}
	}
	if stack := importer(r.text); stack != "" && !strings.Contains(r.text, "Stack (") {
		return []mention{{ref: stack, kind: "stack"}}
	}
	all := mentions(r.text, c, kind)
	if len(all) == 0 {
		all = slices.DeleteFunc(mentions(r.context, c, ""), func(m mention) bool { return m.byName })
		return all[:min(1, len(all))]
	}
	at := 0
	for _, preferred := range []func(mention) bool{
		func(m mention) bool { return m.headline },
		func(m mention) bool { return kind != "" && m.kind == kind },
		func(m mention) bool { return m.byName == (c.Cause == Exists) },
	} {
		if i := slices.IndexFunc(all, preferred); i >= 0 {
			at = i
			break
		}
	}
	// "Could not delete security groups sg-a,sg-b" is about each of them.
	end := at + 1
	for end < len(all) && all[end].kind == all[at].kind && strings.Trim(r.text[all[end-1].end:all[end].start], `, "'`) == "" {
		end++
	}
	return all[at:end]
}

func mentions(text string, c Clue, kind string) []mention {
	if strings.Contains(text, "not authorized") {
		// What follows names the policy that denied the call.
		text, _, _ = strings.Cut(text, " with an explicit deny")
		text, _, _ = strings.Cut(text, " because ")
	}
	var all []mention
	tokens := tokenize(text)
	for i, t := range tokens {
		m := mention{ref: t.text, kind: KindOf(t.text), start: t.start, end: t.end}
		m.headline = t.quoted && i > 1 && text[t.start-1] == '(' && isUpper(tokens[i-1].text[0]) &&
			len(all) == 0 && isHeadline(text[:t.start])
		a, isARN := parseARN(t.text)
		switch {
		case isARN:
			m.ref = strings.TrimRight(strings.TrimSuffix(m.ref, ":*"), ":")
			m.ref = strings.TrimSuffix(m.ref, ":log-stream")
			m.kind = KindOf(m.ref)
			if a.service == "sts" || strings.Contains(m.ref, "*") || isCaller(text[:t.start], text[t.end:]) {
				continue
			}
		case m.kind != "":
		case strings.HasSuffix(text[:t.start], "s3:") && len(t.text) > 2:
			m.ref, _, _ = strings.Cut(strings.TrimLeft(t.text, "/"), "/")
			m.kind, m.byName = "s3-bucket", true
		default:
			var ok bool
			if m.kind, ok = nameAt(text, tokens, i, c, kind); !ok && !m.headline || t.text == c.Code {
				continue
			}
			if m.byName = true; m.kind == "hosted-zone" {
				m.ref = strings.TrimPrefix(m.ref, "/hostedzone/")
			}
		}
		if m.ref != "" {
			all = append(all, m)
		}
	}
	return all
}

// isHeadline reports whether text is the start of a Terraform summary, such as "waiting for ECS Service (".
func isHeadline(text string) bool {
	verb, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(text, "error "), "Error "), " ")
	return strings.HasSuffix(verb, "ing") && verb != "Ignoring" && !strings.Contains(text, ": ")
}

func isCaller(before, after string) bool {
	return strings.HasSuffix(before, "User: ") || strings.HasPrefix(strings.TrimLeft(after, `"'`), " is not authorized")
}

var nameFillers = set("with name named called identifier id the same")

// nameAt reports whether tokens[i] is a resource's name, and its kind if that can be told.
func nameAt(text string, tokens []token, i int, c Clue, known string) (string, bool) {
	t, after := tokens[i], strings.TrimLeft(text[tokens[i].end:], `'")]`)
	odd := strings.ContainsAny(t.text, "-_./0123456789")
	exists := c.Cause == Exists && (strings.HasPrefix(after, " already exist") || strings.HasSuffix(text[:t.start], "already exists: ") ||
		strings.HasSuffix(text[:t.start], "exists with name: "))
	closed := after == "" || after[0] == ':' || strings.HasPrefix(after, " cannot ") || strings.HasPrefix(after, " is ")
	if !t.quoted && !odd && !exists && !closed || strings.Trim(t.text, "0123456789-./") == "" || isUUID(t.text) || isRegion(t.text) {
		return "", false
	}
	if lower := strings.ToLower(t.text); !t.quoted && (vocabulary[lower] || anyNoun(lower) != "" || strings.HasPrefix(after, "=")) {
		return "", false
	}
	j := i - 1
	for j >= 0 && nameFillers[tokens[j].text] {
		j--
	}
	kind := ""
	if j >= 0 {
		gap := strings.Trim(text[tokens[i-1].end:t.start], ` '"([`)
		if strings.HasPrefix(text[tokens[i-1].end:], "(s)") {
			return "", false
		}
		if gap == "" || gap == ":" && odd && !isUpper(t.text[0]) {
			kind = nounEndingAt(text, tokens, j, c.Code != "" || known != "")
		}
	}
	if kind == "" && exists && (c.Code != "" || known != "") {
		return known, !knownByID[known]
	}
	if kind == "load-balancer" && known == "classic-load-balancer" {
		kind = known
	} else if kind == "load-balancer" && !containsAny(text, "v2", "V2") && (known == "" || c.Address == "") {
		kind = "" // both generations answer to the name
		return kind, t.quoted || odd
	}
	if knownByID[kind] || kind == "security-group" && c.Cause != Exists && !t.quoted {
		return "", false
	}
	return kind, kind != ""
}

func kindOfAddress(address string) string {
	i := strings.LastIndex(address, "aws_")
	for i > 0 && address[i-1] != '.' {
		i = strings.LastIndex(address[:i], "aws_")
	}
	if i < 0 {
		return ""
	}
	tfType, _, _ := strings.Cut(address[i+len("aws_"):], ".")
	if tfType == "db_instance" {
		return "db-instance"
	}
	return typeKinds[strings.Replace(tfType, "alb", "lb", 1)]
}

// statedRegion finds a region that stands as a word of its own; one inside a name proves nothing.
func statedRegion(text string) string {
	for _, t := range tokenize(text) {
		if isRegion(t.text) {
			return t.text
		}
	}
	return ""
}

// arnEndingIn finds the ARN of a resource that the error also gives by its id or name.
func arnEndingIn(text, ref string) (arn, bool) {
	for _, t := range tokenize(text) {
		if a, ok := parseARN(t.text); ok && a.service != "sts" && (strings.HasSuffix(t.text, "/"+ref) || strings.HasSuffix(t.text, ":"+ref)) {
			return a, true
		}
	}
	return arn{}, false
}

func shorten(s string) string {
	s = strings.Join(strings.Fields(strings.ToValidUTF8(s, "")), " ")
	if utf8.RuneCountInString(s) <= maxMessage {
		return s
	}
	return string([]rune(s)[:maxMessage-1]) + "…"
}
