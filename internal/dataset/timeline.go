package dataset

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/regression"
)

// NoTrack is the track of a timeline whose rows all drift together.
const NoTrack = -1

// Timeline is the input that may be the time of some data.
type Timeline struct {
	Variable int
	// Certain reports that it is a time by its kind, its name or the user's word.
	// Otherwise it is only a number by which the file is sorted.
	Certain bool
	// Track is the category whose levels share times, or NoTrack.
	Track int
	// Summary stands for every row of sampled data: the newest as they are, and
	// the rest as means. It is nil if all the rows are kept.
	Summary []regression.Reading

	needsOrder bool // whether it is a time only if every row is sorted by it
}

// Readings returns rows as a series.
func (t *Timeline) Readings(rows []Row) []regression.Reading {
	readings := make([]regression.Reading, len(rows))
	for i, r := range rows {
		readings[i] = regression.Reading{Time: r.Point[t.Variable], Track: t.TrackOf(r.Point), Row: r.Design, Y: r.Y, Error: r.Error}
	}
	return readings
}

// TrackOf returns the track that a point is on.
func (t *Timeline) TrackOf(p Point) int {
	if t.Track == NoTrack {
		return 0
	}
	return int(p[t.Track])
}

var (
	yearName = regexp.MustCompile(`(?i)year|jahr|année|annee|año|date|time|(^|[^a-z])(yr|t)($|[^a-z])`)
	unixName = regexp.MustCompile(`(?i)time|date|epoch|unix|stamp|clock|_at$|(^|[^a-z])(ts|t)($|[^a-z])`)
)

// unitOfTime returns the seconds in one unit of a variable that holds dates, years
// or Unix times, and 0 for any other. A number's name must say so, if it has one.
func unitOfTime(v Variable, named bool) float64 {
	const from1980, until2200 = 315532800, 7258118400
	isUnix := func(perSecond float64) bool {
		return v.Min >= perSecond*from1980 && v.Max < perSecond*until2200 && (!named || unixName.MatchString(v.Name))
	}
	switch {
	case v.Kind == formula.Date:
		return 1
	case v.Kind != formula.Number:
		return 0
	case named && v.Min >= 1000 && v.Max <= 2200 && yearName.MatchString(v.Name), !named && v.Min >= 1700 && v.Max <= 2100:
		return cell.Year
	case isUnix(1):
		return 1
	case isUnix(1e3):
		return 1e-3
	default:
		return 0
	}
}

// findTimeline returns the input named as the time, or else the first date or Unix time, or
// else the likeliest number by which the kept rows are sorted. It is nil if there is none.
func (d *Data) findTimeline() (*Timeline, error) {
	t := &Timeline{Variable: NoAxis, Certain: true, Track: NoTrack}
	at := slices.IndexFunc(d.Inputs, func(v int) bool { return d.Variables[v].Kind == formula.Date })
	if at < 0 {
		at = slices.IndexFunc(d.Inputs, func(v int) bool { return d.Variables[v].IsUnixTime() && d.Variables[v].Min < d.Variables[v].Max })
	}
	if at >= 0 {
		t.Variable = d.Inputs[at]
	}
	if d.Spec.Time != "" {
		var err error
		if t.Variable, err = d.FindInput(d.Spec.Time); err != nil {
			return nil, fmt.Errorf("--time must name an input of the formula: %w", err)
		}
		if v := d.Variables[t.Variable]; v.Kind == formula.Category {
			return nil, fmt.Errorf("--time: %s is a category; name a number or a date", v.Name)
		}
	}
	if t.Variable == NoAxis {
		t.Variable, t.Certain = d.sortedInput()
		t.needsOrder = true
	}
	if t.Variable == NoAxis {
		return nil, nil
	}
	for _, v := range slices.Backward(d.Inputs) {
		if d.Variables[v].Kind == formula.Category && (d.Sampled() || sharesTimes(len(d.Rows), func(i int) (float64, int) {
			return d.Rows[i].Point[t.Variable], int(d.Rows[i].Point[v])
		})) {
			t.Track = v
		}
	}
	return t, nil
}

// sortedInput returns a number by which the rows are sorted, or NoAxis, and whether it is certainly a time.
func (d *Data) sortedInput() (found int, certain bool) {
	found = NoAxis
	for _, v := range d.Inputs {
		input := d.Variables[v]
		if input.Kind != formula.Number || input.Min == input.Max {
			continue
		}
		var order ordering
		for i := 0; i < len(d.Rows) && order.sorted(); i++ {
			order.add(d.Rows[i].Point[v : v+1])
		}
		switch {
		case !order.sorted():
		case input.Unit > 0 || input.Name == "row" || input.Column == len(d.table.Columns()):
			return v, true
		case found == NoAxis:
			found = v
		}
	}
	return found, false
}

// ordering tells whether a run of numbers only rises or only falls.
type ordering struct {
	first, last           float64
	started, rises, falls bool
}

func (o ordering) sorted() bool { return !o.rises || !o.falls }

func orderOf(values []float64) (o ordering) {
	o.add(values)
	return o
}

// order returns the ordering of the batch's time.
func (b *batch) order(time int) ordering {
	if b.ordered == nil {
		b.ordered = new(orderOf(b.values[time]))
	}
	return *b.ordered
}

func (o *ordering) add(values []float64) {
	if !o.started {
		o.first, o.last, o.started = values[0], values[0], true
	}
	last, rises, falls := o.last, o.rises, o.falls
	for _, x := range values {
		if x > last {
			rises = true
		} else if x < last {
			falls = true
		}
		if rises && falls {
			break
		}
		last = x
	}
	o.last, o.rises, o.falls = last, rises, falls
}

func (o *ordering) merge(later ordering) {
	o.add([]float64{later.first})
	o.last, o.rises, o.falls = later.last, o.rises || later.rises, o.falls || later.falls
}

// sharesTimes reports whether most of some readings are at a time that has another level too.
func sharesTimes(count int, reading func(i int) (time float64, level int)) bool {
	const mixed = -1
	levels := map[float64]int{}
	for i := range count {
		time, level := reading(i)
		if other, seen := levels[time]; seen && other != level {
			level = mixed
		}
		levels[time] = level
	}
	shared := 0
	for i := range count {
		if time, _ := reading(i); levels[time] == mixed {
			shared++
		}
	}
	return 2*shared > count
}

// Along returns the rows in order of a variable, without moving or copying them.
func Along(rows []Row, variable int) []*Row {
	sorted := make([]*Row, len(rows))
	for i := range rows {
		sorted[i] = &rows[i]
	}
	slices.SortFunc(sorted, func(a, b *Row) int { return cmp.Compare(a.Point[variable], b.Point[variable]) })
	return sorted
}
