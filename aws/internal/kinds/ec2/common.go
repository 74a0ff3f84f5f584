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

// page is the largest page size that most EC2 listings accept.
var page = new(int32(1000))

// interfacesLag explains a refused delete of a VPC, a subnet or a security group that nothing blocks any more.
const interfacesLag = "network interfaces outlast the load balancer, task or function that owned them, and have gone since"

// oneCall is the Mend of a delete that declares several calls but makes only one per resource, so it cannot be left half done.
func oneCall[T any]() kind.Mend[T] {
	return kind.Mend[T]{Harmless: "it makes only the one call that fits the resource"}
}

const (
	incorrectState = "IncorrectState"
	// atOnce is how long a part lingers when it is deleted together with its parent.
	atOnce = time.Second
)

var (
	retag = retagBy(func(r *graph.Resource) string { return r.ID })
	// retagByVersion is for kinds that are deleted by name. Tagging them needs the EC2 id, which is kept in Version.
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
		}).WithAnyText()
}

// tagsAtCreation returns the tags to send in a restore's create call, or nil: EC2 rejects an empty list.
func tagsAtCreation(j *kind.Job, of types.ResourceType) []types.TagSpecification {
	tags := tagList(j.OwnTags())
	return val.One(val.When(len(tags) > 0, types.TagSpecification{ResourceType: of, Tags: tags}))
}

func tagList(tags map[string]string) []types.Tag {
	return kind.TagList(tags, func(key, value *string) types.Tag { return types.Tag{Key: key, Value: value} })
}

// tag returns a getter for a link whose target is the value of the given tag.
func tag[T any](key string) func(T) []string {
	return func(item T) []string { return []string{kind.TagsOf(item)[key]} }
}

func filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

// idIn extracts the id from an id or an ARN, and reports whether it starts with prefix.
func idIn(reference, prefix string) (*string, bool) {
	id := val.Tail(reference, "/")
	return &id, strings.HasPrefix(id, prefix)
}

func flag(on bool) *types.AttributeBooleanValue { return &types.AttributeBooleanValue{Value: &on} }

// inVPC links a resource that blocks the delete of its VPC.
func inVPC[T any](vpc func(T) []string) kind.Links[T] {
	return kind.Blocks(ref.VPC, "VpcId", "{a} is in {b}", vpc, kind.Code(kind.DependencyViolation))
}

// inVPCOrDefault is inVPC for kinds with a default in each VPC, such as security groups. The default is deleted only with the VPC. If AWS
// creates the default open, protects says what the VPC relies on it for.
func inVPCOrDefault[T any](vpc func(T) []string, isDefault func(T) bool, protects string) kind.Links[T] {
	return kind.All(
		kind.When(isDefault, kind.Refine(kind.GoesWith(ref.VPC, "VpcId", 0, vpc),
			func(_ *kind.Draft, _ T, link *graph.Link) { link.Protects = protects })),
		kind.When(func(item T) bool { return !isDefault(item) }, inVPC(vpc)),
	)
}

// gatewayIn returns the id of the attachment of a transit or VPN gateway to a VPC.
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

// holdIfOperated holds a resource that an AWS service manages for the account. Only that service may change it.
func holdIfOperated(d *kind.Draft, operator *types.OperatorResponse) {
	if val.Of(val.Of(operator).Managed) {
		service := cmp.Or(val.Str(operator.Principal), "an AWS service")
		d.HeldBy(service, "service", "it is operated by "+service, kind.ThroughOperator(d))
	}
}

// holdIfBackup holds a resource that AWS Backup created, since EC2 refuses to delete a recovery point.
func holdIfBackup(d *kind.Draft) {
	_, made := d.Tags["aws:backup:source-resource"]
	if made {
		d.HeldByBackup()
	}
}

// doubtIfScheduled marks a Data Lifecycle Manager backup as possibly still needed: its policy decides how long to keep it.
func doubtIfScheduled(d *kind.Draft) {
	policy := d.Tags["aws:dlm:lifecycle-policy-id"]
	if policy != "" {
		d.Doubt("lifecycle policy " + policy + " keeps it as a backup")
	}
}

// madeByGuardDuty recognises, and adds a note to, the endpoint and security group that GuardDuty runtime monitoring adds to a VPC.
func madeByGuardDuty(d *kind.Draft) bool {
	made := d.Tags["GuardDutyManaged"] == "true" || strings.HasPrefix(d.Name, "GuardDutyManagedSecurityGroup-")
	if made {
		d.Note("GuardDuty made it for runtime monitoring, and may make it again while the VPC has workloads")
	}
	return made
}
