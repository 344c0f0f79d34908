// Package table turns bytes into typed columns, in batches.
//
// A [Source] is a file, a pipe or bytes in memory that can be read repeatedly.
// [Open] studies its head once and settles the dialect (dialect.go), the header
// (header.go), the kind of each column (column.go) and which rows are
// summaries (summary.go). A workbook is first unpacked to comma-separated
// text (workbook.go, sheet.go), so everything after that has one path.
//
// [Scan] then runs this pipeline on every core:
//
//	bytes → chunks of whole rows → grid of cell bounds → columns → work → merge
//	        chunk.go, text.go      grid.go, split.go     batch.go  scan.go
//
// Chunks are cut from blocks of a size that the request fixes, so batches
// depend on nothing but it and the bytes. Two stages have a shortcut that declines whatever it is not sure of:
// grid.go finds the cells of a regular chunk a word at a time, and decimal.go
// converts plain decimals. The general paths, split.go and number.go, define
// the result.
//
// Nothing ambiguous is guessed. Whether 1,234 has a decimal comma, or 01/02/2024
// starts with the day, is a convention of the column (convention.go): a cell
// that can be read only one way settles it, or else the error names the flag.
package table
