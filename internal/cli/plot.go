package cli

import (
	"cmp"
	"fmt"
	"image"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/export"
	"github.com/credible/credible/internal/figure"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/scene"
)

func (a *app) plotCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "plot DATA [FORMULA]",
		Short: "Draw the bands, as text or as a figure",
		Example: `  credible plot example:lesson
  credible plot example:growth --hold site=river -o growth.pdf`,
	}
	output := c.Flags().StringP("output", "o", "", "write a figure to `FILE`, ending in .svg, .png or .pdf")
	typedSize := c.Flags().String("size", "", "the `COLUMNSxROWS` of the text")
	flags, background := addModelFlags(c).add(c, recipe.OfSlice, recipe.OfChart), addThemeFlag(c)
	c.RunE = a.run(flags, func(j *job) error {
		if *output != "" {
			return j.writeFigure(*output)
		}
		var size image.Point
		_, err := fmt.Sscanf(*typedSize+"\n", "%dx%d\n", &size.X, &size.Y)
		if *typedSize != "" && (err != nil || !size.In(image.Rect(40, 12, 1001, 501))) {
			return usagef("--size: write COLUMNSxROWS, from 40x12 to 1000x500")
		}
		return j.printFrame(string(*background), size)
	})
	return c
}

func (j *job) writeFigure(path string) error {
	name := path
	if filepath.Ext(path) == "" && export.IsStream(path) {
		name += ".svg"
	}
	if err := cmp.Or(figure.CheckName(name), export.CheckNotInput(path, j.recipe.Source)); err != nil {
		return usageError{err}
	}
	if err := j.fit(); err != nil {
		return err
	}
	s := scene.New(j.result, j.slice, nil).WithLogs(j.recipe.Log)
	j.printer(&formatFlag{report.Table}).Notes(diagnose.AllNotes(j.result))
	// A signal that the caller ignores, as nohup does, must stay ignored.
	caught := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(j.ctx, append(caught, syscall.SIGTERM, syscall.SIGQUIT)...)
	defer stop()
	return export.WriteFile(ctx, path, func(w io.Writer) error { return figure.Write(w, s, s.Frame(), name) })
}
