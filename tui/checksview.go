package tui

import (
	"fmt"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
)

// checksView answers: can we believe it?
type checksView struct {
	*stage
	trials []trial // best first
	cursor int
	specks memo[specksKey, []chart.Speck]
}

type specksKey struct {
	checks *analysis.Checks
	fit    *fit
}

// trial is a model that has been tried.
type trial struct {
	state            state
	rows             string // identifies the rows and response that it was scored on
	formula, assumed string
	score            analysis.Score
	scores           analysis.Scores
	logEvidence      float64
}

func (v *checksView) title() string { return "Checks" }

func (v *checksView) bindings() []binding {
	return []binding{
		bind("k j", "k j", "choose among models tried", func(_ *model, which int) {
			v.cursor = min(max(v.cursor+direction(which), 0), max(len(v.rivals())-1, 0))
		}).inFooter("choose"),
		bind("enter", "Enter", "return to that model", func(m *model, _ int) {
			if rivals := v.rivals(); len(rivals) > 0 {
				chosen := rivals[min(v.cursor, len(rivals)-1)].state
				m.change(func(c change) string { return "Back to " + c.after.summary() }, func(s *state) { s.Recipe = chosen.Recipe })
			}
		}).inFooter("return"),
	}
}

func (v *checksView) prepare() {}

func rowsKey(f *fit) string {
	return fmt.Sprint(f.state.Source, f.Data.Design.Response(), f.Data.Count, f.Data.Dropped)
}

func newTrial(f *fit, checks *analysis.Checks) trial {
	assumed := f.priorName() + ", " + f.noiseName()
	if len(f.Result.Settings.Own) > 0 {
		assumed += fmt.Sprint(", ", f.Result.Settings.Own)
	}
	return trial{f.state, rowsKey(f), f.Data.Spec.Formula, assumed, checks.Score, checks.Scores, f.Result.Posterior.LogEvidence()}
}

// record remembers a checked model. Of each formula it keeps the newest and the
// two best others, so that holding an arrow key does not flood the list.
func (v *checksView) record(f *fit, checks *analysis.Checks) {
	if f.Result.Fitted() < f.Data.Count || f.Result.Settings.Repeat > 1 || checks.Score.Rows == 0 {
		return
	}
	const most = 200
	latest, kept := newTrial(f, checks), 0
	v.trials = slices.DeleteFunc(v.trials, func(t trial) bool {
		if t.state.Source == f.state.Source && (!t.state.Spec.Edits.Equal(f.Data.Spec.Edits) || (t.formula == latest.formula && t.rows != latest.rows)) {
			return true // scored on rows that have since changed
		}
		if t.rows != latest.rows || t.formula != latest.formula {
			return false
		}
		kept++
		return t.assumed == latest.assumed || kept > 2
	})
	v.trials = append(v.trials[:min(len(v.trials), most)], latest)
	var rivals, others []trial
	var scores []analysis.Scores
	for _, t := range v.trials {
		if t.rows == latest.rows {
			rivals = append(rivals, t)
			scores = append(scores, t.scores)
		} else {
			others = append(others, t)
		}
	}
	v.trials = nil
	for _, standing := range analysis.Rank(scores) {
		rivals[standing.Model].score = standing.Score
		v.trials = append(v.trials, rivals[standing.Model])
	}
	v.trials = append(v.trials, others...)
}

// rivals returns the trials that were scored on the rows now on screen.
func (v *checksView) rivals() []trial {
	key := rowsKey(v.fit)
	return slices.DeleteFunc(slices.Clone(v.trials), func(t trial) bool { return t.rows != key })
}

func (v *checksView) draw(s *chart.Screen, area image.Rectangle) {
	notes, rivals := v.notes(), v.rivals()
	noteRows := 2
	if len(notes) > 0 {
		noteRows = 1
	}
	for _, n := range notes {
		noteRows += len(s.Wrap("⚠ "+n.KeyMessage(), area.Dx()))
	}
	noteRows = min(noteRows, area.Dy()/3+1)
	rest, ranking := chart.SplitBottom(area, min(2+max(len(rivals), 1), max(area.Dy()/4, 4)))
	charts, words := chart.SplitBottom(rest, noteRows)
	if charts.Dy() >= 6 {
		residuals, coverage := chart.Beside(charts, sideWidth(charts))
		v.drawResiduals(s, residuals)
		v.drawCoverage(s, coverage)
	} else {
		words = rest
	}
	if words = s.Heading(words, "Notes"); len(notes) == 0 && !v.stale() {
		s.Print(words, chart.In(chart.Good, "✓ "), chart.Plain(v.allClear()))
	}
	for _, n := range notes {
		words = s.Paragraph(words, noteSpan(n, n.KeyMessage()))
	}
	v.drawRanking(s, ranking, rivals)
}

func (v *checksView) allClear() string {
	if v.fit.Result.Fitted() < 10 {
		return "Nothing found, though " + text.Count(v.fit.Result.Fitted(), "row") + " can reveal little."
	}
	return "No sign of curvature, outliers, uneven noise or a conflict with the prior."
}

// normalScore puts a left-out row's surprise on the scale of a standard normal.
func normalScore(out regression.LeftOut) float64 {
	const limit = 1e-15
	return distuv.UnitNormal.Quantile(min(max(out.Probability, limit), 1-limit))
}

func (v *checksView) drawResiduals(s *chart.Screen, area image.Rectangle) {
	f := v.fit
	legend := []chart.Line{{s.Swatch(chart.ObservationBand), chart.Plain(" " + text.Level(f.Result.Settings.Level))}}
	if v.stale() {
		legend = append(legend, chart.Line{chart.In(chart.Muted, "stale")})
	} else if f.Data.Sampled() {
		legend = append(legend, chart.Line{chart.In(chart.Muted, "sample")})
	}
	area, _ = chart.SplitBottom(s.Heading(area, "Left-out residuals, in sds", legend...), chart.AxisRows)
	specks := v.specks.get(specksKey{v.checks, f}, func() (specks []chart.Speck) {
		for i, d := range f.Scene.Dots {
			if out, ok := v.leftOut(i); ok {
				specks = append(specks, chart.Speck{Point: plotdata.Point{X: d.X, Y: normalScore(out)}, Group: d.Group})
			}
		}
		return specks
	})
	edge := distuv.UnitNormal.Quantile((1 + f.Result.Settings.Level) / 2)
	x, reach := f.Scene.Extent().Pad(0.04), max(3, edge)
	for _, speck := range specks {
		x, reach = x.Include(speck.X), max(reach, math.Abs(speck.Y))
	}
	y := plotdata.Span(-reach, reach).Pad(0.04)
	plot := s.Plot(area, chart.Gutter(y, area.Dy()), x, y)
	band := plotdata.Band{Latent: plotdata.Spread{Interval: plotdata.Span()}, Observation: plotdata.Spread{Interval: plotdata.Span(-edge, edge)}}
	bands := slices.Repeat([]plotdata.Band{band}, max(plot.Area.Dx(), 0))
	for i, centre := range x.Centres(len(bands)) {
		bands[i].X = centre
	}
	plot.Bands(bands)
	plot.Curve([]plotdata.Point{{X: x.Min}, {X: x.Max}}, chart.Pen{Colour: chart.Muted, ASCII: '-', Gap: 1})
	plot.Scatter(specks)
	if i := v.selectedDot(); i >= 0 {
		if out, ok := v.leftOut(i); ok {
			plot.Highlight(plotdata.Point{X: f.Scene.Dots[i].X, Y: normalScore(out)})
		}
	}
	plot.Axis(f.Scene.AxisLabel(), f.Scene.Ticks, plotdata.Span())
}

func (v *checksView) drawCoverage(s *chart.Screen, area image.Rectangle) {
	area = s.Heading(area, "Coverage")
	if v.checks == nil || v.checks.Score.Rows == 0 {
		s.Paragraph(area, chart.In(chart.Muted, "No rows to leave out."))
		return
	}
	muted := func(words string) chart.Span { return chart.In(chart.Muted, words) }
	rows, n := []chart.Line{{muted("stated"), muted("achieved"), muted("by chance")}}, float64(v.checks.Score.Rows)
	levels := []float64{0.5, 0.8, 0.95, 0.99, v.fit.Result.Settings.Level}
	slices.Sort(levels)
	for _, level := range slices.Compact(levels) {
		achieved, margin := v.checks.Coverage(level), 2*math.Sqrt(level*(1-level)/n)+0.5/n
		verdict := chart.In(chart.Good, text.Percent(achieved)+" ✓")
		if math.Abs(achieved-level) > margin {
			verdict = chart.In(chart.Warning, text.Percent(achieved)+" ⚠")
		}
		rows = append(rows, chart.Line{chart.Plain(text.Level(level)), verdict, muted(fmt.Sprintf("%.0f–%.0f%%", math.Floor(100*max(level-margin, 0)), math.Ceil(100*min(level+margin, 1))))})
	}
	area = s.Table(area, rows)
	words := "of " + text.Count(v.checks.Score.Rows, "row") + ", each left out"
	if v.checks.Unscored > 0 {
		words += fmt.Sprintf("; %d more could not be", v.checks.Unscored)
	}
	s.Paragraph(area, muted(words))
}

func (v *checksView) drawRanking(s *chart.Screen, area image.Rectangle, rivals []trial) {
	area = s.Heading(area, "Models tried on these rows, best first")
	if len(rivals) == 0 {
		s.Print(area, chart.In(chart.Muted, "Experiments on the rows are not ranked."))
		return
	}
	muted := func(words string) chart.Span { return chart.In(chart.Muted, words) }
	rows := []chart.Line{{muted("  formula"), muted("left out"), muted("evidence"), muted("assumptions")}}
	cursor, now := min(v.cursor, len(rivals)-1), trial{}
	if !v.stale() {
		now = newTrial(v.fit, v.checks)
	}
	first := scrollTo(cursor, len(rivals), area.Dy()-1)
	for i := first; i < min(len(rivals), first+area.Dy()-1); i++ {
		t := rivals[i]
		name := chart.Plain(pointer(i == cursor).Text + t.formula)
		if t.formula == now.formula && t.assumed == now.assumed {
			name = chart.Bold(name.Text + " (now)")
		}
		rows = append(rows, chart.Line{name, chart.Plain(text.Within(t.score.LogDensity, 1)), chart.Plain(text.Within(t.logEvidence, 1)), muted(t.assumed)})
	}
	s.Table(area, rows)
}
