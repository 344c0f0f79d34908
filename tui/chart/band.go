package chart

import (
	"image"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/credible/credible/plotdata"
)

// layer is what covers a place in a plot.
type layer uint8

const (
	noBand layer = iota
	outerBand
	innerBand
)

var (
	layerColours = [...]Colour{noBand: Default, outerBand: ObservationBand, innerBand: LatentBand}
	layerShades  = [...]Marker{noBand: {' ', ' '}, outerBand: {'░', '.'}, innerBand: {'▒', ':'}}
)

// Swatch returns a sample of a band for a legend.
func (s *Screen) Swatch(band Colour) Span {
	if s.Coloured() {
		return Span{"  ", Style{Back: band}}
	}
	shade := s.symbol(layerShades[slices.Index(layerColours[:], band)])
	return Plain(string([]rune{shade, shade}))
}

func isBandEdge(glyph rune) bool { return runes.IsLowerBlockElement(glyph) && glyph != runes.Null }

// Bands fills each latent interval inside its observation interval. Where a
// column has several, it shows their envelope.
func (p Plot) Bands(bands []plotdata.Band) {
	for from := 0; from < len(bands); {
		column := p.column(bands[from].X)
		outer, inner := plotdata.Span(), plotdata.Span()
		for ; from < len(bands) && p.column(bands[from].X) == column; from++ {
			b := bands[from]
			outer = outer.Include(b.Observation.Interval.Min, b.Observation.Interval.Max)
			inner = inner.Include(b.Latent.Interval.Min, b.Latent.Interval.Max)
		}
		if inner != outer && p.rows(inner) < 1 && p.rows(outer) < 2 { // once widened, the inner band would hide the outer
			inner = plotdata.Span()
		}
		p.fillColumn(column, p.ribbon(outer), p.ribbon(inner))
	}
}

// Shades reports whether an interval is thick enough to be drawn as a band.
func (p Plot) Shades(interval plotdata.Range) bool { return p.rows(interval) >= 0.4 }

func (p Plot) rows(interval plotdata.Range) float64 {
	return p.Y.Share(interval) * float64(p.Area.Dy())
}

// ribbon widens an interval to cover the whole cell at its middle, where the mean is drawn, so that a thin band
// stays in one piece. It returns an empty range if the interval is too thin to shade.
func (p Plot) ribbon(interval plotdata.Range) plotdata.Range {
	rows := float64(p.Area.Dy())
	if !p.Shades(interval) {
		return plotdata.Span()
	}
	row := math.Floor(p.Y.Fraction(interval.At(0.5)) * rows)
	return interval.Include(p.Y.At(row/rows), p.Y.At((row+1)/rows))
}

// Regions shades two nested convex outlines, as the two bands are shaded.
func (p Plot) Regions(outer, inner []plotdata.Point) {
	for i, x := range p.X.Centres(p.Area.Dx()) {
		p.fillColumn(p.Area.Min.X+i, section(outer, x), section(inner, x))
	}
}

// section returns where a vertical line lies inside a convex outline.
func section(outline []plotdata.Point, x float64) plotdata.Range {
	inside := plotdata.Span()
	for i := 1; i < len(outline); i++ {
		if a, b := outline[i-1], outline[i]; (a.X < x) != (b.X < x) {
			inside = inside.Include(a.Y + (b.Y-a.Y)*(x-a.X)/(b.X-a.X))
		}
	}
	return inside
}

// bars fills from the bottom of the plot up to each point, as one of the bands is filled.
func (p Plot) bars(points []plotdata.Point, band Colour) {
	for _, point := range points {
		outer, inner := plotdata.Span(p.Y.Min, point.Y), plotdata.Span()
		if band == LatentBand {
			inner = outer
		}
		p.fillColumn(p.column(point.X), outer, inner)
	}
}

// fillColumn shades two nested intervals in a column, to the nearest eighth of a row.
func (p Plot) fillColumn(column int, outer, inner plotdata.Range) {
	if column < p.Area.Min.X || column >= p.Area.Max.X {
		return
	}
	height := float64(8 * p.Area.Dy())
	eighths := func(y float64) int { return int(math.Round(min(max(p.Y.Fraction(y), 0), 1) * height)) }
	outerFrom, outerTo := eighths(outer.Min), eighths(outer.Max)
	innerFrom, innerTo := eighths(inner.Min), eighths(inner.Max)
	for row := min(outerFrom, innerFrom) / 8; 8*row < max(outerTo, innerTo); row++ {
		var layers [8]layer // from the bottom of the cell
		for i := range layers {
			if level := 8*row + i; level >= innerFrom && level < innerTo {
				layers[i] = innerBand
			} else if level >= outerFrom && level < outerTo {
				layers[i] = outerBand
			}
		}
		p.screen.paint(image.Pt(column, p.Area.Max.Y-1-row), layers)
	}
}

// mismatch is the cost of showing an eighth of a cell in the wrong layer, indexed by the true layer and then the shown.
// Moving a band's outline costs more than moving the edge inside it, and the outer band is the easier one to lose.
var mismatch = [3][3]int{noBand: {0, 3, 4}, outerBand: {3, 0, 2}, innerBand: {4, 1, 0}}

// closest returns the one layer that best stands for some eighths of a cell, and the cost of showing it for them all.
func closest(eighths []layer) (best layer, cost int) {
	var none, outer, inner int
	for _, l := range eighths {
		none, outer, inner = none+mismatch[l][noBand], outer+mismatch[l][outerBand], inner+mismatch[l][innerBand]
	}
	cost = min(none, outer, inner)
	return layer(slices.Index([]int{none, outer, inner}, cost)), cost
}

// paint shows eight layers in a cell, which can hold only two colours.
func (s *Screen) paint(at image.Point, layers [8]layer) {
	most, cost := closest(layers[:])
	c := s.at(at)
	if !s.Coloured() {
		if most == noBand && cost > mismatch[innerBand][noBand] { // two eighths are enough for the faint shade
			most = outerBand
		}
		*c = cell{glyph: s.symbol(layerShades[most])}
		return
	}
	*c = cell{' ', Style{Back: layerColours[most]}, layerColours[most]}
	for split := 1; split < 8 && cost > 0 && !s.theme.ASCII; split++ {
		below, costBelow := closest(layers[:split])
		above, costAbove := closest(layers[split:])
		if costBelow+costAbove >= cost {
			continue
		}
		cost = costBelow + costAbove
		c.glyph = runes.LowerBlockElementFromFloat64(float64(split) / 8)
		c.style = Style{Fore: layerColours[below], Back: layerColours[above]}
		if below == noBand { // only reverse video can draw a glyph in the terminal's background colour
			c.style = Style{Fore: layerColours[above], Reverse: true}
		}
	}
}
