package table

import (
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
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

// These have moved to package source.
type (
	Source = source.Source
	Error  = source.Error
)

// These have moved to package source.
var (
	File      = source.File
	Bytes     = source.Bytes
	Pipe      = source.Pipe
	ErrNoRows = source.ErrNoRows
)
