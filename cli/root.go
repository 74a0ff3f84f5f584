// Package cli is the command line: flags, config and commands. It joins the aws package to the explorer.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"syscall"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"unsnarl/aws"
	"unsnarl/graph"
	"unsnarl/graph/plan"
	"unsnarl/graph/run"
	"unsnarl/graph/text"
)

// version is set by the release build.
var version string

// The exit codes are part of the contract with scripts.
const (
	exitComplete   = 0
	exitFailed     = 1
	exitUsage      = 2
	exitIncomplete = 3
	exitListed     = 4
	exitSignalled  = 128 // plus the signal's number, as a shell reports it
)

// usageError is bad usage or bad input.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitCode is an error that only sets the exit code, for a command that has already printed its result.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// app is one invocation.
type app struct {
	in          io.Reader
	out, errOut io.Writer
	status      *statusLine // writes to errOut
	flags       flags
	bills       bills
	// account, if it is set, is opened in place of the credential chain.
	account aws.Options
	// signals, if it is set, stands in for the process's own.
	signals chan os.Signal

	started     bool // the arguments were understood
	usedStdin   bool
	incomplete  bool // a row of --ids could not be looked for
	saidSkipped bool // the states of other accounts have been named
	skims       bool // the command shows none of AWS's descriptions, so those in a snapshot are not kept
	closers     []io.Closer
}

// Main runs the command line and returns the exit code.
func Main() int {
	code := (&app{in: os.Stdin, out: os.Stdout, errOut: os.Stderr}).run(context.Background(), os.Args[1:])
	if code > exitSignalled {
		dieOf(syscall.Signal(code - exitSignalled))
	}
	return code
}

func (a *app) run(ctx context.Context, args []string) int {
	a.status = newStatusLine(a.errOut)
	root := a.command()
	root.SetArgs(append([]string{}, args...))
	cmd, err := root.ExecuteContextC(ctx)
	for _, c := range a.closers {
		err = cmp.Or(err, c.Close())
	}
	var code exitCode
	var stopped interrupted
	switch {
	case err == nil && a.incomplete:
		return exitIncomplete
	case err == nil:
		return exitComplete
	case errors.As(err, &code):
		return int(code)
	case errors.As(err, &stopped):
		a.sayf(stoppedWords)
		return exitSignalled + int(stopped.signal)
	}
	a.sayf("unsnarl: %s", cleanLines(err.Error()))
	var drift *run.DriftError
	switch {
	case !a.started:
		a.sayf("See %s --help.", cmd.CommandPath())
		return exitUsage
	case errors.As(err, &usageError{}), errors.As(err, &graph.InputError{}):
		return exitUsage
	case errors.As(err, &aws.UsageError{}), errors.Is(err, aws.ErrWrongAccount):
		return exitUsage
	case errors.As(err, &drift), errors.As(err, &plan.TooMany{}):
		return exitIncomplete
	}
	return exitFailed
}

func (a *app) command() *cobra.Command {
	root := &cobra.Command{
		Use:   "unsnarl [SELECTION]",
		Short: "See why AWS resources cannot be deleted, and delete them in a safe order",
		Long: `unsnarl shows an AWS account as a tree, says why each resource is blocked, and
deletes leaves or whole subtrees in a safe order. With no command it opens the
explorer; without a terminal it prints what list prints.

A SELECTION is ids, ARNs or names, which add up, and selector flags, which narrow.
Exit codes: 0 complete, 1 failed, 2 bad usage or input, 3 incomplete,
4 something was listed under --exit-code.`,
		Example: `  unsnarl --demo
  terraform destroy 2>&1 | unsnarl why --log -
  unsnarl list --suspects --sort cost
  unsnarl bill
  unsnarl list --where contact:data-eng -o csv
  unsnarl delete --tag stack=lab --allow data`,
		Version:          buildVersion(),
		Args:             cobra.ArbitraryArgs,
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: func(*cobra.Command, []string) { a.started = true },
		RunE:             a.explore,
	}
	root.SetOut(a.out)
	root.SetErr(a.errOut)
	a.flags.addGlobal(root)
	root.SetUsageFunc(printUsage)
	a.flags.addSelection(root)
	a.flags.addPlanning(root)
	a.flags.addList(root)
	a.flags.addLog(root)
	root.AddCommand(a.listCommand(), a.whyCommand(), a.planCommand(), a.deleteCommand(), a.parkCommand(), a.undoCommand(),
		a.billCommand(), a.historyCommand(), a.keepCommand(), a.contactCommand(), a.scanCommand(), a.diffCommand(), a.journalCommand(),
		a.kindsCommand(), a.policyCommand())
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "completion" {
			cmd.RunE = func(*cobra.Command, []string) error { return usagef("name a shell: bash, zsh, fish or powershell") }
		}
	}
	return root
}

func buildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" && info.Main.Version != "(devel)" {
		return cmp.Or(info.Main.Version, "dev")
	}
	return cmp.Or(version, "dev")
}

// sayf writes a message to standard error.
func (a *app) sayf(format string, args ...any) {
	a.status.say(fmt.Sprintf(format, args...))
}

// notef is sayf for a line that holds text from AWS or a file.
func (a *app) notef(format string, args ...any) {
	a.sayf("%s", text.Clean(fmt.Sprintf(format, args...)))
}

func isTerminal[Stream any](stream Stream) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(file.Fd())
}
