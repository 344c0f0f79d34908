// Package cli is the command line: one file for each command, with the flags
// that they share in flags.go and the steps that they share in job.go.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/text"
)

// Exit statuses.
const (
	statusBadData      = 1
	statusBadUsage     = 2
	statusDiffers      = 3
	statusInconclusive = 4
)

// version is set by the linker in a release.
var version string

// app is the streams and the flags that every command has.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	ascii          bool
	started        bool // whether the arguments were accepted and a command began
	status         int  // of a command that gave its answer
}

// usageError is a fault in the arguments rather than in the data.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Run runs a command line and returns its exit status.
func Run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return a.status
	}
	a.complain(err)
	var usage usageError
	var noFormula *dataset.NoFormulaError
	switch {
	case !a.started:
		a.aside("See '%s --help'.", command.CommandPath())
		return statusBadUsage
	case errors.As(err, &usage), errors.As(err, &noFormula) && noFormula.Try != "":
		return statusBadUsage
	default:
		return statusBadData
	}
}

func (a *app) rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := a.dashboardCommand()
	root.Version, root.SilenceErrors, root.SilenceUsage = buildVersion(), true, true
	root.PersistentFlags().BoolVar(&a.ascii, "ascii", localeIsNotUTF8(), "write only ASCII (implied by a locale that is not UTF-8)")
	root.AddCommand(a.fitCommand(), a.predictCommand(), a.solveCommand(), a.limitsCommand(), a.compareCommand(),
		a.plotCommand(), a.sampleCommand(), a.checkCommand(), a.examplesCommand())
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "(devel)" && info.Main.Version != "" {
		return info.Main.Version
	}
	return "devel"
}

func (a *app) spell(s string) string {
	s = text.Sanitize(s)
	if a.ascii {
		return text.ASCII(s)
	}
	return s
}

// aside writes a line to standard error, where a failure has nowhere to be reported.
func (a *app) aside(format string, args ...any) {
	_, _ = fmt.Fprintln(a.stderr, a.spell(fmt.Sprintf(format, args...)))
}

// complain writes an error, and points at the place if it is in a formula.
func (a *app) complain(err error) {
	a.aside("credible: %v", err)
	var fault *formula.Error
	if errors.As(err, &fault) && fault.Formula != "" && len(fault.Formula) < 500 {
		width := func(s string) int { return ansi.StringWidth(a.spell(s)) }
		a.aside("  %s", fault.Formula)
		before, within := width(fault.Formula[:fault.From]), width(fault.Formula[fault.From:fault.To])
		a.aside("  %s%s", strings.Repeat(" ", before), strings.Repeat("^", max(1, within)))
	}
}
