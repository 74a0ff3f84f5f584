package main

import (
	"math"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// With the program's own pages, heapBudget makes about 500 MB, which is enough to scan 100,000 resources.
const heapBudget = 370 << 20

// spareMemory makes the collector run sooner. A scan waits for AWS far more than it computes, so that costs little.
func spareMemory() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(40)
	debug.SetMemoryLimit(heapBudget)
	go liftBudgetOnceOutgrown()
}

// liftBudgetOnceOutgrown keeps the collector from running without pause on an account that cannot fit.
func liftBudgetOnceOutgrown() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for range time.Tick(time.Second / 4) {
		if metrics.Read(live); live[0].Value.Uint64() > heapBudget*9/10 {
			debug.SetMemoryLimit(math.MaxInt64)
			return
		}
	}
}
