package query

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"unsnarl/graph"
	"unsnarl/graph/text"
)

// Filter is a parsed query. A resource must match every word.
type Filter []filterTerm

type filterTerm struct {
	match
	asks
}

// asks records the words that act like selector flags (owner:x, is:orphan), so that they get the same reads and safety rules.
type asks struct {
	owners, vpcs                   []string
	kindWords                      []KindWord
	orphans, suspects, due, finals bool
}

func (f Filter) asks() asks {
	var all asks
	for _, term := range f {
		all.owners, all.vpcs = append(all.owners, term.owners...), append(all.vpcs, term.vpcs...)
		all.kindWords = append(all.kindWords, term.kindWords...)
		all.orphans, all.suspects = all.orphans || term.orphans, all.suspects || term.suspects
		all.due, all.finals = all.due || term.due, all.finals || term.finals
	}
	return all
}

// FilterHelp describes the filter language in one line.
const FilterHelp = "text, fact or IP  kind:subnet  tag:KEY[=VALUE]  owner:NAME  -word to exclude"

// FilterExamples shows the rest of the language in one line.
const FilterExamples = `contact:data-eng  kind:ec2,rds  vpc:NAME  region:eu-west-1  state:blocked  cost>5  age>90d  ` +
	`is:orphan  is:stopped  is:untagged  is:unmanaged  "text: as typed"`

type FilterError struct {
	Word    string
	Offset  int // of the word in the query, in bytes
	Problem string
}

func (e *FilterError) Error() string { return text.Clean(e.Word + ": " + e.Problem) }

// ParseFilter parses a query that is still being typed. It ignores case, and takes a half-typed word as a prefix.
func ParseFilter(query string) (Filter, error) { return (&filterReader{}).read(query) }

// ParseWhere parses a finished query. Since the result may choose what is deleted, a field's value must be typed in full.
func ParseWhere(query string) (Filter, error) { return (&filterReader{strict: true}).read(query) }

func (f Filter) Matches(n *graph.Node) bool {
	for _, term := range f {
		if !term.broad(n) {
			return false
		}
	}
	return true
}

// doubtAbout says why a plan cannot be sure of a resource that matches, or returns "".
func (f Filter) doubtAbout(n *graph.Node) string {
	for _, term := range f {
		if doubt := term.doubtAbout(n); doubt != "" {
			return doubt
		}
	}
	return ""
}

type filterReader struct {
	strict   bool
	graph    *graph.Graph // if set, a kind, region or VPC that is not in this graph is an error
	activity bool         // set once a word depends on metrics
	managers bool         // set once a word asks who manages a resource
	asks     asks         // of the word that is being read
	kinds    []KindWord   // the values of every kind: so far
}

var (
	filterWord = regexp.MustCompile(`(?:"[^"]*"?|[^\s"])+`)
	fieldWord  = regexp.MustCompile(`^([a-z]+)(:|[<>]=?|=)(.*)$`)
	// connectives are refused: the language has no such operators, and nobody means to search for them as text.
	connectives = []string{"or", "and", "not", "|", "||", "&", "&&"}
)

func (r *filterReader) read(query string) (Filter, error) {
	var f Filter
	for _, at := range filterWord.FindAllStringIndex(query, -1) {
		typed := query[at[0]:at[1]]
		word, negated := strings.CutPrefix(strings.ToLower(typed), "-")
		r.asks = asks{}
		matches, err := r.word(word)
		if slices.Contains(connectives, word) && (r.strict || at[1] < len(query)) {
			err = errors.New(`every word must match; write kind:a,b for either, -word to exclude, or "` + word + `" for that text`)
		}
		switch {
		case err != nil:
			return nil, &FilterError{Word: typed, Offset: at[0], Problem: err.Error()}
		case !negated:
			f = append(f, filterTerm{matches, r.asks})
		case word != "":
			f = append(f, filterTerm{match: matches.not()})
		}
	}
	if r.strict && len(f) == 0 {
		return nil, &FilterError{Word: strconv.Quote(query), Problem: "the filter is empty, and would match everything"}
	}
	return f, nil
}

func (r *filterReader) word(word string) (match, error) {
	bare := strings.ReplaceAll(word, `"`, "")
	parts := fieldWord.FindStringSubmatch(word)
	switch {
	case r.strict && strings.Count(word, `"`)%2 == 1:
		return match{}, errors.New("its quote is not closed")
	case r.strict && bare == "":
		return match{}, errors.New("it is empty")
	case strings.HasPrefix(word, "<"), strings.HasPrefix(word, ">"):
		return match{}, errors.New("write a comparison without spaces, as in cost>5")
	case parts == nil:
		return byText(bare), nil
	}
	field, sign, value := parts[1], parts[2], strings.ReplaceAll(parts[3], `"`, "")
	switch {
	case field == "cost" || field == "age":
		compares, err := r.comparison(field, sign, value)
		return match{broad: compares}, err
	case fields[field] != nil && sign == ":":
		return r.anyOf(field, value)
	case fields[field] != nil:
		return match{}, fmt.Errorf("write %s:%s", field, value)
	case sign == ":" && (field == "arn" || isName(value)):
		return byText(bare), nil
	case sign == "=":
		return match{}, fmt.Errorf("write tag:%s for a tag, or put it in quotes to search for that text", bare)
	}
	return match{}, fmt.Errorf("there is no field %q; the fields are %s, cost and age. Put it in quotes to search for that text",
		field, strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
}

// isName reports whether the text after a colon shows the word to be a name, not a field: HTTP:80, web:3, s3://logs.
func isName(after string) bool {
	return after != "" && (unicode.IsDigit(rune(after[0])) || after[0] == '/' || strings.Contains(after, ":"))
}

// anyOf parses a field's comma-separated values. A tag is not split, since its value may contain a comma.
func (r *filterReader) anyOf(field, values string) (match, error) {
	each := []string{values}
	if field != "tag" {
		each = strings.Split(values, ",")
	}
	var all []match
	for i, value := range each {
		if value == "" && r.strict {
			return match{}, errors.New("a value is missing")
		}
		if value == "" && i > 0 {
			continue
		}
		matches, err := fields[field](r, value)
		if err != nil {
			return match{}, err
		}
		all = append(all, matches)
	}
	return anyMatch(all), nil
}

// comparison parses a word such as cost>5 or age<12h. An unknown cost or age does not count as zero.
func (r *filterReader) comparison(field, sign, value string) (test, error) {
	usage := map[string]string{"cost": "write cost>5 or cost<5, in dollars a month", "age": "write age>90d or age<12h, in h, d, w or y"}[field]
	if sign == ":" || sign == "=" {
		return nil, errors.New(usage)
	}
	if value == "" && !r.strict {
		return func(*graph.Node) bool { return true }, nil
	}
	limit, err := strconv.ParseFloat(strings.TrimPrefix(value, "$"), 64)
	ok := err == nil && limit >= 0 && !math.IsInf(limit, 0)
	if field == "age" {
		if ok && !r.strict {
			value += "d" // the unit is still to be typed
		}
		span, read := text.ParseSpan(value)
		limit, ok = span.Hours(), read && strings.TrimRight(value, "hdwy") != value // "6m" could mean minutes or months
	}
	if !ok {
		return nil, errors.New(usage)
	}
	above, orEqual := sign[0] == '>', len(sign) == 2
	return func(n *graph.Node) bool {
		// A partly priced resource costs at least Monthly, so it can match ">" but never "<".
		has, known := n.Monthly, above || !n.Unpriced
		if field == "age" {
			has, known = n.Age().Hours(), !n.Created.IsZero()
		}
		return known && (above && has > limit || !above && has < limit || orEqual && has == limit)
	}, nil
}
