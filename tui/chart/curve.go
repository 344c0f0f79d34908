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
	// Solid draws with strokes rather than dots, so that the curve cannot be taken for points.
	Solid bool
}

// Stroke returns a sample of a pen for a legend.
func (s *Screen) Stroke(pen Pen) Span {
	switch {
	case s.theme.ASCII:
		return In(pen.Colour, string([]rune{pen.ASCII, pen.ASCII}))
	case pen.Solid:
		return In(pen.Colour, "──")
	case pen.Gap > 0:
		return In(pen.Colour, "⠂⠂")
	default:
		return In(pen.Colour, "⠒⠒")
	}
}

// brailleDots holds the pattern of each dot of a cell, by row and column.
var brailleDots = [4][2]rune{{'⠁', '⠈'}, {'⠂', '⠐'}, {'⠄', '⠠'}, {'⡀', '⢀'}}

// stipple adds a dot to its cell. A graph.BrailleGrid would visit every dot of
// the plot for each curve, which at 240×60 takes 0.29 ms against under 0.04 ms (BenchmarkCanvas).
func (p Plot) stipple(dot image.Point, pen Pen) {
	p.addDots(p.cellOf(dot), brailleDots[dot.Y%4][dot.X%2], pen)
}

// cellOf returns the cell that holds a dot.
func (p Plot) cellOf(dot image.Point) image.Point { return p.Area.Min.Add(image.Pt(dot.X/2, dot.Y/4)) }

// addDots draws a braille pattern, keeping the cell's dots of the same colour. A cell has only one colour,
// so where the latent and observation curves meet it keeps the dots of both, in a colour between theirs.
func (p Plot) addDots(at image.Point, pattern rune, pen Pen) {
	existing := p.screen.at(at)
	if meets(existing.style.Fore, pen.Colour) && (runes.IsBraillePattern(existing.glyph) || p.screen.theme.ASCII) {
		existing.style.Fore = bothCurves
		pen = Pen{Colour: bothCurves, ASCII: '='}
	}
	if runes.IsBraillePattern(existing.glyph) && p.screen.sameInk(existing, pen) {
		pattern = runes.CombineBraillePatterns(existing.glyph, pattern)
	}
	p.draw(at, p.screen.pick(pattern, pen.ASCII), pen.Colour)
}

// meets reports whether adding one colour to another puts the latent and the observation curve in one cell.
func meets(existing, added Colour) bool {
	isCurve := func(c Colour) bool { return c == Latent || c == Observation }
	return isCurve(added) && existing != added && (isCurve(existing) || existing == bothCurves)
}

// stroke draws the part of a solid line that passes through a dot, given the whole line's run in dots.
func (p Plot) stroke(dot, run image.Point, pen Pen) {
	glyph := [...]rune{'⎺', '⎻', '⎼', '⎽'}[dot.Y%4]
	if run.Y > run.X {
		glyph = '╲'
	} else if -run.Y > run.X {
		glyph = '╱'
	}
	p.draw(p.cellOf(dot), p.screen.pick(glyph, pen.ASCII), pen.Colour)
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
	across, up := p.X.Fractions(), p.Y.Fractions()
	fraction := func(point plotdata.Point) plotdata.Point {
		const far = 1e9 // keeps the arithmetic of clipping finite
		return plotdata.Point{X: min(max(across(point.X), -far), far), Y: min(max(up(point.Y), -far), far)}
	}
	for i := 1; i < len(points); i++ {
		from, to, visible := clip(fraction(points[i-1]), fraction(points[i]))
		if !visible {
			continue
		}
		shows = true
		p.line(dotIn(p.Area, from), dotIn(p.Area, to), pen)
	}
	if !pen.Quiet {
		p.markExits(points, pen.Colour)
	}
	return shows
}

// line joins two dots.
func (p Plot) line(from, to image.Point, pen Pen) {
	if p.screen.theme.ASCII && pen.Gap == 1 { // too fine to show, except as breaks where the line is steep
		pen.Gap = 0
	}
	for _, dot := range graph.GetLinePoints(from, to) {
		switch {
		case pen.Solid:
			p.stroke(dot, to.Sub(from), pen)
		case dot.X%(pen.Gap+1) == 0:
			p.stipple(dot, pen)
		default:
			continue
		}
		p.screen.at(p.cellOf(dot)).mean = pen.Solid || pen.Colour == Default
	}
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
