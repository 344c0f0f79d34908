package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
)

// staleNotes reports a group whose readings stopped long before those of another.
func staleNotes(d *dataset.Data) []Note {
	if d.Timeline == nil {
		return nil
	}
	clock := d.Variables[d.Timeline.Variable]
	if clock.Unit == 0 || clock.Latest <= clock.Max || clock.Latest-clock.Max <= usualPause(d) {
		return nil
	}
	return []Note{{
		Code: Stale,
		Finding: fmt.Sprintf("The readings stop at %s, though others go on to %s. All since then is forecast.",
			clock.Format(clock.Max), clock.Format(clock.Latest)),
		Remedy: "Check that it still reports.",
	}}
}

// usualPause returns the longest time without a reading that is no surprise: five of the usual
// gaps between readings, or half as much again as a gap that recurs, such as a weekend.
func usualPause(d *dataset.Data) float64 {
	times := make([]float64, len(d.Rows))
	for i, row := range d.Rows {
		times[i] = row.Point[d.Timeline.Variable]
	}
	slices.Sort(times)
	times = slices.Compact(times)
	gaps := make([]float64, len(times)-1)
	for i := range gaps {
		gaps[i] = times[i+1] - times[i]
	}
	if len(gaps) == 0 {
		return 0
	}
	slices.Sort(gaps)
	return max(5*gaps[len(gaps)/2], 1.5*gaps[max(len(gaps)-2, 0)])
}

// phaseNotes says what the answers of a series assume about the parts of its cycles that were never read.
func phaseNotes(r *analysis.Result) []Note {
	if r.Series == nil || r.Timetable(dataset.Slice{Axis: r.Series.Timeline.Variable, Held: r.Now().Point}).Period == 0 {
		return nil
	}
	return []Note{{
		Code: UnseenPhase,
		Finding: "Part of the cycle, such as nights or weekends, has no readings, so a prediction there is a guess. " +
			"A crossing is dated at the first usual time of reading that would show it, and may come unseen before that.",
	}}
}

// compoundingNotes reports a series that has at least doubled, along an exponential that leaves under half of
// the scatter that a line does. The rows are in order of time.
func compoundingNotes(r *analysis.Result, rows []*dataset.Row) []Note {
	const fewest, most = 10, 200
	if r.Transformed() || len(r.Data.Weights) != 2 || len(rows) < fewest {
		return nil
	}
	v := r.Series.Timeline.Variable
	var times, ys, logs []float64
	for i := 0; i < len(rows); i += 1 + len(rows)/most {
		times, ys, logs = append(times, rows[i].Point[v]-rows[0].Point[v]), append(ys, rows[i].Y), append(logs, math.Log(rows[i].Y))
	}
	start, slope := stat.LinearRegression(times, ys, nil, false)
	logStart, rate := stat.LinearRegression(times, logs, nil, false)
	var straight, compounded float64
	for i, t := range times {
		offLine, offCurve := ys[i]-start-slope*t, ys[i]-math.Exp(logStart+rate*t)
		straight += offLine * offLine
		compounded += offCurve * offCurve
	}
	if !(rate*times[len(times)-1] > math.Ln2 && compounded < straight/4) { // as with a reading of 0 or less, whose log is not finite
		return nil
	}
	response, input, _ := strings.Cut(r.Data.Spec.Formula, "~")
	logged := fmt.Sprintf("log(%s) ~%s", strings.TrimSpace(response), input)
	return []Note{{
		Code:    Compounding,
		Finding: "The readings have grown by a steady share, but the forecast goes on in a straight line, and falls short if that lasts.",
		Remedy:  fmt.Sprintf("Try '%s'.", logged),
		Keys:    "Press f and type " + logged + ".",
	}}
}
