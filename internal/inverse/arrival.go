package inverse

import (
	"cmp"
	"math"
	"slices"

	"github.com/credible/credible/regression"
)

// Arrival says that the newest reading of a series is at a value, or past it as seen from the average reading.
type Arrival struct {
	At     float64
	Rising bool
	// Read reports that At is the first of the readings that have all been there since. Otherwise
	// the mean is past the value too, and At is its latest crossing.
	Read bool
	// Stuck reports that the newest reading is the value itself, as on a full disk.
	Stuck bool
}

// Side returns "above" or "below".
func (a *Arrival) Side() string {
	if a.Rising {
		return "above"
	}
	return "below"
}

// record is the readings on a line, oldest first.
type record struct {
	readings []regression.Reading
	average  float64
}

// newRecord is empty if other inputs set the rows apart from the line.
func (l *line) newRecord() (r record) {
	data := l.result.Data
	if slices.ContainsFunc(data.Others(l.slice), func(v int) bool { return v != data.Timeline.Track }) {
		return r
	}
	all := data.Timeline.Summary
	if all == nil || l.result.Settings.Hidden > 0 {
		all = data.Timeline.Readings(l.result.Shown)
	}
	var count float64
	for _, reading := range all {
		if reading.Track == data.Timeline.TrackOf(l.slice.Held) {
			rows := float64(max(reading.Count, 1))
			count += rows
			r.average += (reading.Y - r.average) * rows / count
			r.readings = append(r.readings, reading)
		}
	}
	slices.SortFunc(r.readings, func(a, b regression.Reading) int { return cmp.Or(cmp.Compare(a.Time, b.Time), cmp.Compare(a.Y, b.Y)) })
	return r
}

// arrival returns nil if the newest reading is short of y.
func (r record) arrival(y float64) *Arrival {
	a := &Arrival{At: math.NaN(), Rising: y >= r.average, Read: true}
	equals := func(reading regression.Reading) bool { return math.Abs(reading.Y-y) <= 1e-12*math.Abs(y) }
	for _, reading := range slices.Backward(r.readings) {
		if !equals(reading) && (reading.Y > y) != a.Rising {
			break
		}
		a.At = reading.Time
		if reading.Count > 1 {
			a.At = reading.First
		}
	}
	if math.IsNaN(a.At) {
		return nil
	}
	a.Stuck = equals(r.readings[len(r.readings)-1])
	return a
}

// arrive tells a solution if the readings have already reached its value, whatever the mean does.
func (l *line) arrive(s *Solution) {
	data := l.result.Data
	alongTime := data.Timeline != nil && data.Timeline.Certain && data.Timeline.Variable == l.axis
	switch {
	case l.series != nil:
		s.Arrival = l.series.record().arrival(s.Y)
	case alongTime && data.Rows[0].Y == s.Y && data.Solver.ExactFit():
		s.Arrival = l.newRecord().arrival(s.Y) // a constant is fitted as no series
	}
	a := s.Arrival
	if a == nil {
		return
	}
	if past, _ := s.split(); !a.Stuck && s.Above == a.Rising && len(past) > 0 {
		a.At, a.Read = past[len(past)-1], false
		return
	}
	if a.Stuck { // the mean only wavers about the value, for as long as its band holds it
		wavering := holding(s.Latent, s.Last)
		s.Crossings = slices.DeleteFunc(s.Crossings, func(x float64) bool { return x >= a.At && (x <= s.Last || x <= wavering.To) })
	}
	if at, listed := slices.BinarySearch(s.Crossings, a.At); !listed {
		s.Crossings = slices.Insert(s.Crossings, at, a.At)
	}
	s.Extrapolated = false
}
