package report

import (
	"fmt"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// seriesFields are the part of the JSON that only a time series has.
type seriesFields struct {
	Series *series `json:"series,omitempty"`
	Steps  []jump  `json:"steps,omitzero"`
	Spikes []jump  `json:"spikes,omitzero"`
	Now    *now    `json:"now,omitempty"`
}

type series struct {
	Time        string   `json:"time"`
	Drift       string   `json:"drift"`
	Seasons     []season `json:"seasons"`
	Growth      float64  `json:"growth"`
	Description string   `json:"description"`
}

type season struct {
	Name        string  `json:"name"`
	Period      float64 `json:"period"`
	Probability float64 `json:"probability"`
}

type jump struct {
	Time  field   `json:"time"`
	Size  float64 `json:"size"`
	Level string  `json:"level,omitempty"`
}

type now struct {
	Time       field  `json:"time"`
	Level      Number `json:"level"`
	LevelLower Number `json:"level_lower"`
	LevelUpper Number `json:"level_upper"`
	Rate       Number `json:"rate"`
	RateLower  Number `json:"rate_lower"`
	RateUpper  Number `json:"rate_upper"`
	Inputs     field  `json:"inputs"`
}

func newSeriesFields(r *analysis.Result) (out seriesFields) {
	if r.Series == nil {
		return out
	}
	timeline, found := r.Series.Timeline, r.Series.Found
	clock := r.Data.Variables[timeline.Variable]
	drift := r.Settings.Series.Drift
	if drift == (recipe.Drift{}) {
		drift.Choice = map[bool]string{true: recipe.Learn, false: recipe.None}[r.Series.Learned]
	}
	out.Series = &series{clock.Name, drift.String(), []season{}, found.Growth, r.DescribeSeries()}
	for i, s := range r.Series.Seasons {
		if found.Seasons[i] > analysis.Likely {
			out.Series.Seasons = append(out.Series.Seasons, season{s.Name, s.Period / clock.FormulaUnit(), min(found.Seasons[i], 1)})
		}
	}
	jumps := func(all []regression.Jump) []jump {
		encoded := make([]jump, len(all))
		for i, j := range all {
			encoded[i] = jump{Time: value("", clock, j.Time), Size: j.Size}
			if timeline.Track != dataset.NoTrack {
				encoded[i].Level = r.Data.Variables[timeline.Track].Levels[j.Track]
			}
		}
		return encoded
	}
	out.Steps, out.Spikes = jumps(found.Steps), jumps(found.Spikes)
	state := r.Now()
	estimate := func(d plotdata.Quantity) (centre, lower, upper Number) {
		from, to := d.Interval(r.Settings.Level)
		return Number(d.Centre()), Number(from), Number(to)
	}
	others := r.Data.Others(dataset.Slice{Axis: timeline.Variable})
	out.Now = &now{Time: value("", clock, state.Time), Inputs: inputs(r.Data, state.Point, others)}
	out.Now.Level, out.Now.LevelLower, out.Now.LevelUpper = estimate(state.Level)
	out.Now.Rate, out.Now.RateLower, out.Now.RateUpper = estimate(state.Rate)
	return out
}

// describeNow gives the level and the rate at the last row of a series.
func describeNow(r *analysis.Result) string {
	state, clock, level := r.Now(), r.Data.Variables[r.Series.Timeline.Variable], r.Settings.Level
	lower, upper := state.Level.Interval(level)
	slowest, fastest := state.Rate.Interval(level)
	factor, per := clock.RateUnit()
	slowest, fastest = factor*slowest, factor*fastest
	var where string
	if others := r.Data.Others(dataset.Slice{Axis: r.Series.Timeline.Variable}); len(others) > 0 {
		where = ", at " + r.Data.Describe(state.Point, others)
	}
	return fmt.Sprintf("level %s (%s: %s), rate %s %s (%s)%s",
		text.Within(state.Level.Centre(), (upper-lower)/4), text.Level(level), text.Interval(lower, upper),
		text.Within(factor*state.Rate.Centre(), (fastest-slowest)/4), per, text.Interval(slowest, fastest), where)
}
