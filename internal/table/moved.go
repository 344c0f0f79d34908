package table

import (
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/text"
)

// Harmless is [text.Sanitize].
func Harmless(s string) string { return text.Sanitize(s) }

// These have moved to package cell.
var (
	ParseNumber = cell.ParseNumber
	ParseDate   = cell.ParseDate
	FormatDate  = cell.FormatDate
)
