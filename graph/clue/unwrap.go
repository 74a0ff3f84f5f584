package clue

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"unsnarl/graph/names"
	"unsnarl/graph/text"
)

// The narrowest and widest terminals that are believed to have wrapped a log.
const minWrap, maxWrap = 30, 260

// vocabulary has the common words of errors. It shows whether a line break split a word, and whether a token is prose or a name.
var vocabulary = set(`a an the and or of to in on at by as for from with without is are was were be been has have had
	it its this that these not no cannot can could does do did must still already exists exist found use used
	because while when after before until but if some all any one more first which you your will would may
	error errors occurred failed failure unable deleted delete deleting deletion destroy destroying create creating
	creation waiting timeout timed out state status code request id name named called operation response https
	calling resource resources dependencies dependent object currently empty removed remove detach attached
	registered target load balancer security group groups instance profile role policy policies listener port
	bucket subnet vpc network interface cluster service stack maximum number reached exceeded limit quota
	authorized perform user entity api rule rules association attachment permissions please try again
	dependencyviolation resourceinuse entityalreadyexists deleteconflict statuscode requestid elasticloadbalancing`)

// unwrap joins the lines that a terminal broke at its right edge, in place.
func unwrap(b []byte) []byte {
	width, edge, edgeInBytes := utf8.RuneCount, 0, 0
	for line := range bytes.SplitSeq(b, []byte("\n")) {
		if edge = max(edge, width(line)); edge > maxWrap {
			return b
		}
		edgeInBytes = max(edgeInBytes, len(line))
	}
	if edgeInBytes == edge { // fold(1) counts bytes, so its lines with box drawing look short
		width = func(line []byte) int { return len(line) }
	}
	if edge < minWrap || !hardWrapped(b, edge, width) {
		return b
	}
	out := b[:0]
	for len(b) > 0 {
		line, rest, found := bytes.Cut(b, []byte("\n"))
		joined := width(line) == edge && mayContinue(line, rest)
		if out = append(out, line...); found && !joined {
			out = append(out, '\n')
		}
		b = rest
	}
	return out
}

// hardWrapped guesses whether lines were cut at a fixed column, and not wrapped at spaces or left unwrapped.
func hardWrapped(b []byte, edge int, width func([]byte) int) bool {
	score := -1 // some line is always the longest
	for votes := 0; len(b) > 0 && votes < 200; {
		line, rest, _ := bytes.Cut(b, []byte("\n"))
		b = rest
		w, after := width(line), firstWord(rest)
		if w+1+len(after) <= edge || !mayContinue(line, rest) {
			continue
		}
		votes++
		before := lastWord(line)
		left := strings.ToLower(string(before[bytes.LastIndexFunc(before, notLetter)+1:]))
		right := strings.ToLower(string(after[:len(after)-len(bytes.TrimLeftFunc(after, isASCIILetter))]))
		switch {
		case w < edge-1:
			score--
		case w < edge: // a terminal may have trimmed a space
		case splitsRef(before, after), left != "" && right != "" && vocabulary[left+right]:
			score += 3
		case vocabulary[left] && vocabulary[right]:
			score -= 2
		default:
			score++
		}
	}
	return score > 0
}

func isASCIILetter(r rune) bool { return r < 0x80 && isLetter(byte(r)) }
func notLetter(r rune) bool     { return !isASCIILetter(r) }

// mayContinue rules out a line that merely happens to fill the width.
func mayContinue(line, rest []byte) bool {
	if len(rest) == 0 || hasPrefix(rest, "\n", "│", "╷", "╵") || timestampLen(rest, true) > 0 {
		return false
	}
	// A list of similar errors has lines of the same length and the same beginning.
	if bytes.HasPrefix(rest, line[:min(len(line), 12)]) && len(line) > 0 && !isSpace(line[0]) || hasPrefix(rest, "Error: ") &&
		!hasSuffix(line, " ", `"`) {
		return false
	}
	if hasSuffix(line, " ", `"`, "=", ".", "/") && !hasPrefix(rest, "time=", "{", "An error", "ERROR") && !isKlog(rest) {
		return true
	}
	return !startsEntry(line, rest)
}

// splitsRef reports whether a line break between two words fell inside an id or an ARN.
func splitsRef(before, after []byte) bool {
	if len(before) == 0 || len(after) == 0 || len(before)+len(after) > 600 {
		return false
	}
	if !names.InToken(before[len(before)-1], true) || !names.InToken(after[0], true) {
		return false
	}
	whole := string(before) + string(after)
	if !text.ContainsAny(whole, "-", "arn:") {
		return false
	}
	for _, t := range names.Tokenize(whole) {
		if t.Start >= len(before) || t.End <= len(before) {
			continue
		}
		if !strings.HasPrefix(t.Text, "arn:aws") {
			return names.KindOfID(t.Text) != ""
		}
		// An ARN may end anywhere, so treat it as split only if it is plainly unfinished or the next line starts with no known word.
		left, right := whole[t.Start:len(before)], whole[len(before):t.End]
		if _, complete := names.ParseARN(left); !complete || t.Quoted || strings.HasSuffix(left, "/") || strings.HasSuffix(left, "-") {
			return true
		}
		return !hasSuffix(before, ":", ".") && !vocabulary[strings.ToLower(right)] && !isUpper(right[0]) && !strings.HasPrefix(right, "arn:")
	}
	return false
}

func firstWord(b []byte) []byte {
	for i, c := range b {
		if c <= ' ' && c != 0x1b {
			return b[:i]
		}
	}
	return b
}

func lastWord(b []byte) []byte {
	for i := len(b) - 1; i >= 0; i-- {
		if b[i] <= ' ' && b[i] != 0x1b {
			return b[i+1:]
		}
	}
	return b
}
