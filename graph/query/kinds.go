package query

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/agnivade/levenshtein"

	"unsnarl/graph"
	"unsnarl/graph/names"
	"unsnarl/graph/tags"
	"unsnarl/graph/text"
)

// KindWord is what a person's word for a kind was taken for.
type KindWord struct {
	Word  string
	Kinds []string
	// Loose means that the word may have been meant for less, as "iam" or "alb" may. A plan takes its kinds only as likely.
	Loose bool
}

// commonWords are the words that no kind declares, and the services whose name people use for their main resource.
// So "rds" is the databases, and never their snapshots. Any other service with several kinds stands loosely for them all.
var commonWords = map[string]string{
	"ec2": "instance", "vm": "instance", "ebs": "volume", "disk": "volume", "sg": "security-group", "eip": "elastic-ip",
	"asg": "auto-scaling-group", "lambda": "lambda-function", "kms": "kms-key", "sns": "sns-topic", "eks": "eks-cluster",
	"efs": "efs-file-system", "cloudfront": "cloudfront-distribution", "s3": "s3-bucket", "dynamodb": "dynamodb-table",
	"dax": "dax-cluster", "workspaces": "workspace",
	"rds": "db-cluster db-instance", "db": "db-cluster db-instance", "database": "db-cluster db-instance",
	"elb": "classic-load-balancer load-balancer", "lb": "classic-load-balancer load-balancer",
}

// kindWords has every word for a kind, in its tags.Squeeze form. A word with several meanings keeps the one that is added first.
var kindWords = sync.OnceValue(func() map[string]KindWord {
	words := map[string]KindWord{graph.Unsupported: {Kinds: []string{graph.Unsupported}}}
	add := func(loose func(kinds []string) bool, wordsOf func(names.Entry) []string) {
		meanings := map[string][]string{}
		for _, k := range names.Known {
			for _, word := range wordsOf(k) {
				if word = tags.Squeeze(word); word != "" && !slices.Contains(meanings[word], k.Kind) {
					meanings[word] = append(meanings[word], k.Kind)
				}
			}
		}
		for word, kinds := range meanings {
			if _, taken := words[word]; !taken {
				words[word] = KindWord{Kinds: kinds, Loose: loose(kinds)}
			}
		}
	}
	always, ifSeveral := func([]string) bool { return true }, func(kinds []string) bool { return len(kinds) > 1 }
	add(ifSeveral, func(k names.Entry) []string { return []string{k.Kind} })
	for word, kinds := range commonWords {
		words[word] = KindWord{Kinds: strings.Fields(kinds)}
	}
	add(ifSeveral, func(k names.Entry) []string { return []string{k.Noun} })
	add(ifSeveral, servicesOf)
	add(ifSeveral, idWords)
	add(always, func(k names.Entry) []string { return strings.Fields(k.Words) })
	add(always, func(k names.Entry) []string { return []string{text.UpTo(k.Kind, "-")} })
	return words
})

// servicesOf returns a kind's service as its ARNs spell it, and as CloudFormation does: "states" and "StepFunctions".
func servicesOf(k names.Entry) []string {
	return []string{text.UpTo(k.ARNs, ":"), text.UpTo(strings.TrimPrefix(k.Stack, "AWS::"), ":")}
}

// idWords returns the prefixes of a kind's ids, such as "ami", and the last word of its name if that is another's prefix:
// "key" starts the id of a key pair, but may as well mean a KMS key. One or two letters are too few to be a word.
func idWords(k names.Entry) []string {
	words := strings.Fields(k.IDs)
	if last := k.Kind[strings.LastIndexByte(k.Kind, '-')+1:]; names.KindOfPrefix(last) != "" {
		words = append(words, last)
	}
	return slices.DeleteFunc(words, func(word string) bool { return len(word) < 3 })
}

// singulars returns a word as it is, and then what it could be the plural of.
func singulars(word string) []string {
	forms := []string{word, strings.TrimSuffix(word, "s"), strings.TrimSuffix(word, "es")}
	if stem, isPlural := strings.CutSuffix(word, "ies"); isPlural {
		forms = append(forms, stem+"y")
	}
	return forms
}

// ReadKind reads a kind's name, its noun, its service or a common word for it, or the plural of one. The error suggests the nearest kinds.
func ReadKind(word string) (KindWord, error) {
	for _, form := range singulars(tags.Squeeze(word)) {
		if meaning, known := kindWords()[form]; known {
			meaning.Word = word
			return meaning, nil
		}
	}
	return KindWord{Word: word}, NoKind(word)
}

// NoKind is the error for a word that is not a kind's name. It suggests the kinds that are nearest to the word.
func NoKind(word string) error {
	if near := nearestKinds(tags.Squeeze(word)); len(near) > 0 {
		return fmt.Errorf("there is no kind %q; did you mean %s? unsnarl kinds lists them all", word, strings.Join(near, " or "))
	}
	return fmt.Errorf("there is no kind %q; unsnarl kinds lists them", word)
}

// nearestKinds returns up to three kinds that have a word, or a part of their name, which is a slip or two away from the word.
func nearestKinds(word string) []string {
	const most, longest = 3, 64
	if len(word) < 2 || len(word) > longest {
		return nil
	}
	// A slip counts 2. To be only a part of a kind's name counts 1.
	limit, stem := 2*(1+len(word)/4)+1, strings.TrimSuffix(word, "s")
	distances := map[string]int{}
	consider := func(kind, known string, extra int) {
		distance := 2*min(levenshtein.ComputeDistance(word, known), levenshtein.ComputeDistance(stem, known)) + extra
		if strings.HasPrefix(known, word) {
			distance = min(distance, 2+extra)
		}
		if best, found := distances[kind]; distance <= limit && (!found || distance < best) {
			distances[kind] = distance
		}
	}
	for known, meaning := range kindWords() {
		for _, kind := range meaning.Kinds {
			consider(kind, known, 0)
		}
	}
	for _, k := range names.Known {
		for part := range strings.SplitSeq(k.Kind, "-") {
			consider(k.Kind, part, 1)
		}
	}
	near := slices.SortedFunc(maps.Keys(distances), func(a, b string) int {
		return cmp.Or(distances[a]-distances[b], len(a)-len(b), cmp.Compare(a, b))
	})
	// Beside the closest, the others are only noise.
	near = slices.DeleteFunc(slices.Clone(near), func(kind string) bool { return distances[kind] > distances[near[0]] })
	return near[:min(len(near), most)]
}

// hint says what the word was taken for, or returns "" if it is a kind's own name.
func (w KindWord) hint() string {
	if len(w.Kinds) == 0 || slices.Equal(w.Kinds, []string{w.Word}) {
		return ""
	}
	noun := "the kind "
	if len(w.Kinds) > 1 {
		noun = "the kinds "
	}
	return text.Clean(w.Word + " is taken for " + noun + text.And(w.Kinds) + ", and no other.")
}

// match takes the word's kinds. A kind's own name always means just that kind, even in a snapshot of a release that had other kinds.
func (w KindWord) match() match {
	named := func(n *graph.Node) bool { return n.Kind == w.Word }
	m := match{broad: func(n *graph.Node) bool {
		return named(n) || slices.Contains(w.Kinds, n.Kind) && !n.Graph.HasKind(w.Word)
	}}
	if w.Loose {
		m.narrow = named
		m.doubt = func(n *graph.Node) string {
			return text.Clean(w.Word + " is a loose word for its kind; write " + n.Kind + " to be sure of it")
		}
	}
	return m
}

// kindTerms returns the filter that the words of --kind amount to, with the types of --type.
func kindTerms(words []KindWord, types []string) Filter {
	if len(words) == 0 {
		return nil
	}
	all := []match{{broad: func(n *graph.Node) bool { return slices.Contains(types, n.Type) }}}
	for _, word := range words {
		all = append(all, word.match())
	}
	return Filter{{match: anyMatch(all)}}
}

func kindHints(words []KindWord) []string {
	var hints []string
	for _, word := range words {
		if hint := word.hint(); hint != "" && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	return hints
}
