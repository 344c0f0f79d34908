// Package table reads rows as named, typed columns, in batches.
//
// [Open] reads the head of a source once, and detects the dialect (dialect.go),
// the header (header.go), the kind of each column (column.go) and the summary
// rows (summary.go). A workbook is first unpacked to comma-separated text.
// Columns side by side may be stacked into rows (stack.go).
//
// [Scan] then runs this pipeline on every core:
//
//	text → chunks of whole rows → grid of cell bounds → columns → work → merge
//	       chunk.go               grid.go, split.go     batch.go  scan.go
//
// Batches depend only on the bytes and the request, never on the number of cores.
// grid.go and decimal.go are shortcuts that decline whatever they are not sure of.
// The general paths, split.go and [cell.ReadNumber], define the result.
//
// Nothing ambiguous is guessed. A cell that can be read only one way settles its
// column's [cell.Convention]. If no cell does, the error names the flag to use.
package table
