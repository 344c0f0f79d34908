package chart

import (
	"image"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/credible/credible/plotdata"
)

// Layers of a band, from the outside in.
var (
	layerColours = [3]Colour{Default, ObservationBand, LatentBand}
	layerShades  = [3]Marker{{' ', ' '}, {'░', '.'}, {'▒', ':'}}
)

// Swatch returns a sample of a band for a legend.
func (s *Screen) Swatch(band Colour) Span {
	if s.Coloured() {
		return Span{"  ", Style{Back: band}}
	}
	shade := layerShades[1]
	if band == LatentBand {
		shade = layerShades[2]
	}
	glyph := string(s.pick(shade.Glyph, shade.ASCII))
	return Plain(glyph + glyph)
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
		if inner != outer && p.rows(inner) < 1 && p.rows(outer) < 2 { // thickened, it would pass for the outer band
			inner = plotdata.Span()
		}
		p.fillColumn(column, p.ribbon(outer), p.ribbon(inner))
	}
}

// Shades reports whether an interval is thick enough to be drawn as a band.
func (p Plot) Shades(interval plotdata.Range) bool { return p.rows(interval) >= 0.4 }

func (p Plot) rows(interval plotdata.Range) float64 {
	return interval.Width() / p.Y.Width() * float64(p.Area.Dy())
}

// ribbon keeps a thin band in one piece. The line along its middle takes a whole
// cell, so the band must too, or else be left out.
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

func (p Plot) fillColumn(column int, outer, inner plotdata.Range) {
	if column < p.Area.Min.X || column >= p.Area.Max.X {
		return
	}
	height := float64(8 * p.Area.Dy())
	eighths := func(y float64) int { return int(math.Round(min(max(p.Y.Fraction(y), 0), 1) * height)) }
	edges := [4]int{eighths(outer.Min), eighths(outer.Max), eighths(inner.Min), eighths(inner.Max)}
	for row := min(edges[0], edges[2]) / 8; 8*row < max(edges[1], edges[3]); row++ {
		var layers [8]int // from the bottom of the cell
		for i := range layers {
			if level := 8*row + i; level >= edges[2] && level < edges[3] {
				layers[i] = 2
			} else if level >= edges[0] && level < edges[1] {
				layers[i] = 1
			}
		}
		p.screen.paint(image.Pt(column, p.Area.Max.Y-1-row), layers)
	}
}

// paint shows eight layers in a cell, which can hold only two colours.
func (s *Screen) paint(at image.Point, layers [8]int) {
	var upTo [9][3]int // how much of each layer lies below each height
	for i, layer := range layers {
		upTo[i+1] = upTo[i]
		upTo[i+1][layer]++
	}
	// best returns the layer that best stands for some eighths, and what that
	// costs. Misplacing the outline is worse than misplacing the edge inside it,
	// and the outer band is the easier one to lose.
	best := func(from, to int) (layer, cost int) {
		none, outer, inner := upTo[to][0]-upTo[from][0], upTo[to][1]-upTo[from][1], upTo[to][2]-upTo[from][2]
		costs := []int{3*outer + 4*inner, 3*none + inner, 4*none + 2*outer}
		cost = slices.Min(costs)
		return slices.Index(costs, cost), cost
	}
	most, cost := best(0, 8)
	c := s.at(at)
	*c = cell{' ', Style{Back: layerColours[most]}, layerColours[most]}
	if !s.Coloured() {
		if most == 0 && upTo[8][0] <= 6 { // a shade is faint enough to err on the wide side
			most = 1
		}
		*c = cell{glyph: s.pick(layerShades[most].Glyph, layerShades[most].ASCII)}
		return
	}
	for split := 1; split < 8 && cost > 0 && !s.theme.ASCII; split++ {
		below, costBelow := best(0, split)
		above, costAbove := best(split, 8)
		if costBelow+costAbove >= cost {
			continue
		}
		cost, c.glyph = costBelow+costAbove, runes.LowerBlockElementFromFloat64(float64(split)/8)
		c.style = Style{Fore: layerColours[below], Back: layerColours[above]}
		if below == 0 { // only reverse video can put the terminal's background in a glyph
			c.style = Style{Fore: layerColours[above], Reverse: true}
		}
	}
}
