package directory

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/directoryservice"
	"github.com/aws/aws-sdk-go-v2/service/directoryservice/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type directory struct {
	types.DirectoryDescription
	SharedWith []string
}

var _ = kind.Register(kind.Spec[directory]{
	Kind: graph.Kind{Name: "directory", Noun: "directory", Interfaces: true, Live: true, Landmark: true, Indexed: true, Wait: 6 * time.Minute,
		Deadline: time.Hour},
	Known: kind.Known{ARNs: "ds:directory", Terraform: "aws_directory_service_directory",
		Stack: "AWS::DirectoryService::MicrosoftAD AWS::DirectoryService::SimpleAD"},
	List: kind.ListWrapped[directory]((*directoryservice.Client).DescribeDirectories, &directoryservice.DescribeDirectoriesInput{}),
	Tags: kind.TagsByID((*directoryservice.Client).ListTagsForResource, "ResourceId"),
	Details: kind.Shows("shares", kind.Get((*directoryservice.Client).DescribeSharedDirectories,
		func(a directory) *directoryservice.DescribeSharedDirectoriesInput {
			return val.When(a.Type == types.DirectoryTypeMicrosoftAd,
				directoryservice.DescribeSharedDirectoriesInput{OwnerDirectoryId: a.DirectoryId})
		},
		func(a *directory, out *directoryservice.DescribeSharedDirectoriesOutput) {
			for _, share := range out.SharedDirectories {
				if share.ShareStatus != types.ShareStatusDeleted && share.ShareStatus != types.ShareStatusRejected {
					a.SharedWith = val.Union(a.SharedWith, val.Strs(share.SharedAccountId))
				}
			}
		})),
	Secrets:  []string{"SharedSecret"},
	Describe: describe,
	Price:    directory.cost,
	Billed: kind.Billed(kind.Hours("*MicrosoftAD-DC-Usage", "domain controller"), kind.Uncounted("*-SimpleAD-Usage"),
		kind.Uncounted("*-ADConnector-Usage"), kind.Uncounted("*-Directory-Usage"), kind.Uncounted("SharedMsftAD-Usage*")),
	Links: kind.All(
		kind.Blocks(ref.Subnet, "SubnetIds", "{a} is in {b}", func(a directory) []string { return a.place().SubnetIds },
			kind.Code(kind.DependencyViolation)),
		kind.Manages(ref.SecurityGroup, "SecurityGroupId", func(a directory) []string { return val.Strs(a.place().SecurityGroupId) }),
	),
	Makes: kind.Makes(`^AWS created network interface for (?:directory )?(d-\w+)`, time.Second),
	Delete: kind.Do((*directoryservice.Client).DeleteDirectory, func(a directory) *directoryservice.DeleteDirectoryInput {
		return &directoryservice.DeleteDirectoryInput{DirectoryId: a.DirectoryId}
	}),
	Retag: kind.RetagByID((*directoryservice.Client).AddTagsToResource, (*directoryservice.Client).RemoveTagsFromResource, "ResourceId"),
	Watch: "ds describe-directories --query DirectoryDescriptions[?DirectoryId=='{id}'&&Stage!='Deleted'].DirectoryId",
})

func describe(d *kind.Draft, a directory) {
	d.Is(a.DirectoryId, "ds", "directory/")
	d.Name, d.Created, d.VPC, d.Running = val.Str(a.Name), val.Of(a.LaunchTime), val.Str(a.place().VpcId), true
	d.State(string(a.Stage), "Deleted", "Deleting")
	d.Fact("type", string(a.Type))
	d.Owner(val.Of(a.OwnerDirectoryDescription).AccountId)
	d.Breaks = "whatever has joined its domain, or signs in through it"
	if a.Type != types.DirectoryTypeAdConnector {
		d.Data = "its users and groups"
	}
	for _, account := range a.SharedWith {
		d.HeldBy(account, "account", "it is shared with account "+account, kind.Run("end the share", kind.CLI(
			&directoryservice.UnshareDirectoryInput{DirectoryId: a.DirectoryId,
				UnshareTarget: &types.UnshareTarget{Id: &account, Type: types.TargetTypeAccount}})))
	}
	for _, region := range val.Of(a.RegionsInfo).AdditionalRegions {
		// The call removes the region that it is sent to.
		remove := kind.CLI(&directoryservice.RemoveRegionInput{DirectoryId: a.DirectoryId}).At(region)
		d.HeldBy(region, "region", "it has a replica in "+region, kind.Run("remove the replica", remove).Taking(time.Hour))
	}
	d.Note("AWS refuses while an application such as RDS or FSx is enabled for it")
}

// place returns the directory's VPC, subnets and security group, from ConnectSettings or VpcSettings according to its type.
func (a directory) place() types.DirectoryVpcSettingsDescription {
	if a.ConnectSettings != nil {
		c := a.ConnectSettings
		return types.DirectoryVpcSettingsDescription{VpcId: c.VpcId, SubnetIds: c.SubnetIds, SecurityGroupId: c.SecurityGroupId}
	}
	return val.Of(a.VpcSettings)
}

// pairHourly is the hourly price of two domain controllers, by edition or size.
var pairHourly = map[string]float64{"Standard": 0.12, "Enterprise": 0.40, "Small": 0.05, "Large": 0.15}

func (a directory) cost() kind.Cost {
	hourly, known := pairHourly[cmp.Or(string(a.Edition), string(a.Size))]
	pair := hourly * price.HoursAMonth
	switch a.Type {
	case types.DirectoryTypeSharedMicrosoftAd:
		return kind.ChargedUnread("SharedMsftAD-Usage*")
	case types.DirectoryTypeSimpleAd:
		return kind.Lump(string(a.Size)+"-SimpleAD-Usage", pair, known)
	case types.DirectoryTypeAdConnector:
		return kind.Lump(string(a.Size)+"-ADConnector-Usage", pair, known)
	}
	usage := "MicrosoftAD-DC-Usage"
	if a.Edition == types.DirectoryEditionStandard {
		usage = "Std-" + usage
	}
	return kind.ChargedIf(usage, float64(max(val.Of(a.DesiredNumberOfDomainControllers), 2)), pair/2, known)
}
