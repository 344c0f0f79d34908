package table

import "github.com/credible/credible/internal/text"

// Harmless is [text.Sanitize].
func Harmless(s string) string { return text.Sanitize(s) }
