package figure

import (
	"image/color"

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
	shows func(rune) bool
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
	return draw.TextStyle{Color: colour, Font: font.From(sans, size), Handler: l, YAlign: draw.YTop}
}
