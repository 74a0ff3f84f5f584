// Package names recognises the names of AWS resources: ARNs, ids, Terraform and CloudFormation types, and pasted text.
package names

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Entry lists the names that AWS and other tools use for one kind. Each field but Kind and Noun is a space-separated list.
type Entry struct {
	Kind string
	Noun string // as the screen shows it
	IDs  string // prefixes of its EC2-style ids, such as "vpce-svc"
	// ARNs has "service:type", for anything under that type, or a pattern for the whole resource part, such as "lambda:function:*".
	// In a pattern * stays within one segment, and ** matches anything.
	ARNs      string
	Terraform string // Terraform's resource types that create one
	Stack     string // CloudFormation's types
	Words     string // its other names in errors, in lower case and without spaces
}

// lookups find a kind by each of its names.
type lookups struct {
	byID, byARNType, byTerraform, byStack map[string]string
	patterns                              map[string][]arnPattern // by service, the most exact first
}

type arnPattern struct {
	kind    string
	literal int                   // the pattern's length without its stars
	matcher func() *regexp.Regexp // compiled on first use, since most are never used
}

// parts matches ARNs that start like a kind's but name only a part of the resource, such as a log stream. They map to no kind.
var parts = Entry{ARNs: "logs:log-group:**:log-stream:**"}

var index = newLookups(append([]Entry{parts}, Known...))

func newLookups(table []Entry) lookups {
	l := lookups{
		byID: map[string]string{}, byARNType: map[string]string{}, byTerraform: map[string]string{}, byStack: map[string]string{},
		patterns: map[string][]arnPattern{},
	}
	for _, k := range table {
		for prefix := range strings.FieldsSeq(k.IDs) {
			l.byID[prefix] = k.Kind
		}
		for tfType := range strings.FieldsSeq(k.Terraform) {
			l.byTerraform[ShortType(tfType)] = k.Kind
		}
		for stackType := range strings.FieldsSeq(k.Stack) {
			l.byStack[stackType] = k.Kind
		}
		for entry := range strings.FieldsSeq(k.ARNs) {
			service, resource, _ := strings.Cut(entry, ":")
			if strings.Contains(resource, "*") {
				l.patterns[service] = append(l.patterns[service], newPattern(k.Kind, resource))
			} else {
				l.byARNType[entry] = k.Kind
			}
		}
	}
	for _, patterns := range l.patterns {
		slices.SortStableFunc(patterns, func(a, b arnPattern) int { return cmp.Compare(b.literal, a.literal) })
	}
	return l
}

func newPattern(kind, pattern string) arnPattern {
	compile := func() *regexp.Regexp {
		stars := strings.NewReplacer(`\*\*`, `.+`, `\*`, `[^/:]+`)
		return regexp.MustCompile("^" + stars.Replace(regexp.QuoteMeta(pattern)) + "$")
	}
	return arnPattern{kind: kind, literal: len(pattern) - strings.Count(pattern, "*"), matcher: sync.OnceValue(compile)}
}

// KindOf returns the kind that an ARN or an EC2-style id denotes, or "".
func KindOf(ref string) string {
	a, ok := ParseARN(ref)
	if !ok {
		return index.kindOfID(ref)
	}
	return index.kindOfARN(a)
}

// KindsOf returns every kind that a ref may denote, with KindOf's first. The ids of FSx's file systems look like those of EFS's.
func KindsOf(ref string) []string {
	kind := KindOf(ref)
	switch {
	case kind == "":
		return nil
	case kind == "efs-file-system" && !strings.HasPrefix(ref, "arn:"):
		return []string{kind, "fsx-file-system"}
	}
	return []string{kind}
}

// KindOfStackType returns the kind for a CloudFormation type such as AWS::EC2::VPC, or "".
func KindOfStackType(stackType string) string { return index.byStack[stackType] }

// KindOfTerraformType returns the kind for a Terraform type such as aws_vpc, with or without its "aws_", or "".
func KindOfTerraformType(tfType string) string { return index.byTerraform[ShortType(tfType)] }

// KindOfID returns the kind for an EC2-style id such as vpc-1a2b3c4d, or "".
func KindOfID(id string) string { return index.kindOfID(id) }

// KindOfPrefix returns the kind whose EC2-style ids start with a prefix such as "vpce-svc", or "".
func KindOfPrefix(prefix string) string { return index.byID[prefix] }

func (a ARN) Kind() string { return index.kindOfARN(a) }

func (l lookups) kindOfARN(a ARN) string {
	for _, p := range l.patterns[a.Service] {
		if p.matcher().MatchString(a.Resource) {
			return p.kind
		}
	}
	class, rest := a.Class()
	if rest == "" {
		return ""
	}
	kind := l.byARNType[a.Service+":"+class]
	if kind == "" && a.Service == "ec2" {
		return l.kindOfID(rest)
	}
	return kind
}

func (l lookups) kindOfID(id string) string {
	prefix, ok := idPrefix(id)
	if !ok {
		return ""
	}
	return l.byID[prefix]
}

// idPrefix returns the prefix of an EC2-style id, before its 8 or 17 hexadecimal digits: "vpc" for vpc-1a2b3c4d.
func idPrefix(id string) (string, bool) {
	i := strings.LastIndexByte(id, '-')
	digits := id[i+1:]
	if i <= 0 || len(digits) != 8 && len(digits) != 17 || strings.Trim(digits, "0123456789abcdef") != "" {
		return "", false
	}
	return id[:i], true
}

// ShortType drops a Terraform type's "aws_", and rewrites the aws_alb aliases: aws_alb_listener becomes lb_listener.
func ShortType(tfType string) string {
	tfType = strings.TrimPrefix(tfType, "aws_")
	if strings.HasPrefix(tfType, "alb") {
		return tfType[1:]
	}
	return tfType
}

// IsUnique reports whether a name is an ARN, an EC2 id or a host name that AWS gave out.
func IsUnique(name string) bool {
	return strings.HasPrefix(name, "arn:") || KindOf(name) != "" ||
		strings.Contains(name, ".amazonaws.com") || strings.Contains(name, ".cloudfront.net") || strings.Contains(name, ".on.aws")
}
