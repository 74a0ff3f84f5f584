package batch

import (
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/batch"
	"github.com/aws/aws-sdk-go-v2/service/batch/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type environment = types.ComputeEnvironmentDetail

var _ = kind.Register(kind.Spec[environment]{
	Kind: graph.Kind{Name: "batch-compute-environment", Noun: "compute environment", Supports: true, Indexed: true, Live: true,
		Wait: 2 * time.Minute, Deadline: 40 * time.Minute, Differs: []string{"StatusReason", "DesiredvCpus"}},
	Known: kind.Known{ARNs: "batch:compute-environment", Terraform: "aws_batch_compute_environment", Stack: "AWS::Batch::ComputeEnvironment"},
	List:  kind.List[environment]((*batch.Client).DescribeComputeEnvironments, &batch.DescribeComputeEnvironmentsInput{}),
	Tags:  kind.TagsInline,
	Describe: func(d *kind.Draft, e environment) {
		d.ID, d.ARN, d.Version = val.Str(e.ComputeEnvironmentName), val.Str(e.ComputeEnvironmentArn), val.Str(e.Uuid)
		d.Name, d.Running = d.ID, val.Of(resources(e).DesiredvCpus) > 0
		d.State(string(e.Status), "DELETED", "DELETING")
		d.Fact("type", strings.ToLower(string(resources(e).Type)))
		if e.Status == types.CEStatusInvalid {
			d.Note("it is invalid, and AWS may not finish deleting it until that is put right: %s", val.Str(e.StatusReason))
		}
		d.Suspect("no job queue uses it", "it may be waiting to replace another")
	},
	Price: kind.Free[environment], // its instances are priced separately
	Links: kind.All(
		// Batch needs the role, with its policies, to clean up. Without it the environment sticks as INVALID.
		kind.RunsUnder("serviceRole", func(e environment) []string { return val.Strs(e.ServiceRole, resources(e).SpotIamFleetRole) }),
		kind.Uses(ref.InstanceProfile, "instanceRole", "{a} starts instances with {b}",
			func(e environment) []string { return []string{ref.RoleName(val.Str(resources(e).InstanceRole))} }),
		kind.StartsIn("computeResources", func(e environment) kind.Network {
			return kind.Network{Subnets: resources(e).Subnets, Groups: resources(e).SecurityGroupIds}
		}),
		kind.Within(func(e environment) []types.ManagedInstancesProvider {
			return val.One(resources(e).ManagedInstancesProvider)
		}, providerLinks),
		kind.Uses(ref.LaunchTemplate, "launchTemplate", "{a} starts instances from {b}", templates),
		kind.Uses(ref.PlacementGroup, "placementGroup", "{a} starts instances in {b}",
			func(e environment) []string { return val.Strs(resources(e).PlacementGroup) }),
		kind.Uses(ref.KeyPair, "ec2KeyPair", "{a} starts instances with {b}", func(e environment) []string {
			return val.Strs(resources(e).Ec2KeyPair)
		}),
		kind.Uses(ref.Image, "ec2Configuration", "{a} starts instances from {b}", func(e environment) []string {
			overrides := val.Map(resources(e).Ec2Configuration, func(c types.Ec2Configuration) string { return val.Str(c.ImageIdOverride) })
			return append(overrides, val.Str(resources(e).ImageId)) //nolint:staticcheck // older environments still have it
		}),
		kind.Uses(ref.EKSCluster, "eksConfiguration", "{a} adds nodes to {b}",
			func(e environment) []string { return val.Strs(val.Of(e.EksConfiguration).EksClusterArn) }),
		kind.Manages(ref.ECSCluster, "ecsClusterArn", func(e environment) []string { return val.Strs(e.EcsClusterArn) }),
	),
	Delete: kind.Writes(
		kind.Do((*batch.Client).UpdateComputeEnvironment, func(e environment) *batch.UpdateComputeEnvironmentInput {
			return val.When(e.State != types.CEStateDisabled,
				batch.UpdateComputeEnvironmentInput{ComputeEnvironment: e.ComputeEnvironmentName, State: types.CEStateDisabled})
		}),
		environmentSettled,
		kind.Do((*batch.Client).DeleteComputeEnvironment, func(e environment) *batch.DeleteComputeEnvironmentInput {
			return &batch.DeleteComputeEnvironmentInput{ComputeEnvironment: e.ComputeEnvironmentName}
		})),
	Mend: kind.Mend[environment]{Calls: kind.Compared((*batch.Client).UpdateComputeEnvironment,
		func(was, now environment) []batch.UpdateComputeEnvironmentInput {
			disabled := was.State == types.CEStateEnabled && now.State == types.CEStateDisabled
			return val.One(val.When(disabled, batch.UpdateComputeEnvironmentInput{ComputeEnvironment: was.ComputeEnvironmentName, State: was.State}))
		})},
	Retag: retag,
	Watch: "batch describe-compute-environments --compute-environments {id} --query computeEnvironments[?status!='DELETED'].status",
})

const providerField = "managedInstancesProvider"

var providerLinks = kind.All(
	kind.RunsUnder(providerField, func(p types.ManagedInstancesProvider) []string { return val.One(p.InfrastructureRoleArn) }),
	kind.Uses(ref.InstanceProfile, providerField, "{a} starts instances with {b}", func(p types.ManagedInstancesProvider) []string {
		return []string{ref.RoleName(val.Str(val.Of(p.InstanceLaunchTemplate).Ec2InstanceProfileArn))}
	}),
	kind.StartsIn(providerField, func(p types.ManagedInstancesProvider) kind.Network {
		network := val.Of(val.Of(p.InstanceLaunchTemplate).NetworkConfiguration)
		return kind.Network{Subnets: network.Subnets, Groups: network.SecurityGroups}
	}),
)

func resources(e environment) types.ComputeResource { return val.Of(e.ComputeResources) }

func templates(e environment) []string {
	template := val.Of(resources(e).LaunchTemplate)
	return append(val.Strs(template.LaunchTemplateId, template.LaunchTemplateName),
		val.Flat(template.Overrides, func(o types.LaunchTemplateSpecificationOverride) []string {
			return val.Strs(o.LaunchTemplateId, o.LaunchTemplateName)
		})...)
}

var environmentSettled = kind.Await(
	kind.Wait{For: "it to be disabled", Patience: 20 * time.Minute, Script: "batch describe-compute-environments " +
		"--compute-environments {ComputeEnvironmentName} --query computeEnvironments[?status=='UPDATING'].status"},
	(*batch.Client).DescribeComputeEnvironments,
	func(_ *kind.Job, e environment) *batch.DescribeComputeEnvironmentsInput {
		return &batch.DescribeComputeEnvironmentsInput{ComputeEnvironments: val.Strs(e.ComputeEnvironmentName)}
	},
	func(_ *environment, out *batch.DescribeComputeEnvironmentsOutput) (bool, error) {
		return !slices.ContainsFunc(out.ComputeEnvironments, func(e environment) bool { return changing(string(e.Status)) }), nil
	})
