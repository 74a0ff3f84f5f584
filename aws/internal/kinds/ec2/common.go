package ec2

import (
	"cmp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// page is the largest that most EC2 listings take.
var page = new(int32(1000))

var (
	plumbing = graph.Traits{Plumbing: true}
	refilled = graph.Traits{Plumbing: true, Refilled: true}
	// joining is for an attachment that has the same id whenever it joins the same two ends.
	joining = graph.Traits{Plumbing: true, KeepsID: true}
)

// oneCall is the Mend of a delete that declares a call for each sort of resource, and makes only one.
func oneCall[T any]() kind.Mend[T] {
	return kind.Mend[T]{Harmless: "it makes only the one call that fits the resource"}
}

const (
	incorrectState = "IncorrectState"
	// atOnce is the linger of a part that its whole takes along.
	atOnce = time.Second
)

var (
	retag = retagBy(func(r *graph.Resource) string { return r.ID })
	// retagByVersion is for the kinds that are deleted by name. EC2 tags them by the id that it gave them.
	retagByVersion = retagBy(func(r *graph.Resource) string { return r.Version })
)

func retagBy(id func(*graph.Resource) string) kind.Retagger {
	return kind.RetagWith(
		(*ec2.Client).CreateTags, func(r *graph.Resource, tags map[string]string) *ec2.CreateTagsInput {
			return &ec2.CreateTagsInput{Resources: []string{id(r)}, Tags: tagList(tags)}
		},
		(*ec2.Client).DeleteTags, func(r *graph.Resource, keys []string) *ec2.DeleteTagsInput {
			tags := val.Map(keys, func(key string) types.Tag { return types.Tag{Key: &key} })
			return &ec2.DeleteTagsInput{Resources: []string{id(r)}, Tags: tags}
		})
}

// tagsAtCreation gives a copy its tags in the call that makes it. EC2 refuses an empty list.
func tagsAtCreation(j *kind.Job, of types.ResourceType) []types.TagSpecification {
	tags := tagList(j.OwnTags())
	return val.One(val.When(len(tags) > 0, types.TagSpecification{ResourceType: of, Tags: tags}))
}

func tagList(tags map[string]string) []types.Tag {
	return kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

// tag declares a link to what one of a resource's tags names.
func tag[T any](key string) func(T) []string {
	return func(item T) []string { return []string{kind.TagsOf(item)[key]} }
}

func filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

// idIn takes an id or an ARN, and reports whether the id has a prefix.
func idIn(reference, prefix string) (*string, bool) {
	id := val.Tail(reference, "/")
	return &id, strings.HasPrefix(id, prefix)
}

func flag(on bool) *types.AttributeBooleanValue { return &types.AttributeBooleanValue{Value: &on} }

// inVPC links something that AWS will not delete a VPC around.
func inVPC[T any](vpc func(T) []string) kind.Links[T] {
	return kind.Blocks(ref.VPC, "VpcId", "{a} is in {b}", vpc, kind.Code(kind.DependencyViolation))
}

// inVPCOrDefault is inVPC for a kind of which each VPC has one that goes only with it. If AWS makes that one open,
// protects says what the VPC relies on it for.
func inVPCOrDefault[T any](vpc func(T) []string, isDefault func(T) bool, protects string) kind.Links[T] {
	return kind.All(
		kind.When(isDefault, kind.Refine(kind.GoesWith(ref.VPC, "VpcId", 0, vpc),
			func(_ *kind.Draft, _ T, link *graph.Link) { link.Protects = protects })),
		kind.When(func(item T) bool { return !isDefault(item) }, inVPC(vpc)),
	)
}

// gatewayIn names the attachment of a transit or VPN gateway to a VPC.
func gatewayIn(gateway, vpc string) string { return gateway + ":" + vpc }

func groupIDs(groups []types.GroupIdentifier) []string {
	return val.Map(groups, func(g types.GroupIdentifier) string { return val.Str(g.GroupId) })
}

// unsuccessful reads the failure that some EC2 calls report inside a successful reply.
func unsuccessful(items []types.UnsuccessfulItem) (code, message string) {
	if len(items) == 0 {
		return "", ""
	}
	failure := val.Of(items[0].Error)
	return cmp.Or(val.Str(failure.Code), "Unsuccessful"), val.Str(failure.Message)
}

// holdIfOperated holds what a service runs on the account's behalf. AWS lets only that service change it.
func holdIfOperated(d *kind.Draft, operator *types.OperatorResponse) {
	if val.Of(val.Of(operator).Managed) {
		service := cmp.Or(val.Str(operator.Principal), "an AWS service")
		d.HeldBy(service, "service", "it is operated by "+service+"; remove it there")
	}
}

// holdIfBackup holds what AWS Backup made: EC2 refuses to delete a recovery point.
func holdIfBackup(d *kind.Draft) {
	_, made := d.Tags["aws:backup:source-resource"]
	if made {
		d.HeldBy("AWS Backup", "service", "it is a recovery point of AWS Backup; delete it from its vault")
	}
}

// doubtIfScheduled is for what Data Lifecycle Manager made. Its policy says how long that is needed.
func doubtIfScheduled(d *kind.Draft) {
	policy := d.Tags["aws:dlm:lifecycle-policy-id"]
	if policy != "" {
		d.Doubt("lifecycle policy " + policy + " keeps it as a backup")
	}
}

// madeByGuardDuty says so of the endpoint and the group that runtime monitoring puts into a VPC unasked.
func madeByGuardDuty(d *kind.Draft) bool {
	made := d.Tags["GuardDutyManaged"] == "true" || strings.HasPrefix(d.Name, "GuardDutyManagedSecurityGroup-")
	if made {
		d.Note("GuardDuty made it for runtime monitoring, and may make it again while the VPC has workloads")
	}
	return made
}
