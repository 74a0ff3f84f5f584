package aws

import (
	"slices"
	"time"

	"unsnarl/graph"
	"unsnarl/graph/clue"
)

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

// pinned, ifData and dangling set the graph.Link fields of those names.
func (ls links) pinned() links { return ls.with(func(l *graph.Link) { l.Pinned = true }) }
func (ls links) ifData() links { return ls.with(func(l *graph.Link) { l.IfData = true }) }

func (ls links) dangling(why string) links { return ls.with(func(l *graph.Link) { l.Dangling = why }) }

// encryptedWith takes a key's id, ARN or alias.
func (d *draft) encryptedWith(field string, key *string) {
	d.uses("kms-key", "{a} is encrypted with {b}", field, str(key))
}

// runsUnder takes a role's ARN.
func (d *draft) runsUnder(field string, role *string) {
	d.uses("iam-role", "{a} runs under {b}", field, tail(str(role), "/"))
}

// sendsTo links to those of some ARNs that are queues, topics or functions.
func (d *draft) sendsTo(why, field string, arns ...string) {
	for _, arn := range mapped(arns, unqualified) {
		if kind := clue.KindOf(arn); slices.Contains(words("sqs-queue sns-topic lambda-function"), kind) {
			d.uses(kind, why, field, arn)
		}
	}
}

// mayBeIn claims the interfaces that say only where they are.
func (d *draft) mayBeIn(subnets, groups []string) {
	for _, subnet := range subnets {
		if alias := placedIn(subnet, groups); !slices.Contains(d.Aliases, alias) {
			d.alias(alias)
		}
	}
}
