// Package diagnose words the reasons to doubt a result as notes.
package diagnose

import (
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/residual"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

func residualNotes(d *dataset.Data, f residual.Findings) (notes []Note) {
	if f.Copies > 0 {
		notes = append(notes, Note{
			Code: DuplicateRows,
			Finding: text.Count(f.Copies, "row") +
				" exactly repeat another, far more than the noise would allow. Copies narrow the bands without adding evidence.",
			Remedy: "Remove them unless they were measured again.",
		})
	}
	if len(f.Outliers) > 0 {
		notes = append(notes, outlierNote(f.Outliers, f.Worst, d.Sampled()))
	}
	if f.Bent != "" {
		notes = append(notes, curvatureNote(d, f.Bent))
	}
	if f.Uneven != "" {
		change := "shrinks"
		if f.Grows {
			change = "grows"
		}
		notes = append(notes, Note{
			Code: UnevenNoise,
			Finding: fmt.Sprintf("The scatter %s with %s, so one noise level makes the band too wide in places and too narrow in others.",
				change, f.Uneven),
			Remedy: "If it grows with the response, try --uneven learn or the response's log; otherwise use --errors, or --by for groups.",
		})
	}
	if f.Autocorrelation > 0 {
		notes = append(notes, Note{
			Code: Autocorrelation,
			Finding: fmt.Sprintf("Neighbouring rows err alike (correlation %.2f), ", f.Autocorrelation) +
				"so they count for less than they seem to and the latent band is too narrow.",
			Remedy: "If they run through time, use --time INPUT --drift learn; otherwise add the missing input.",
			Keys:   "If they run through time, press = and type drift=learn; otherwise add the missing input.",
		})
	}
	return notes
}

func outlierNote(lines []int, worst float64, sampled bool) Note {
	var tally dataset.Tally
	var excluded dataset.Lines
	for _, line := range lines {
		tally.Add(line)
	}
	for _, line := range tally.Lines {
		excluded = excluded.Toggle(line)
	}
	distance := text.Digits(worst, 2)
	if worst >= 100 {
		distance = "over 100"
	}
	finding := fmt.Sprintf("The reading on %s lies %s sds from the curve of the others.", tally, distance)
	if len(lines) > 1 {
		finding = fmt.Sprintf("The readings on %s lie far from the curve of the others, the worst by %s sds.", tally, distance)
	}
	if sampled && len(lines) >= dataset.MaxSuspects {
		finding += " There may be more."
	}
	remedy := fmt.Sprintf("Check the data, or compare with --exclude %s.", excluded)
	return Note{Outlier, finding, remedy, "Check it in the Data view, where Space excludes a row."}
}

func curvatureNote(d *dataset.Data, input string) Note {
	remedy := fmt.Sprintf("Try spline(%s, 5), or a transform.", formula.Quote(input))
	if bendier, err := d.Design.ChangeDegree(input, 1); err == nil {
		remedy = fmt.Sprintf("Try '%s', a spline or a transform.", bendier)
	}
	finding := fmt.Sprintf("The data bend away from the curve along %s.", input)
	return Note{Curvature, finding, remedy, "Press ] for a higher degree, or f to edit the formula."}
}

// spikeNotes reports the readings that a series passes over.
func spikeNotes(r *analysis.Result) []Note {
	if r.Series == nil || len(r.Series.Found.Spikes) == 0 {
		return nil
	}
	var times []string
	for _, spike := range r.Series.Found.Spikes {
		times = append(times, r.Data.Variables[r.Series.Timeline.Variable].Format(spike.Time))
	}
	return []Note{{
		Code: Outlier,
		Finding: fmt.Sprintf("Passed over %s, at %s; the observation band allows for more.",
			text.Count(len(times), "spike"), text.List(times, 4)),
		Remedy: "To fit every reading, use --steps none.",
		Keys:   "To fit every reading, press = and type steps=none.",
	}}
}

// seriesNotes reports what a series' answer rests on too heavily: a stray time, or a step at its last row.
func seriesNotes(r *analysis.Result) []Note {
	if r.Series == nil {
		return nil
	}
	v := r.Series.Timeline.Variable
	clock, rows := r.Data.Variables[v], dataset.Along(r.Shown, v)
	notes, last := append(spikeNotes(r), compoundingNotes(r, rows)...), len(rows)-1
	for _, end := range [][3]int{{0, 1, last}, {last, last - 1, 0}} {
		stray, next, far := rows[end[0]], rows[max(min(end[1], last), 0)].Point[v], rows[end[2]].Point[v]
		if last > 5 && math.Abs(stray.Point[v]-next) > 5*math.Abs(far-next) {
			notes = append(notes, Note{
				Code:    Outlier,
				Finding: fmt.Sprintf("The time on line %d, %s, is far from all the others.", stray.Line, clock.Format(stray.Point[v])),
				Remedy:  fmt.Sprintf("If it is a slip, correct it or use --exclude %d.", stray.Line),
				Keys:    "Check it in the Data view, where Space excludes a row.",
			})
		}
	}
	if slices.ContainsFunc(r.Series.Found.Steps, func(j regression.Jump) bool { return j.Time == rows[last].Point[v] }) {
		notes = append(notes, Note{
			Code:    Outlier,
			Finding: "The last reading jumps, and is taken as the new level.",
			Remedy:  fmt.Sprintf("If it failed, use --exclude %d.", rows[last].Line),
			Keys:    "If it failed, exclude it with Space in the Data view.",
		})
	}
	return notes
}

// repeatsTimes reports whether a series has few distinct times for its rows, as it does if rows were copied.
func repeatsTimes(r *analysis.Result) bool {
	timeline := r.Series.Timeline
	moments := make([][2]float64, len(r.Shown))
	for i := range r.Shown {
		point := r.Shown[i].Point
		moments[i] = [2]float64{point[timeline.Variable], float64(timeline.TrackOf(point))}
	}
	slices.SortFunc(moments, func(a, b [2]float64) int { return slices.Compare(a[:], b[:]) })
	return 10*len(slices.Compact(moments)) < 9*len(r.Shown)
}
