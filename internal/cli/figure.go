package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/export"
	"github.com/credible/credible/internal/figure"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

// mostTargets is how many values a figure solves for.
const mostTargets = 100

// figureFlags is what plot is told of a figure, as it was typed.
type figureFlags struct {
	title, xLabel, yLabel  string
	xRange, yRange, panels string
	targets                []string
	on                     string
}

func addFigureFlags(c *cobra.Command) *figureFlags {
	f := &figureFlags{}
	c.Flags().StringArrayVar(&f.targets, "y", nil, "mark where the curve reaches a `VALUE`; repeatable in a figure")
	addOnFlags(c, &f.on, "mark the response in each row of `FILE`, such as a calibration's unknowns")
	c.Flags().StringVar(&f.title, "title", "", "a figure's title `TEXT` (default: the formula)")
	c.Flags().StringVar(&f.xLabel, "x-label", "", "the `TEXT` along a figure's horizontal axis")
	c.Flags().StringVar(&f.yLabel, "y-label", "", "the `TEXT` along its vertical axis")
	c.Flags().StringVar(&f.xRange, "x-range", "", "a figure's horizontal axis, as `FROM:TO`")
	c.Flags().StringVar(&f.yRange, "y-range", "", "its vertical axis, as `FROM:TO`")
	c.Flags().StringVar(&f.panels, "panels", "", "a figure's `PANELS`, from fit,sd,residuals,weights (default fit,sd)")
	complete(c, "panels", figure.PanelNames...)
	return f
}

// refuseInText names a flag that a frame of text would ignore.
func (f *figureFlags) refuseInText(c *cobra.Command) error {
	for name := range strings.FieldsSeq("on title x-label y-label x-range y-range panels") {
		if c.Flags().Changed(name) {
			return usagef("--%s is for a figure; add -o FILE.svg, .png or .pdf", name)
		}
	}
	if len(f.targets) > 1 {
		return usagef("only a figure takes more than one --y; add -o FILE.svg, .png or .pdf")
	}
	return nil
}

// page returns the figure without its charts.
func (f *figureFlags) page(size string) (page figure.Figure, err error) {
	page = figure.Figure{Title: f.title, XLabel: f.xLabel, YLabel: f.yLabel}
	if size != "" {
		if page.Size, err = figure.ParseSize(size); err != nil {
			return page, usagef("--size: %w", err)
		}
	}
	if f.panels != "" {
		if page.Panels, err = figure.ParsePanels(f.panels); err != nil {
			return page, usagef("--panels: %w", err)
		}
	}
	return page, nil
}

func (j *job) writeFigure(path, size string, f *figureFlags) error {
	name := path
	if filepath.Ext(path) == "" && export.IsStream(path) {
		name += ".svg"
	}
	if err := cmp.Or(figure.CheckName(name), export.CheckNotInput(path, j.recipe.Source), export.CheckNotInput(path, f.on)); err != nil {
		return usageError{err}
	}
	page, err := f.page(size)
	if err != nil {
		return err
	}
	if err := j.read(f.on); err != nil {
		return err
	}
	if page.Charts, page.Remark, err = j.charts(f); err != nil {
		return err
	}
	if err := f.frame(page.Charts); err != nil {
		return err
	}
	// A signal that the caller ignores, as nohup does, must stay ignored.
	caught := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(j.ctx, append(caught, syscall.SIGTERM, syscall.SIGQUIT)...)
	defer stop()
	return export.WriteFile(ctx, path, func(w io.Writer) error { return page.Write(w, name) })
}

// charts returns the chart of the data or of each group, with a remark on any groups that are left out. It prints their notes.
func (j *job) charts(f *figureFlags) (charts []figure.Chart, remark string, err error) {
	printer := j.printer(&formatFlag{report.Table})
	if j.groups == nil {
		chart, notes, err := j.chart(f)
		printer.Notes(notes)
		return []figure.Chart{chart}, "", err
	}
	by, notes := j.groups.Spec.By, j.fileNotes()
	var missing []string
	var firstFault error
	for i, name := range j.groups.Names {
		if len(charts) == figure.MaxCharts {
			missing = append(missing, j.groups.Names[i:]...)
			finding := fmt.Sprintf("A figure holds %d groups; choose others with --where or --group.", figure.MaxCharts)
			notes = append(notes, diagnose.Note{Code: report.GroupFailed, Finding: finding})
			break
		}
		chart, own, err := j.groupChart(name, f)
		if errors.As(err, new(usageError)) || j.ctx.Err() != nil {
			return nil, "", cmp.Or(err, j.ctx.Err())
		}
		if err != nil {
			missing, own = append(missing, name), []diagnose.Note{{Code: report.GroupFailed, Finding: err.Error()}}
			firstFault = cmp.Or(firstFault, fmt.Errorf("no group can be drawn; for %s %s: %w", by, name, err))
		} else {
			charts = append(charts, chart)
		}
		for _, note := range own {
			note.Finding = by + " " + name + ": " + note.Finding
			notes = append(notes, note)
		}
	}
	if charts == nil {
		return nil, "", firstFault
	}
	printer.Notes(notes)
	if missing != nil {
		remark = "Not drawn: " + by + " " + text.List(missing, 8) + "."
	}
	return charts, remark, nil
}

func (j *job) groupChart(name string, f *figureFlags) (figure.Chart, []diagnose.Note, error) {
	one := *j
	data, err := j.groups.Load(j.ctx, name)
	if err == nil {
		err = one.fitData(data)
	}
	if err != nil {
		return figure.Chart{}, nil, err
	}
	return one.chart(f)
}

// chart lays out the fit, and solves for its targets.
func (j *job) chart(f *figureFlags) (figure.Chart, []diagnose.Note, error) {
	chart := figure.Chart{Scene: scene.New(j.result, j.slice, nil).WithLogs(j.recipe.Log)}
	rows, notes, err := j.targetRows(f)
	if err != nil || rows == nil {
		return chart, append(notes, diagnose.AllNotes(j.result)...), err
	}
	solver, err := inverse.New(j.result, j.slice.Axis, 1)
	if err != nil {
		return chart, nil, err
	}
	for _, row := range rows {
		solution, err := solver.Solve(row)
		if err != nil {
			return chart, nil, inFile(err, f.on)
		}
		chart.Targets = append(chart.Targets, figure.Target{Solution: solution})
	}
	return chart, slices.Concat(notes, solver.Notes(), diagnose.AllNotes(j.result)), nil
}

// targetRows returns the values of --y and of --on, with the other inputs as the chart holds them.
func (j *job) targetRows(f *figureFlags) (rows []dataset.Row, notes []diagnose.Note, err error) {
	for _, typed := range f.targets {
		y, err := j.parseResponse("y", typed)
		if err != nil {
			return nil, nil, err
		}
		row, err := j.result.Target(j.slice.Held, y)
		if err != nil {
			return nil, nil, fmt.Errorf("--y: %w", err)
		}
		rows = append(rows, row)
	}
	if f.on == "" {
		return rows, nil, nil
	}
	others := j.result.Data.Others(j.slice)
	query, err := j.openQuery(j.result.Data.Responses(), others)
	if err != nil {
		return nil, nil, err
	}
	if i := slices.IndexFunc(others, query.Has); i >= 0 {
		name := j.result.Data.Variables[others[i]].Name
		return nil, nil, usagef("--on: a figure is of one curve, so set %s with --hold and not by a column", name)
	}
	keep := func(batch []dataset.Row) ([]dataset.Row, error) {
		kept := slices.Clone(batch)
		for i := range kept {
			kept[i].Point = slices.Clone(kept[i].Point)
		}
		return kept, nil
	}
	err = dataset.ReadQuery(j.ctx, query, keep, func(batch []dataset.Row) error {
		rows = append(rows, batch...)
		if len(rows) > mostTargets {
			return usagef("--on: a figure marks at most %d values; solve answers for any number", mostTargets)
		}
		return nil
	})
	if errors.Is(err, dataset.ErrNotAsked) { // the group is drawn without any
		err = nil
	}
	return rows, diagnose.DroppedNotes(query.Dropped, query.Name()), err
}

// frame gives the charts their axes.
func (f *figureFlags) frame(charts []figure.Chart) error {
	first := charts[0].Scene
	if f.xRange != "" && first.Axis.Kind == formula.Category {
		return usagef("--x-range needs numbers or dates, and %s is a category", first.Axis.Name)
	}
	x, err := parseRange("x-range", f.xRange, first.Axis.Parse)
	if err != nil {
		return err
	}
	y, err := parseRange("y-range", f.yRange, first.Data.ParseResponse)
	if err != nil {
		return err
	}
	for _, c := range charts {
		if (c.Scene.Logs.X && f.xRange != "" && x.Min <= 0) || (c.Scene.Logs.Y && f.yRange != "" && y.Min <= 0) {
			return usagef("a log axis cannot reach 0; start its range above 0, or give --log none")
		}
		if f.xRange != "" && !c.Scene.Drawable(x) {
			return usagef("--x-range: %q is too narrow or too wide to draw", f.xRange)
		}
	}
	if size := max(-y.Min, y.Max); f.yRange != "" && !(y.Width() > 1e-13*size && size < 1e300) {
		return usagef("--y-range: %q is too narrow or too wide to draw", f.yRange)
	}
	figure.SetFrames(charts, x, y)
	return nil
}

// parseRange reads FROM:TO, whose ends may be times with colons of their own. It returns zero for "".
func parseRange(flag, typed string, parse func(string) (float64, error)) (plotdata.Range, error) {
	if typed == "" {
		return plotdata.Range{}, nil
	}
	parts := strings.Split(typed, ":")
	for split := 1; split < len(parts); split++ {
		from, fromErr := parse(strings.Join(parts[:split], ":"))
		to, toErr := parse(strings.Join(parts[split:], ":"))
		if fromErr == nil && toErr == nil && from < to {
			return plotdata.Range{Min: from, Max: to}, nil
		}
	}
	return plotdata.Range{}, usagef("--%s: %q is not a range; write FROM:TO, with the lower first", flag, typed)
}
