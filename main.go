// Unsnarl explores a messy AWS account, says why each resource is blocked, and
// deletes in a safe order.
package main

import (
	"os"
	"runtime/debug"

	"unsnarl/cli"
)

func main() {
	// A scan waits for AWS far more than it computes, so collecting sooner costs little, and lowers a large one's peak of memory.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(40)
	}
	os.Exit(cli.Main())
}
