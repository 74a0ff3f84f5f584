package sagemaker

import (
	"cmp"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sagemaker"
	"github.com/aws/aws-sdk-go-v2/service/sagemaker/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/ref"
	"unsnarl/aws/internal/val"
	"unsnarl/graph"
)

type domain = sagemaker.DescribeDomainOutput

var domainIDs = kind.List[types.DomainDetails]((*sagemaker.Client).ListDomains, &sagemaker.ListDomainsInput{})

var _ = kind.Register(kind.Spec[domain]{
	Kind: graph.Kind{Name: "sagemaker-domain", Noun: "SageMaker domain", Serves: true, Landmark: true, Indexed: true, Wait: 2 * time.Minute,
		Deadline: 30 * time.Minute},
	Known: kind.Known{ARNs: "sagemaker:domain", Terraform: "aws_sagemaker_domain", Stack: "AWS::SageMaker::Domain"},
	List: kind.Each(domainIDs, (*sagemaker.Client).DescribeDomain,
		func(s types.DomainDetails) *sagemaker.DescribeDomainInput {
			return &sagemaker.DescribeDomainInput{DomainId: s.DomainId}
		},
		func(_ types.DomainDetails, out *domain) []domain { return val.One(out) }),
	Find: kind.Under(domainIDs, func(s domain) types.DomainDetails { return types.DomainDetails{DomainId: s.DomainId} }),
	Tags: tags,
	Describe: func(d *kind.Draft, s domain) {
		d.ID, d.Name, d.ARN = val.Str(s.DomainId), val.Str(s.DomainName), val.Str(s.DomainArn)
		d.Created, d.VPC = val.Of(s.CreationTime), val.Str(s.VpcId)
		d.State(string(s.Status), "", "Deleting")
		if s.Status == types.DomainStatusDeleteFailed {
			d.Failed = cmp.Or(val.Str(s.FailureReason), "its delete failed")
		}
		d.Waste("it has no user profiles or spaces", "a user who signs in may be given a profile then")
		if s.HomeEfsFileSystemId != nil {
			d.Note("its users' files stay, in %s", *s.HomeEfsFileSystemId)
		}
	},
	Price: kind.Free[domain],
	Links: kind.All(
		kind.StartsIn("SubnetIds", func(s domain) kind.Network {
			return kind.Network{Subnets: s.SubnetIds, Groups: slices.Concat(val.Of(s.DefaultUserSettings).SecurityGroups,
				val.Of(s.DefaultSpaceSettings).SecurityGroups, val.Of(s.DomainSettings).SecurityGroupIds, val.Strs(s.SecurityGroupIdForDomainBoundary))}
		}),
		kind.Uses(ref.EFSFileSystem, "HomeEfsFileSystemId", "{a} keeps its users' files in {b}",
			func(s domain) []string { return val.Strs(s.HomeEfsFileSystemId) }),
		kind.RunsUnder("ExecutionRole", func(s domain) []string {
			return val.Strs(val.Of(s.DefaultUserSettings).ExecutionRole, val.Of(s.DefaultSpaceSettings).ExecutionRole)
		}),
		kind.EncryptedWith("KmsKeyId", func(s domain) *string { return s.KmsKeyId }),
		kind.Within(func(s domain) []types.UserSettings { return val.One(s.DefaultUserSettings) }, userStorage("DefaultUserSettings")),
		kind.Uses(ref.S3Bucket, "ProjectS3Path", "{a} keeps its project's files in {b}", func(s domain) []string {
			return bucketsOf(val.Of(val.Of(s.DomainSettings).UnifiedStudioSettings).ProjectS3Path)
		}),
	),
	Makes: kind.Makes(`SageMaker for Studio Domain ?\((d-\w+)\)`, time.Minute),
	Delete: kind.Do((*sagemaker.Client).DeleteDomain, func(s domain) *sagemaker.DeleteDomainInput {
		return &sagemaker.DeleteDomainInput{DomainId: s.DomainId}
	}),
	Retag: retag,
	Watch: "sagemaker describe-domain --domain-id {id} --query DomainId",
})
