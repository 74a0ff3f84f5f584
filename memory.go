package main

import (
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
	go raiseBudgetOnceOutgrown()
}

// raiseBudgetOnceOutgrown keeps the collector from running without pause on an account that cannot fit. It leaves a quarter to spare.
func raiseBudgetOnceOutgrown() {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for range time.Tick(time.Second / 10) {
		metrics.Read(sample)
		if live := int64(sample[0].Value.Uint64()); live > heapBudget*9/10 {
			debug.SetMemoryLimit(live + live/4)
		}
	}
}
