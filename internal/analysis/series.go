package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// minTimes is the fewest distinct times that make a series unasked.
const minTimes = 5

// Series is what a result has beside its formula, if it is fitted as a time series.
type Series struct {
	Timeline *dataset.Timeline
	Found    *regression.Features
	// Seasons are those that were offered, in the order of Found.Seasons.
	Seasons []Season
	// Learned reports whether the drift was learned, rather than stated or forbidden.
	Learned bool

	unseen func() []unseenPhases
}

// Season is a cycle, with the words for it.
type Season struct {
	regression.Season
	Name string // such as "weekly"
}

// seriesKey holds all that the search for a series' scales depends on.
type seriesKey struct {
	chosen  recipe.Series
	unasked bool // whether auto looks for things
	even    bool
	noise   float64
	hidden  int
}

// searches reports whether steps or seasons are looked for under a choice.
func (k seriesKey) searches(choice string) bool {
	return choice == recipe.Learn || (choice == "" && k.unasked)
}

// IsSeries reports whether the data are a time series, which gets drift unless the user says otherwise.
func (s *Prepared) IsSeries() bool { return s.isSeries() }

func (s *Prepared) findSeries() bool {
	d := s.Data
	if d.Timeline == nil || d.Solver.ExactFit() || d.Count < d.Solver.Rank()+3 || distinctTimes(d.Timeline, d.Rows) < minTimes {
		return false
	}
	return d.Timeline.Certain || s.Findings().Autocorrelation > 0
}

// distinctTimes counts no further than minTimes.
func distinctTimes(t *dataset.Timeline, rows []dataset.Row) int {
	times := map[float64]bool{}
	for i := 0; i < len(rows) && len(times) < minTimes; i++ {
		times[rows[i].Point[t.Variable]] = true
	}
	return len(times)
}

// addSeries replaces the result's solver by that of a series, if the settings and the data call for one.
func (r *Result) addSeries() error {
	s := r.Settings
	key := seriesKey{chosen: s.Series, hidden: s.Hidden, even: s.Uneven == recipe.None}
	key.unasked = !s.Series.Plain && (s.Series.Drift.Choice == recipe.Learn || (!s.Stated() && r.Prepared.IsSeries()))
	wanted := func(choice string) bool { return choice != recipe.None && (choice != "" || key.unasked) }
	switch {
	case !wanted(s.Series.Drift.Choice) && !s.Series.Drift.Stated() && !wanted(s.Series.Steps) && !wanted(s.Series.Seasons):
		return nil
	case r.Data.Timeline == nil:
		return errors.New("drift, steps and seasons need a time; name an input of the formula with --time")
	case s.Series.Drift.Stated() && s.Noise.Kind() != regression.KnownNoise:
		return errors.New("a stated drift needs a stated noise; add --noise SD, or use --drift learn")
	case s.Tune:
		return errors.New("the prior of a series cannot be tuned; drop --tune, or use --plain alone")
	case s.Repeat > 1:
		return errors.New("the rows of a series cannot be repeated; drop --repeat, or use --plain alone")
	case len(r.Shown) == 0, s.Hidden > 0 && (len(r.Shown) < len(r.Data.Weights)+3 || distinctTimes(r.Data.Timeline, r.Shown) < minTimes):
		return nil
	case s.Noise.Kind() == regression.KnownNoise:
		key.noise = s.Noise.Parameters()[0]
	}
	series, seasons, err := r.describeSeries(key)
	if err != nil {
		return err
	}
	r.Series = &Series{Timeline: r.Data.Timeline, Seasons: seasons, Learned: series.Drift == nil}
	unstretched, stretch := key, cmp.Or(s.Series.Drift.Stretch, 1)
	unstretched.chosen.Drift.Stretch = 0
	r.Solver, err = r.Prepared.searches.get(unstretched, func() (*regression.Solver, error) {
		series.Readings = r.Data.Timeline.Summary
		if series.Readings == nil || s.Hidden > 0 {
			series.Readings = r.Data.Timeline.Readings(r.Shown)
		}
		return r.Solver.WithSeries(context.Background(), series)
	})
	if err == nil && stretch != 1 {
		r.Solver, err = r.Prepared.searches.get(key, func() (*regression.Solver, error) {
			return r.Solver.Stretched(context.Background(), stretch)
		})
	}
	if errors.Is(err, regression.ErrShortSeason) {
		return fmt.Errorf("--seasons: %w; a month is 1mo, and a minute 1m", err)
	}
	return err
}

// describeSeries turns what was typed into the time's own units. It leaves out the readings and any stretch.
func (r *Result) describeSeries(key seriesKey) (series regression.Series, seasons []Season, err error) {
	timeline, chosen := r.Data.Timeline, key.chosen
	clock := r.Data.Variables[timeline.Variable]
	series = regression.Series{
		Others:    r.Data.Design.ColumnsBeyond(timeline.Variable, timeline.Track),
		OnlyThese: !key.searches(chosen.Steps),
		Noise:     key.noise,
		Even:      chosen.Plain || key.even || r.Data.Spec.Errors != "",
	}
	if chosen.Drift.Stated() || chosen.Drift.Choice == recipe.None || (chosen.Drift.Choice == "" && !key.unasked) {
		series.Drift = new(regression.Drift)
		var levelErr, rateErr error
		series.Drift.Level, levelErr = wander(chosen.Drift.Level, clock, 1)
		series.Drift.Rate, rateErr = wander(chosen.Drift.Rate, clock, clock.FormulaUnit())
		if err := cmp.Or(levelErr, rateErr); err != nil {
			return series, nil, fmt.Errorf("--drift: %w", err)
		}
	}
	for _, typed := range listed(chosen.Steps) {
		time, err := clock.Parse(typed)
		if err == nil && !(time > clock.Min && time <= clock.Max) {
			err = fmt.Errorf("%s needs rows before it and from it on, which run from %s to %s",
				typed, clock.Format(clock.Min), clock.Format(clock.Max))
		}
		if err != nil {
			return series, nil, fmt.Errorf("--steps: %w", err)
		}
		series.Steps = append(series.Steps, time)
	}
	if key.searches(chosen.Seasons) {
		seasons = calendarSeasons(clock, r.Data.Design.Periods(timeline.Variable))
	} else if seasons, err = statedSeasons(clock, listed(chosen.Seasons)); err != nil {
		return series, nil, fmt.Errorf("--seasons: %w", err)
	}
	for _, season := range seasons {
		series.Seasons = append(series.Seasons, season.Season)
	}
	return series, seasons, nil
}

// wander converts a stated process, whose sd is per the given length of time.
func wander(w recipe.Wander, clock dataset.Variable, per float64) (regression.Wander, error) {
	if w.SD == 0 {
		return regression.Wander{}, nil
	}
	length, err := clock.ParseLength(w.Time)
	return regression.Wander{SD: w.SD / per, Time: length}, err
}

func listed(choice string) []string {
	if choice == "" || choice == recipe.Learn || choice == recipe.None {
		return nil
	}
	return strings.Split(choice, ",")
}

var seasonNames = map[float64]string{cell.Day: "daily", cell.Week: "weekly", cell.Year: "yearly"}

func newSeason(clock dataset.Variable, period float64) Season {
	s := Season{regression.Season{Period: period}, seasonNames[text.Round(period*clock.Unit, 9)]}
	if s.Name == "yearly" && clock.Unit != cell.Year {
		s.Cycles = func(time float64) float64 { return cell.Years(time * clock.Unit) }
	}
	return s
}

// calendarSeasons returns a day, a week and a year, unless the formula has them or the time has no unit.
func calendarSeasons(clock dataset.Variable, written []float64) (seasons []Season) {
	for _, seconds := range slices.Sorted(maps.Keys(seasonNames)) {
		period := seconds / clock.Unit
		if clock.Unit > 0 && !slices.ContainsFunc(written, func(other float64) bool { return math.Abs(other/period-1) < 0.01 }) {
			seasons = append(seasons, newSeason(clock, period))
		}
	}
	return seasons
}

func statedSeasons(clock dataset.Variable, periods []string) (seasons []Season, err error) {
	for _, typed := range periods {
		period, err := clock.ParseLength(typed)
		if err != nil {
			return nil, err
		}
		s := newSeason(clock, period)
		s.Certain, s.Name = true, cmp.Or(s.Name, "period-"+strings.TrimSpace(typed))
		seasons = append(seasons, s)
	}
	slices.SortFunc(seasons, func(a, b Season) int { return cmp.Compare(a.Period, b.Period) })
	return seasons, nil
}

// searches remembers the last few searches for a series' scales, which no prior changes.
type searches struct {
	mutex  sync.Mutex
	recent []search
}

type search struct {
	key    seriesKey
	solver func() (*regression.Solver, error)
}

func (s *searches) get(key seriesKey, find func() (*regression.Solver, error)) (*regression.Solver, error) {
	const remembered = 3
	s.mutex.Lock()
	at := slices.IndexFunc(s.recent, func(known search) bool { return known.key == key })
	newest := search{key, sync.OnceValues(find)}
	if at >= 0 {
		newest = s.recent[at]
		s.recent = slices.Delete(s.recent, at, at+1)
	}
	s.recent = append([]search{newest}, s.recent[:min(len(s.recent), remembered-1)]...)
	s.mutex.Unlock()
	return newest.solver()
}

// Pin returns changed settings under which as much is added unasked as under these
// ones, so that stating a prior or the noise does not also turn the drift, or uneven noise, on or off.
func (s *Prepared) Pin(before, after recipe.Settings) recipe.Settings {
	if after.Uneven == "" && !after.Series.Plain && before.Stated() != after.Stated() && s.IsUneven() {
		after.Uneven = map[bool]string{true: recipe.None, false: recipe.Learn}[before.Stated()]
	}
	switch series := &after.Series; {
	case series.Plain || series.Drift.Choice == recipe.Learn || before.Stated() == after.Stated() || !s.IsSeries():
	case before.Stated():
		series.Plain = true
	case series.Drift == recipe.Drift{}:
		series.Drift.Choice = recipe.Learn
	default:
		series.Steps, series.Seasons = cmp.Or(series.Steps, recipe.Learn), cmp.Or(series.Seasons, recipe.Learn)
	}
	return after
}
