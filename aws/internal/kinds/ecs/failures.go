package ecs

import (
	"cmp"

	"github.com/aws/aws-sdk-go-v2/service/ecs"
	"github.com/aws/aws-sdk-go-v2/service/ecs/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/val"
)

// ECS answers a batch with success even if it could not describe some of the items.
var (
	_ = api.FailsInPart(func(out *ecs.DescribeCapacityProvidersOutput) (string, string) { return firstFailure(out.Failures) })
	_ = api.FailsInPart(func(out *ecs.DescribeClustersOutput) (string, string) { return firstFailure(out.Failures) })
	_ = api.FailsInPart(func(out *ecs.DescribeContainerInstancesOutput) (string, string) { return firstFailure(out.Failures) })
	_ = api.FailsInPart(func(out *ecs.DescribeServiceRevisionsOutput) (string, string) { return firstFailure(out.Failures) })
	_ = api.FailsInPart(func(out *ecs.DescribeServicesOutput) (string, string) { return firstFailure(out.Failures) })
	_ = api.FailsInPart(func(out *ecs.DescribeTasksOutput) (string, string) { return firstFailure(out.Failures) })
)

// firstFailure skips MISSING, the only reason that means that an item does not exist.
func firstFailure(failures []types.Failure) (code, message string) {
	for _, f := range failures {
		if reason := val.Str(f.Reason); reason != "MISSING" {
			return cmp.Or(reason, "Failure"), "ECS did not describe " + val.Str(f.Arn)
		}
	}
	return "", ""
}
