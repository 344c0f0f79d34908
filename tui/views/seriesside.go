package views

import (
	"slices"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// scoreRows is the room that a series keeps for the score of its forecasts.
const scoreRows = 3

// seriesSections returns the side panel of a series. Its weights are only averages, so they come last, if there is room.
func (k probeKey) seriesSections(w session.Worker) []section {
	f, rows := k.fit, k.size.Y-scoreRows
	r := w.Scene(f).HeldTrack()
	found := section{title: "Found"}
	for phrase := range strings.SplitSeq(r.DescribeSeries(), "; ") {
		if !strings.HasPrefix(phrase, "drift ×") { // which is among the assumptions
			found.add(chart.Plain(phrase))
		}
	}
	all := []section{assumptions(f), nowSection(r, w.Scene(f).Now()), probeSection(w, f, k.probe, rows >= 26)}
	if held := heldSection(f); len(held.entries) > 0 {
		held.limit(max(1, rows/10))
		all = append(all, held)
	}
	contrasts := k.contrastSections(w, rows-height(all...)-height(found))
	all = slices.Insert(all, 3, contrasts...)
	if len(contrasts) == 0 { // a difference was asked for, so it may take the place of the state now
		if difference, ok := k.differenceSection(w); ok {
			all = slices.Replace(all, 1, 3, all[2], difference)
		}
	}
	found.limit(max(rows-height(all...)-1, 2))
	all = slices.Insert(all, 1, found)
	if room := rows - height(all...) - len(all) - 2; room >= 3 {
		all = append(all, posteriorSection(w, f, room))
	}
	return all
}

func nowSection(r *analysis.Result, now analysis.Now) section {
	clock := r.Data.Variables[r.Series.Timeline.Variable]
	factor, per := clock.RateUnit()
	sec := section{title: "Now", legend: []chart.Line{{muted(clock.Format(now.Time))}}}
	sec.add(chart.Plain("level"), chart.Plain(spellLevel(r, now.Level)))
	sec.add(chart.Plain("rate"), chart.Plain(spellBriefly(r, now.Rate.Times(factor))), muted(" "+per))
	return sec
}

func spellLevel(r *analysis.Result, level analysis.Quantity) string {
	if r.Transformed() {
		return text.Within(level.Centre(), level.HalfWidth()) + " ± " + text.Digits(level.HalfWidth(), 2)
	}
	return spellBriefly(r, level.Fitted)
}

// addSeriesAssumptions adds the rows that say how the time is treated.
func (sec *section) addSeriesAssumptions(f *session.Fit) {
	if !f.AsSeries() {
		sec.addKeyed("i", "model", chart.Span{Text: "plain", Style: switchedOn}, muted(", no drift"))
		return
	}
	sec.addKeyed("i", "model", chart.Bold("series"))
	switch drift := f.Settings.Series.Drift; {
	case drift.Stated():
		sec.addKeyed("=", "drift", chart.Bold("stated"))
	case drift.Choice == recipe.None || (f.Series != nil && !f.Series.Learned):
		sec.addKeyed("=", "drift", chart.Bold("none"))
	case f.Stretch() != 1:
		sec.addKeyed("<>", "drift", chart.Span{Text: "× " + text.Number(f.Stretch()), Style: switchedOn}, muted(" learned"))
	default:
		sec.addKeyed("<>", "drift", muted("as learned"))
	}
}

// scoreSection says how well rows that the fit had not seen were predicted.
func scoreSection(state *session.ViewState) (sec section) {
	inside := func(f *session.Fit) chart.Span {
		return chart.Plain("inside the " + text.Level(f.Settings.Level) + " band")
	}
	if test := state.Fit.Backtest; test.Scored > 0 {
		sec = section{title: "Backtest", legend: []chart.Line{{chart.In(chart.Accent, ", ."), muted(" move")}}}
		sec.add(chart.Plain("hidden rows"), chart.Plain(text.Integer(test.Hidden)))
		sec.add(inside(state.Fit), chart.Bold(text.Percent(test.Coverage())))
		return sec
	}
	if state.Checks == nil || state.Checks.Ranked.Score.Rows == 0 {
		if state.Fit.Timed {
			sec = section{title: "Past forecasts", entries: []entry{{label: muted("none yet")}, {}}}
		}
		return sec
	}
	sec.title = "Each row left out"
	if state.Checks.Ranked.Rolling {
		sec.title = "Past forecasts"
	}
	if state.Stale() {
		sec.legend = []chart.Line{{muted("stale")}}
	}
	score := state.Checks.Ranked.Score
	sec.add(chart.Plain("log density"), chart.Plain(text.Within(score.LogDensity, 1)))
	sec.add(inside(state.Checks.Fit), chart.Plain(text.Percent(score.Coverage())))
	return sec
}
