package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/tui"
)

// plainSize is the size of a frame that is not for a terminal.
var plainSize = image.Pt(100, 30)

func (a *app) dashboardCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "credible [DATA] [FORMULA]",
		Short: "Exact Bayesian linear regression, in the terminal",
		Long: `Credible fits a Bayesian linear regression exactly and shows its uncertainty:
latent (of the curve itself) and observation (of a new noisy reading).

Without a command it opens the dashboard; press ? there for the keys.
DATA is a table file, - for standard input, or example:NAME. FORMULA is as in R:
y ~ a + b, a*b, log(x), poly(x, 2), spline(x, 4), season(t, 365.25, 2).`,
		Example: `  credible                                  the lesson
  credible example:disk --y 100             when will the disk be full?
  credible cars.csv 'mpg ~ wt'              your own data
  tail -n +1 -f sensor.log | credible       rows as they arrive`,
		Args:                       cobra.ArbitraryArgs,
		SuggestionsMinimumDistance: 2,
	}
	flags, background := addModelFlags(c).add(c, recipe.OfSlice, recipe.OfChart), addThemeFlag(c)
	target := c.Flags().String("y", "", "draw a target `VALUE` of the response, and where the curve reaches it")
	c.RunE = func(c *cobra.Command, args []string) error {
		if c.Flags().Changed("y") {
			err := checkResponses("y", *target)
			if err != nil {
				return err
			}
		}
		source, formulas := a.splitData(args)
		if _, err := os.Stat(source); err != nil && len(source) > 1 {
			if near := c.SuggestionsFor(source); len(near) > 0 {
				return fmt.Errorf("there is no file or command %q; did you mean 'credible %s'?", source, near[0])
			}
		}
		_, interactive := terminalSize(a.stdout)
		if len(args) == 0 && !interactive && source != "" && a.inputIsEmpty() {
			source = ""
		}
		return a.runOn(c, flags, cmp.Or(source, examples.Lesson), formulas, func(j *job) error {
			j.target = *target
			if !interactive || os.Getenv("TERM") == "dumb" {
				return j.printFrame(string(*background), image.Point{})
			}
			return j.runDashboard(string(*background))
		})
	}
	return c
}

// inputIsEmpty reports whether standard input ends before its first byte, as it
// does under many programs that run others.
func (a *app) inputIsEmpty() bool {
	buffered := bufio.NewReader(a.stdin)
	a.stdin = buffered
	_, err := buffered.Peek(1)
	return errors.Is(err, io.EOF)
}

// themeFlag is --theme.
type themeFlag string

func (f *themeFlag) String() string { return string(*f) }
func (f *themeFlag) Type() string   { return "THEME" }

func (f *themeFlag) Set(value string) error {
	*f = themeFlag(value)
	if !slices.Contains([]string{"dark", "light"}, value) {
		return errors.New("write dark or light")
	}
	return nil
}

func addThemeFlag(c *cobra.Command) *themeFlag {
	theme := new(themeFlag)
	c.Flags().Var(theme, "theme", "dark or light, if the terminal's background is not detected")
	complete(c, "theme", "dark", "light")
	return theme
}

func (j *job) dashboardOptions(background string) (tui.Options, error) {
	source, err := j.openSource(j.recipe.Source)
	size, _ := terminalSize(j.stdout)
	return tui.Options{
		Recipe:        j.recipe,
		Source:        source,
		Target:        j.target,
		Theme:         j.theme(background),
		Size:          size,
		AskBackground: background == "",
	}, err
}

func (j *job) runDashboard(background string) error {
	if _, typing := terminalSize(j.stdin); typing && j.recipe.Source == recipe.StandardInput {
		return usagef("nothing is piped in; try: cat data.csv | credible")
	}
	options, err := j.dashboardOptions(background)
	if err != nil {
		return err
	}
	command, err := tui.Run(j.ctx, options)
	if command != nil {
		_, writeErr := fmt.Fprintln(j.stdout, command.Spell(j.ascii))
		return cmp.Or(err, writeErr)
	}
	return err
}

// printFrame prints one frame of the given size, or if that is zero of one to suit the output.
func (j *job) printFrame(background string, size image.Point) error {
	options, err := j.dashboardOptions(background)
	if err != nil {
		return err
	}
	fitting := image.Pt(max(options.Size.X, 40), min(max(options.Size.Y-2, 16), 44))
	if options.Size == (image.Point{}) {
		fitting = plainSize
	}
	options.Size = cmp.Or(size, fitting)
	frame, err := tui.Frame(j.ctx, options)
	if err == nil {
		_, err = fmt.Fprintln(j.stdout, frame)
	}
	return err
}
