package sagemaker

import (
	"cmp"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

// Delete order: apps, then spaces, then user profiles, then the domain.

const resourceInUse = "ResourceInUse"

type profile = sagemaker.DescribeUserProfileOutput

var profileNames = kind.Each(domainIDs, (*sagemaker.Client).ListUserProfiles,
	func(s types.DomainDetails) *sagemaker.ListUserProfilesInput {
		return &sagemaker.ListUserProfilesInput{DomainIdEquals: s.DomainId}
	},
	func(_ types.DomainDetails, out *sagemaker.ListUserProfilesOutput) []types.UserProfileDetails {
		return out.UserProfiles
	})

// inDomain is the id of a profile or a space, or "" if there is no name.
func inDomain(domainID, name *string) string {
	if val.Str(name) == "" {
		return ""
	}
	return val.Str(domainID) + "/" + *name
}

var _ = kind.Register(kind.Spec[profile]{
	Kind:  graph.Kind{Name: "sagemaker-user-profile", Noun: "SageMaker user profile", Indexed: true, Wait: 20 * time.Second},
	Known: kind.Known{ARNs: "sagemaker:user-profile", Terraform: "aws_sagemaker_user_profile", Stack: "AWS::SageMaker::UserProfile"},
	List: kind.Each(profileNames, (*sagemaker.Client).DescribeUserProfile,
		func(p types.UserProfileDetails) *sagemaker.DescribeUserProfileInput {
			return &sagemaker.DescribeUserProfileInput{DomainId: p.DomainId, UserProfileName: p.UserProfileName}
		},
		func(_ types.UserProfileDetails, out *profile) []profile { return val.One(out) }),
	Tags: tags,
	Describe: func(d *kind.Draft, p profile) {
		d.ID, d.Name, d.ARN = inDomain(p.DomainId, p.UserProfileName), val.Str(p.UserProfileName), val.Str(p.UserProfileArn)
		d.Created = val.Of(p.CreationTime)
		d.State(string(p.Status), "", "Deleting")
		d.Data = "its user's way to their notebooks and files"
	},
	Price: kind.Free[profile],
	Links: kind.All(
		kind.Blocks(ref.SageMakerDomain, "DomainId", "{a} is in {b}", func(p profile) []string { return val.Strs(p.DomainId) },
			kind.Code(resourceInUse)),
		kind.Uses(ref.SecurityGroup, "UserSettings.SecurityGroups", "{a} starts its apps in {b}",
			func(p profile) []string { return val.Of(p.UserSettings).SecurityGroups }),
		kind.RunsUnder("UserSettings.ExecutionRole", func(p profile) []string { return val.Strs(val.Of(p.UserSettings).ExecutionRole) }),
		kind.Within(func(p profile) []types.UserSettings { return val.One(p.UserSettings) }, userStorage("UserSettings")),
	),
	Delete: kind.Do((*sagemaker.Client).DeleteUserProfile, func(p profile) *sagemaker.DeleteUserProfileInput {
		return &sagemaker.DeleteUserProfileInput{DomainId: p.DomainId, UserProfileName: p.UserProfileName}
	}),
	Retag: retag,
	Watch: "sagemaker describe-user-profile --domain-id {DomainId} --user-profile-name {UserProfileName} --query UserProfileName",
})

const priceSpaceGiB = 0.112

func spaceGiB(s types.SpaceDetails) int32 {
	return val.Of(val.Of(val.Of(val.Of(s.SpaceSettingsSummary).SpaceStorageSettings).EbsStorageSettings).EbsVolumeSizeInGb)
}

var _ = kind.Register(kind.Spec[types.SpaceDetails]{
	Kind:  graph.Kind{Name: "sagemaker-space", Noun: "SageMaker space", Indexed: true, Wait: 20 * time.Second},
	Known: kind.Known{ARNs: "sagemaker:space", Terraform: "aws_sagemaker_space", Stack: "AWS::SageMaker::Space"},
	List: kind.Each(domainIDs, (*sagemaker.Client).ListSpaces,
		func(s types.DomainDetails) *sagemaker.ListSpacesInput {
			return &sagemaker.ListSpacesInput{DomainIdEquals: s.DomainId}
		},
		func(_ types.DomainDetails, out *sagemaker.ListSpacesOutput) []types.SpaceDetails { return out.Spaces }),
	Tags: tags,
	Lists: kind.Evidence("file systems", kind.Searched((*sagemaker.Client).DescribeSpace,
		func(s types.SpaceDetails) *sagemaker.DescribeSpaceInput {
			return &sagemaker.DescribeSpaceInput{DomainId: s.DomainId, SpaceName: s.SpaceName}
		}), ref.S3Bucket, ref.EFSFileSystem, ref.FSxFileSystem),
	Describe: func(d *kind.Draft, s types.SpaceDetails) {
		d.Is(new(inDomain(s.DomainId, s.SpaceName)), "sagemaker", "space/")
		d.Name, d.Created = val.Str(s.SpaceName), val.Of(s.CreationTime)
		d.State(string(s.Status), "", "Deleting")
		d.Data = "the files in it"
	},
	Price: func(s types.SpaceDetails) kind.Cost {
		return kind.Charged("Studio:VolumeUsage.gp3", float64(spaceGiB(s)), priceSpaceGiB)
	},
	Billed: kind.Billed(kind.Months("Studio:VolumeUsage*", "GB")),
	Links: kind.All(
		kind.Blocks(ref.SageMakerDomain, "DomainId", "{a} is in {b}", func(s types.SpaceDetails) []string { return val.Strs(s.DomainId) },
			kind.Code(resourceInUse)),
		kind.Blocks(ref.SageMakerUserProfile, "OwnerUserProfileName", "{a} belongs to {b}", func(s types.SpaceDetails) []string {
			return []string{inDomain(s.DomainId, val.Of(s.OwnershipSettingsSummary).OwnerUserProfileName)}
		}, kind.Code(resourceInUse)),
	),
	Delete: kind.Do((*sagemaker.Client).DeleteSpace, func(s types.SpaceDetails) *sagemaker.DeleteSpaceInput {
		return &sagemaker.DeleteSpaceInput{DomainId: s.DomainId, SpaceName: s.SpaceName}
	}),
	Retag: retag,
	Watch: "sagemaker describe-space --domain-id {DomainId} --space-name {SpaceName} --query SpaceName",
})

var _ = kind.Register(kind.Spec[types.AppDetails]{
	Kind:  graph.Kind{Name: "sagemaker-app", Noun: "SageMaker app", Live: true, Indexed: true, Wait: time.Minute},
	Known: kind.Known{ARNs: "sagemaker:app", Terraform: "aws_sagemaker_app", Stack: "AWS::SageMaker::App"},
	List: kind.Each(domainIDs, (*sagemaker.Client).ListApps,
		func(s types.DomainDetails) *sagemaker.ListAppsInput {
			return &sagemaker.ListAppsInput{DomainIdEquals: s.DomainId}
		},
		func(_ types.DomainDetails, out *sagemaker.ListAppsOutput) []types.AppDetails { return out.Apps }),
	Tags: tags,
	Describe: func(d *kind.Draft, a types.AppDetails) {
		d.Is(new(inDomain(a.DomainId, cmp.Or(a.SpaceName, a.UserProfileName))+"/"+string(a.AppType)+"/"+val.Str(a.AppName)), "sagemaker", "app/")
		d.Created = val.Of(a.CreationTime)
		// A failed app counts as gone: SageMaker has removed it, but still lists it.
		d.State(string(a.Status), "Deleted Failed", "Deleting")
		d.Running = true
		d.Fact("type", string(val.Of(a.ResourceSpec).InstanceType))
	},
	Price: func(a types.AppDetails) kind.Cost {
		if val.Of(a.ResourceSpec).InstanceType == types.AppInstanceTypeSystem {
			return kind.Cost{}
		}
		return machines("*Studio:*-", string(val.Of(a.ResourceSpec).InstanceType), 1)
	},
	Billed: kind.Billed(kind.Hours("*Studio:*-ml.*", ""), kind.Uncounted("Canvas:Session-Hrs")),
	Links: kind.All(
		kind.Blocks(ref.SageMakerUserProfile, "UserProfileName", "{a} runs for {b}",
			func(a types.AppDetails) []string { return []string{inDomain(a.DomainId, a.UserProfileName)} }, kind.Code(resourceInUse)),
		kind.Blocks(ref.SageMakerSpace, "SpaceName", "{a} runs in {b}",
			func(a types.AppDetails) []string { return []string{inDomain(a.DomainId, a.SpaceName)} }, kind.Code(resourceInUse)),
	),
	Delete: kind.Do((*sagemaker.Client).DeleteApp, func(a types.AppDetails) *sagemaker.DeleteAppInput {
		return &sagemaker.DeleteAppInput{
			DomainId: a.DomainId, AppType: a.AppType, AppName: a.AppName, SpaceName: a.SpaceName, UserProfileName: a.UserProfileName,
		}
	}),
	Retag: retag,
	Watch: "sagemaker list-apps --domain-id-equals {DomainId} --query Apps[?AppName=='{AppName}'&&Status=='Deleting'].AppName",
})
