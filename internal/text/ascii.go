package text

import (
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

var plain = strings.NewReplacer(
	"←→", "left/right", "↑↓", "up/down", " → ", " -> ", "←", "left", "→", "right", "↑", "up", "↓", "down",
	"τ", "tau", "σ", "sigma", "Λ", "Lambda", "Σ", "Sigma", "Φ", "Phi", "ᵀ", "'", "⁻¹", "^-1", "²", "^2", "₀", "0",
	"±", "+-", "×", "x", "–", "-", "−", "-", "…", "...", "∞", "inf", "·", "-", "°", "deg", "µ", "u",
	"●", "o", "○", "o", "▲", "^", "■", "#", "◆", "*", "▼", "v", "✚", "+", "▸", ">", "▾", "v", "⚠", "!", "✓", "ok",
	"█", "#", "▒", ":", "░", ".", "━", "=", "─", "-", "│", "|", "┊", ":", "⎡", "[", "⎢", "[", "⎣", "[", "⎤", "]", "⎥", "]", "⎦", "]",
)

// ASCII spells out the program's own symbols, and escapes any other character beyond ASCII.
func ASCII(s string) string { return Escape(plain.Replace(s)) }

// Escape writes every character beyond ASCII as \uXXXX, as JSON does.
func Escape(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	var b strings.Builder
	for _, unit := range utf16.Encode([]rune(s)) {
		if unit < utf8.RuneSelf {
			b.WriteByte(byte(unit))
		} else {
			fmt.Fprintf(&b, `\u%04x`, unit)
		}
	}
	return b.String()
}
