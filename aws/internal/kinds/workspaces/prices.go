package workspaces

import (
	"github.com/aws/aws-sdk-go-v2/service/workspaces/types"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/val"
)

// monthlyFee matches the usage types of all bundles, such as AW-HWB5-0.
const monthlyFee = "AW-HW*"

// alwaysOn is the monthly fee in us-east-1, with Windows and the bundle's usual storage. No price in this file has been checked.
var alwaysOn = map[types.Compute]float64{"VALUE": 25, "STANDARD": 35, "PERFORMANCE": 50, "POWER": 78, "POWERPRO": 140,
	"GRAPHICS_G4DN": 537, "GRAPHICSPRO_G4DN": 959}

// autoStop is the monthly fee of a WorkSpace whose hours are billed apart, by the GiB of its root and user volumes.
var autoStop = map[[2]int32]float64{{80, 10}: 7.25, {80, 50}: 9.75, {80, 100}: 13, {175, 100}: 19}

func workspacePrice(w workspace) kind.Cost {
	p := val.Of(w.WorkspaceProperties)
	usd, known := alwaysOn[p.ComputeTypeName]
	if p.RunningMode == types.RunningModeAutoStop || p.RunningMode == types.RunningModeManual {
		usd, known = autoStop[[2]int32{val.Of(p.RootVolumeSizeGib), val.Of(p.UserVolumeSizeGib)}]
		usd = max(usd, autoStop[[2]int32{80, 10}]) // other sizes cost at least as much as the smallest
	}
	return kind.ChargedIf(monthlyFee, 1, usd, known)
}
