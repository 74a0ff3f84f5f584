package kind

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
	"unsnarl/graph/names"
)

// DependencyViolation is how EC2 refuses to delete what is held.
const DependencyViolation = "DependencyViolation"

// Network is where something runs.
type Network struct{ Subnets, Groups []string }

// InNetwork links something that has interfaces to the subnets and groups that they hold.
func InNetwork[T any](field string, network func(T) Network) Links[T] {
	return Links[T]{placed(graph.Blocks, field, "{a} is in {b}", "{a} is a member of {b}", onItem(network), Code(DependencyViolation))}
}

// StartsIn links something that has interfaces only while it works, such as a build or a scheduled task.
func StartsIn[T any](field string, network func(T) Network) Links[T] {
	return Links[T]{placed(graph.Uses, field, "{a} runs in {b}", "{a} runs in {b}", onItem(network))}
}

func placed(relation graph.Relation, field, inSubnet, inGroup string, network func(item) Network, options ...Option) []link {
	return slices.Concat(
		declare(relation, forward, ref.Subnet, field, inSubnet, func(it item) []string { return network(it).Subnets }, options),
		declare(relation, forward, ref.SecurityGroup, field, inGroup, func(it item) []string { return network(it).Groups }, options))
}

// Public links something with a public address to the gateway that carries it. Describe must set its VPC.
func Public[T any](field string, public func(T) bool) Links[T] {
	return Links[T]{only(throughGateway(field), onItem(public))}
}

func throughGateway(field string) []link {
	needs := graph.Link{Relation: graph.Blocks, Field: field, Why: "{a} has a public address, which needs {b}", Code: DependencyViolation}
	return []link{{Shape{Link: needs, Kinds: []ref.Kind{ref.InternetGatewayAttachment}}, func(d *Draft, _ item, s Shape) []graph.Link {
		return s.To(ref.InternetGatewayAttachment, ref.GatewayOf(d.VPC))
	}}}
}

// EncryptedWith takes a key's id, ARN or alias.
func EncryptedWith[T any](field string, key func(T) *string) Links[T] {
	return Links[T]{declare(graph.Uses, forward, ref.KMSKey, field, "{a} is encrypted with {b}", single(onItem(key)), nil)}
}

// LockedBy is EncryptedWith for a database or its backup. AWS would let the key go, but a snapshot could then never be restored.
func LockedBy[T any](field string, key func(T) *string) Links[T] {
	const why = "{a} cannot be read without {b}"
	return Links[T]{declare(graph.Blocks, forward, ref.KMSKey, field, why, single(onItem(key)), []Option{Boundary, Pinned})}
}

func single(id func(item) *string) func(item) []string {
	return func(it item) []string { return val.Strs(id(it)) }
}

// RunsUnder takes roles' ARNs or names.
func RunsUnder[T any](field string, roles func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Uses, forward, ref.IAMRole, field, "{a} runs under {b}", spelt(onItem(roles), ref.RoleName), options)}
}

// LogsTo takes log groups' ARNs or names.
func LogsTo[T any](field string, groups func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Uses, forward, ref.LogGroup, field, "{a} logs to {b}", spelt(onItem(groups), ref.LogGroupName), options)}
}

// isOwnLog reports whether a link leads to a log group that is named after its user, as /ecs/web is. Any other may have unseen writers.
func isOwnLog(link graph.Link, user string) bool {
	if link.To.Kind != ref.LogGroup.String() || link.Relation != graph.Uses || link.Reverse || user == "" {
		return false
	}
	user, _, _ = strings.Cut(user, ":") // a revision
	segments := strings.Split(ref.LogGroupName(link.To.ID), "/")
	return slices.Contains(segments, user) || slices.Contains(segments, user+"-Logs")
}

func spelt(ids func(item) []string, spell func(string) string) func(item) []string {
	return func(it item) []string { return val.Map(ids(it), spell) }
}

// UsesARNs links to those of some ARNs that are of one of the kinds. An ARN may name a version, stream or key within its resource.
func UsesARNs[T any](kinds []ref.Kind, field, why string, arns func(T) []string, options ...Option) Links[T] {
	return Links[T]{byARN(kinds, field, why, onItem(arns), options)}
}

// SendsTo links to those of some ARNs that are queues, topics or functions.
func SendsTo[T any](field, why string, arns func(T) []string, options ...Option) Links[T] {
	return Links[T]{byARN([]ref.Kind{ref.SQSQueue, ref.SNSTopic, ref.LambdaFunction}, field, why, onItem(arns), options)}
}

func byARN(kinds []ref.Kind, field, why string, arns func(item) []string, options []Option) []link {
	shape := Shape{Link: graph.Link{Relation: graph.Uses, Field: field, Why: why}, Kinds: kinds}
	for _, option := range options {
		option(&shape.Link)
	}
	return []link{{shape, func(_ *Draft, it item, s Shape) []graph.Link {
		return val.Flat(val.Map(arns(it), names.WholeARN), func(arn string) []graph.Link {
			to := ref.Kind(names.KindOf(arn))
			if !slices.Contains(kinds, to) {
				return nil
			}
			return s.To(to, arn)
		})
	}}}
}

// Maker says how to tell a kind's own network interfaces.
type Maker struct {
	// Description matches an interface's. Its group is the owner's id or alias; without one the owner is who MayBeIn that place.
	Description *regexp.Regexp
	Linger      time.Duration // how long an interface typically outlasts its owner
}

// Makes declares one sort of interface. Most services take theirs along, which is a linger of a second.
func Makes(description string, linger time.Duration) []Maker {
	return []Maker{{regexp.MustCompile(description), linger}}
}

// MayBeIn claims the interfaces that say only where they are.
func (d *Draft) MayBeIn(n Network) {
	for _, subnet := range n.Subnets {
		d.Alias(ref.PlacedIn(subnet, n.Groups))
	}
}

type madeBy struct {
	Maker
	kind string
}

// Owner is a resource that may own an interface.
type Owner struct {
	Kind   ref.Kind
	ID     string
	Linger time.Duration
}

// OwnersOf returns who may own an interface, given its description and its ref.PlacedIn.
func OwnersOf(description, place string) []Owner {
	var owners []Owner
	for _, maker := range derivation().makers {
		match := maker.Description.FindStringSubmatch(description)
		if match == nil {
			continue
		}
		owner := Owner{ref.Kind(maker.kind), place, maker.Linger}
		if len(match) > 1 {
			owner.ID = match[1]
		}
		owners = append(owners, owner)
	}
	return owners
}
