package graph

import (
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Consent is the operator's permission, given with --allow, for one sort of risk.
type Consent string

const (
	Data      Consent = "data"
	Likely    Consent = "likely"
	Foreign   Consent = "foreign"
	Breakage  Consent = "breakage"
	Unprotect Consent = "unprotect"
	Gaps      Consent = "gaps"
	Partial   Consent = "partial"
	Abandon   Consent = "abandon"
	Generic   Consent = "generic"
)

var Consents = []Consent{Data, Likely, Foreign, Breakage, Unprotect, Gaps, Partial, Abandon, Generic}

// Meaning says what the consent allows.
func (c Consent) Meaning() string {
	return map[Consent]string{
		Data:      "delete what holds data",
		Likely:    "delete what only likely matches the selection",
		Foreign:   "delete what is shared or has another owner",
		Breakage:  "delete what something that stays uses or manages",
		Unprotect: "lift AWS's deletion protection",
		Gaps:      "delete what something unread could hold",
		Partial:   "delete the rest when something is held back",
		Abandon:   "let a failed stack go, and leave behind what it could not delete",
		Generic:   "delete what no kind covers, through Cloud Control",
	}[c]
}

// ParseConsents reads the words of --allow.
func ParseConsents(words []string) ([]Consent, error) {
	var given []Consent
	for _, word := range words {
		c := Consent(strings.ToLower(strings.TrimSpace(word)))
		if !slices.Contains(Consents, c) {
			return nil, InputErrorf("--allow does not know %q; the words are %s", word, text.And(ConsentWords(Consents)))
		}
		given = append(given, c)
	}
	return given, nil
}

// DataAtRisk describes the data that deleting the resource would lose, or returns "".
func (n *Node) DataAtRisk() string {
	if n.Info.Container {
		parts, noun := 0, ""
		for part := range n.PartsAndMembers() {
			parts, noun = parts+1, part.Info.Noun
		}
		if parts > 0 {
			return text.Count(parts, noun)
		}
	}
	return text.Clean(n.Data)
}

// ParkConsents lists the consents that a park can need.
var ParkConsents = []Consent{Data, Likely, Foreign, Breakage, Gaps, Partial}

// ConsentWords returns the word that --allow takes for each consent.
func ConsentWords(consents []Consent) []string {
	words := make([]string, len(consents))
	for i, c := range consents {
		words[i] = string(c)
	}
	return words
}
