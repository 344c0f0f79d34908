package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/report"
)

// contrastFlags ask how the curve changes, in place of its value.
type contrastFlags struct {
	minus *string // nil unless it was given
	slope bool
}

func addContrastFlags(c *cobra.Command) *contrastFlags {
	f := new(contrastFlags)
	c.Flags().String("minus", "", "give the difference from `POINT`; inputs that it leaves out are the same at both")
	c.Flags().BoolVar(&f.slope, "slope", false, "give the slope along the axis, per day for a date")
	return f
}

// asked reads the flags, and reports whether they ask for a contrast.
func (f *contrastFlags) asked(c *cobra.Command) bool {
	if minus := c.Flags().Lookup("minus"); minus.Changed {
		f.minus = new(minus.Value.String())
	}
	return f.slope || f.minus != nil
}

func (j *job) contrast(f *contrastFlags) (analysis.Contrast, error) {
	c := analysis.Contrast{Slope: f.slope, Axis: j.slice.Axis}
	if f.minus != nil {
		point, given, err := j.result.Data.ParsePoint(*f.minus, j.slice)
		if err != nil {
			return c, fmt.Errorf("--minus: %w", err)
		}
		c.Minus = map[int]float64{}
		for _, v := range given {
			c.Minus[v] = point[v]
		}
	}
	return c, j.result.CanContrast(c)
}

func (j *job) predictChanges(printer *report.Printer, where *whereFlags, flags *contrastFlags, threshold float64) (err error) {
	layout := report.Changes{Predictions: report.Predictions{Result: j.result, Threshold: threshold}}
	if layout.Contrast, err = j.contrast(flags); err != nil {
		return err
	}
	a := &answerer{job: j, printer: printer, write: printer.Predictions, compute: func(rows []dataset.Row, out *answers) error {
		changes, err := j.result.Changes(layout.Contrast, rows, threshold)
		for i := range changes {
			out.count(j.result.Data, &rows[i], changes[i].Extrapolated)
		}
		if flags.slope {
			out.typical = 0 // a slope involves no reading
		}
		out.batches = append(out.batches, printer.EncodeChanges(layout, changes))
		return err
	}}
	notes, err := a.answerWhere(where, &layout.Predictions)
	if err != nil {
		return err
	}
	return printer.ConcludeChanges(j.answer(notes...), layout)
}
