package clue

import (
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// Refusal is the usual cause and fix of an AWS error, judged from its text alone.
type Refusal struct {
	Cause string
	Fix   string // how to prevent the error; like Cause, a clause
	Shows Shows
	// Part is the kind that really failed, such as a gateway's attachment, when the error names only its VPC.
	Part string
}

// Shows says how a scan would show that the cause still applies.
type Shows int

const (
	// AsBlocker means that the cause is another resource, or a flag, that a scan reports.
	AsBlocker Shows = iota
	// AsData means that the cause is the resource's own contents.
	AsData
	// Nowhere means that a scan cannot tell whether the cause still holds.
	Nowhere
	// AsRunning means that the cause applies while the resource runs anything, as an Auto Scaling group runs instances.
	AsRunning
)

// refusal is an entry of the catalogue. An error must match each of codes, kinds and says that is set.
type refusal struct {
	codes string // the error's code contains one of these
	kinds string // the error is about one of these kinds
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

// catalogue runs from the most specific refusals to the most general, since the first match wins.
var catalogue = slices.Concat(appRefusals, accessRefusals, balancerRefusals, networkRefusals, computeRefusals, identityRefusals,
	dataRefusals, zoneRefusals, stackRefusals, generalRefusals)
