package mention

import (
	"regexp"
	"strings"

	"unsnarl/aws/internal/kind"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// A pattern tells something about a resource only if it spells out some of a name, and matches few.
const (
	leastLetters = 3
	mostMatches  = 25
)

// patterns finds the buckets, tables, queues, topics and secrets that a policy names with a wildcard, as in
// arn:aws:dynamodb:*:*:table/orders-*. Programs find those by a name in their code, so a policy is often the only trace of their use.
type patterns struct {
	byService map[string]*arnIndex
	matches   map[string][]*graph.Resource // by pattern
}

func patternsOf(resources []*graph.Resource) patterns {
	p := patterns{map[string]*arnIndex{}, map[string][]*graph.Resource{}}
	for _, r := range resources {
		if k := kind.Named(r.Kind); k != nil && k.Info().NamedInText {
			arn, _ := names.ParseARN(r.ARN)
			if p.byService[arn.Service] == nil {
				p.byService[arn.Service] = &arnIndex{}
			}
			p.byService[arn.Service].add(r)
		}
	}
	return p
}

var (
	arnPattern = regexp.MustCompile(`arn:[^"\s\\]*[*?][^"\s\\]*`)
	// wildcards turns a quoted pattern into a regular expression.
	wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")
)

// eachMatch visits the resources that the patterns in a policy of the given account match.
func (p patterns) eachMatch(policy, account string, visit func(*graph.Resource)) {
	if len(p.byService) == 0 || !strings.ContainsAny(policy, "*?") {
		return
	}
	for _, pattern := range arnPattern.FindAllString(policy, -1) {
		found, known := p.matches[pattern]
		if !known {
			found = p.match(pattern)
			p.matches[pattern] = found
		}
		for _, r := range found {
			if r.Account == account {
				visit(r)
			}
		}
	}
}

func (p patterns) match(pattern string) []*graph.Resource {
	const service, resource = 2, 5
	fields := strings.SplitN(pattern, ":", resource+1)
	if len(fields) <= resource || p.byService[fields[service]] == nil {
		return nil
	}
	// Drop what is inside the resource: a bucket's objects, a table's indexes. A secret's name may have slashes.
	name := fields[resource]
	switch parts := strings.Split(name, "/"); {
	case fields[service] == "s3":
		name, fields[resource] = parts[0], parts[0]
	case parts[0] == "table" && len(parts) > 1:
		name, fields[resource] = parts[1], "table/"+parts[1]
	}
	pattern, name = strings.Join(fields, ":"), strings.TrimPrefix(name, "secret:")
	if len(name)-strings.Count(name, "*")-strings.Count(name, "?") < leastLetters || !strings.ContainsAny(pattern, "*?") {
		return nil
	}
	candidates := p.byService[fields[service]].candidates(pattern)
	if len(candidates) == 0 {
		return nil
	}
	whole, err := regexp.Compile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$")
	if err != nil { // it is not UTF-8, and so is no ARN
		return nil
	}
	var found []*graph.Resource
	for _, r := range candidates {
		if whole.MatchString(r.ARN) {
			if found = append(found, r); len(found) > mostMatches {
				return nil
			}
		}
	}
	return found
}
