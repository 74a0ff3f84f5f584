package rds

import (
	"strconv"
	"strings"

	"unsnarl/aws/internal/kind"
	"unsnarl/aws/internal/price"
	"unsnarl/aws/internal/val"
)

// priceExtendedSupport is for one vCPU, in the first two years.
const priceExtendedSupport = 0.10 * price.HoursAMonth

var postgresSupport = map[string]string{
	"11": "2024-04", "12": "2025-03", "13": "2026-03", "14": "2027-03", "15": "2028-03", "16": "2029-03", "17": "2030-03",
}

// extendedSince is the month from which AWS bills for extended support, by engine and major version.
var extendedSince = map[string]map[string]string{
	"mysql":        {"5.7": "2024-03", "8.0": "2026-08", "8.4": "2029-08"},
	"aurora-mysql": {"5.7": "2024-12", "8.0": "2028-05"},
	"postgres":     postgresSupport, "aurora-postgresql": postgresSupport,
}

// extendedSupport is the surcharge for an old engine, which a standby pays too. A database that has opted out is upgraded instead.
func (db instance) extendedSupport() kind.Cost {
	rate := 0.0
	for major, since := range extendedSince[val.Str(db.Engine)] {
		if strings.HasPrefix(val.Str(db.EngineVersion)+".", major+".") {
			rate = price.ExtendedSupport(since)
		}
	}
	if rate == 0 || strings.HasSuffix(val.Str(db.EngineLifecycleSupport), "-disabled") {
		return kind.Cost{}
	}
	cpus := vCPUs(val.Str(db.DBInstanceClass))
	if db.deployment() == multiZone {
		cpus *= 2
	}
	return kind.Lump("ExtendedSupport:*", priceExtendedSupport*rate*cpus, cpus > 0)
}

// vCPUs follows from a class's size. It is 0 if the size does not tell, as with db.serverless.
func vCPUs(class string) float64 {
	parts := strings.Split(class, ".")
	if len(parts) < 3 {
		return 0
	}
	switch family, size := parts[1], parts[2]; size {
	case "micro", "small":
		if family == "t2" {
			return 1
		}
		return 2
	case "medium", "large":
		return 2
	case "xlarge":
		return 4
	default:
		times, _ := strconv.ParseFloat(strings.TrimSuffix(size, "xlarge"), 64) // 0 for metal
		return 4 * times
	}
}
