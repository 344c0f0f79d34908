// Package chart draws text and plots on a grid of terminal cells.
//
// Everything goes through one [Screen], which clips, so no text or curve can
// overflow the window. A [Plot] has one transform between values and cells,
// used for drawing and for the mouse alike. Lines, braille and block glyphs
// come from ntcharts, and styles from lipgloss.
package chart

import (
	"image"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Screen is a grid of styled cells. It stands in for ntcharts' canvas, which keeps a whole lipgloss.Style in
// each cell: on that canvas a key at 240×60 takes 5.4 ms rather than 2.9 ms. BenchmarkCanvas shows the cause.
type Screen struct {
	theme     Theme
	bounds    image.Rectangle
	cells     []cell
	clusters  []string // characters of several runes
	sequences map[Style]string
	placed    map[string]Style // the style that stands for each escape sequence met by Place
	heaps     []heap           // memory for a scatter
}

type cell struct {
	glyph rune // 0 for the right half of a wide character, and ^n for the nth of the screen's clusters
	style Style
	band  Colour // the mean tint of the bands in the cell, which lies behind a mark
	mean  bool   // it shows a mean, which a crowd of points must not bury
}

// Reset blanks the screen at a size, reusing its memory.
func (s *Screen) Reset(size image.Point, theme Theme) {
	if s.sequences == nil || theme != s.theme {
		s.theme = theme
		s.sequences = map[Style]string{}
		s.placed = map[string]Style{}
	}
	s.bounds = image.Rect(0, 0, max(size.X, 0), max(size.Y, 0))
	s.cells, s.clusters = s.cells[:0], s.clusters[:0]
	for range s.bounds.Dx() * s.bounds.Dy() {
		s.cells = append(s.cells, cell{glyph: ' '})
	}
}

// Coloured reports whether colours can tell things apart.
func (s *Screen) Coloured() bool { return s.theme.Coloured() }

// Theme returns the theme given to Reset.
func (s *Screen) Theme() Theme { return s.theme }

// Bounds returns the whole screen.
func (s *Screen) Bounds() image.Rectangle { return s.bounds }

// at returns a cell, or a throwaway one for a point off the screen.
func (s *Screen) at(p image.Point) *cell {
	if !p.In(s.bounds) {
		return new(cell)
	}
	return &s.cells[p.Y*s.bounds.Dx()+p.X]
}

// set writes one cell, blanking the other half of any wide character that it splits.
func (s *Screen) set(p image.Point, glyph rune, style Style) {
	if !p.In(s.bounds) {
		return
	}
	c := s.at(p)
	if c.glyph == 0 && glyph != 0 {
		s.at(p.Sub(image.Pt(1, 0))).glyph = ' '
	}
	if next := p.Add(image.Pt(1, 0)); next.X < s.bounds.Max.X && s.at(next).glyph == 0 {
		s.at(next).glyph = ' '
	}
	c.glyph, c.style = glyph, style
	c.mean = false
}

// pick returns a glyph, or its stand-in on an ASCII terminal.
func (s *Screen) pick(glyph, ascii rune) rune {
	if s.theme.ASCII {
		return ascii
	}
	return glyph
}

// Clear blanks an area.
func (s *Screen) Clear(area image.Rectangle) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			s.set(image.Pt(x, y), ' ', Style{})
		}
	}
}

// Span is text in one style.
type Span struct {
	Text string
	Style
}

// Line is spans side by side.
type Line []Span

// Plain returns text in the terminal's own colour.
func Plain(text string) Span { return Span{Text: text} }

// Bold returns bold text.
func Bold(text string) Span { return Span{text, Style{Bold: true}} }

// In returns text in a colour.
func In(colour Colour, text string) Span { return Span{text, Style{Fore: colour}} }

// Width returns the cells that spans take.
func (s *Screen) Width(spans ...Span) (width int) {
	for _, span := range spans {
		width += ansi.StringWidth(s.theme.Spell(span.Text))
	}
	return width
}

// Shorten cuts the middle out of a span that is wider than width, since names
// such as site[north] and x^2 differ at their ends.
func (s *Screen) Shorten(span Span, width int) Span {
	if full := s.Width(span); full > width && width >= 6 {
		spelled, tail := s.theme.Spell(span.Text), width*3/5-1
		span.Text = ansi.Truncate(spelled, width-tail-1, "") + string(s.pick('…', '~')) + ansi.TruncateLeft(spelled, full-tail, "")
	}
	return span
}

// Wrap breaks text into lines of at most width cells.
func (s *Screen) Wrap(text string, width int) []string {
	return strings.Split(ansi.Wrap(s.theme.Spell(text), max(width, 1), ""), "\n")
}

// Print writes spans on the first row of an area, with an ellipsis if they do
// not fit, and returns the rest of that row.
func (s *Screen) Print(area image.Rectangle, spans ...Span) image.Rectangle {
	area = Row(area, 0).Intersect(s.bounds)
	if area.Empty() {
		return image.Rectangle{}
	}
	for _, span := range spans {
		rest, fits := s.write(area, span)
		if !fits {
			s.set(image.Pt(area.Max.X-1, area.Min.Y), s.pick('…', '~'), span.Style)
			return image.Rectangle{}
		}
		area = rest
	}
	return area
}

// write puts as much of a span on a row as fits, and returns the rest of the row.
func (s *Screen) write(row image.Rectangle, span Span) (rest image.Rectangle, fits bool) {
	for text := s.theme.Spell(span.Text); text != ""; {
		cluster, width := text[:1], 1
		if text[0] >= utf8.RuneSelf || (len(text) > 1 && text[1] >= utf8.RuneSelf) { // not plain ASCII, or perhaps accented
			cluster, width = ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		}
		if width > row.Dx() {
			return row, false
		}
		for half := range width {
			s.set(row.Min, s.glyph(cluster, half), span.Style)
			row.Min.X++
		}
		text = text[len(cluster):]
	}
	return row, true
}

func (s *Screen) glyph(cluster string, half int) rune {
	r, size := utf8.DecodeRuneInString(cluster)
	switch {
	case half > 0:
		return 0
	case size == len(cluster):
		return r
	}
	s.clusters = append(s.clusters, cluster)
	return ^rune(len(s.clusters) - 1)
}

// PrintRight writes spans at the right of an area's first row, and returns the part left of them.
func (s *Screen) PrintRight(area image.Rectangle, spans ...Span) image.Rectangle {
	rest, own := SplitRight(Row(area, 0), s.Width(spans...))
	s.Print(own, spans...)
	return rest
}

// Paragraph wraps text into an area, and returns the rows below it.
func (s *Screen) Paragraph(area image.Rectangle, span Span) image.Rectangle {
	lines := s.Wrap(span.Text, area.Dx())
	for i, line := range lines {
		if i == area.Dy()-1 { // the last row takes what is left, and so ends in an ellipsis
			line = strings.Join(lines[i:], " ")
		}
		s.Print(Row(area, i), Span{line, span.Style})
	}
	_, below := SplitTop(area, len(lines))
	return below
}
