//go:build unix

package cli

import (
	"os"
	"syscall"

	"github.com/charmbracelet/x/term"
)

// dropTypeAhead discards what has been typed and not yet read. Raw mode lets it read an unfinished line too.
func dropTypeAhead(tty *os.File) {
	fd := tty.Fd()
	state, err := term.MakeRaw(fd)
	if err != nil {
		return
	}
	// MakeRaw succeeded, so Restore will too.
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
