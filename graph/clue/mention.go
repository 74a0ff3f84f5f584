package clue

import (
	"cmp"
	"slices"
	"strings"
)

// mention is a resource that an error speaks of.
type mention struct {
	ref string
	thing
	start, end int
	byName     bool
	headline   bool // Terraform's "deleting Thing (ID):", which is always the subject
	guessed    bool
}

// sentence is an error's text, with what is known of the error so far.
type sentence struct {
	text   string
	tokens []token
	clue   Clue
	about  thing
}

func mentions(text string, c Clue, about thing) []mention {
	if strings.Contains(text, "not authorized") {
		// What follows names the policy that denied the call.
		text, _, _ = strings.Cut(text, " with an explicit deny")
		text, _, _ = strings.Cut(text, " because ")
	}
	s := sentence{text: text, tokens: tokenize(text), clue: c, about: about}
	var all []mention
	for i, t := range s.tokens {
		headline := len(all) == 0 && t.quoted && i > 1 && text[t.start-1] == '(' && isUpper(s.tokens[i-1].text[0]) && isHeadline(text[:t.start])
		m := s.mentionAt(i, headline)
		m.start, m.end, m.headline = t.start, t.end, headline
		if m.ref != "" {
			all = append(all, m)
		}
	}
	return all
}

// mentionAt reads one token. Its ref is empty if the token names no resource.
func (s sentence) mentionAt(i int, headline bool) mention {
	t := s.tokens[i]
	before, after := s.text[:t.start], s.text[t.end:]
	a, isARN := ParseARN(t.text)
	switch {
	case isARN:
		ref := WholeOf(strings.TrimRight(strings.TrimSuffix(t.text, ":*"), ":"))
		if a.Service == "sts" || strings.Contains(ref, "*") || isCaller(before, after) {
			return mention{}
		}
		return mention{ref: ref, thing: thing{kind: KindOf(ref)}}
	case KindOf(t.text) != "":
		return mention{ref: t.text, thing: thing{kind: KindOf(t.text)}}
	case strings.HasPrefix(t.text, "arn:"), t.text == s.clue.Code, strings.Contains(t.text, "..."):
		return mention{}
	case strings.HasSuffix(before, "s3:") && strings.HasPrefix(t.text, "//"):
		return mention{ref: upTo(t.text[2:], "/"), thing: thing{kind: "s3-bucket"}, byName: true}
	case strings.HasPrefix(t.text, "/hostedzone/"):
		return mention{ref: strings.TrimPrefix(t.text, "/hostedzone/"), thing: thing{kind: "hosted-zone"}}
	}
	named, ok := s.nameAt(i)
	if headline && !ok {
		named, ok = s.headlineAt(i)
	}
	if !ok || isPlaceholder(t.text, named.kind) {
		return mention{}
	}
	m := mention{ref: t.text, thing: named, byName: true}
	if headline && m.kind != "" && m.kind != kindOfAddress(s.clue.Address) && !terms.fits(s.titleBefore(i), m.kind) {
		m.guessed = true
		if s.about.noun != "" {
			m.thing = thing{noun: s.titleBefore(i)}
		}
	}
	return m
}

// isPlaceholder spots what a person has put in place of an id or a name, such as subnet-xxx.
func isPlaceholder(word, kind string) bool {
	dash := strings.LastIndexByte(word, '-')
	return strings.Contains(strings.ToLower(word), "xxx") || strings.EqualFold(word, "redacted") ||
		dash > 0 && kind != "" && index.byID[word[:dash]] == kind
}

// isHeadline reports whether text is the start of a Terraform summary, such as "waiting for ECS Service (".
func isHeadline(text string) bool {
	// A wrapper may have put its own words in front.
	for _, label := range []string{"Error: ", "error: ", "occurred: ", "failed: "} {
		at := strings.LastIndex(text, label)
		if at >= 0 {
			text = strings.TrimLeft(text[at+len(label):], "* ")
		}
	}
	verb, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(text, "error "), "Error "), " ")
	return strings.HasSuffix(verb, "ing") && verb != "Ignoring" && !strings.Contains(text, ": ")
}

// headlineAt says what sort of thing stands in the brackets of a Terraform summary.
func (s sentence) headlineAt(i int) (thing, bool) {
	kind := cmp.Or(nounEndingAt(s.text, s.tokens, i-1, true), s.about.kind)
	if kind != "" && !terms.byID[kind] {
		return thing{kind: kind}, true
	}
	return thing{noun: s.titleBefore(i)}, !isPlaceholder(s.tokens[i].text, kind)
}

// titleBefore returns the words with capitals that stand in front of a token, such as "IAM Role".
func (s sentence) titleBefore(i int) string {
	inTitle := func(word string) bool { return isUpper(word[0]) && word != "Error" && !openers[word] }
	first := i - 1
	for first > 0 && inTitle(s.tokens[first-1].text) {
		first--
	}
	return s.text[s.tokens[first].start:s.tokens[i-1].end]
}

func isCaller(before, after string) bool {
	return strings.HasSuffix(before, "User: ") || strings.HasPrefix(strings.TrimLeft(after, `"'`), " is not authorized")
}

// nameAt reports whether a token is a resource's name, and of what if that can be told.
func (s sentence) nameAt(i int) (thing, bool) {
	t := s.tokens[i]
	if !s.couldBeName(t) {
		return thing{}, false
	}
	named := s.nounBefore(i)
	switch known := s.about.kind; {
	case named == thing{} && s.saysExists(t) && (s.clue.Code != "" || known != ""):
		return s.about, !terms.byID[known]
	case named.kind == "load-balancer" && known == "classic-load-balancer":
		named.kind = known
	case named.kind == "load-balancer" && !containsAny(s.text, "v2", "V2") && (known == "" || s.clue.Address == ""):
		return thing{noun: eitherBalancer}, t.quoted || isOdd(t.text)
	case terms.byID[named.kind], named.kind == "security-group" && s.clue.Cause != Exists && !t.quoted:
		return thing{}, false
	}
	return named, named != thing{}
}

// isOdd reports whether a word has what no word of prose has: a digit, a dash, a capital inside it.
func isOdd(word string) bool {
	return strings.ContainsAny(word, "-_./0123456789") || word[1:] != strings.ToLower(word[1:]) && word != strings.ToUpper(word)
}

func (s sentence) saysExists(t token) bool {
	before, after := s.text[:t.start], strings.TrimLeft(s.text[t.end:], `'")]`)
	return s.clue.Cause == Exists && (strings.HasPrefix(after, " already exist") || strings.HasSuffix(before, "already exists: ") ||
		strings.HasSuffix(before, "exists with name: "))
}

func (s sentence) couldBeName(t token) bool {
	after := strings.TrimLeft(s.text[t.end:], `'")]`)
	closed := after == "" || hasPrefix([]byte(after), ":", " cannot ", " is ", ", so ")
	if strings.Trim(t.text, "0123456789-./") == "" || isUUID(t.text) || isRegion(t.text) {
		return false
	}
	if t.quoted {
		return true
	}
	lower := strings.ToLower(t.text)
	if vocabulary[lower] || terms.any(lower) != "" || strings.HasPrefix(after, "=") || strings.HasPrefix(t.text, "-") || isStatus(t.text) {
		return false
	}
	return closed || isOdd(t.text) || s.saysExists(t)
}

func isStatus(word string) bool { return containsAny(word, "_FAILED", "_COMPLETE", "_IN_PROGRESS") }

var nameFillers = set("with name named called identifier id the same")

// nounBefore returns what the words in front of a token call it.
func (s sentence) nounBefore(i int) thing {
	t, j := s.tokens[i], i-1
	for j >= 0 && nameFillers[s.tokens[j].text] {
		j--
	}
	if j < 0 {
		return thing{}
	}
	between := s.text[s.tokens[i-1].end:t.start]
	gap := strings.Trim(between, ` '"([`)
	afterColon := gap == ":" && strings.ContainsAny(t.text, "-_./0123456789") && !isUpper(t.text[0])
	if gap != "" && !afterColon || strings.HasPrefix(s.text[s.tokens[i-1].end:], "(s)") {
		return thing{}
	}
	// "function" is CloudFront's if a call to CloudFront failed.
	kind := nounEndingAt(s.text, s.tokens, j, false)
	ofAnotherService := s.about.noun != "" && kind == terms.nouns[compact(s.tokens[j].text)]
	if (kind == "" || ofAnotherService) && s.about.answersTo(s.tokens[j].text) {
		return s.about
	}
	return thing{kind: cmp.Or(kind, nounEndingAt(s.text, s.tokens, j, s.clue.Code != "" || s.about.kind != ""))}
}

// loopItem is the field in which Ansible gives the turn of a loop. That is often a name, and may be only a part of one.
const loopItem = "item"

// inFields finds a resource among options or fields, such as --role-name x, RoleName='x' and securityGroupID="sg-…".
// When the sort of resource is not known, any id or ARN will do.
func inFields(text string, about thing) []mention {
	all := mentions(text, Clue{}, thing{})
	at := slices.IndexFunc(all, func(m mention) bool { return !m.byName && (about.kind == "" || m.kind == about.kind) })
	if at >= 0 && (about.noun == "" || all[at].kind == "" || (thing{kind: all[at].kind}).answersTo(about.noun)) {
		return all[at : at+1]
	}
	tokens := tokenize(text)
	for i := 1; i < len(tokens) && !terms.byID[about.kind]; i++ {
		key, value := tokens[i-1], tokens[i]
		gap := text[key.end:value.start]
		option := strings.HasPrefix(key.text, "--") && strings.Trim(gap, ` ='"`) == "" && value.text[0] != '-'
		field := value.quoted && strings.Trim(gap, ` '"`) == "="
		ownName := key.text == "--name" || key.text == "Name" || key.text == loopItem
		if (option || field) && (ownName || about.answersTo(keyStem(key.text))) && redact(value.text) == value.text {
			return []mention{{ref: strings.TrimPrefix(value.text, "/hostedzone/"), thing: about, byName: true, guessed: key.text == loopItem}}
		}
	}
	return nil
}

// keyStem returns the noun in a key such as RoleName or --db-instance-identifier.
func keyStem(key string) string {
	key = compact(key)
	for _, suffix := range []string{"name", "identifier", "id", "arn", "url"} {
		key = strings.TrimSuffix(key, suffix)
	}
	return key
}
