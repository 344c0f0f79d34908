package table

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/credible/credible/internal/text"
)

const byteOrderMark = "\ufeff"

// FormulaStarts holds the characters with which a spreadsheet formula can begin.
const FormulaStarts = "=+-@"

// unguarded drops the apostrophe that was put before text to keep a spreadsheet from running it.
func unguarded(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte(FormulaStarts, text[1]) >= 0 {
		return text[1:]
	}
	return text
}

// levelName is the printable name of a level. Composed and decomposed accents give the same name.
func levelName(written string) string {
	return text.SanitizeDistinct(norm.NFC.String(unguarded(written)))
}
