package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// dropTypeAhead discards what has been typed and not yet read.
func dropTypeAhead(tty *os.File) {
	_ = windows.FlushConsoleInputBuffer(windows.Handle(tty.Fd())) // only a console has any to drop
}
