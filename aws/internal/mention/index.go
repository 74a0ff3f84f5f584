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
	names  map[string][]target
	finder names.Finder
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

func indexOf(resources []*graph.Resource) index {
	known := index{map[string][]target{}, names.NewFinder(inWord), map[string][]*graph.Resource{}}
	for _, r := range resources {
		k := kind.Named(r.Kind)
		if r.Kind == graph.Unsupported {
			known.addOfNoKind(r)
		}
		if k == nil || !k.Searched() {
			continue
		}
		known.add(r.ARN, target{r, anywhere, true})
		if k.Declared().Known.IDs != "" && names.KindOf(r.ID) == r.Kind {
			known.add(r.ID, target{r, anywhere, true})
			end := r.ID[strings.LastIndexByte(r.ID, '-')+1:]
			known.ids[end] = append(known.ids[end], r)
		}
		for _, name := range r.Called {
			known.add(name, target{r, reachOf(name), true})
		}
		for _, name := range append([]string{r.ID, r.Name}, r.Aliases...) {
			// A name with a space was made up by its kind, and AWS takes no Name tag for a name.
			if !strings.Contains(name, " ") && (name == r.ID || name != r.Tags["Name"]) {
				known.add(name, target{r, reachOf(name), false})
			}
		}
	}
	return known
}

// addOfNoKind leaves out the resource's name, which is often that of the role or the bucket that it was made with.
func (known index) addOfNoKind(r *graph.Resource) {
	if names.KindOf(r.ARN) != "" {
		return // only the tagging API shows it, and a link to it would have the wrong kind
	}
	known.add(r.ARN, target{r, anywhere, true})
	for _, name := range r.Called {
		known.add(name, target{r, inRegion, true})
	}
}

func (known index) add(name string, to target) {
	others := known.names[name]
	if name == "" || len(others) > 0 && others[len(others)-1].Resource == to.Resource {
		return
	}
	known.names[name] = append(others, to)
	known.finder.Add(name)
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

// eachName visits each known name in a text, with its offset. It makes one pass. At each place it takes the longest name,
// and the longest usual one.
func (known index) eachName(text string, visit func(name string, at int)) {
	inARN := false // a plain name inside another resource's ARN means that resource
	for i := 0; i < len(text); i++ {
		if strings.IndexByte(" \t\r\n\"',;\\", text[i]) >= 0 {
			inARN = false
			continue
		}
		start := i
		if i > 0 && text[i-1] == '\\' && strings.IndexByte("nrt", text[i]) >= 0 {
			known.namesAt(text[i+1:], 0, func(name string, _ int) { visit(name, start+1) }) // JSON's line break is no letter
		}
		startsARN := strings.HasPrefix(text[i:], "arn:")
		if i > 0 && inWord(text[i-1]) || inARN && !startsARN {
			continue
		}
		inARN = startsARN
		i += max(0, known.namesAt(text, i, visit)-1)
	}
}

// namesAt visits the names that start at an offset, and returns the length of the longest.
func (known index) namesAt(text string, at int, visit func(name string, at int)) int {
	var longest, usual string
	for name := range known.finder.At(text, at) {
		if strings.HasPrefix(text[at+len(name):], "*") { // before a star it is only the start of a pattern
			continue
		}
		longest = name
		if slices.ContainsFunc(known.names[name], func(to target) bool { return to.usual }) {
			usual = name
		}
	}
	if usual != "" && usual != longest {
		visit(usual, at)
	}
	if longest != "" {
		visit(longest, at)
	}
	return len(longest)
}

// The hexadecimal end of an EC2-style id has one of two lengths.
const shortID, longID = 8, 17

// eachID visits each resource whose EC2-style id is anywhere in a text, in any case: "backup-of-vol-0A1B…", "%22sg-0a1b…%22".
func (known index) eachID(text string, visit func(*graph.Resource)) {
	for i := range len(text) {
		if text[i] != '-' {
			continue
		}
		end := i + 1
		for end < len(text) && end-i <= longID && strings.IndexByte("0123456789abcdefABCDEF", text[end]) >= 0 {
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
