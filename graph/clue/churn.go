package clue

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"unsnarl/graph/text"
)

// churn watches a controller's log for a load balancer that it deletes and then creates again.
type churn struct {
	deleted   []string // the last few load balancers deleted; "" is one that the log does not name
	recreated string
	subject   Clue
}

const maxDeleted = 64

var (
	balancerVerb = regexp.MustCompile(`(?i)\b(delet|creat)(?:ing|ed) ?(?:existing |the )?(?:load.?balancer|[an]lb\b|elb\b)`)
	// balancerName matches a load balancer's name, or that of the Service or Ingress that it is for.
	balancerName = regexp.MustCompile(`\b(k8s-[a-z0-9-]+)|loadbalancer/(?:app/|net/)?([\w-]+)|` +
		`(?:for|service|stackID"?[:=]|ingress) ?"?([a-z0-9-]+/[a-z0-9-]+)`)
	// settingsHash ends a controller's name for a load balancer, and changes with its settings.
	settingsHash = regexp.MustCompile(`-[0-9a-f]{10}$`)
)

func (c *churn) note(entry []byte) {
	has := func(part string) bool { return bytes.Contains(entry, []byte(part)) }
	mayMatch := (has("elet") || has("reat")) && (has("alancer") || has("LB"))
	// Terraform replaces a load balancer because its plan says so.
	if c.recreated != "" || !mayMatch || addressLen(entry) > 0 {
		return
	}
	content := flatten(entry)
	verb := balancerVerb.FindStringSubmatch(content)
	if verb == nil || text.ContainsAny(content, "Error: ", "error creating", "Error creating") {
		return
	}
	var names []string
	for _, m := range balancerName.FindAllStringSubmatch(content, 4) {
		names = append(names, settingsHash.ReplaceAllString(cmp.Or(m[1], m[2], m[3]), ""))
	}
	if strings.EqualFold(verb[1], "delet") {
		c.noteDelete(names)
		return
	}
	again := slices.IndexFunc(names, func(name string) bool { return slices.Contains(c.deleted, name) })
	switch {
	case again >= 0:
		c.recreated = names[again]
	case len(names) > 0 && slices.Equal(c.deleted, []string{""}):
		c.recreated = names[0]
	default:
		return
	}
	c.subject = Clue{Kind: "load-balancer", Cause: Other, Message: shorten(tidy(content), "")}
	for _, m := range inFields(strings.ReplaceAll(tidy(content), `":"`, `="`), thing{kind: "load-balancer"}) {
		c.subject = c.subject.naming(m, "")
	}
}

func (c *churn) noteDelete(names []string) {
	if len(names) == 0 {
		names = []string{""}
	}
	for _, name := range names {
		if !slices.Contains(c.deleted, name) {
			c.deleted = append(c.deleted[max(0, len(c.deleted)-maxDeleted):], name)
		}
	}
}

// mark sets Recreated on the first clue that the re-creation could have caused, or else adds a clue for it.
func (c *churn) mark(clues []Clue) []Clue {
	if c.recreated == "" {
		return clues
	}
	near := set("load-balancer classic-load-balancer security-group target-group listener")
	at := slices.IndexFunc(clues, func(n Clue) bool { return near[n.Kind] || n.Noun == eitherBalancer })
	if at < 0 {
		at, clues = len(clues), append(clues, c.subject)
	}
	clues[at].Recreated = c.recreated
	return clues
}
