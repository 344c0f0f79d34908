package chart

import (
	"cmp"
	"image"
	"strings"
)

const (
	csi   = "\x1b["
	reset = csi + "0m"
)

// Place writes a block rendered by lipgloss or bubbles at the top left of an area, cutting off what does not fit,
// and returns the rows below it. Escape sequences other than styles are shown as text.
func (s *Screen) Place(area image.Rectangle, block string) (below image.Rectangle) {
	codes := "" // of the styles in force, each after a semicolon
	for line := range strings.SplitSeq(block, "\n") {
		row := Row(area, 0).Intersect(s.bounds)
		for fits := true; line != ""; {
			text, next, rest := cutStyle(line)
			if fits {
				row, fits = s.write(row, Span{text, s.placedStyle(codes)})
			}
			if afterReset, resets := strings.CutPrefix(next, "0"); resets && (afterReset == "" || afterReset[0] == ';') {
				codes = afterReset
			} else if next != "" {
				codes += ";" + next
			}
			line = rest
		}
		_, area = SplitTop(area, 1)
	}
	return area
}

// cutStyle cuts a line around its first style sequence, and returns that sequence's codes, which are "" if there is none.
func cutStyle(line string) (before, codes, after string) {
	before, rest, _ := strings.Cut(line, csi)
	tail := strings.TrimLeft(rest, "0123456789;:")
	after, isStyle := strings.CutPrefix(tail, "m")
	if !isStyle {
		return line, "", ""
	}
	return before, cmp.Or(rest[:len(rest)-len(tail)], "0"), after
}

// placedStyle returns the style that is written with the given codes.
func (s *Screen) placedStyle(codes string) Style {
	if codes == "" || s.theme.Plain {
		return Style{}
	}
	style, known := s.placed[codes]
	if !known {
		style = Style{placed: uint16(len(s.placed) + 1)}
		s.placed[codes] = style
		s.sequences[style] = csi + "0" + codes + "m"
	}
	return style
}

// String returns the rows, without trailing blanks.
func (s *Screen) String() string { return s.render(true) }

// Block returns the rows at their full width, for lipgloss to join to other blocks.
func (s *Screen) Block() string { return s.render(false) }

// render writes one escape sequence for each run of cells in the same style.
func (s *Screen) render(trim bool) string {
	var b strings.Builder
	b.Grow(4 * len(s.cells))
	for y := range s.bounds.Dy() {
		if y > 0 {
			b.WriteByte('\n')
		}
		row := s.cells[y*s.bounds.Dx():][:s.bounds.Dx()]
		for trim && len(row) > 0 && row[len(row)-1].glyph == ' ' && (s.theme.Plain || row[len(row)-1].style == Style{}) {
			row = row[:len(row)-1]
		}
		var current Style
		for _, c := range row {
			if c.style != current {
				current = c.style
				b.WriteString(s.sequence(current))
			}
			if c.glyph > 0 {
				b.WriteRune(c.glyph)
			} else if c.glyph < 0 {
				b.WriteString(s.clusters[^c.glyph])
			}
		}
		if current != (Style{}) {
			b.WriteString(s.sequence(Style{}))
		}
	}
	return b.String()
}

// sequence returns the escape sequence that switches to a style from any other.
func (s *Screen) sequence(style Style) string {
	sequence, known := s.sequences[style]
	if !known && !s.theme.Plain {
		opening, _, _ := strings.Cut(s.theme.Style(style).Render("x"), "x")
		sequence = cmp.Or(strings.Replace(opening, csi, csi+"0;", 1), reset)
		s.sequences[style] = sequence
	}
	return sequence
}
