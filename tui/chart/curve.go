package chart

import (
	"image"
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas/graph"
	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/credible/credible/plotdata"
)

// Pen is how a curve is drawn.
type Pen struct {
	Colour Colour
	ASCII  rune // in place of braille
	// Gap is how many columns of dots are left out after each that is drawn.
	Gap int
	// Quiet leaves unmarked the places where the curve is outside the plot.
	Quiet bool
}

// Stroke returns a sample of a pen for a legend.
func (s *Screen) Stroke(pen Pen) Span {
	switch {
	case s.theme.ASCII:
		return In(pen.Colour, string([]rune{pen.ASCII, pen.ASCII}))
	case pen.Gap > 0:
		return In(pen.Colour, "⠂⠂")
	default:
		return In(pen.Colour, "⠒⠒")
	}
}

// brailleDots holds the pattern of each dot of a cell, by row and column.
var brailleDots = [4][2]rune{{'⠁', '⠈'}, {'⠂', '⠐'}, {'⠄', '⠠'}, {'⡀', '⢀'}}

// stipple adds a dot to its cell, keeping the dots of the same colour. A graph.BrailleGrid would visit every dot of
// the plot for each curve, which at 240×60 takes 0.29 ms against under 0.04 ms (BenchmarkCanvas).
func (p Plot) stipple(dot image.Point, pen Pen) {
	at := p.Area.Min.Add(image.Pt(dot.X/2, dot.Y/4))
	glyph := brailleDots[dot.Y%4][dot.X%2]
	if existing := p.screen.at(at); runes.IsBraillePattern(existing.glyph) && p.screen.sameInk(existing, pen) {
		glyph = runes.CombineBraillePatterns(existing.glyph, glyph)
	}
	p.draw(at, p.screen.pick(glyph, pen.ASCII), pen.Colour)
}

// sameInk reports whether a cell is already in the colour that a pen would give it.
func (s *Screen) sameInk(c *cell, pen Pen) bool {
	return c.style.Fore == pen.Colour || (pen.Colour == Default && c.style.Fore == OnBand)
}

// Curve joins points with lines, leaving gaps at NaN, and reports whether any of it shows.
func (p Plot) Curve(points []plotdata.Point, pen Pen) (shows bool) {
	if p.Area.Empty() {
		return false
	}
	fraction := func(point plotdata.Point) plotdata.Point {
		const far = 1e9 // keeps the arithmetic of clipping finite
		return plotdata.Point{X: min(max(p.X.Fraction(point.X), -far), far), Y: min(max(p.Y.Fraction(point.Y), -far), far)}
	}
	for i := 1; i < len(points); i++ {
		from, to, visible := clip(fraction(points[i-1]), fraction(points[i]))
		if !visible {
			continue
		}
		shows = true
		for _, dot := range graph.GetLinePoints(p.dotAt(from), p.dotAt(to)) {
			if dot.X%(pen.Gap+1) == 0 {
				p.stipple(dot, pen)
			}
		}
	}
	if !pen.Quiet {
		p.markExits(points, pen.Colour)
	}
	return shows
}

// markExits puts arrows at the edge where a curve leaves the plot, and along the stretch that it is away.
func (p Plot) markExits(points []plotdata.Point, colour Colour) {
	const spacing = 10
	last := math.MinInt / 2
	for i, point := range points {
		returns := i+1 < len(points) && p.Y.Contains(points[i+1].Y)
		column := p.column(point.X)
		if p.Y.Contains(point.Y) {
			last = math.MinInt / 2
		} else if returns || column >= last+spacing {
			p.Mark(point, Marker{}, colour)
			last = column
		}
	}
}

// clip cuts a segment to the unit square (Liang and Barsky). A far or NaN end
// would otherwise make the line algorithm allocate without bound.
func clip(a, b plotdata.Point) (from, to plotdata.Point, visible bool) {
	enter, leave := 0.0, 1.0
	for _, axis := range [2][2]float64{{a.X, b.X - a.X}, {a.Y, b.Y - a.Y}} {
		start, change := axis[0], axis[1]
		if change != 0 {
			atZero, atOne := -start/change, (1-start)/change
			enter, leave = max(enter, min(atZero, atOne)), min(leave, max(atZero, atOne))
		} else if start < 0 || start > 1 {
			return from, to, false
		}
	}
	at := func(t float64) plotdata.Point { return plotdata.Point{X: a.X + t*(b.X-a.X), Y: a.Y + t*(b.Y-a.Y)} }
	return at(enter), at(leave), enter <= leave
}

// Speck is one point of a scatter.
type Speck struct {
	plotdata.Point
	Group int
}

// Crowded reports whether so many points are better shown as density than as markers.
func (p Plot) Crowded(count int) bool { return count > max(60, p.Area.Dx()*p.Area.Dy()/12) }

// Scatter draws points as markers or, if they are crowded, as density: each cell
// gets dots in proportion to its points, and at least one if it has any.
func (p Plot) Scatter(specks []Speck) {
	if !p.Crowded(len(specks)) {
		for _, speck := range specks {
			p.Mark(speck.Point, GroupMarker(speck.Group), Group(speck.Group))
		}
		return
	}
	type tally struct{ points, drawn int32 }
	tallies, dots := make([]tally, max(p.Area.Dx()*p.Area.Dy(), 0)), make([]image.Point, len(specks))
	of := func(dot image.Point) *tally { return &tallies[dot.Y/4*p.Area.Dx()+dot.X/2] }
	const mostDots = 8
	fullest := int32(mostDots)
	for i, speck := range specks {
		dot, inside := p.dot(speck.Point)
		if inside {
			of(dot).points++
			fullest = max(fullest, of(dot).points)
		} else {
			dot.X = -1
			p.Mark(speck.Point, Marker{}, Group(speck.Group))
		}
		dots[i] = dot
	}
	for i, dot := range dots {
		if dot.X < 0 {
			continue
		}
		if t := of(dot); t.drawn*fullest < mostDots*t.points {
			t.drawn++
			ascii := []rune(",;%@")[(4*t.points-1)/fullest]
			p.stipple(dot, Pen{Colour: Group(specks[i].Group), ASCII: ascii})
		}
	}
}
