package ec2

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type launchTemplate struct {
	types.LaunchTemplate
	Versions []types.LaunchTemplateVersion
	// ResolvedImages are the images that the template's versions refer to through an SSM parameter.
	ResolvedImages []string
}

type launchData = types.ResponseLaunchTemplateData

var (
	templatePage    = new(int32(200))
	launchTemplates = kind.List[types.LaunchTemplate]((*ec2.Client).DescribeLaunchTemplates,
		&ec2.DescribeLaunchTemplatesInput{MaxResults: templatePage, IncludeManagedResources: new(true)})
)

var _ = kind.Register(kind.Spec[launchTemplate]{
	Kind: graph.Kind{Name: "launch-template", Noun: "launch template", Supports: true, Indexed: true, Plumbing: true,
		Differs: []string{"CreatedBy", "LatestVersionNumber", "ResolvedImages", "MetadataOptions.State"}},
	Known: kind.Known{IDs: "lt", ARNs: "ec2:launch-template", Terraform: "aws_launch_template", Stack: "AWS::EC2::LaunchTemplate"},
	List:  kind.NewSource(listTemplates, launchTemplates.Origin, latestVersions.Origin),
	Tags:  kind.TagsInline,
	Retag: retag,
	// An Auto Scaling group may pin any version, so a resource that any version refers to is in use.
	Details: kind.Details(
		kind.Get((*ec2.Client).DescribeLaunchTemplateVersions,
			func(t launchTemplate) *ec2.DescribeLaunchTemplateVersionsInput {
				return val.When(len(t.Versions) == 0, ec2.DescribeLaunchTemplateVersionsInput{
					LaunchTemplateId: t.LaunchTemplateId, MaxResults: templatePage, IncludeManagedResources: new(true),
				})
			},
			func(t *launchTemplate, out *ec2.DescribeLaunchTemplateVersionsOutput) {
				t.Versions = append(t.Versions, out.LaunchTemplateVersions...)
			}),
		kind.Evidence("image parameters", kind.NewDetail(resolveImages, api.For((*ec2.Client).DescribeLaunchTemplateVersions)), ref.Image),
	),
	Describe: func(d *kind.Draft, t launchTemplate) {
		d.Is(t.LaunchTemplateId, "ec2", "launch-template/")
		d.Name, d.Created = val.Str(t.LaunchTemplateName), val.Of(t.CreateTime)
		d.Alias(d.Name)
		d.Waste("no Auto Scaling group, fleet or node group launches from it", "a script may launch from it")
		d.OrphanRule.Brief = "nothing launches from it"
		if t.nodeGroup()[0] == "" {
			holdIfOperated(d, t.Operator)
		} else {
			d.ForGood = "EKS makes it for its node group"
		}
	},
	Price:      kind.Free[launchTemplate],
	Provenance: []string{"CreatedBy"},
	Links: kind.All(
		kind.PartOf(ref.EKSNodeGroup, "Tags", launchTemplate.nodeGroup),
		kind.Uses(ref.Image, "LaunchTemplateData", "{a} names {b} through a parameter",
			func(t launchTemplate) []string { return t.ResolvedImages }),
		kind.Within(launchTemplate.data, launchLinks),
	),
	Mentions: func(t launchTemplate) []kind.Text {
		return val.Flat(t.data(), func(l launchData) []kind.Text { return kind.UserData(l.UserData) })
	},
	Delete: kind.Do((*ec2.Client).DeleteLaunchTemplate, func(t launchTemplate) *ec2.DeleteLaunchTemplateInput {
		return &ec2.DeleteLaunchTemplateInput{LaunchTemplateId: t.LaunchTemplateId}
	}),
	Restore: kind.Restore[launchTemplate]{Calls: kind.Writes(
		kind.Make((*ec2.Client).CreateLaunchTemplate,
			func(j *kind.Job, t launchTemplate) *ec2.CreateLaunchTemplateInput {
				return &ec2.CreateLaunchTemplateInput{
					LaunchTemplateName: t.LaunchTemplateName, VersionDescription: t.versionFor(1).VersionDescription,
					LaunchTemplateData: *val.Recast[*types.RequestLaunchTemplateData](t.versionFor(1).LaunchTemplateData),
					TagSpecifications:  tagsAtCreation(j, types.ResourceTypeLaunchTemplate),
				}
			},
			func(t *launchTemplate, out *ec2.CreateLaunchTemplateOutput) {
				t.LaunchTemplateId = val.Of(out.LaunchTemplate).LaunchTemplateId
			}),
		kind.NewWrite(addVersions, nil, api.For((*ec2.Client).DescribeLaunchTemplates), api.For((*ec2.Client).CreateLaunchTemplateVersion)),
		kind.Do((*ec2.Client).ModifyLaunchTemplate, func(t launchTemplate) *ec2.ModifyLaunchTemplateInput {
			return val.When(val.Of(t.DefaultVersionNumber) > 1, ec2.ModifyLaunchTemplateInput{
				LaunchTemplateId: t.LaunchTemplateId, DefaultVersion: new(fmt.Sprint(val.Of(t.DefaultVersionNumber))),
			})
		}),
		kind.DoEach((*ec2.Client).DeleteLaunchTemplateVersions, func(t launchTemplate) []ec2.DeleteLaunchTemplateVersionsInput {
			return val.Map(slices.Collect(slices.Chunk(t.gaps(), 200)), func(numbers []string) ec2.DeleteLaunchTemplateVersionsInput {
				return ec2.DeleteLaunchTemplateVersionsInput{LaunchTemplateId: t.LaunchTemplateId, Versions: numbers}
			})
		}),
	)},
})

var latestVersions = kind.List[types.LaunchTemplateVersion]((*ec2.Client).DescribeLaunchTemplateVersions,
	&ec2.DescribeLaunchTemplateVersionsInput{Versions: []string{"$Latest"}, MaxResults: templatePage, IncludeManagedResources: new(true)})

// listTemplates saves a call per single-version template by listing all latest versions at once. Karpenter creates thousands of templates.
func listTemplates(l *kind.Look) ([]launchTemplate, error) {
	const many = 20
	all, err := kind.Fetch(l, launchTemplates)
	var latest []types.LaunchTemplateVersion
	if len(all) > many {
		latest, _ = kind.Fetch(l, latestVersions) // on an error, each template's versions are read separately later
	}
	byTemplate := val.Index(latest, func(v types.LaunchTemplateVersion) *string { return v.LaunchTemplateId })
	return val.Map(all, func(t types.LaunchTemplate) launchTemplate {
		version := byTemplate[val.Str(t.LaunchTemplateId)]
		return launchTemplate{LaunchTemplate: t, Versions: val.One(val.When(val.Of(version.VersionNumber) == 1, version))}
	}), err
}

// nodeGroup returns the node group for which EKS created the template.
func (t launchTemplate) nodeGroup() []string {
	if !strings.HasPrefix(val.Str(t.LaunchTemplateName), "eks-") {
		return []string{""}
	}
	return []string{ref.NodeGroupOf(kind.TagsOf(t))}
}

func (t launchTemplate) data() []launchData {
	return val.Map(t.Versions, func(v types.LaunchTemplateVersion) launchData { return val.Of(v.LaunchTemplateData) })
}

func launches[T any](to ref.Kind, ids func(T) []string) kind.Links[T] {
	return kind.Uses(to, "LaunchTemplateData", "{a} names {b}", ids)
}

type (
	launchInterface = types.LaunchTemplateInstanceNetworkInterfaceSpecification
	launchDevice    = types.LaunchTemplateBlockDeviceMapping
)

var launchLinks = kind.All(
	launches(ref.Image, func(l launchData) []string { return val.Strs(l.ImageId) }),
	launches(ref.KeyPair, func(l launchData) []string { return val.Strs(l.KeyName) }),
	launches(ref.InstanceProfile, func(l launchData) []string {
		return val.Strs(val.Of(l.IamInstanceProfile).Arn, val.Of(l.IamInstanceProfile).Name)
	}),
	launches(ref.PlacementGroup, func(l launchData) []string {
		return val.Strs(val.Of(l.Placement).GroupName, val.Of(l.Placement).GroupId)
	}),
	launches(ref.DedicatedHost, func(l launchData) []string { return val.Strs(val.Of(l.Placement).HostId) }),
	launches(ref.CapacityReservation, func(l launchData) []string {
		return val.Strs(val.Of(val.Of(l.CapacityReservationSpecification).CapacityReservationTarget).CapacityReservationId)
	}),
	launches(ref.SecurityGroup, func(l launchData) []string {
		return append(val.Map(l.SecurityGroups, ref.GroupNamed), l.SecurityGroupIds...)
	}),
	kind.Within(func(l launchData) []launchInterface { return l.NetworkInterfaces },
		launches(ref.SecurityGroup, func(n launchInterface) []string { return n.Groups }),
		launches(ref.Subnet, func(n launchInterface) []string { return val.Strs(n.SubnetId) }),
		launches(ref.NetworkInterface, func(n launchInterface) []string { return val.Strs(n.NetworkInterfaceId) })),
	kind.Within(func(l launchData) []launchDevice { return l.BlockDeviceMappings },
		launches(ref.Snapshot, func(b launchDevice) []string { return val.Strs(val.Of(b.Ebs).SnapshotId) }),
		launches(ref.KMSKey, func(b launchDevice) []string { return val.Strs(val.Of(b.Ebs).KmsKeyId) })),
)

// resolveImages looks up the images that versions give as SSM parameters. The versions keep the parameter, so that a restore does too.
func resolveImages(l *kind.Look, t *launchTemplate) error {
	if !slices.ContainsFunc(t.data(), func(data launchData) bool { return strings.HasPrefix(val.Str(data.ImageId), "resolve:ssm:") }) {
		return nil
	}
	in := &ec2.DescribeLaunchTemplateVersionsInput{LaunchTemplateId: t.LaunchTemplateId, MaxResults: templatePage,
		IncludeManagedResources: new(true), ResolveAlias: new(true)}
	err := api.Pages(l.Ctx, l.Site, (*ec2.Client).DescribeLaunchTemplateVersions, in,
		func(out *ec2.DescribeLaunchTemplateVersionsOutput) bool {
			resolved := launchTemplate{Versions: out.LaunchTemplateVersions}.data()
			t.ResolvedImages = val.Union(t.ResolvedImages, val.Map(resolved, func(data launchData) string { return val.Str(data.ImageId) }))
			return true
		})
	// The same call has just succeeded without ResolveAlias, so the missing permission is ssm:GetParameters.
	var refusal *api.Error
	if errors.As(api.UnlessGone(err), &refusal) && (errors.Is(err, graph.ErrDenied) || strings.HasPrefix(refusal.Code, "Ssm")) {
		denial := api.Answered(api.For((*ec2.Client).DescribeLaunchTemplateVersions).Operation, "AccessDenied", refusal.Message)
		if errors.As(denial, &refusal) {
			refusal.Action = "ssm:GetParameters"
		}
		return denial
	}
	return api.UnlessGone(err)
}

// versionFor returns the version with that number, or else the next higher version. Auto Scaling groups pin versions by number and AWS
// numbers them in sequence, so a restore creates a placeholder for each missing number and then deletes it.
func (t launchTemplate) versionFor(number int64) types.LaunchTemplateVersion {
	later := val.Where(t.Versions, func(v types.LaunchTemplateVersion) bool { return val.Of(v.VersionNumber) >= number })
	if len(later) == 0 {
		return types.LaunchTemplateVersion{}
	}
	return slices.MinFunc(later, func(a, b types.LaunchTemplateVersion) int {
		return cmp.Compare(val.Of(a.VersionNumber), val.Of(b.VersionNumber))
	})
}

func (t launchTemplate) gaps() []string {
	var numbers []string
	for number := int64(1); t.versionFor(number).VersionNumber != nil; number++ {
		if *t.versionFor(number).VersionNumber != number {
			numbers = append(numbers, fmt.Sprint(number))
		}
	}
	return numbers
}

// addVersions starts from the template's current latest version, so that retrying an interrupted restore adds no version twice.
func addVersions(j *kind.Job, t *launchTemplate) error {
	if t.versionFor(2).VersionNumber == nil {
		return nil
	}
	out, err := api.Call(j.Ctx, j.Site, (*ec2.Client).DescribeLaunchTemplates,
		&ec2.DescribeLaunchTemplatesInput{LaunchTemplateIds: val.One(t.LaunchTemplateId)})
	if err != nil {
		return err
	}
	now := val.Index(out.LaunchTemplates, func(now types.LaunchTemplate) *string { return now.LaunchTemplateId })[val.Str(t.LaunchTemplateId)]
	for number := max(1, val.Of(now.LatestVersionNumber)) + 1; t.versionFor(number).VersionNumber != nil; number++ {
		version := t.versionFor(number)
		_, err = api.Call(j.Ctx, j.Site, (*ec2.Client).CreateLaunchTemplateVersion, &ec2.CreateLaunchTemplateVersionInput{
			LaunchTemplateId: t.LaunchTemplateId, VersionDescription: version.VersionDescription,
			LaunchTemplateData: *val.Recast[*types.RequestLaunchTemplateData](version.LaunchTemplateData),
		})
		err = cmp.Or(err, j.Stopped())
		if err != nil {
			return err
		}
	}
	return nil
}
