package clue

import (
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Refusal is what is known of one of AWS's refusals from its words alone.
type Refusal struct {
	Cause string // the usual one, as a clause
	Fix   string // what stops it from happening again, as a clause
	Shows Shows
	// Part is the kind that is really at stake when the error names only the network around it.
	Part string
}

// Shows says where a scan would see that the cause still holds.
type Shows int

const (
	// AsBlocker means that the cause is another resource, or a flag, that a scan reports.
	AsBlocker Shows = iota
	// AsData means that the cause is the resource's own contents.
	AsData
	// Nowhere means that a scan cannot tell whether the cause still holds.
	Nowhere
	// AsRunning means that the cause holds for as long as the resource runs anything.
	AsRunning
)

// refusal is an entry of the catalogue. An error must agree with each condition that is set.
type refusal struct {
	codes string // any of these is part of its code
	kinds string // it is about one of these
	says  string // its message has one of these phrases, in lower case with | between
	cause string
	fix   string
	shows Shows
	part  string
}

// Refusal looks the error up in the catalogue of AWS's refusals. It needs no access to any account.
func (c Clue) Refusal() (Refusal, bool) {
	kind := c.Kind
	if c.Noun == eitherBalancer {
		kind = "load-balancer"
	}
	r := refusalFor(c.Code, kind, strings.ToLower(c.Message))
	if r == nil {
		return Refusal{}, false
	}
	return Refusal{Cause: r.cause, Fix: r.fix, Shows: r.shows, Part: r.part}, true
}

// refusalFor returns the first entry that fits, or nil. The message is in lower case.
func refusalFor(code, kind, message string) *refusal {
	for i := range catalogue {
		r := &catalogue[i]
		if (r.kinds == "" || kind != "" && slices.Contains(strings.Fields(r.kinds), kind)) &&
			(r.codes == "" || code != "" && text.ContainsAny(code, strings.Fields(r.codes)...)) && r.heardIn(message) {
			return r
		}
	}
	return nil
}

func (r *refusal) heardIn(message string) bool {
	for phrase := range strings.SplitSeq(r.says, "|") {
		if strings.Contains(message, phrase) {
			return true
		}
	}
	return false
}

// catalogue goes from the most particular refusals to the most general, since the first that fits is taken.
var catalogue = slices.Concat(appRefusals, accessRefusals, balancerRefusals, networkRefusals, computeRefusals, identityRefusals,
	dataRefusals, zoneRefusals, stackRefusals, generalRefusals)
