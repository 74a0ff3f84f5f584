// Unsnarl explores a messy AWS account, says why each resource is blocked, and
// deletes in a safe order.
package main

import (
	"os"

	"unsnarl/cli"
)

func main() {
	spareMemory()
	os.Exit(cli.Main())
}
