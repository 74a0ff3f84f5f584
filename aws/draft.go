package aws

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"unsnarl/graph"
)

// draft is a resource while its kind describes it.
type draft struct {
	*graph.Resource
	site *site
	gone bool
}

// is sets the id, and the ARN from its service and the rest of it; an empty service means none.
func (d *draft) is(id *string, service, prefix string) {
	d.ID = str(id)
	if service != "" {
		d.ARN = d.arn(service, prefix+d.ID)
	}
}

func (d *draft) arn(service, resource string) string {
	region := d.Region
	if region == graph.Global {
		region = ""
	}
	return "arn:" + d.site.Partition + ":" + service + ":" + region + ":" + d.Account + ":" + resource
}

// state reads AWS's word for the resource's state, given those that mean gone and on its way out.
func (d *draft) state(state, gone, going string) {
	among := func(list string) bool {
		return slices.ContainsFunc(words(list), func(word string) bool { return strings.EqualFold(word, state) })
	}
	d.gone, d.Deleting = d.gone || among(gone), d.Deleting || among(going)
}

// owner locks a resource that another account has shared with this one.
func (d *draft) owner(account *string) {
	if owner := str(account); owner != "" && owner != d.Account {
		d.Locked = "it belongs to account " + owner
	}
}

func (d *draft) alias(names ...string) {
	for _, name := range names {
		if name != "" {
			d.Aliases = append(d.Aliases, name)
		}
	}
}

func (d *draft) note(format string, args ...any) {
	d.Notes = append(d.Notes, fmt.Sprintf(format, args...))
}

// idle makes the resource an orphan if nothing blocks or uses it.
func (d *draft) idle(reason string) { d.Idle = &graph.Idle{Reason: reason} }

// heldBy records a blocker that is no resource of any kind.
func (d *draft) heldBy(id, kind, reason string) {
	d.Holders = append(d.Holders, graph.Holder{ID: id, Kind: kind, Reason: reason})
}

// goesWith makes the resource a part that cannot go alone, and that outlasts its whole by linger.
func (d *draft) goesWith(kind string, linger time.Duration, field string, ids ...string) links {
	d.Fixed, d.Linger = true, linger
	return d.partOf(kind, field, ids...)
}

// Each of these adds a link for each id that is not empty. In why, {a} is the
// blocker, user or manager and {b} the other end; field is the API field that shows it.

func (d *draft) blocks(kind, why, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.Blocks, Why: why, Field: field}, kind, ids)
}

func (d *draft) blockedBy(kind, why, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.Blocks, Reverse: true, Why: why, Field: field}, kind, ids)
}

func (d *draft) uses(kind, why, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.Uses, Why: why, Field: field}, kind, ids)
}

func (d *draft) usedBy(kind, why, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.Uses, Reverse: true, Why: why, Field: field}, kind, ids)
}

func (d *draft) partOf(kind, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.PartOf, Why: "{a} goes with {b}", Field: field}, kind, ids)
}

func (d *draft) managedBy(kind, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.Manages, Reverse: true, Why: "{a} manages {b}", Field: field}, kind, ids)
}

func (d *draft) hasPart(kind, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.PartOf, Reverse: true, Why: "{a} goes with {b}", Field: field}, kind, ids)
}

func (d *draft) manages(kind, field string, ids ...string) links {
	return d.link(graph.Link{Relation: graph.Manages, Why: "{a} manages {b}", Field: field}, kind, ids)
}

// inNetwork links something that has interfaces to the subnets and groups that they hold.
func (d *draft) inNetwork(field string, subnets, groups []string) {
	d.blocks("subnet", "{a} is in {b}", field, subnets...).code(dependencyViolation)
	d.blocks("security-group", "{a} is a member of {b}", field, groups...).code(dependencyViolation)
}

// public links something with a public address to the gateway that carries it.
func (d *draft) public(field string) {
	d.blocks("internet-gateway-attachment", "{a} has a public address, which needs {b}", field, gatewayOf(d.VPC)).code(dependencyViolation)
}

const dependencyViolation = "DependencyViolation"

// links is the links that were just added, to be refined.
type links []graph.Link

func (d *draft) link(link graph.Link, kind string, ids []string) links {
	first := len(d.Links)
	for _, id := range ids {
		if link.To = (graph.Ref{Kind: kind, ID: id}); id != "" {
			d.Links = append(d.Links, link)
		}
	}
	return d.Links[first:]
}

func (ls links) with(change func(*graph.Link)) links {
	for i := range ls {
		change(&ls[i])
	}
	return ls
}

// code is the error that AWS would return.
func (ls links) code(code string) links { return ls.with(func(l *graph.Link) { l.Code = code }) }

// guard and loose set the graph.Link flags of those names.
func (ls links) guard() links { return ls.with(func(l *graph.Link) { l.Guard = true }) }
func (ls links) loose() links { return ls.with(func(l *graph.Link) { l.Loose = true }) }

// in says that the other end is in a given region.
func (ls links) in(region string) links { return ls.with(func(l *graph.Link) { l.To.Region = region }) }

// tail returns what follows the last separator, or all of the text.
func tail(text, separator string) string {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[i+len(separator):]
	}
	return text
}

func consoleURL(partition, arn string) string {
	host := "console.aws.amazon.com"
	switch partition {
	case "aws-cn":
		host = "console.amazonaws.cn"
	case "aws-us-gov":
		host = "console.amazonaws-us-gov.com"
	}
	return "https://" + host + "/go/view?arn=" + url.QueryEscape(arn)
}
