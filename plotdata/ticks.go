package plotdata

import (
	"math"
	"strconv"
	"time"

	"github.com/credible/credible/internal/text"
)

// Tick is a labelled place on an axis.
type Tick struct {
	Value float64
	Label string
}

// Step returns the least of 1, 2 or 5 times a power of ten that is at least size.
func Step(size float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(size))))
	for _, multiple := range []float64{1, 2, 5} {
		if multiple*power >= size*(1-1e-9) {
			return multiple * power
		}
	}
	return 10 * power
}

// Snap returns the multiple of step nearest to x, free of binary noise: 0.3
// rather than 0.30000000000000004.
func Snap(x, step float64) float64 {
	multiple := math.Round(x / step)
	if multiple == 0 {
		return 0
	}
	return text.Round(multiple*step, min(17, max(15, 3+int(math.Log10(math.Abs(multiple))))))
}

// These bound the search for ticks.
const (
	maxTicks = 1000
	maxRows  = 10_000
)

// drawable reports whether r can be divided into steps that neither vanish nor overflow.
func drawable(r Range, most int) bool {
	size := max(-r.Min, r.Max)
	return most > 0 && size <= 1e304 && r.Width() > 1e-300 && r.Width() > 1e-15*size
}

// Ticks returns up to most ticks at round values within r.
func Ticks(r Range, most int) []Tick {
	most = min(most, maxTicks)
	if !drawable(r, most) {
		return nil
	}
	for step := Step(r.Width() / float64(most+1)); ; step = Step(1.5 * step) {
		if ticks := multiples(r, step); len(ticks) <= most {
			return ticks
		}
	}
}

func multiples(r Range, step float64) (ticks []Tick) {
	first, last := math.Ceil(r.Min/step-1e-9), math.Floor(r.Max/step+1e-9)
	for i := range int(last-first) + 1 {
		value := Snap((first+float64(i))*step, step)
		ticks = append(ticks, Tick{value, tickLabel(value, step, max(-r.Min, r.Max))})
	}
	return ticks
}

// rowSteps are the steps that RowTicks tries, as multiples of a power of ten, and what it costs to read each.
var rowSteps = []struct{ multiple, oddness float64 }{
	{1, 0}, {2, 0}, {5, 0}, {10, 0}, {20, 0}, {50, 0}, {100, 0},
	{4, 0.1}, {40, 0.1}, {2.5, 0.12}, {25, 0.12}, {3, 0.15}, {30, 0.15}, {1.5, 0.2}, {15, 0.2}, {6, 0.2}, {8, 0.2},
}

// RowTicks is Ticks for an axis made of a few rows, such as a terminal's. It
// adjusts r, cutting at most 3% from each end, so that the ticks fall in the middles of rows,
// and are therefore evenly spaced. A range that starts at zero keeps it in the first row.
func RowTicks(r Range, rows, most int) (Range, []Tick) {
	most = min(most, maxTicks)
	if !drawable(r, most) || rows < 3 || rows > maxRows {
		return r, Ticks(r, min(most, rows))
	}
	needed := r.Zoom(r.At(0.5), 0.94)
	if r.Min == 0 {
		needed.Min = 0
	}
	best, bestStep, leastCost := r, 0.0, math.Inf(1)
	power := math.Pow10(int(math.Floor(math.Log10(r.Width() / float64(most)))))
	for _, candidate := range rowSteps {
		step := candidate.multiple * power
		for apart := math.Ceil(step * float64(rows) / r.Width()); apart >= 1; apart-- {
			height := step / apart
			first := math.Round(needed.Min / height)
			spare := float64(rows) - (math.Round(needed.Max/height) - first + 1)
			if r.Min != 0 {
				first -= math.Floor(spare / 2)
			}
			fitted := Range{(first - 0.5) * height, (first - 0.5 + float64(rows)) * height}
			count := math.Floor(fitted.Max/step) - math.Ceil(fitted.Min/step) + 1
			// Wasted height costs most; then too few ticks, and odd steps.
			cost := height*float64(rows)/r.Width() + 0.2*(1-count/float64(most)) + candidate.oddness
			if count < 0.45*float64(most) {
				cost += 0.2
			}
			if spare >= 0 && count >= 2 && count <= float64(most) && cost < leastCost {
				best, bestStep, leastCost = fitted, step, cost
			}
		}
	}
	if bestStep == 0 {
		return r, Ticks(r, min(most, rows))
	}
	return best, multiples(best, bestStep)
}

// tickLabel gives every label on an axis the same decimal places.
func tickLabel(value, step, largest float64) string {
	places := int(-math.Floor(math.Log10(step) + 1e-9))
	if leading := step * math.Pow10(places); math.Abs(leading-math.Round(leading)) > 0.1 { // as for a step of 2.5
		places++
	}
	switch {
	case value == 0:
		return "0"
	case largest < 1e-3 || largest >= 1e15 || (largest >= 1e6 && step >= largest/1000):
		return text.Scientific(value)
	default:
		return strconv.FormatFloat(value, 'f', max(places, 0), 64)
	}
}

// LogTicks returns up to most ticks at powers of ten, for an axis of base-ten logarithms.
func LogTicks(r Range, most int) (ticks []Tick) {
	most = min(most, maxTicks)
	if !drawable(r, most) || r.Width() > 1000 || max(-r.Min, r.Max) > 1e15 {
		return nil
	}
	stride := math.Ceil((math.Floor(r.Max) - math.Ceil(r.Min) + 1) / float64(most))
	for power := math.Ceil(r.Min/stride) * stride; power <= r.Max && stride > 0 && len(ticks) < most; power += stride {
		ticks = append(ticks, Tick{power, text.Number(math.Pow10(int(power)))})
	}
	return ticks
}

// calendarStep is a round distance between dates: some seconds or some months.
type calendarStep struct {
	seconds float64
	months  int
	layout  string
}

const (
	hour  = 3600
	day   = 24 * hour
	month = 30.436875 * day
)

func calendarSteps() (steps []calendarStep) {
	for _, n := range []float64{1, 2, 5, 10, 15, 30} {
		steps = append(steps, calendarStep{n, 0, time.TimeOnly})
	}
	for _, n := range []float64{1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720} {
		steps = append(steps, calendarStep{60 * n, 0, "15:04"})
	}
	for _, n := range []float64{1, 2, 7, 14} {
		steps = append(steps, calendarStep{day * n, 0, "2 Jan"})
	}
	for _, n := range []int{1, 2, 3, 6} {
		steps = append(steps, calendarStep{month * float64(n), n, "Jan 2006"})
	}
	for _, n := range []int{1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000} {
		steps = append(steps, calendarStep{12 * month * float64(n), 12 * n, "2006"})
	}
	return steps
}

// DateStep is Step for seconds: a round duration, or a round number of days.
func DateStep(size float64) float64 {
	for _, step := range calendarSteps() {
		if step.seconds >= size && step.seconds <= day {
			return step.seconds
		}
	}
	return day * Step(size/day)
}

// DateTicks returns up to most ticks at round dates or times, for an axis of
// seconds since 1970 UTC.
func DateTicks(r Range, most int) []Tick {
	most = min(most, maxTicks)
	if !drawable(r, most) || max(-r.Min, r.Max) > 1e12 {
		return nil
	}
	for _, step := range calendarSteps() {
		if r.Width()/step.seconds > float64(most+1) {
			continue
		}
		if ticks := step.ticks(r); len(ticks) <= most {
			return ticks
		}
	}
	return nil
}

func (s calendarStep) ticks(r Range) (ticks []Tick) {
	const monday = 4 * day // the first after the epoch
	t := time.Unix(int64(monday+math.Floor((r.Min-monday)/s.seconds)*s.seconds), 0).UTC()
	if s.months > 0 {
		t = time.Unix(int64(r.Min), 0).UTC()
		months := (12*t.Year() + int(t.Month()) - 1) / s.months * s.months
		t = time.Date(0, time.Month(months+1), 1, 0, 0, 0, 0, time.UTC)
	}
	for float64(t.Unix()) <= r.Max {
		layout := s.layout
		if s.seconds < day && t.Unix()%day == 0 {
			layout = "2 Jan"
		}
		if value := float64(t.Unix()); value >= r.Min {
			ticks = append(ticks, Tick{value, t.Format(layout)})
		}
		t = t.AddDate(0, s.months, 0)
		if s.months == 0 {
			t = t.Add(time.Duration(s.seconds) * time.Second)
		}
	}
	return ticks
}
