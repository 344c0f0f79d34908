package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Now is the state of a series at its last row.
type Now struct {
	Time float64
	// Level leaves out the seasons that were found.
	Level Quantity
	// Rate is per unit of the formula's time.
	Rate regression.Distribution
	// Point holds the other inputs.
	Point dataset.Point
}

// Now returns the state at the newest row shown. It is for a result with a Series.
func (r *Result) Now() Now {
	v := r.Series.Timeline.Variable
	newest := slices.MaxFunc(r.Shown, func(a, b dataset.Row) int {
		return cmp.Or(cmp.Compare(a.Point[v], b.Point[v]), slices.Compare(b.Point[1:], a.Point[1:]))
	})
	point := newest.Point
	if r.held != nil {
		point = dataset.Slice{Axis: v, Held: r.held}.At(point[v])
	}
	return Now{point[v], r.LevelAt(point), r.RateAt(point), point}
}

// Holding returns the result with its state now given at some held inputs, rather than at those of the newest row.
func (r *Result) Holding(held dataset.Point) *Result {
	other := *r
	other.held = held
	return &other
}

// RateAt returns the rate of a series at a point, per unit of the formula's time:
// the formula's slope there plus the wandering rate. It answers NaN where there is none.
func (r *Result) RateAt(p dataset.Point) regression.Distribution {
	rate, _ := r.slope(Contrast{Slope: true, Axis: r.Series.Timeline.Variable}, p, r.slopeAt(p))
	return r.RateInUnits(p, rate)
}

// slopeAt returns the derivative of the design along the time, per unit of the formula.
func (r *Result) slopeAt(p dataset.Point) []float64 {
	return r.slopes([]dataset.Row{Query(p)}, r.Series.Timeline.Variable)[0]
}

// Parts is the mean of a series at one point, taken apart. The three add up to it.
// Under a transform, the drift is what it adds to the trend, and the season what it adds to both.
type Parts struct {
	// Trend is the formula, the rate's integral and the steps; Drift is the wandering level.
	Trend, Season, Drift float64
}

// PartsAt takes apart the mean at an evaluated row. It is for a result with a Series.
func (r *Result) PartsAt(row dataset.Row) Parts {
	in := r.Input(row)
	mean := func(terms regression.Terms) float64 { return r.Posterior.MeanOf(in, terms) }
	trend := mean(regression.IntegralTerm)
	in.Row = make([]float64, len(in.Row))
	season, drift := mean(regression.SeasonTerm), mean(regression.LevelTerm)
	if !r.Transformed() {
		return Parts{trend, season, drift}
	}
	undo := r.Transform().Undo
	return Parts{undo(trend), undo(trend+drift+season) - undo(trend+drift), undo(trend+drift) - undo(trend)}
}

// Likely is the probability from which a feature of a series is said to be there.
const Likely = 0.95

// DescribeSeries says in plain words what was found in a series.
func (r *Result) DescribeSeries() string {
	var parts []string
	found, chosen := r.Series.Found, r.Settings.Series.Drift
	var seasons []string
	for i, s := range r.Series.Seasons {
		if found.Seasons[i] > Likely {
			seasons = append(seasons, s.Name)
		}
	}
	if len(seasons) == 1 {
		parts = append(parts, seasons[0]+" season")
	} else if seasons != nil {
		parts = append(parts, strings.Join(seasons, " and ")+" seasons")
	}
	parts = append(parts, r.describeRate())
	parts = append(parts, describeSteps(found.Steps)...)
	if len(found.Spikes) > 0 {
		parts = append(parts, text.Count(len(found.Spikes), "spike")+" passed over")
	}
	switch {
	case chosen.Stated():
		parts = append(parts, "drift "+chosen.String())
	case !r.Series.Learned:
		parts = append(parts, "no drift allowed")
	case found.Level > Likely:
		parts = append(parts, "the level wanders")
	case found.Level < 0.8 && found.Rate < 0.8:
		parts = append(parts, "little sign of drift")
	}
	if stretch := cmp.Or(chosen.Stretch, 1); stretch != 1 {
		parts = append(parts, "drift × "+text.Number(stretch))
	}
	if found.Growth > 0.45 && r.growthShows() {
		parts = append(parts, "swings grow with the level")
	}
	return strings.Join(parts, "; ")
}

// growthShows reports whether the response varies enough for scales that grow with it to matter.
func (r *Result) growthShows() bool {
	byY := func(a, b dataset.Row) int { return cmp.Compare(a.Y, b.Y) }
	return slices.MaxFunc(r.Shown, byY).Y > 2*slices.MinFunc(r.Shown, byY).Y && r.Series.Found.Even < 1-Likely
}

func (r *Result) describeRate() string {
	now, clock := r.Now(), r.Data.Variables[r.Series.Timeline.Variable]
	rate, width := now.Rate.Centre(), now.Rate.HalfWidth()
	per := func(x float64) string { return clock.SpellRate(x, 2) }
	if r.Series.Found.Rate > Likely {
		var average float64
		for j, x := range r.slopeAt(now.Point) {
			average += x * r.Posterior.Weight(j).Centre()
		}
		average *= r.Transform().Slope(now.Level.Fitted.Centre())
		if change := rate - average; math.Abs(change) > 2*width {
			return map[bool]string{true: "the rate rose to ", false: "the rate fell to "}[change > 0] + per(rate)
		}
	}
	switch {
	case rate > 2*width:
		return "rising by " + per(rate)
	case rate < -2*width:
		return "falling by " + per(-rate)
	default:
		return "no clear trend now"
	}
}

// describeSteps returns such phrases as "2 drops of about 30".
func describeSteps(steps []regression.Jump) (phrases []string) {
	for i, name := range []string{"drop", "jump"} {
		var sizes []float64
		for _, s := range steps {
			if (s.Size > 0) == (i == 1) {
				sizes = append(sizes, math.Abs(s.Size))
			}
		}
		if sizes == nil {
			continue
		}
		size := "about " + text.Digits(text.Round(stat.Mean(sizes, nil), 2), 6)
		if least, most := slices.Min(sizes), slices.Max(sizes); most > 2*least {
			size = text.Digits(text.Round(least, 2), 6) + " to " + text.Digits(text.Round(most, 2), 6)
		}
		phrases = append(phrases, text.Count(len(sizes), name)+" of "+size)
	}
	return phrases
}
