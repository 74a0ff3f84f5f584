package clue

import (
	"bytes"
	"cmp"
	"regexp"
	"strings"

	"unsnarl/graph/names"
)

// aws-nuke and kops print a row for each resource, with its type, its id and the result.
var (
	nukeRow = regexp.MustCompile(`^(\S+) - (\w+) - '?(\S+?)'? - (?:.* - )?(\w[\w ]*)(.*)$`) // us-west-2 - EC2VPC - vpc-… - [tags] - failed
	kopsRow = regexp.MustCompile(`^([A-Za-z][\w-]+):(\S+)\s+((?:still has|error del).*)$`)  // subnet:subnet-…  still has dependencies
)

// startsRow reports whether text starts like a row of aws-nuke or kops.
func startsRow(b []byte) bool {
	word := firstWord(b)
	rest := b[min(len(b), len(word)+1):]
	if hasPrefix(rest, "- ") {
		return (string(word) == "global" || names.IsRegion(string(word))) && len(rest) > 2 && isUpper(rest[2])
	}
	colon := bytes.IndexByte(word, ':')
	return colon > 0 && colon < len(word)-1 && hasPrefix(rest, "still has", "still\nhas", "error del", "ok\n", "ok ")
}

// parseRow reads a row of aws-nuke or kops. The report is severe if the delete failed.
func parseRow(s string) (report, bool) {
	if !startsRow([]byte(s[:min(len(s), 400)])) {
		return report{}, false
	}
	m := nukeRow.FindStringSubmatch(s)
	if m != nil {
		r := rowAbout(m[2], m[3], "could not be removed")
		r.context, r.severe = "region="+m[1], strings.HasPrefix(m[4], "failed")
		return r, true
	}
	m = kopsRow.FindStringSubmatch(s)
	if m == nil {
		return report{}, false
	}
	return rowAbout(m[1], m[2], m[3]), true
}

func rowAbout(sort, id, outcome string) report {
	id = strings.TrimPrefix(id, "s3://")
	id = strings.TrimPrefix(id, "/hostedzone/")
	r := report{text: tidy(outcome), subject: id, thing: thingCalled("", sort), severe: true}
	r.kind = cmp.Or(names.KindOf(id), r.kind)
	r.guessed = names.KindOf(id) == ""
	if r.guessed && r.kind == "load-balancer" {
		r.thing = thing{noun: eitherBalancer}
	}
	return r
}
