package cftypes

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"unsnarl/graph/names"
)

// forced has the types that AWS refuses to delete while they hold something, unless their own service's command is told to go on.
var forced = map[string]struct{ advice, command string }{
	"AWS::Athena::WorkGroup": {
		"delete it with its saved queries and their history", "athena delete-work-group --work-group ID --recursive-delete-option"},
	"AWS::Bedrock::Agent": {
		"delete it with its aliases", "bedrock-agent delete-agent --agent-id ID --skip-resource-in-use-check"},
	"AWS::ECR::PublicRepository": {
		"delete it with its images", "ecr-public delete-repository --repository-name ID --force"},
	"AWS::Lex::Bot": {
		"delete it with its aliases", "lexv2-models delete-bot --bot-id ID --skip-resource-in-use-check"},
}

// Removal returns the words of an AWS CLI command that deletes a resource, and what the command does. It returns nil if it knows none.
func Removal(typeName, id string) (advice string, words []string) {
	// The CLI would take such an id for a flag, or for a file to read.
	if id == "" || strings.HasPrefix(id, "-") || strings.HasPrefix(id, "file://") || strings.HasPrefix(id, "fileb://") {
		return "", nil
	}
	if way, known := forced[typeName]; known {
		words = strings.Fields(way.command)
		words[slices.Index(words, "ID")] = id
		return way.advice, words
	}
	t := Named(typeName)
	if t == nil || !t.Deletes || len(t.Identifier) != strings.Count(id, "|")+1 {
		return "", nil
	}
	return "delete it yourself", []string{"cloudcontrol", "delete-resource", "--type-name", typeName, "--identifier", id}
}

// byARN finds types by the service and the sort of resource in their ARNs, which nearly always spell the type's own name.
var byARN = sync.OnceValue(func() map[string][]*Type {
	types := map[string][]*Type{}
	for _, t := range All() {
		key := plain(t.IAM) + " " + plain(t.Noun())
		types[key] = append(types[key], t)
	}
	return types
})

// OfARN returns the type of an ARN's resource and its identifier, or nothing if the ARN does not show both.
func OfARN(arn string) (typeName, id string) {
	parsed, _ := names.ParseARN(arn)
	path := strings.FieldsFunc(parsed.Resource, func(r rune) bool { return r == '/' || r == ':' })
	if len(path) < 2 {
		return "", ""
	}
	types := byARN()[plain(parsed.Service)+" "+plain(path[0])]
	if len(types) != 1 || len(types[0].Identifier) != 1 {
		return "", ""
	}
	t := types[0]
	switch {
	case len(path) == 2 && strings.HasSuffix(plain(t.Identifier[0]), "arn"):
		return t.Name, arn
	case len(path) == 2:
		return t.Name, path[1]
	// A longer path may be a child's, as app/ID/branches/main is, and then the type is its parent's.
	case len(path) == 3 && strings.HasSuffix(plain(t.Identifier[0]), "arn") && len(path[2]) >= uuidLength:
		return t.Name, arn
	}
	return "", ""
}

// uuidLength tells a path of the form sort/name/uuid from a child's.
const uuidLength = 36

// IsGenerated reports whether an identifier looks as if AWS chose it, so that it means one resource wherever it appears.
func IsGenerated(id string) bool {
	const shortest = 16
	digits := len(id) - len(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, id))
	return len(id) >= shortest && digits >= len(id)/4 && !strings.ContainsAny(id, "|:/ ")
}
