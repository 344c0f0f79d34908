// Package dataset reads a table for one formula, and keeps only what every later
// question needs: the sums, and up to 10,000 rows for drawing and checking.
//
// [Load] runs one or more passes over the table. The first surveys enough rows to
// fix a design, and is the only one if it reaches the end. Otherwise a second
// pass sums every row under that design, and a third is needed only if the
// second met a new level or an earlier date.
//
// No answer rests on the sample. Where a big table needs knots or held medians,
// further passes find them exactly (quantiles.go, ranks.go).
//
// A pass (pass.go, batch.go) only reads. What is kept is up to its accumulators:
// levels.go, sample.go, ranges.go, sums.go and suspects.go.
//
// [Split] reads a table once into groups (groups.go, partition.go). The same passes then run over one group's rows.
//
// The package knows nothing of priors.
package dataset
