package session

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

var errNoSeries = errors.New("these rows are not a time series; press e and choose example:server to see one")

// AsSeries reports whether the rows are fitted as a time series, or will be once more than the prior is shown.
func (f *Fit) AsSeries() bool {
	chosen := f.Settings.Series
	wanted := !chosen.Plain && (chosen != recipe.Series{} || (f.Timed && !f.Settings.Stated()))
	return f.Series != nil || (f.Settings.PriorOnly && wanted)
}

// canBeSeries reports whether the rows are a time series by their nature, or by the user's word.
func (f *Fit) canBeSeries() bool {
	return f.Timed || f.AsSeries() || f.State.shelved != recipe.Series{}
}

// Stretch returns the factor on a learned drift.
func (f *Fit) Stretch() float64 { return cmp.Or(f.Settings.Series.Drift.Stretch, 1) }

// Grows reports whether the scales of a series clearly grow with its level.
func (f *Fit) Grows() bool { return f.Series != nil && f.Series.Found.Even < 1-analysis.Likely }

// ModelName says briefly how the time is treated; "" for a series as it comes, and for rows without a time.
func (f *Fit) ModelName() string {
	switch drift := f.Settings.Series.Drift; {
	case !f.Timed:
		return ""
	case !f.AsSeries():
		return "plain"
	case f.Stretch() != 1:
		return "drift × " + text.Number(f.Stretch())
	case drift.Stated() || drift.Choice == recipe.None:
		return "drift " + drift.String()
	default:
		return ""
	}
}

// TogglePlain switches between a series and the plain model, whose noise is independent.
func TogglePlain(s *Session) {
	f := s.View.Fit
	if !f.canBeSeries() {
		s.complain(errNoSeries)
		return
	}
	s.change(change.ofModel, func(next *State) {
		settings := &next.Recipe.Settings
		if f.AsSeries() {
			next.shelved, settings.Series = settings.Series, recipe.Series{Plain: true}
			return
		}
		settings.Series = next.shelved
		settings.Repeat, settings.Tune = min(settings.Repeat, 1), false
		drift := &settings.Series.Drift
		unasked := !settings.Stated() && f.result.Prepared.IsSeries()
		if settings.Series.Plain || (*drift == recipe.Drift{} && !unasked) || (drift.Stated() && !f.NoiseKnown) {
			settings.Series.Plain, *drift = false, recipe.Drift{Choice: recipe.Learn}
		}
	})
}

// StepDrift makes a learned drift a rung smaller or larger.
func StepDrift(s *Session, direction int) {
	stretch := nextRung(cmp.Or(s.Present().Recipe.Settings.Series.Drift.Stretch, 1), direction)
	switch f := s.View.Fit; {
	case !f.canBeSeries():
		s.complain(errNoSeries)
	case !f.AsSeries():
		s.View.Say("This fit has no drift. Press i to fit the rows as a series.")
	case f.Series == nil:
		s.View.Say("The drift is learned from the rows. Press p to fit them.")
	case !f.Series.Learned:
		s.View.Say("The drift was stated. Press = and type another, or drift=learn.")
	case stretch < recipe.MinStretch || stretch > 1/recipe.MinStretch:
		s.View.Say("The drift goes no further than × " + text.Number(f.Stretch()) + ".")
	default:
		s.change(change.ofDrift, func(next *State) {
			next.Recipe.Settings.Series.Drift = recipe.Drift{Choice: recipe.Learn, Stretch: stretch}
		})
	}
}

// backtest moves the end of the rows shown by a row, or a hundredth of a long series. Past the last it starts again half way.
func backtest(s *Session, direction int) {
	settings, rows := s.Present().Recipe.Settings, len(s.View.Fit.Data.Rows)
	s.decide(func(v *ViewState) Intent {
		most := rows - v.Fit.result.Prepared.FewestRows()
		switch {
		case settings.PriorOnly:
			settings.PriorOnly, settings.Hidden = false, most
		case direction < 0 && settings.Hidden >= most:
			v.Say("A series needs at least these rows. Press . to add more.")
			return nil
		case direction > 0 && settings.Hidden == 0:
			settings.Hidden = min(rows/2, most)
		default:
			settings.Hidden = min(max(settings.Hidden-direction*max(1, rows/100), 0), most)
		}
		return func(s *Session) { s.change(change.ofBacktest, func(next *State) { next.Recipe.Settings = settings }) }
	})
}

// forecasts returns a place at which to compare two fits of a series, and the observation band of each there.
// It is the probe, unless that is among the rows, where any model does well.
func (c change) forecasts() (place string, before, after plotdata.Range) {
	f, x := c.after, c.view.Camera.Probe
	if f.scene.OverTime() && x <= f.scene.Newest() {
		x = plotdata.Snap(f.scene.Ahead(), c.view.Camera.step(f))
	}
	band := func(f *Fit) plotdata.Range {
		r, _ := f.readAt(x)
		return plotdata.Range{Min: r.Prediction.Observation.Lower, Max: r.Prediction.Observation.Upper}
	}
	return f.Axis.Format(x), band(c.before), band(f)
}

func spellRange(r plotdata.Range) string { return text.Interval(r.Min, r.Max) }

// compareWidths words one band's width against another's.
func compareWidths(band, other plotdata.Range) string {
	switch ratio := band.Width() / other.Width(); {
	case ratio > 1.05:
		return text.Digits(text.Round(ratio, 2), 6) + " times as wide"
	case ratio < 0.95:
		return text.Percent(ratio) + " as wide"
	default:
		return "about as wide"
	}
}

func (c change) ofModel() string {
	place, series, plain := c.forecasts()
	asSeries, asPlain, back := c.before, c.after, "Press i for the series again."
	if c.after.AsSeries() {
		series, plain = plain, series
		asSeries, asPlain, back = c.after, c.before, "Press i for the plain model."
	}
	level := text.Level(c.after.Settings.Level)
	switch {
	case c.after.Fitted == 0:
		return "With no rows the two models look alike. Press p to fit the rows."
	case asSeries.Backtest.Scored > 0 && asPlain.Backtest.Scored > 0:
		return fmt.Sprintf("Assuming independent noise, the %s band holds %s of the hidden rows; as a series, %s. %s",
			level, text.Percent(asPlain.Backtest.Coverage()), text.Percent(asSeries.Backtest.Coverage()), back)
	default:
		return fmt.Sprintf("Independent noise claims a reading of %s at %s (%s). As a series it is %s, %s. %s",
			spellRange(plain), place, level, spellRange(series), compareWidths(series, plain), back)
	}
}

func (c change) ofDrift() string {
	place, before, after := c.forecasts()
	meaning := "That is less drift than was learned."
	switch {
	case c.after.Stretch() == 1:
		meaning = "That is the drift as it was learned."
	case c.after.Stretch() > 1:
		meaning = "That is more drift than was learned."
	}
	if c.after.Backtest.Scored > 0 {
		meaning = "It holds " + text.Percent(c.after.Backtest.Coverage()) + " of the hidden rows."
	}
	return fmt.Sprintf("Drift × %s: the band for a reading at %s is %s, %s. %s",
		text.Number(c.after.Stretch()), place, spellRange(after), compareWidths(after, before), meaning)
}

func (c change) ofBacktest() string {
	f, test := c.after, c.after.Backtest
	if test.Scored == 0 {
		return "All " + text.Count(f.Data.Count, "row") + " again. Press , to hide the newest and forecast them, or . to start half way."
	}
	hidden := "the " + text.Count(test.Hidden, "hidden row")
	if test.Scored < test.Hidden {
		hidden = fmt.Sprint(test.Scored, " tested among ", hidden)
	}
	return fmt.Sprintf("Backtest from %s: the %s band holds %d of %s (%s).",
		f.Rows, text.Level(f.Settings.Level), test.Covered, hidden, text.Percent(test.Coverage()))
}
