package run

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/recovery"
)

// shortestID is the shortest id that is searched for in text. A shorter one could be an ordinary word.
const shortestID = 7

// eachID calls found for each known id in the text, from left to right. Where ids overlap, the longest wins.
func eachID(ids names.Finder, content string, found func(id string, start int)) {
	for start := 0; start < len(content); start++ {
		longest := ""
		for id := range ids.At(content, start) {
			longest = id
		}
		if len(longest) >= shortestID {
			found(longest, start)
			start += len(longest) - 1
		}
	}
}

// rename is the new value of one old id or name, with its resource's region and service.
type rename struct{ to, region, service string }

// renames maps the old ids of restored resources to the new ones, and rewrites the descriptions that refer to them.
type renames struct {
	index names.Finder
	to    map[string][]*rename // by the old name
	from  map[string][]*rename // by the new
}

func newRenames() renames {
	return renames{names.NewFinder(names.Alphanumeric), map[string][]*rename{}, map[string][]*rename{}}
}

// add records one resource's old-to-new pairs. If the resource was restored before, its older ids map to the newest too.
func (r renames) add(of graph.Item, pairs map[string]string) {
	arn, _ := names.ParseARN(of.ARN)
	for old, now := range pairs {
		for _, earlier := range r.from[old] {
			if earlier.to == old && earlier.region == of.Region {
				earlier.to, r.from[now] = now, append(r.from[now], earlier)
			}
		}
		latest := &rename{now, of.Region, arn.Service}
		r.index.Add(old)
		r.to[old], r.from[now] = append(r.to[old], latest), append(r.from[now], latest)
	}
}

// find returns the latest rename of old that applies in a region, or nil.
func (r renames) find(old, region string) *rename {
	for _, found := range slices.Backward(r.to[old]) {
		if found.region == region || found.region == graph.Global || region == graph.Global || names.IsUnique(old) {
			return found
		}
	}
	return nil
}

// replace puts the new ids into text from a region, at each occurrence that fits accepts.
func (r renames) replace(content, region string, fits func(at spot, now *rename) bool) string {
	var out strings.Builder
	copied := 0
	eachID(r.index, content, func(old string, start int) {
		now := r.find(old, region)
		if now != nil && fits(spot{content[:start], old, content[start+len(old):]}, now) {
			out.WriteString(content[copied:start] + now.to)
			copied = start + len(old)
		}
	})
	return out.String() + content[copied:]
}

// spot is an old name, with the text on either side of it.
type spot struct{ before, name, after string }

// valueEnds are the characters that end a value, in JSON, in JSON within JSON, in a list with commas, or in a query's quotes.
const valueEnds = `"\,'`

// value returns the text before and after the name, up to the ends of the value that contains it.
func (at spot) value() (before, after string) {
	before, after = at.before[strings.LastIndexAny(at.before, valueEnds)+1:], at.after
	if end := strings.IndexAny(after, valueEnds); end >= 0 {
		after = after[:end]
	}
	return strings.TrimLeft(before, " "), after
}

var balancerTail = regexp.MustCompile(`/[0-9a-f]{16}$`)

// standsForIt reports whether an old name refers to its resource here: it is an entire value, or a segment of an ARN of the same
// service and region. Inside another name, such as the log group /flow-logs/vpc-0123, it must not be replaced.
func standsForIt(at spot, now *rename) bool {
	before, after := at.value()
	endsPart := after == "" || strings.ContainsAny(after[:1], "/: ")
	startsPart := before == "" || strings.ContainsAny(before[len(before)-1:], "/:")
	switch {
	case strings.HasPrefix(at.name, "arn:"):
		return endsPart
	case before == "" && (after == "" || after == ":*"):
		return names.KindOf(at.name) == "" || !strings.HasSuffix(at.before, `Name":"`)
	case strings.Contains(at.name, ".") && names.IsUnique(at.name): // a host, perhaps in a URL or as dualstack.HOST.
		return before == "" || strings.HasSuffix(before, ".") || strings.HasSuffix(before, "//")
	case balancerTail.MatchString(at.name): // a metric joins a load balancer's ARN tail to a target group's
		return startsPart && endsPart
	}
	arn := strings.SplitN(before, ":", 6)
	return len(arn) == 6 && arn[0] == "arn" && arn[2] == now.service && slices.Contains([]string{"", "*", now.region}, arn[3]) &&
		startsPart && endsPart
}

// standsInID is standsForIt for an id, which may be built from other ids: "igw-0123:vpc-0123", "gateway of vpc-0123".
func standsInID(at spot, now *rename) bool {
	separated := (at.before == "" || strings.ContainsAny(at.before[len(at.before)-1:], ": ")) && (at.after == "" || at.after[0] == ':')
	return separated && names.IsUnique(at.name) && !strings.HasPrefix(at.before, "arn:") || standsForIt(at, now)
}

// carry returns the resource with the old ids in its id, ARN, links and description replaced by the new ones.
func (r renames) carry(was *graph.Resource) *graph.Resource {
	if len(r.to) == 0 {
		return was
	}
	respell := func(content string) string { return r.replace(content, was.Region, standsForIt) }
	// An attachment's id is built from the ids of the two resources that it joins. A part's id or an alias may be too.
	joined := func(id string) string {
		return r.replace(id, was.Region, func(at spot, now *rename) bool {
			isEnd := slices.ContainsFunc(was.Links, func(link graph.Link) bool { return !link.Undeclared && link.To.ID == at.name })
			return isEnd || standsInID(at, now)
		})
	}
	now := *was
	now.ARN, now.VPC, now.Raw = respell(was.ARN), respell(was.VPC), []byte(respell(string(was.Raw)))
	if was.ID != was.Name {
		now.ID = joined(was.ID)
	}
	now.Aliases, now.Links = slices.Clone(was.Aliases), slices.Clone(was.Links)
	for i, alias := range now.Aliases {
		now.Aliases[i] = joined(alias)
	}
	for i, link := range now.Links {
		// Skip an id of another kind than the link's: a log group may be named vpc-0123.
		if kind := names.KindOf(link.To.ID); kind == "" || kind == link.To.Kind || link.To.Kind == "" || strings.Contains(link.To.ID, ":") {
			now.Links[i].To.ID = r.replace(link.To.ID, cmp.Or(link.To.Region, was.Region), standsInID)
		}
	}
	return &now
}

// usesByNewID reports whether n refers to other, and other's copy will get a new id. If n were restored first, it would keep the old id.
func usesByNewID(n *graph.Node, other *graph.Node) bool {
	return !recovery.KeepsID(other) && slices.ContainsFunc(n.Out, func(e *graph.Edge) bool {
		return recovery.PointsAt(e) && (e.B == other || e.B.Fixed && e.B.Inside(other))
	})
}

// renamesOf maps a deleted resource's id, ARN and aliases to those of its copy, where they differ.
func renamesOf(was, now *graph.Resource) map[string]string {
	pairs := map[string]string{}
	pair := func(old, made string) {
		if old != made && len(old) >= shortestID && made != "" {
			pairs[old] = made
		}
	}
	pair(was.ID, now.ID)
	pair(was.ARN, now.ARN)
	pair(was.Version, now.Version) // a policy shows a deleted role by its unique id
	// An alarm names a load balancer by the tail of its ARN, and a target group by the entire resource part.
	oldARN, _ := names.ParseARN(was.ARN)
	newARN, _ := names.ParseARN(now.ARN)
	_, oldTail, _ := strings.Cut(oldARN.Resource, "/")
	_, newTail, _ := strings.Cut(newARN.Resource, "/")
	if balancerTail.MatchString(oldTail) || oldTail == was.Name {
		pair(oldTail, newTail)
	}
	for i := 0; i < len(was.Aliases) && len(was.Aliases) == len(now.Aliases); i++ {
		if !slices.Contains(now.Aliases, was.Aliases[i]) {
			pair(was.Aliases[i], now.Aliases[i])
			pair(strings.ToLower(was.Aliases[i]), strings.ToLower(now.Aliases[i])) // DNS records have it in lower case
		}
	}
	return pairs
}
