package lambda

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"unsnarl/aws/internal/api"
	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
)

// Monthly prices of one GB of memory.
const (
	priceWarm      = 0.0000041667 * 3600 * price.HoursAMonth
	priceWarmOnArm = 0.0000033334 * 3600 * price.HoursAMonth
	priceSnapStart = 0.0000015046 * 3600 * price.HoursAMonth
)

// readWarm reads provisioned concurrency. Only a published version, or an alias of one, can have any.
func readWarm(wanted func(function) bool) kind.Detail[function] {
	return kind.Evidence("provisioned concurrency", kind.NewDetail(func(l *kind.Look, f *function) error {
		if len(f.Published) == 0 || !wanted(*f) {
			return nil
		}
		var warm int32
		in := &lambda.ListProvisionedConcurrencyConfigsInput{FunctionName: f.FunctionName}
		err := api.Pages(l.Ctx, l.Site, (*lambda.Client).ListProvisionedConcurrencyConfigs, in,
			func(page *lambda.ListProvisionedConcurrencyConfigsOutput) bool {
				for _, c := range page.ProvisionedConcurrencyConfigs {
					if c.Status != types.ProvisionedConcurrencyStatusEnumFailed {
						warm += max(val.Of(c.RequestedProvisionedConcurrentExecutions), val.Of(c.AllocatedProvisionedConcurrentExecutions))
					}
				}
				return true
			})
		f.Warm = val.When(err == nil, warm)
		return err
	}, api.For((*lambda.Client).ListProvisionedConcurrencyConfigs)))
}

// snapStartMB is the size of a version's SnapStart snapshot, if that is billed. Java's is free.
func snapStartMB(v types.FunctionConfiguration) int32 {
	if val.Of(v.SnapStart).OptimizationStatus != types.SnapStartOptimizationStatusOn || strings.HasPrefix(string(v.Runtime), "java") {
		return 0
	}
	return val.Of(v.MemorySize)
}

// price is what is billed while nothing calls the function. It takes the warm versions to have the memory of $LATEST.
func (f function) price() kind.Cost {
	usage, each := "Lambda-Provisioned-Concurrency", priceWarm
	if slices.Contains(f.Architectures, types.ArchitectureArm64) {
		usage, each = usage+"-ARM", priceWarmOnArm
	}
	gb := float64(val.Of(f.Warm)) * float64(val.Of(f.MemorySize)) / 1024
	return kind.Lump(usage, each*gb, f.Warm != nil || len(f.Published) == 0).Plus(
		kind.Lump("Lambda-SnapStart-Cached-GB-S", priceSnapStart*float64(f.SnapStartMB)/1024, true))
}
