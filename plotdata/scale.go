package plotdata

import (
	"math"

	"github.com/credible/credible/internal/text"
)

// Scale is a range with the way that values are placed along it: evenly, or by their logarithms.
// Its ends, and all that its methods take and give, are plain values either way. The ends of a log scale are positive.
type Scale struct {
	Range
	Log bool
}

// Linear returns the scale that places values evenly along r.
func Linear(r Range) Scale { return Scale{Range: r} }

// farBelow stands for the logarithm of a value that has none. It is finite, so that a line to it can be clipped.
const farBelow = -1000

// place returns where a value lies, in units that are even along the scale.
func (s Scale) place(x float64) float64 {
	switch {
	case !s.Log:
		return x
	case x <= 0:
		return farBelow
	}
	return math.Log10(x)
}

func (s Scale) value(place float64) float64 {
	if s.Log {
		return math.Pow(10, place)
	}
	return place
}

func (s Scale) places() Range { return Range{s.place(s.Min), s.place(s.Max)} }

func (s Scale) over(places Range) Scale {
	if s.Log {
		const furthest = 300 // keeps the ends positive and finite
		places = Range{max(places.Min, -furthest), min(places.Max, furthest)}
	}
	return Scale{Range{s.value(places.Min), s.value(places.Max)}, s.Log}
}

// At returns the value a fraction of the way along s.
func (s Scale) At(fraction float64) float64 { return s.value(s.places().At(fraction)) }

// Fraction is the inverse of At. On a log scale, zero and what is below it lie far before the start.
func (s Scale) Fraction(x float64) float64 { return s.places().Fraction(s.place(x)) }

// Fractions returns [Scale.Fraction] as a function that is quicker for many values.
func (s Scale) Fractions() func(x float64) float64 {
	places := s.places()
	return func(x float64) float64 { return places.Fraction(s.place(x)) }
}

// Share returns how much of the length of s an interval takes. What a log scale cannot place counts from its start.
func (s Scale) Share(interval Range) float64 {
	if !s.Log || interval.Width() < 0 {
		return interval.Width() / s.Width()
	}
	if interval.Min <= 0 {
		return max(s.Fraction(interval.Max), 0)
	}
	return s.Fraction(interval.Max) - s.Fraction(interval.Min)
}

// WidthAt returns the width that s would have if it were everywhere as fine as it is at x.
func (s Scale) WidthAt(x float64) float64 {
	if s.Log {
		return x * math.Ln10 * s.places().Width()
	}
	return s.Width()
}

// Include returns s widened to hold the values that it can place.
func (s Scale) Include(values ...float64) Scale {
	for _, x := range values {
		if !s.Log || x > 0 {
			s.Range = s.Range.Include(x)
		}
	}
	return s
}

// Pad is [Range.Pad] along the scale.
func (s Scale) Pad(share float64) Scale {
	if s.Log && s.Width() < 0 {
		return s.over(Range{-1, 1})
	}
	return s.over(s.places().Pad(share))
}

// Zoom is [Range.Zoom] along the scale.
func (s Scale) Zoom(pivot, factor float64) Scale {
	return s.over(s.places().Zoom(s.place(pivot), factor))
}

// Pan returns s moved along itself, so that to lies where from did.
func (s Scale) Pan(from, to float64) Scale {
	places, shift := s.places(), s.place(to)-s.place(from)
	return s.over(Range{places.Min + shift, places.Max + shift})
}

// Grid returns count values from Min to Max, evenly spaced along the scale.
func (s Scale) Grid(count int) []float64 {
	xs := s.values(s.places().Grid(count))
	if len(xs) > 0 {
		xs[count-1], xs[0] = s.Max, s.Min
	}
	return xs
}

// Centres returns the middles of count equal parts of the scale.
func (s Scale) Centres(count int) []float64 { return s.values(s.places().Centres(count)) }

func (s Scale) values(places []float64) []float64 {
	for i, place := range places {
		places[i] = s.value(place)
	}
	return places
}

// Ticks returns up to most ticks at round values. A log scale has them at powers of ten, with 2 and 5 or with 3
// between if there is room. One that is too short for those has the ticks of a linear scale.
func (s Scale) Ticks(most int) []Tick {
	if !s.Log || s.Max < 8*s.Min {
		return Ticks(s.Range, most)
	}
	places := s.places()
	for _, multiples := range [][]float64{{1, 2, 5}, {1, 3}} {
		var ticks []Tick
		for power := math.Floor(places.Min); power <= places.Max && len(ticks) <= min(most, maxTicks); power++ {
			for _, multiple := range multiples {
				if tick := roundTick(multiple, power); s.Contains(tick.Value) {
					ticks = append(ticks, tick)
				}
			}
		}
		if len(ticks) <= min(most, maxTicks) && places.Width() < 3 {
			return ticks
		}
	}
	return decades(places, most)
}

// RowTicks is [RowTicks] for a scale. A log scale is adjusted, by at most 4% inwards, if that spaces its powers of ten evenly.
func (s Scale) RowTicks(rows, most int) (Scale, []Tick) {
	if !s.Log {
		r, ticks := RowTicks(s.Range, rows, most)
		return Linear(r), ticks
	}
	most = min(most, rows)
	places, ticks := s.places(), s.Ticks(most)
	if len(ticks) < 3 || ticks[1].Value < 9*ticks[0].Value {
		return s, ticks
	}
	for stride := math.Round(math.Log10(ticks[1].Value / ticks[0].Value)); stride < places.Width(); stride++ {
		height := stride / math.Floor(stride*float64(rows)/(0.94*places.Width()))
		first := math.Round(places.At(0.5)/height - float64(rows-1)/2)
		fitted := Range{(first - 0.5) * height, (first - 0.5 + float64(rows)) * height}
		if !(fitted.Width() < 1.4*places.Width() && fitted.Min <= places.At(0.04) && fitted.Max >= places.At(0.96)) {
			continue
		}
		var even []Tick
		for power := math.Ceil(fitted.Min/stride) * stride; power <= fitted.Max; power += stride {
			even = append(even, roundTick(1, power))
		}
		if len(even) >= 2 && len(even) <= most {
			return s.over(fitted), even
		}
	}
	return s, ticks
}

func decades(places Range, most int) []Tick {
	ticks := LogTicks(places, most)
	for i, tick := range ticks {
		ticks[i] = roundTick(1, tick.Value)
	}
	return ticks
}

func roundTick(multiple, power float64) Tick {
	value := text.Round(multiple*math.Pow10(int(power)), 1)
	return Tick{value, tickLabel(value, value, value)}
}
