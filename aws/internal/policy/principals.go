package policy

import (
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"unsnarl/aws/internal/val"
)

// uniqueID matches a role's or a user's unique id. AWS shows it in place of a deleted principal, and a condition may contain one.
var uniqueID = regexp.MustCompile(`\b(?:AROA|AIDA)[A-Z0-9]{12,}`)

// Named returns the AWS principals of all a document's statements, and the unique ids in its conditions.
func Named(document *string) []string {
	named := uniqueID.FindAllString(val.Str(Plain(document)), -1)
	for _, s := range slices.Concat(Allows(document), Denies(document)) {
		named = slices.Concat(named, s.Principal.AWS, s.NotPrincipal.AWS)
	}
	return val.Union(named)
}

// object is a part of a document, with whatever its author put in it.
type object = map[string]any

// tree is a document that can be changed without losing what Statement leaves out.
type tree struct {
	root       object
	statements []object
}

func treeOf(document *string) (t tree, ok bool) {
	var parsed struct{ Statement oneOrMany[object] }
	plain := []byte(val.Str(Plain(document)))
	ok = json.Unmarshal(plain, &t.root) == nil && json.Unmarshal(plain, &parsed) == nil && t.root != nil
	t.statements = parsed.Statement
	if ok {
		t.root["Statement"] = t.statements
	}
	return t, ok
}

// changePrincipals replaces each list of AWS principals in a statement.
func changePrincipals(statement object, change func(principals []string) []string) {
	for _, field := range []string{"Principal", "NotPrincipal"} {
		sorts, _ := statement[field].(object)
		var named oneOrMany[string]
		written, _ := json.Marshal(sorts["AWS"]) // it came from JSON
		if sorts["AWS"] == nil || json.Unmarshal(written, &named) != nil {
			continue // a list that is not all text stays as its author wrote it
		}
		principals := change(named)
		sorts["AWS"] = principals
		if len(principals) == 0 {
			delete(sorts, "AWS")
		}
	}
}

func isDeleted(principal string) bool {
	return !strings.HasPrefix(principal, "arn:") && uniqueID.MatchString(principal)
}

// WithoutDeleted removes the deleted principals, which show as unique ids, from a document. It returns nil if no statement is left.
func WithoutDeleted(document *string) *string {
	t, ok := treeOf(document)
	changed := false
	var kept []object
	for _, statement := range t.statements {
		changePrincipals(statement, func(principals []string) []string {
			changed = changed || slices.ContainsFunc(principals, isDeleted)
			return slices.DeleteFunc(principals, isDeleted)
		})
		if others, has := statement["NotPrincipal"].(object); has && len(others) == 0 {
			delete(statement, "NotPrincipal")
			statement["Principal"] = "*"
		}
		if sorts, has := statement["Principal"].(object); !has || len(sorts) > 0 {
			kept = append(kept, statement)
		}
	}
	if !ok || !changed {
		return document
	}
	t.root["Statement"] = kept
	written, _ := json.Marshal(t.root) // it came from JSON
	return val.When(len(kept) > 0, string(written))
}

// Lost returns the unique ids that a policy shows now, and did not before.
func Lost(was, now *string) []string {
	before := Named(was)
	return val.Where(Named(now), func(principal string) bool { return isDeleted(principal) && !slices.Contains(before, principal) })
}

// Forgot reports whether the only change in a policy is that deleted roles or users now show as unique ids. Any other change is an edit.
func Forgot(was, now *string) bool {
	const unknown = "deleted"
	masked := func(document *string) (tree, bool) {
		return treeOf(new(uniqueID.ReplaceAllString(val.Str(Plain(document)), unknown)))
	}
	before, readBefore := masked(was)
	after, readAfter := masked(now)
	named := Named(now)
	if !readBefore || !readAfter || len(Lost(was, now)) == 0 || len(before.statements) != len(after.statements) {
		return false
	}
	for _, statement := range slices.Concat(before.statements, after.statements) {
		changePrincipals(statement, func(principals []string) []string {
			for i, principal := range principals {
				if !slices.Contains(named, principal) {
					principals[i] = unknown
				}
			}
			return slices.Sorted(slices.Values(principals))
		})
	}
	return reflect.DeepEqual(before.root, after.root)
}

// Shut returns a policy that denies actions on resources to everyone. actions must not include those that change the policy.
func Shut(actions []string, resources ...string) *string {
	statement := object{"Sid": ShutMark, "Effect": "Deny", "Principal": object{"AWS": "*"}, "Action": actions}
	if len(resources) > 0 { // a role's and a repository's policy name none
		statement["Resource"] = resources
	}
	written, _ := json.Marshal(object{"Version": "2012-10-17", "Statement": []object{statement}}) // plain strings always marshal
	return new(string(written))
}

// ShutMark is the Sid of the statement with which an undo keeps a resource out of service.
const ShutMark = "ClosedUntilUnsnarlUndoEnds"
