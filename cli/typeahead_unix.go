//go:build unix

package cli

import (
	"os"
	"syscall"

	"github.com/charmbracelet/x/term"
)

// dropTypeAhead discards what has been typed and not yet read. Raw mode lets a
// line that has not been ended be read too.
func dropTypeAhead(tty *os.File) {
	fd := tty.Fd()
	state, err := term.MakeRaw(fd)
	if err != nil {
		return
	}
	// A terminal that took one change of mode takes the way back.
	defer func() { _ = term.Restore(fd, state) }()
	if syscall.SetNonblock(int(fd), true) != nil {
		return
	}
	defer func() { _ = syscall.SetNonblock(int(fd), false) }()
	for buffer := make([]byte, 1024); ; {
		if n, err := syscall.Read(int(fd), buffer); n <= 0 || err != nil {
			return
		}
	}
}
