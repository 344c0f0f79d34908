package chart

import (
	"image"
	"math"

	"github.com/credible/credible/plotdata"
)

// Ticker chooses up to most ticks for a range.
type Ticker func(r plotdata.Range, most int) []plotdata.Tick

// Plot is an area of the screen with two axes. The zero Plot contains nothing.
type Plot struct {
	screen *Screen
	Area   image.Rectangle // inside the axes
	X, Y   plotdata.Scale
}

func verticalTicks(y plotdata.Scale, rows int) (plotdata.Scale, []plotdata.Tick) {
	return y.RowTicks(rows, max(min(rows, 4), min((rows+1)/2, 4+rows/6)))
}

// Gutter returns the columns that a vertical axis and its labels need.
func Gutter(y plotdata.Range, rows int) int { return ScaledGutter(plotdata.Linear(y), rows) }

// ScaledGutter is Gutter for an axis that may be logarithmic.
func ScaledGutter(y plotdata.Scale, rows int) int {
	widest := 1
	_, ticks := verticalTicks(y, rows)
	for _, tick := range ticks {
		widest = max(widest, len(tick.Label))
	}
	return widest + 2
}

// Plot draws a vertical axis in the gutter at the left of an area, and returns
// the plot beside it. It adjusts y a little, so that the ticks are evenly spaced.
func (s *Screen) Plot(area image.Rectangle, gutter int, x, y plotdata.Range) Plot {
	return s.ScaledPlot(area, gutter, plotdata.Linear(x), plotdata.Linear(y))
}

// ScaledPlot is Plot for axes that may be logarithmic.
func (s *Screen) ScaledPlot(area image.Rectangle, gutter int, x, y plotdata.Scale) Plot {
	margin, inside := SplitLeft(area, gutter)
	p := Plot{s, inside, x, y}
	if inside.Empty() || gutter == 0 {
		return p
	}
	labels, axis := SplitRight(margin, 1)
	labels, _ = SplitRight(labels, 1)
	for row := range axis.Dy() {
		s.set(Row(axis, row).Min, s.pick('│', '|'), Style{Fore: Rule})
	}
	var ticks []plotdata.Tick
	p.Y, ticks = verticalTicks(y, inside.Dy())
	for _, tick := range ticks {
		if at, ok := p.Cell(plotdata.Point{X: x.Min, Y: tick.Value}); ok {
			s.set(image.Pt(axis.Min.X, at.Y), s.pick('┤', '+'), Style{Fore: Rule})
			s.PrintRight(Row(labels, at.Y-labels.Min.Y), In(Muted, tick.Label))
		}
	}
	return p
}

// column returns the column of x, clamped to just outside the plot.
func (p Plot) column(x float64) int {
	position := p.X.Fraction(x) * float64(p.Area.Dx())
	if math.IsNaN(position) {
		position = -1
	}
	return p.Area.Min.X + int(math.Floor(min(max(position, -1), float64(p.Area.Dx()))))
}

// Cell returns the cell that shows a point, if it is within the plot.
func (p Plot) Cell(point plotdata.Point) (image.Point, bool) {
	at, ok := p.dot(point)
	return p.Area.Min.Add(image.Pt(at.X/2, at.Y/4)), ok
}

// dot returns the braille dot that shows a point, counted from the top left of the plot.
func (p Plot) dot(point plotdata.Point) (image.Point, bool) {
	if !p.X.Contains(point.X) || !p.Y.Contains(point.Y) || p.Area.Empty() {
		return image.Point{}, false
	}
	return dotIn(p.Area, plotdata.Point{X: p.X.Fraction(point.X), Y: p.Y.Fraction(point.Y)}), true
}

// dotIn returns the braille dot at the given fractions of an area's width and height.
func dotIn(area image.Rectangle, fraction plotdata.Point) image.Point {
	index := func(fraction float64, count int) int { return min(max(int(fraction*float64(count)), 0), count-1) }
	return image.Pt(index(fraction.X, 2*area.Dx()), index(1-fraction.Y, 4*area.Dy()))
}

// Value returns the point at the middle of a cell.
func (p Plot) Value(cell image.Point) plotdata.Point {
	cell = cell.Sub(p.Area.Min)
	return plotdata.Point{
		X: p.X.At((float64(cell.X) + 0.5) / float64(p.Area.Dx())),
		Y: p.Y.At(1 - (float64(cell.Y)+0.5)/float64(p.Area.Dy())),
	}
}

// draw puts a glyph in a cell, on whichever band lies there.
func (p Plot) draw(at image.Point, glyph rune, colour Colour) {
	band := p.screen.at(at).band
	if colour == Default && band != Default {
		colour = OnBand
	}
	p.screen.set(at, glyph, Style{Fore: colour, Back: band})
}

// Marker is a symbol for a point.
type Marker struct{ Glyph, ASCII rune }

// Markers with a meaning of their own.
var (
	Hollow   = Marker{'○', '?'}
	Crossed  = Marker{'×', 'x'}
	Selected = Marker{'◉', '@'}
	Diamond  = Marker{'◆', 'X'}
	Drop     = Marker{'▼', 'V'}
	Rise     = Marker{'▲', 'A'}
	Missed   = Marker{'○', '!'}
)

// GroupMarker returns the marker of the nth group, so that groups differ without colour.
func GroupMarker(n int) Marker {
	return []Marker{{'●', 'o'}, {'▲', 'A'}, {'■', '#'}, {'▼', 'V'}, {'✚', '+'}, {'★', '%'}}[n%6]
}

func (s *Screen) symbol(m Marker) rune { return s.pick(m.Glyph, m.ASCII) }

// Symbol returns a marker as text, for a legend.
func (s *Screen) Symbol(m Marker, colour Colour) Span {
	return In(colour, string(s.symbol(m)))
}

// Mark draws a marker at a point. One above or below the plot becomes an arrow at that edge.
func (p Plot) Mark(point plotdata.Point, m Marker, colour Colour) {
	if math.IsNaN(point.Y) {
		return
	}
	inside := plotdata.Point{X: point.X, Y: min(max(point.Y, p.Y.Min), p.Y.Max)}
	if point.Y > p.Y.Max {
		m = Marker{'↑', '^'}
	} else if point.Y < p.Y.Min {
		m = Marker{'↓', 'v'}
	}
	if at, ok := p.Cell(inside); ok {
		p.draw(at, p.screen.symbol(m), colour)
	}
}

// Dot draws the smallest mark at a point, for one of a crowd.
func (p Plot) Dot(point plotdata.Point, colour Colour) {
	if dot, ok := p.dot(point); ok {
		p.stipple(dot, Pen{Colour: colour, ASCII: ','})
	}
}

// Highlight draws a marker that stands out from all others.
func (p Plot) Highlight(point plotdata.Point) {
	if at, ok := p.Cell(point); ok {
		p.screen.set(at, p.screen.symbol(Selected), Style{Bold: true, Reverse: true})
	}
}

// Cursor draws a vertical line at x, leaving the edges of bands as they are.
func (p Plot) Cursor(x float64, colour Colour) {
	at, ok := p.Cell(plotdata.Point{X: x, Y: p.Y.Max})
	for ; ok && at.Y < p.Area.Max.Y; at.Y++ {
		if !isBandEdge(p.screen.at(at).glyph) {
			p.draw(at, p.screen.pick('┊', '|'), colour)
		}
	}
}

// Flag marks x at the top of the plot, with a label beside it if that hides nothing.
func (p Plot) Flag(x float64, m Marker, colour Colour, label string) {
	at, ok := p.Cell(plotdata.Point{X: x, Y: p.Y.Max})
	if !ok {
		return
	}
	p.draw(at, p.screen.symbol(m), colour)
	room := image.Rect(at.X+1, at.Y, at.X+2+len(label), at.Y+1)
	if room.In(p.Area) && p.screen.blank(room) {
		p.screen.Print(room, In(colour, label))
	}
}

// Remark writes text in the first corner of the plot where it hides nothing, if there is one.
func (p Plot) Remark(span Span) {
	width := p.screen.Width(span)
	for _, row := range []image.Rectangle{Row(p.Area, 0), Row(p.Area, p.Area.Dy()-1)} {
		_, row = SplitLeft(row, 1)
		left, _ := SplitLeft(row, width)
		_, right := SplitRight(row, width)
		for _, corner := range []image.Rectangle{left, right} {
			if corner.Dx() == width && p.screen.blank(corner) {
				p.screen.Print(corner, span)
				return
			}
		}
	}
}

// blank reports whether a stretch of a row holds nothing but the cursor.
func (s *Screen) blank(row image.Rectangle) bool {
	for at := row.Min; at.X < row.Max.X; at.X++ {
		if c := s.at(at); c.style.Back != Default || (c.glyph != ' ' && c.glyph != s.pick('┊', '|')) {
			return false
		}
	}
	return true
}
