package figure

import (
	"image/color"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	plottext "gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/text"
)

var sans = font.Font{Typeface: plot.DefaultFont.Typeface, Variant: "Sans"}

// lettering measures and draws all of a figure's text. A character that the format cannot show is spelled as <U+4E16>.
type lettering struct {
	plottext.Handler
	shows  func(rune) bool
	shrink vg.Length // taken off the size of text where room is short
}

// inXML reports whether XML allows a character that [text.Sanitize] leaves alone.
func inXML(r rune) bool { return r != 0xFFFE && r != 0xFFFF }

// inFont reports whether the built-in font has a character. fpdf can write none beyond 16 bits.
func inFont(r rune) bool {
	glyph, err := font.DefaultCache.Lookup(sans, 1).Face.GlyphIndex(nil, r)
	return err == nil && glyph != 0 && r <= 0xFFFF
}

func (l lettering) spell(s string) string { return text.SanitizeFor(s, l.shows) }

func (l lettering) Lines(s string) []string { return []string{l.spell(s)} }

func (l lettering) Box(s string, f font.Font) (width, height, depth vg.Length) {
	return l.Handler.Box(l.spell(s), f)
}

func (l lettering) Draw(c vg.Canvas, s string, style draw.TextStyle, at vg.Point) {
	l.Handler.Draw(c, l.spell(s), style, at)
}

func (l lettering) style(size vg.Length, colour color.Color) draw.TextStyle {
	return draw.TextStyle{Color: colour, Font: font.From(sans, max(size-l.shrink, 6)), Handler: l, YAlign: draw.YTop}
}

// paragraph is phrases, between which a line may break.
type paragraph []string

func prose(s string) paragraph { return strings.Fields(text.Sanitize(s)) }

// shorten cuts a line to a width.
func shorten(line string, style draw.TextStyle, width vg.Length) string {
	const mostRunes = 400
	runes := []rune(line)
	for n := min(len(runes), mostRunes); n > 0 && style.Width(line) > width; n-- {
		line = string(runes[:n-1]) + "…"
	}
	return line
}

func wrap(style draw.TextStyle, width vg.Length, paragraphs []paragraph) (lines []string) {
	const mostLines = 5
	for _, phrases := range paragraphs {
		for line := 1; len(phrases) > 0; line++ {
			n := 1
			for n < len(phrases) && (line == mostLines || style.Width(strings.Join(phrases[:n+1], " ")) <= width) {
				n++
			}
			lines = append(lines, shorten(strings.Join(phrases[:n], " "), style, width))
			phrases = phrases[n:]
		}
	}
	return lines
}

const leading = 1.35

// writeAbove wraps paragraphs at the top of a canvas, and returns the rest of it.
func writeAbove(c draw.Canvas, style draw.TextStyle, paragraphs ...paragraph) draw.Canvas {
	for _, line := range wrap(style, c.Size().X, paragraphs) {
		c.FillText(style, vg.Point{X: c.Min.X, Y: c.Max.Y}, line)
		c.Max.Y -= leading * style.Font.Size
	}
	return c
}

// writeBelow wraps paragraphs at the foot of a canvas, and returns the rest of it.
func writeBelow(c draw.Canvas, style draw.TextStyle, paragraphs ...paragraph) draw.Canvas {
	foot := c
	foot.Max.Y = c.Min.Y + vg.Length(len(wrap(style, c.Size().X, paragraphs)))*leading*style.Font.Size
	writeAbove(foot, style, paragraphs...)
	c.Min.Y = foot.Max.Y
	return c
}
