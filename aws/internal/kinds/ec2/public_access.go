package ec2

import (
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// VPC Block Public Access is an account setting, so it applies to a copy too. Only a VPC's or subnet's exclusion must be restored.
type exclusionMode = types.InternetGatewayExclusionMode

var (
	listExclusions = api.For((*ec2.Client).DescribeVpcBlockPublicAccessExclusions)
	exclusions     = kind.List[types.VpcBlockPublicAccessExclusion]((*ec2.Client).DescribeVpcBlockPublicAccessExclusions,
		&ec2.DescribeVpcBlockPublicAccessExclusionsInput{MaxResults: page})
)

func exclusionOf(l *kind.Look, id string) (types.VpcBlockPublicAccessExclusion, error) {
	all, err := kind.Fetch(l, exclusions)
	for _, e := range all {
		if val.Tail(val.Str(e.ResourceArn), "/") == id && !strings.HasPrefix(string(e.State), "delete") {
			return e, err
		}
	}
	return types.VpcBlockPublicAccessExclusion{}, err
}

// readExclusion reads the exclusion of a VPC or subnet. It skips a nil id, as in a region without the feature. If the read fails, the copy
// is only more restricted than the original, and its BlockPublicAccessStates show that.
func readExclusion[T any](id func(T) *string, store func(*T, exclusionMode)) kind.Detail[T] {
	return kind.Optional(kind.NewDetail(func(l *kind.Look, item *T) error {
		if id(*item) == nil {
			return nil
		}
		found, err := exclusionOf(l, *id(*item))
		store(item, found.InternetGatewayExclusionMode)
		return err
	}, listExclusions))
}

// excludeAgain recreates the exclusion and waits for it to take effect, which takes minutes.
func excludeAgain[T any](input func(T) ec2.CreateVpcBlockPublicAccessExclusionInput) kind.Write[T] {
	return kind.NewWrite(func(j *kind.Job, item *T) error { return exclude(j, input(*item)) }, nil,
		listExclusions, api.For((*ec2.Client).CreateVpcBlockPublicAccessExclusion))
}

func exclude(j *kind.Job, in ec2.CreateVpcBlockPublicAccessExclusionInput) error {
	asked := false
	return kind.Wait{For: "its exclusion from Block Public Access", Patience: 20 * time.Minute}.Until(j, func() (bool, error) {
		if in.InternetGatewayExclusionMode == "" {
			return true, nil
		}
		now, err := exclusionOf(kind.NewLook(j.Ctx, j.Site, nil), val.Str(in.VpcId)+val.Str(in.SubnetId))
		if err == nil && now.State == "" && !asked {
			asked, err = true, send(j, (*ec2.Client).CreateVpcBlockPublicAccessExclusion, &in)
		}
		return now.State != "" && now.State != types.VpcBlockPublicAccessExclusionStateCreateInProgress, err
	})
}
