package text

import (
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSanitizedTextsAreSafeAndDistinct(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"\x1b", "␛", "<U+241B>", "<", "U+003C>", "U+241B>", "\u202e", "<U+202E>", "\xff", "<0xFF>", "\u009b", "a",
	})
	texts := rapid.Map(rapid.SliceOfN(pieces, 0, 3), func(p []string) string { return strings.Join(p, "") })
	rapid.Check(t, func(t *rapid.T) {
		seen := map[string]string{}
		for _, text := range rapid.SliceOfN(texts, 50, 50).Draw(t, "texts") {
			name := SanitizeDistinct(text)
			if !utf8.ValidString(name) || strings.ContainsAny(name, "\x1b\u202e\u009b") || Sanitize(name) != name {
				t.Fatalf("%q became %q", text, name)
			}
			if other, ok := seen[name]; ok && other != text {
				t.Fatalf("%q and %q both became %q", text, other, name)
			}
			seen[name] = text
		}
	})
}
