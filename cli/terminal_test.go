//go:build unix

package cli

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/creack/pty"
)

// TestMain lets the test binary stand in for the program.
func TestMain(m *testing.M) {
	if os.Getenv("UNSNARL_TEST_MAIN") != "" {
		os.Exit(Main())
	}
	os.Exit(m.Run())
}

// terminal is the program running in a real pty.
type terminal struct {
	*testing.T
	cmd    *exec.Cmd
	tty    *os.File
	chunks chan string
	seen   string
}

func inTerminal(t *testing.T, args ...string) *terminal {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	isolate(t)
	term := &terminal{T: t, cmd: exec.CommandContext(t.Context(), program, args...), chunks: make(chan string, 4096)}
	term.cmd.Env = append(os.Environ(), "UNSNARL_TEST_MAIN=1", "TERM=xterm-256color", "AWS_ENDPOINT_URL=http://127.0.0.1:1")
	if term.tty, err = pty.StartWithSize(term.cmd, &pty.Winsize{Rows: 24, Cols: 80}); err != nil {
		t.Fatal(err)
	}
	go func() {
		defer close(term.chunks)
		for buffer := make([]byte, 1<<16); ; {
			n, err := term.tty.Read(buffer)
			if term.chunks <- string(buffer[:n]); err != nil {
				return
			}
		}
	}()
	return term
}

// until reads until the output holds some words. Its deadline only ends a hang.
func (term *terminal) until(words string) {
	term.Helper()
	for deadline := time.After(2 * time.Minute); !strings.Contains(ansi.Strip(term.seen), words); {
		select {
		case chunk, open := <-term.chunks:
			if term.seen += chunk; open {
				continue
			}
		case <-deadline:
		}
		term.Fatalf("%q never appeared in:\n%s", words, ansi.Strip(term.seen))
	}
}

func (term *terminal) press(keys string) {
	if _, err := term.tty.WriteString(keys); err != nil {
		term.Fatal(err)
	}
}

func (term *terminal) wantExit(code int) {
	term.Helper()
	for chunk := range term.chunks {
		term.seen += chunk
	}
	if _ = term.cmd.Wait(); term.cmd.ProcessState.ExitCode() != code {
		term.Errorf("exit %d, want %d:\n%s", term.cmd.ProcessState.ExitCode(), code, ansi.Strip(term.seen))
	}
	if strings.LastIndex(term.seen, ansi.SetModeAltScreenSaveCursor) > strings.LastIndex(term.seen, ansi.ResetModeAltScreenSaveCursor) {
		term.Error("the terminal was left on the alternate screen")
	}
}

func TestTheExplorerRunsInAPty(t *testing.T) {
	term := inTerminal(t, "--demo")
	term.until("DEMO")
	term.until("ocp4")
	term.press("q")
	term.wantExit(exitComplete)
}

func TestTheExplorerSaysWhyItCannotStart(t *testing.T) {
	term := inTerminal(t, "--region", "us-east-1")
	term.until("try unsnarl --demo")
	term.wantExit(exitFailed)
}

func TestDeleteAsksOnATerminal(t *testing.T) {
	for answer, code := range map[string]int{"y\n": exitIncomplete, "delete 2\n": exitComplete} {
		term := inTerminal(t, "delete", "--demo", "ocp4-master-profile", "ocp4-bootstrap-profile")
		term.press("delete 2\n") // typed ahead, so it answers nothing
		term.until(`Type "delete 2"`)
		term.press(answer)
		term.wantExit(code)
	}
}

func TestUnderNohupAHangUpDoesNotStopARun(t *testing.T) {
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	isolate(t)
	cmd := exec.CommandContext(t.Context(), "nohup", program, "--demo", "delete", "--owner", "old", confirm)
	cmd.Env = append(os.Environ(), "UNSNARL_TEST_MAIN=1")
	progress, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	for lines := bufio.NewScanner(progress); lines.Scan(); {
		_ = cmd.Process.Signal(syscall.SIGHUP) // it may have ended by its last line
	}
	err = cmd.Wait()
	if err != nil {
		t.Errorf("the run did not go through: %v", err)
	}
}
