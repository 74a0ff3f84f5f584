// Package policy reads IAM's policy language, as far as kinds must: who a statement is about, and which actions it covers.
package policy

import (
	"encoding/json"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/val"
)

// Plain undoes the URL encoding in which IAM returns a document. One that is not encoded is returned as it is.
func Plain(document *string) *string {
	if !strings.HasPrefix(val.Str(document), "%") {
		return document
	}
	plain, err := url.PathUnescape(*document)
	if err != nil {
		return document
	}
	return &plain
}

// Statement is one statement of a policy.
type Statement struct {
	Effect                  string
	Principal, NotPrincipal Principal
	Action, Resource        oneOrMany[string]
	Condition               map[string]json.RawMessage
}

// Principal is who a statement is about. Everyone is the AWS principal "*".
type Principal struct{ AWS, Service, Federated oneOrMany[string] }

// UnmarshalJSON also accepts "*", the short form of everyone.
func (p *Principal) UnmarshalJSON(data []byte) error {
	if string(data) == `"*"` {
		p.AWS = []string{"*"}
		return nil
	}
	type fields Principal
	return json.Unmarshal(data, (*fields)(p))
}

// oneOrMany is a list that may be written without its brackets when it has one member.
type oneOrMany[T any] []T

func (list *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]T)(list))
}

// Allows returns the statements of a document that allow something. A document that cannot be read has none.
func Allows(document *string) []Statement { return statements(document, "Allow") }

// Denies is Allows for the statements that deny.
func Denies(document *string) []Statement { return statements(document, "Deny") }

func statements(document *string, effect string) []Statement {
	var parsed struct{ Statement oneOrMany[Statement] }
	err := json.Unmarshal([]byte(val.Str(Plain(document))), &parsed)
	if err != nil {
		return nil
	}
	return val.Where(parsed.Statement, func(s Statement) bool { return s.Effect == effect })
}

// MayDeny is false only for a document that can be read, and has no Deny.
func MayDeny(document *string) bool { return len(Denies(document)) > 0 || len(Allows(document)) == 0 }

// Covers reports whether the statement is about an action, such as s3:DeleteBucket.
func (s Statement) Covers(action string) bool {
	return slices.ContainsFunc(s.Action, func(pattern string) bool {
		matches, _ := path.Match(strings.ToLower(pattern), strings.ToLower(action)) // a malformed pattern matches nothing
		return matches
	})
}

var accountIn = regexp.MustCompile(`^(?:arn:[^:]+:(?:iam|sts)::)?(\d{12})(?::|$)`)

// Guests returns the accounts, other than the resource's own, that a resource's policy names as allowed. "*" stands for anyone.
func Guests(document *string, own string) []string {
	var guests []string
	for _, s := range Allows(document) {
		for _, principal := range s.Principal.AWS {
			account := accountIn.FindStringSubmatch(principal)
			if account != nil && account[1] != own {
				guests = append(guests, account[1])
			} else if principal == "*" && !s.limitsCaller() {
				guests = append(guests, principal)
			}
		}
	}
	return val.Union(guests)
}

// callerKey matches the condition keys by which a statement for everyone is usually narrowed to one account or one resource.
var callerKey = regexp.MustCompile(`(?i):(Source(Arn|Account|Owner)|Principal(Arn|Account)|CallerAccount|userid|DataAccessPointAccount)"`)

func (s Statement) limitsCaller() bool {
	for _, keys := range s.Condition {
		if callerKey.Match(keys) {
			return true
		}
	}
	return false
}

var accountOfResource = regexp.MustCompile(`^arn:[^:]*:[^:]*:[^:]*:(\d{12}):`)

// Hosts returns the accounts, other than its holder's own, in which an identity's policy allows something.
func Hosts(document *string, own string) []string {
	var hosts []string
	for _, resource := range val.Flat(Allows(document), func(s Statement) []string { return s.Resource }) {
		account := accountOfResource.FindStringSubmatch(resource)
		if account != nil && account[1] != own {
			hosts = append(hosts, account[1])
		}
	}
	return val.Union(hosts)
}

// DeadLetters returns the queue that the redrive policy among a queue's or a subscription's attributes names.
func DeadLetters(attributes map[string]string) []string {
	var redrive struct{ DeadLetterTargetArn string }
	_ = json.Unmarshal([]byte(attributes["RedrivePolicy"]), &redrive) // most have no such policy
	return []string{redrive.DeadLetterTargetArn}
}
