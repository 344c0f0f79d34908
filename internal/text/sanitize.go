package text

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Sanitize makes text safe to print. ASCII controls become their pictures (␛, ␊),
// and other controls, direction overrides and stray bytes become <U+202E> or <0xFF>.
// Applying it again changes nothing.
func Sanitize(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isHarmful) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "<0x%02X>", text[0])
		case r < ' ':
			b.WriteRune('␀' + r)
		case isHarmful(r):
			b.WriteString(codePoint(r))
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

// SanitizeFor is [Sanitize] for a medium that shows only some characters. The others are spelled as <U+4E16>.
func SanitizeFor(text string, shows func(rune) bool) string {
	return respell(Sanitize(text), func(r rune) bool { return !shows(r) }, codePoint)
}

// SanitizeJSON escapes the characters that JSON allows raw but a terminal may obey. The value stays the same.
func SanitizeJSON(encoded string) string {
	return respell(encoded, func(r rune) bool { return r > '~' && isHarmful(r) }, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

// respell replaces each unfit character by its spelling.
func respell(text string, unfit func(rune) bool, spelling func(rune) string) string {
	if !strings.ContainsFunc(text, unfit) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if unfit(r) {
			b.WriteString(spelling(r))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isHarmful(r rune) bool {
	return unicode.IsControl(r) || r > 0xFF && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func codePoint(r rune) string { return fmt.Sprintf("<U+%04X>", r) }

// SanitizeDistinct is [Sanitize] for texts that must stay distinct. It first
// escapes anything in text that looks like the output of Sanitize.
func SanitizeDistinct(text string) string {
	for _, escape := range [...]string{"U+", "0x"} {
		text = strings.ReplaceAll(text, "<"+escape, "<U+003C>"+escape)
	}
	isPicture := func(r rune) bool { return '␀' <= r && r <= '␟' }
	for i := strings.IndexFunc(text, isPicture); i >= 0; i = strings.IndexFunc(text, isPicture) {
		r, _ := utf8.DecodeRuneInString(text[i:])
		text = strings.ReplaceAll(text, string(r), codePoint(r))
	}
	return Sanitize(text)
}
