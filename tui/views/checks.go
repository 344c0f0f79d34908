package views

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// Checks answers: can we believe it?
type Checks struct {
	state  *session.ViewState
	rivals []session.Trial
	cursor int
}

// About implements [View].
func (v *Checks) About() (title, question string) {
	if f := v.state.Fit; f != nil && f.Series != nil {
		return "Checks", "Can we believe it? The later half is forecast in five stretches, each from the rows before it. " +
			"Errors come in runs, so coverage is rough."
	}
	return "Checks", "Can we believe it? Each row is predicted from all the others. " +
		"A sound model leaves no pattern, and covers as often as it says."
}

// Bindings implements [View].
func (v *Checks) Bindings() []Binding {
	return []Binding{
		Bind("k j", "k j", "choose among models tried", moving(&v.cursor)...).InFooter("choose"),
		Bind("enter", "Enter", "return to that model", func(s *session.Session) {
			if len(v.rivals) > 0 {
				session.ReturnTo(s, v.rivals[v.cursor])
			}
		}).InFooter("return"),
	}
}

// Prepare implements [View].
func (v *Checks) Prepare(*chart.Screen, image.Rectangle) {
	v.rivals = v.state.Rivals()
	v.cursor = max(min(v.cursor, len(v.rivals)-1), 0)
}

// Draw implements [View].
func (v *Checks) Draw(s *chart.Screen, area image.Rectangle) {
	findings, rows := describeReport(v.state.Report()), 1
	for _, finding := range findings {
		rows += len(s.Wrap(finding.Text, area.Dx()))
	}
	rest, ranking := chart.SplitBottom(area, min(2+max(len(v.rivals), 1), max(area.Dy()/4, 4)))
	charts, words := chart.SplitBottom(rest, rows)
	if charts.Dy() >= 6 {
		residuals, coverage := chart.Beside(charts, sideWidth(charts))
		v.drawResiduals(s, residuals)
		v.drawCoverage(s, s.Heading(coverage, "Coverage"))
	} else {
		words = rest
	}
	words = s.Heading(words, "Findings")
	for _, finding := range findings {
		words = s.Paragraph(words, finding)
	}
	v.drawRanking(s, s.Heading(ranking, "Models tried on these rows, best first"))
}

// describeReport returns paragraphs: the notes, which include each failed check, then the checks that passed and those not run.
func describeReport(report diagnose.Report) (paragraphs []chart.Span) {
	for _, n := range report.Notes {
		paragraphs = append(paragraphs, NoteSpan(n, n.KeyMessage()))
	}
	passed := groupChecks(report.Checks, diagnose.Passed, func(c diagnose.Check) string {
		if c.Sample {
			return "in a sample"
		}
		return ""
	})
	if passed != "" {
		paragraphs = append(paragraphs, chart.In(chart.Good, "✓ Passed: "+passed+"."))
	}
	if notRun := groupChecks(report.Checks, diagnose.NotRun, func(c diagnose.Check) string { return string(c.Reason) }); notRun != "" {
		paragraphs = append(paragraphs, muted("- Not run: "+notRun+"."))
	}
	return paragraphs
}

// groupChecks lists the checks with one outcome, giving a remark that several share only once: "a, b (remark); c".
func groupChecks(checks []diagnose.Check, outcome diagnose.Outcome, remarkOn func(diagnose.Check) string) string {
	var remarks, groups []string
	faults := map[string][]string{}
	for _, c := range checks {
		if c.Outcome != outcome {
			continue
		}
		remark := remarkOn(c)
		if faults[remark] == nil {
			remarks = append(remarks, remark)
		}
		faults[remark] = append(faults[remark], c.Fault)
	}
	for _, remark := range remarks {
		group := strings.Join(faults[remark], ", ")
		if remark != "" {
			group += " (" + remark + ")"
		}
		groups = append(groups, group)
	}
	return strings.Join(groups, "; ")
}

func (v *Checks) drawResiduals(s *chart.Screen, area image.Rectangle) {
	f := v.state.Fit
	legend := []chart.Line{labelled(s.Swatch(chart.ObservationBand), text.Level(f.Settings.Level))}
	if v.state.Stale() {
		legend = append(legend, chart.Line{muted("stale")})
	} else if f.Data.Sampled() {
		legend = append(legend, chart.Line{muted("sample")})
	}
	title := "Left-out residuals, in sds"
	if f.Series != nil {
		title = "Forecast errors, in sds"
	}
	area, _ = chart.SplitBottom(s.Heading(area, title, legend...), chart.AxisRows)
	edge := distuv.UnitNormal.Quantile((1 + f.Settings.Level) / 2)
	x, reach := f.Layout.Extent().Pad(0.04), max(3, edge)
	specks := make([]chart.Speck, 0, len(f.Dots))
	for i, d := range f.Dots {
		if score := v.state.Surprise(i).Score; !math.IsNaN(score) {
			specks = append(specks, chart.Speck{Point: plotdata.Point{X: d.X, Y: score}, Group: d.Group})
			x, reach = x.Include(d.X), max(reach, math.Abs(score))
		}
	}
	y := plotdata.Span(-reach, reach).Pad(0.04)
	plot := s.Plot(area, chart.Gutter(y, area.Dy()), x, y)
	none, expected := plotdata.Spread{Interval: plotdata.Span()}, plotdata.Spread{Interval: plotdata.Span(-edge, edge)}
	for _, centre := range x.Centres(plot.Area.Dx()) {
		plot.Bands([]plotdata.Band{{X: centre, Latent: none, Observation: expected}})
	}
	plot.Curve([]plotdata.Point{{X: x.Min}, {X: x.Max}}, chart.Pen{Colour: chart.Muted, ASCII: '-', Gap: 1})
	plot.Scatter(specks)
	if i := v.state.SelectedDot(); i >= 0 {
		plot.Highlight(plotdata.Point{X: f.Dots[i].X, Y: v.state.Surprise(i).Score})
	}
	plot.Axis(f.Layout.AxisLabel(), f.Layout.Ticks, plotdata.Span())
}

func (v *Checks) drawCoverage(s *chart.Screen, area image.Rectangle) {
	if v.state.Checks == nil || v.state.Checks.LeftOut.Score.Rows == 0 {
		words := "No rows to leave out."
		if v.state.Fit.Series != nil {
			words = "No forecasts to score."
		}
		s.Paragraph(area, muted(words))
		return
	}
	checks := v.state.Checks.LeftOut
	rows, n := []chart.Line{{muted("stated"), muted("achieved"), muted("by chance")}}, float64(checks.Score.Rows)
	levels := []float64{0.5, 0.8, 0.95, 0.99, v.state.Fit.Settings.Level}
	slices.Sort(levels)
	for _, level := range slices.Compact(levels) {
		achieved, margin := checks.Coverage(level), 2*math.Sqrt(level*(1-level)/n)+0.5/n
		verdict := chart.In(chart.Good, text.Percent(achieved)+" ✓")
		if checks.Rolling {
			verdict = chart.Plain(text.Percent(achieved))
		} else if math.Abs(achieved-level) > margin {
			verdict = chart.In(chart.Warning, text.Percent(achieved)+" ⚠")
		}
		chance := fmt.Sprintf("%.0f–%.0f%%", math.Floor(100*max(level-margin, 0)), math.Ceil(100*min(level+margin, 1)))
		rows = append(rows, chart.Line{chart.Plain(text.Level(level)), verdict, muted(chance)})
	}
	words := "of " + text.Count(checks.Score.Rows, "row") + ", each left out"
	if checks.Rolling {
		words = "of " + text.Count(checks.Score.Rows, "row") + ", each forecast"
		for i := range rows { // rows that are forecast together err together, so chance has no simple range
			rows[i] = rows[i][:2]
		}
	}
	if checks.Unscored > 0 {
		words += fmt.Sprintf("; %d more could not be", checks.Unscored)
	}
	s.Paragraph(s.Table(area, rows), muted(words))
}

func (v *Checks) drawRanking(s *chart.Screen, area image.Rectangle) {
	if len(v.rivals) == 0 {
		s.Print(area, muted("Experiments on the rows are not ranked."))
		return
	}
	rows := []chart.Line{{muted("  formula"), muted("left out"), muted("evidence"), muted("assumptions")}}
	if v.state.Fit.Timed {
		rows[0][1] = muted("forecasts")
	}
	var now session.Trial
	if !v.state.Stale() {
		now = v.state.Checks.Trial()
	}
	first := scrollTo(v.cursor, len(v.rivals), area.Dy()-1)
	for i := first; i < min(len(v.rivals), first+area.Dy()-1); i++ {
		t := v.rivals[i]
		name := chart.Plain(pointer(i == v.cursor) + t.Formula)
		if t.Formula == now.Formula && t.Assumed == now.Assumed {
			name = chart.Bold(name.Text + " (now)")
		}
		density, evidence := text.Within(t.LogDensity, 1), text.Within(t.LogEvidence, 1)
		if t.Transform != v.state.Fit.Transform() {
			evidence = text.Undefined
		}
		rows = append(rows, chart.Line{name, chart.Plain(density), chart.Plain(evidence), muted(t.Assumed)})
	}
	s.Table(area, rows)
}
