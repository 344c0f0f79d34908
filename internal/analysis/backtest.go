package analysis

import "context"

// Forecasts scores a plain fit of a time series as [Result.Check] scores a fit
// with drift, so that the two can be ranked together.
func (r *Result) Forecasts(ctx context.Context) (*Checks, error) {
	timed := *r
	timed.Series = &Series{Timeline: r.Data.Timeline}
	return r.forecast(ctx, newSchedule(&timed))
}

// FewestRows returns how few rows of a series a replay can show and still fit them as one.
func (s *Prepared) FewestRows() int {
	rows := min(len(s.Data.Weights)+3, len(s.Data.Rows))
	for rows < len(s.Data.Rows) && distinctTimes(s.Data.Timeline, s.earliest(rows)) < minTimes {
		rows += 1 + rows/8
	}
	return min(rows, len(s.Data.Rows))
}
