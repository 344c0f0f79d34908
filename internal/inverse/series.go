package inverse

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/parallel"
)

const (
	stepsPerWave = 5    // of a grid, in the shortest harmonic of a season that was found
	faintSeason  = 0.02 // the probability below which a season is too faint to turn the mean
	zeroShare    = 1e-7 // of a step, to which a crossing is found
	horizonSpans = 1e9  // how far ahead a series is followed, in ranges of the data
	maxSamples   = 2000 // that a series remembers
)

// series is a line along the time of a series. No bound on its weights encloses it, but its shape is known: it is smooth between
// the rows, and after them tends to the formula plus a straight line and the seasons.
type series struct {
	*line
	period   float64 // the longest cycle, or 0
	wave     float64 // the shortest harmonic of the seasons that were found, or 0
	horizon  float64
	straight bool // whether the formula is a straight line plus cycles in the end
	spacing  float64
	// The line is followed only at the times of the timetable, and is taken to be straight across each pause.
	timetable analysis.Timetable

	latest     *sample         // at the last row
	firstCycle func() []sample // after the last row
	windows    func() []window
	record     func() record

	mutex   sync.Mutex
	samples map[float64]*sample
}

// newSeries returns nil if the formula has poles, or cycles of no fixed length, which only the general search can follow.
func (l *line) newSeries() *series {
	s := &series{line: l, horizon: l.last + horizonSpans*l.span, spacing: l.spacing(), samples: map[float64]*sample{}}
	for i, season := range l.result.Series.Seasons {
		if l.result.Series.Found.Seasons[i] > faintSeason {
			s.period, s.wave = max(s.period, season.Period), l.result.Series.Found.ShortestWave
		}
	}
	for _, cycle := range l.result.Data.Design.Cycles() {
		period := func(spans float64) float64 {
			return spans * l.span / math.Abs(cycle.Turns(l.slice.At(l.last+spans*l.span))-cycle.Turns(l.slice.At(l.last)))
		}
		switch near := period(1); {
		case math.IsInf(near, 1):
		case math.Abs(period(1e3)/near-1) < 1e-6:
			s.period = max(s.period, near)
		default:
			return nil
		}
	}
	s.timetable = l.result.Timetable(l.slice)
	s.period = max(s.period, s.timetable.Period)
	second := l.inside.From + s.spacing/1e3 // a formula such as sqrt(date) has its edge at the first row
	if !numeric.Finite(l.section.Steps(numeric.Between(second, s.horizon))) || s.at(s.horizon) == nil || s.at(l.last) == nil {
		return nil
	}
	s.latest = s.at(l.last)
	s.straight = !slices.ContainsFunc(l.section.Enclose(s.horizon, math.Inf(1)), func(p numeric.Polynomial) bool {
		return len(p) > 2 || (len(p) == 2 && p[1].Lo != p[1].Hi) || (len(p) > 0 && !numeric.Finite(p[0].Hi-p[0].Lo))
	})
	s.firstCycle = sync.OnceValue(func() []sample { return s.sampleAll(s.cycleGrid(0)) })
	s.record = sync.OnceValue(l.newRecord)
	s.windows = sync.OnceValue(s.newWindows)
	return s
}

// at returns nil where the model has no value.
func (s *series) at(x float64) *sample {
	s.mutex.Lock()
	known := s.samples[x]
	s.mutex.Unlock()
	if known != nil {
		return known
	}
	if s.latest != nil && s.Context.Err() != nil { // any answer lets the searches end, and solve then returns the error
		return &sample{x, s.latest.Predictive}
	}
	found := s.sample(x)
	if len(found) == 0 {
		return nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if len(s.samples) < maxSamples {
		s.samples[x] = &found[0]
	}
	return &found[0]
}

func (s *series) sampleAll(xs []float64) (samples []sample) {
	xs = s.outsidePauses(xs)
	found := make([]*sample, len(xs))
	err := parallel.Each(context.WithoutCancel(s.Context), len(xs), 32, func(i int) error {
		found[i] = s.at(xs[i])
		return nil
	})
	if err != nil {
		panic(err) // which it was on another goroutine
	}
	for _, at := range found {
		if at != nil {
			samples = append(samples, *at)
		}
	}
	return samples
}

// outsidePauses replaces the rising inputs that are in a pause of the timetable by its ends.
func (s *series) outsidePauses(xs []float64) []float64 {
	if s.timetable.Period == 0 {
		return xs
	}
	var read []float64
	for _, x := range xs {
		from, to := s.timetable.Pause(x)
		read = append(read, max(from, s.inside.From), to)
	}
	slices.Sort(read)
	return slices.Compact(read)
}

// fill returns rising inputs with enough between them to follow the formula, and any wave, in some parts at least.
func (s *series) fill(xs []float64, parts, wave float64) []float64 {
	filled := []float64{xs[0]}
	for i, to := range xs[1:] {
		r := Range{xs[i], to}
		steps := max(parts, s.section.Steps(numeric.Between(r.From, r.To)))
		if math.IsInf(steps, 1) {
			steps = formula.StepsPerCycle
		}
		if wave > 0 {
			steps = max(steps, stepsPerWave*r.width()/wave)
		}
		steps = math.Ceil(min(steps, pointsInside))
		for k := 1.0; k < steps; k++ {
			filled = append(filled, r.From+r.width()*k/steps)
		}
		filled = append(filled, to)
	}
	return slices.Compact(filled)
}

// atStep moves an input that has closed in on a step, or on the row that begins it, to the step itself.
func (s *series) atStep(x float64) float64 {
	for _, step := range s.result.Series.Found.Steps {
		if x >= s.justBefore(step.Time) && x <= step.Time {
			return step.Time
		}
	}
	return x
}

func (s *series) justBefore(x float64) float64 {
	return min(x-1e-6*s.spacing, math.Nextafter(x, math.Inf(-1)))
}

// solve finds the crossings and ranges from the first row on.
func (s *series) solve(solution *Solution, of reading) error {
	gauges := [...]gauge{{s, solution.Y, nil}, {s, solution.Y, &reading{}}, {s, solution.Y, &of}}
	near := s.near(gauges[:])
	inside := make([][len(gauges)][]Range, len(near))
	var ahead [len(gauges)]forecast
	err := parallel.Each(s.Context, len(gauges)+len(near), 1, func(task int) error {
		if task < len(gauges) {
			ahead[task] = gauges[task].forecast()
			return nil
		}
		samples := s.sampleAll(near[task-len(gauges)])
		for i, g := range gauges {
			inside[task-len(gauges)][i] = g.scan(samples).ranges()
		}
		return nil
	})
	if err != nil {
		return err
	}
	limit := s.horizon
	if v := s.result.Data.Variables[s.axis]; v.IsMoment() {
		limit = LatestDate / v.Unit
	}
	var all [len(gauges)][]Range
	for i := range gauges {
		for _, found := range inside {
			all[i] = append(all[i], found[i]...)
		}
		all[i] = merged(append(all[i], ahead[i].until(limit)...))
	}
	for _, r := range all[0] {
		solution.Crossings = append(solution.Crossings, r.From)
	}
	aligner := search{Solution: solution, line: s.line}
	solution.Latent, solution.Observation = aligner.aligned(all[1]), aligner.aligned(all[2])
	solution.Unsearched = []Range{{math.Inf(-1), s.inside.From}}
	known := ahead[0].known
	if len(all[0])+len(all[2]) == 0 { // "never" speaks for the bands too
		known = min(known, ahead[2].known)
	}
	if !math.IsInf(known, 1) {
		solution.Unsearched = append(solution.Unsearched, Range{known, math.Inf(1)})
	}
	return nil
}

func means(samples []sample) []float64 {
	values := make([]float64, len(samples))
	for i := range samples {
		values[i] = centre(samples[i].Predictive)
	}
	return values
}
