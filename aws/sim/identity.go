package sim

import (
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

func (a *Account) serveIdentity() {
	serve(a, func(*sts.GetCallerIdentityInput) (*sts.GetCallerIdentityOutput, error) {
		return &sts.GetCallerIdentityOutput{Account: new(a.opts.AccountID), Arn: new(a.opts.Caller), UserId: new("AROASIMULATED:operator")}, nil
	})
	serve(a, func(*iam.ListAccountAliasesInput) (*iam.ListAccountAliasesOutput, error) {
		return &iam.ListAccountAliasesOutput{AccountAliases: []string{"sandbox"}}, nil
	})
	serve(a, func(*ec2.DescribeRegionsInput) (*ec2.DescribeRegionsOutput, error) {
		regions := []string{"us-east-1", "eu-west-1", "us-west-2"}
		if !slices.Contains(regions, a.opts.Region) {
			regions = append(regions, a.opts.Region)
		}
		return &ec2.DescribeRegionsOutput{Regions: each(regions, func(name string) types.Region {
			return types.Region{RegionName: &name, OptInStatus: new("opt-in-not-required")}
		})}, nil
	})
}

// inGlobalHome reports whether the call went to the home region of the global services, IAM and Route 53.
func (a *Account) inGlobalHome() bool {
	if a.opts.Partition == "aws" {
		return a.view.region == "us-east-1"
	}
	return !a.view.away
}
