package mention

import (
	"net/netip"
	"slices"
	"strings"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// index finds resources by what text may call them.
type index struct {
	finder    names.Finder
	namesakes [][]target // by the finder's number for their name
	// ids holds the resources that have an EC2-style id, by its hexadecimal end. Those are found even within a word or an escape.
	ids map[string][]*graph.Resource
}

// target is a resource under one of its names.
type target struct {
	*graph.Resource
	reach reach
	// usual means that configurations call it by this name: its ARN, its EC2-style id, or one of InText.Called.
	usual bool
}

// reach is where a name means one resource.
type reach uint8

const (
	inRegion reach = iota // a plain name
	inVPC                 // a private address
	anywhere              // an ARN, an id, a public address or one of AWS's host names
)

// namesEach is about how many names a resource has.
const namesEach = 3

func indexOf(resources []*graph.Resource) *index {
	known := &index{finder: names.NewFinderFor(namesEach*len(resources), inWord), namesakes: make([][]target, 0, namesEach*len(resources)),
		ids: make(map[string][]*graph.Resource, len(resources)/2)}
	for _, r := range resources {
		k := kind.Named(r.Kind)
		if r.Kind == graph.Unsupported {
			known.addOfNoKind(r)
		}
		if k == nil || !k.Searched() {
			continue
		}
		known.add(r.ARN, target{r, anywhere, true})
		hasID := k.Declared().Known.IDs != "" && names.KindOf(r.ID) == r.Kind
		if hasID {
			known.add(r.ID, target{r, anywhere, true})
			end := r.ID[strings.LastIndexByte(r.ID, '-')+1:]
			known.ids[end] = append(known.ids[end], r)
		}
		for _, name := range r.Called {
			known.add(name, target{r, reachOf(name), true})
		}
		for _, name := range append([]string{r.ID, r.Name}, r.Aliases...) {
			// A name with a space was made up by its kind, and AWS takes no Name tag for a name.
			if name != "" && !strings.Contains(name, " ") && (name == r.ID && !hasID || name != r.ID && name != r.Tags["Name"]) {
				known.add(name, target{r, reachOf(name), false})
			}
		}
	}
	return known
}

// addOfNoKind leaves out the resource's name, which is often that of the role or the bucket that it was made with.
func (known *index) addOfNoKind(r *graph.Resource) {
	if names.KindOf(r.ARN) != "" {
		return // only the tagging API shows it, and a link to it would have the wrong kind
	}
	known.add(r.ARN, target{r, anywhere, true})
	for _, name := range r.Called {
		known.add(name, target{r, inRegion, true})
	}
}

func (known *index) add(name string, to target) {
	if name == "" {
		return
	}
	number := known.finder.Number(name, len(known.namesakes))
	if number == len(known.namesakes) {
		known.namesakes = append(known.namesakes, nil)
	}
	if others := known.namesakes[number]; len(others) == 0 || others[len(others)-1].Resource != to.Resource {
		known.namesakes[number] = append(others, to)
	}
}

var (
	awsDomains = []string{".amazonaws.com", ".cloudfront.net", ".awsapprunner.com", ".awsglobalaccelerator.com", ".on.aws"}
	// sharedSpace is not private by its name, but VPCs use it as if it were.
	sharedSpace = netip.MustParsePrefix("100.64.0.0/10")
)

func reachOf(name string) reach {
	if strings.HasPrefix(name, "arn:") || slices.ContainsFunc(awsDomains, func(domain string) bool { return strings.Contains(name, domain) }) {
		return anywhere
	}
	if strings.HasPrefix(name, "ip-") && strings.HasSuffix(name, ".internal") {
		return inVPC
	}
	if strings.Trim(name, "0123456789abcdef.:") != "" {
		return inRegion
	}
	switch address, err := netip.ParseAddr(name); {
	case err != nil:
		return inRegion
	case address.IsPrivate() || sharedSpace.Contains(address):
		return inVPC
	}
	return anywhere
}

// inWord reports whether a character continues a name. A name that is only a part of a longer word is not mentioned.
func inWord(c byte) bool { return names.Alphanumeric(c) || c == '-' || c == '_' || c >= 0x80 }

// hit is a known name in a text.
type hit struct {
	name      string
	at        int      // its offset
	namesakes []target // what has the name
}

// eachName visits each known name in a text. It makes one pass. At each place it takes the longest name, and the longest usual one.
func (known *index) eachName(text string, visit func(hit)) {
	inARN := false // a plain name inside another resource's ARN means that resource
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case ' ', '\t', '\r', '\n', '"', '\'', ',', ';', '\\':
			inARN = false
			continue
		}
		if i > 0 && inWord(text[i-1]) {
			continue
		}
		if start := i + 1; i > 0 && text[i-1] == '\\' && strings.IndexByte("nrt", text[i]) >= 0 { // JSON's line break is no letter
			known.namesAt(text[start:], 0, func(h hit) { visit(hit{h.name, start, h.namesakes}) })
		}
		startsARN := strings.HasPrefix(text[i:], "arn:")
		if inARN && !startsARN {
			continue
		}
		inARN = startsARN
		i += max(0, known.namesAt(text, i, visit)-1)
	}
}

// namesAt visits the names that start at an offset, and returns the length of the longest.
func (known *index) namesAt(text string, at int, visit func(hit)) int {
	var longest, usual hit
	for name, number := range known.finder.At(text, at) {
		if strings.HasPrefix(text[at+len(name):], "*") { // before a star it is only the start of a pattern
			continue
		}
		longest = hit{name, at, known.namesakes[number]}
		if slices.ContainsFunc(longest.namesakes, func(to target) bool { return to.usual }) {
			usual = longest
		}
	}
	if usual.name != "" && usual.name != longest.name {
		visit(usual)
	}
	if longest.name != "" {
		visit(longest)
	}
	return len(longest.name)
}

// The hexadecimal end of an EC2-style id has one of two lengths.
const shortID, longID = 8, 17

func isHex(c byte) bool { return '0' <= c && c <= '9' || 'a' <= c && c <= 'f' || 'A' <= c && c <= 'F' }

// eachID visits each resource whose EC2-style id is anywhere in a text, in any case: "backup-of-vol-0A1B…", "%22sg-0a1b…%22".
func (known *index) eachID(text string, visit func(*graph.Resource)) {
	for i := range len(text) {
		if text[i] != '-' {
			continue
		}
		end := i + 1
		for end < len(text) && end-i <= longID && isHex(text[end]) {
			end++
		}
		if length := end - i - 1; length != shortID && length != longID {
			continue
		}
		for _, r := range known.ids[strings.ToLower(text[i+1:end])] {
			start := end - len(r.ID)
			// "ami-…" and "eni-…" end in an instance's prefix.
			if start >= 0 && strings.EqualFold(text[start:end], r.ID) && (start < 2 || names.KindOf(text[start-2:end]) == "") {
				visit(r)
			}
		}
	}
}
