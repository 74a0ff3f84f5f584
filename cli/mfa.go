package cli

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"strings"

	"unsnarl/graph/text"
)

const (
	codeLength = 6
	codeTries  = 3
)

// codeAsker returns how to ask for an MFA code, or nil if there is no terminal to ask on.
func (a *app) codeAsker() func(device string) (string, error) {
	if !a.canAsk() {
		return nil
	}
	return a.askCode
}

func (a *app) askCode(device string) (string, error) {
	in := a.in
	if !isTerminal(in) {
		tty, err := os.Open("/dev/tty")
		if err != nil {
			return "", fmt.Errorf("the MFA code needs a terminal: %w", err)
		}
		defer func() { _ = tty.Close() }() // it was only read
		in = tty
	}
	a.status.hide(true) // credentials can expire in the middle of a wait
	defer a.status.hide(false)
	lines := bufio.NewReader(in)
	for range codeTries {
		_, _ = fmt.Fprintf(a.errOut, "MFA code for %s: ", text.Clean(device)) // a failed prompt just goes unanswered
		line, err := lines.ReadString('\n')
		// An authenticator shows the code with a space in the middle.
		code := strings.Join(strings.Fields(line), "")
		if len(code) == codeLength && strings.Trim(code, "0123456789") == "" {
			return code, nil
		}
		if err != nil {
			break
		}
		a.sayf("A code has %d digits.", codeLength)
	}
	return "", errors.New("no MFA code was given")
}
