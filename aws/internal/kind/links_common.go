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

// DependencyViolation is EC2's error code for deleting a resource that has a blocker.
const DependencyViolation = "DependencyViolation"

// Network is the subnets and security groups that a resource runs in.
type Network struct{ Subnets, Groups []string }

// InNetwork declares that a resource blocks its subnets and security groups, through its network interfaces.
func InNetwork[T any](field string, network func(T) Network) Links[T] {
	return Links[T]{placed(graph.Blocks, field, "{a} is in {b}", "{a} is a member of {b}", onItem(network), Code(DependencyViolation))}
}

// StartsIn is InNetwork for a resource that has interfaces only while it runs, such as a build. It uses them, and does not block.
func StartsIn[T any](field string, network func(T) Network) Links[T] {
	return Links[T]{placed(graph.Uses, field, "{a} runs in {b}", "{a} runs in {b}", onItem(network))}
}

func placed(relation graph.Relation, field, inSubnet, inGroup string, network func(item) Network, options ...Option) []link {
	return slices.Concat(
		declare(relation, forward, ref.Subnet, field, inSubnet, func(it item) []string { return network(it).Subnets }, options),
		declare(relation, forward, ref.SecurityGroup, field, inGroup, func(it item) []string { return network(it).Groups }, options))
}

// Public declares that a resource with a public address blocks detaching its internet gateway. Describe must set its VPC.
func Public[T any](field string, public func(T) bool) Links[T] {
	return Links[T]{only(throughGateway(field), onItem(public))}
}

func throughGateway(field string) []link {
	needs := graph.Link{Relation: graph.Blocks, Field: field, Why: "{a} has a public address, which needs {b}", Code: DependencyViolation}
	return []link{{Shape{Link: needs, Kinds: []ref.Kind{ref.InternetGatewayAttachment}}, func(d *Draft, _ item, s Shape) []graph.Link {
		return s.To(ref.InternetGatewayAttachment, ref.GatewayOf(d.VPC))
	}}}
}

// EncryptedWith links to a KMS key, by id, ARN or alias.
func EncryptedWith[T any](field string, key func(T) *string) Links[T] {
	return Links[T]{declare(graph.Uses, forward, ref.KMSKey, field, "{a} is encrypted with {b}", single(onItem(key)), []Option{Pinned})}
}

// LockedBy is EncryptedWith for a database or its backup. It blocks the key: AWS would delete it, but no snapshot could then be restored.
func LockedBy[T any](field string, key func(T) *string) Links[T] {
	const why = "{a} cannot be read without {b}"
	return Links[T]{declare(graph.Blocks, forward, ref.KMSKey, field, why, single(onItem(key)), []Option{Boundary, Pinned})}
}

func single(id func(item) *string) func(item) []string {
	return func(it item) []string { return val.Strs(id(it)) }
}

// RunsUnder links to IAM roles, by ARN or name.
func RunsUnder[T any](field string, roles func(T) []string, options ...Option) Links[T] {
	return Links[T]{declare(graph.Uses, forward, ref.IAMRole, field, "{a} runs under {b}", spelt(onItem(roles), ref.RoleName), options)}
}

// LogsTo links to log groups, by ARN or name.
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

// UsesARNs links to the ARNs that are of one of the kinds. An ARN may name a version, stream or key within its resource.
func UsesARNs[T any](kinds []ref.Kind, field, why string, arns func(T) []string, options ...Option) Links[T] {
	return Links[T]{byARN(kinds, field, why, onItem(arns), options)}
}

// SendsTo links to the ARNs that are queues, topics or functions.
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

// Maker says how to recognise the network interfaces that a kind creates.
type Maker struct {
	// Description matches the interface's description. Its capture group is the owner's id or alias; without a group, see Draft.MayBeIn.
	Description *regexp.Regexp
	Linger      time.Duration // how long an interface typically outlasts its owner
	// Tentative means that the interface is the kind's only if the owner is found. Otherwise its service holds it, with a way out.
	Tentative bool
	ByAddress bool // the owner has the alias ref.AddressIn
}

// Makes declares one sort of interface. Most services delete their interfaces with the owner; give those a linger of a second.
func Makes(description string, linger time.Duration) []Maker {
	return []Maker{{Description: regexp.MustCompile(description), Linger: linger}}
}

// MayMake is Makes for a description that the service also gives to other interfaces, or for a rare kind, which may be a blind spot.
func MayMake(description string, linger time.Duration) []Maker {
	return []Maker{{Description: regexp.MustCompile(description), Linger: linger, Tentative: true}}
}

// MayMakeAtAddress is MayMake for a kind whose description has the private address of its interface.
func MayMakeAtAddress(description string, linger time.Duration) []Maker {
	return []Maker{{Description: regexp.MustCompile(description), Linger: linger, Tentative: true, ByAddress: true}}
}

// MayBeIn claims interfaces whose description names no owner, by their subnet and security groups.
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
	Kind      ref.Kind
	ID        string
	Linger    time.Duration
	Tentative bool
}

// OwnersOf returns an interface's possible owners, given its description, its ref.PlacedIn and its ref.AddressIn.
func OwnersOf(description, place, address string) []Owner {
	var owners []Owner
	for _, maker := range derivation().makers {
		match := maker.Description.FindStringSubmatch(description)
		if match == nil {
			continue
		}
		owner := Owner{ref.Kind(maker.kind), place, maker.Linger, maker.Tentative}
		if len(match) > 1 {
			owner.ID = match[1]
		} else if maker.ByAddress {
			owner.ID = address
		}
		owners = append(owners, owner)
	}
	return owners
}
