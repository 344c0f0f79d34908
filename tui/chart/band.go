package chart

import (
	"image"
	"math"
	"slices"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/credible/credible/plotdata"
)

// shades stand for the whole depths without colour.
var shades = [...]Marker{{' ', ' '}, {'░', '.'}, {'▒', ':'}}

// Swatch returns a sample of a band for a legend.
func (s *Screen) Swatch(band Colour) Span {
	if s.Coloured() {
		return Span{"  ", Style{Back: band}}
	}
	shade := s.symbol(shades[slices.Index([]Colour{Default, ObservationBand, LatentBand}, band)])
	return Plain(string([]rune{shade, shade}))
}

func isBandEdge(glyph rune) bool { return runes.IsLowerBlockElement(glyph) && glyph != runes.Null }

// nest is two intervals, one inside the other, in rows from the bottom of a plot. Either may be empty.
type nest struct{ outer, inner plotdata.Range }

// Bands fills each latent interval inside its observation interval. Where a
// column has several, it shows their envelope.
func (p Plot) Bands(bands []plotdata.Band) {
	var columns []int
	var nests []nest
	for from := 0; from < len(bands); {
		column := p.column(bands[from].X)
		outer, inner := plotdata.Span(), plotdata.Span()
		for ; from < len(bands) && p.column(bands[from].X) == column; from++ {
			b := bands[from]
			outer = outer.Include(b.Observation.Interval.Min, b.Observation.Interval.Max)
			inner = inner.Include(b.Latent.Interval.Min, b.Latent.Interval.Max)
		}
		if p.Shades(outer) {
			columns = append(columns, column)
			nests = append(nests, nest{thicken(p.inRows(outer)), thicken(p.inRows(inner))})
		}
	}
	for i, column := range columns {
		left, right := nests[i], nests[i]
		if i > 0 && columns[i-1] == column-1 {
			left = left.towards(nests[i-1])
		}
		if i+1 < len(columns) && columns[i+1] == column+1 {
			right = right.towards(nests[i+1])
		}
		if p.screen.theme.blends() {
			p.fillColumn(column, left, nests[i], right)
		} else {
			p.fillColumn(column, nests[i])
		}
		p.keepLatent(column, nests[i])
	}
}

// Shades reports whether an interval is thick enough to be drawn as a band.
func (p Plot) Shades(interval plotdata.Range) bool {
	rows := p.Y.Share(interval) * float64(p.Area.Dy())
	return rows >= 0.4 || (p.screen != nil && p.screen.theme.blends() && rows >= 0.05)
}

// inRows measures an interval in rows from the bottom of the plot.
func (p Plot) inRows(interval plotdata.Range) plotdata.Range {
	const far = 1e6 // keeps the arithmetic finite
	rows := func(y float64) float64 { return min(max(p.Y.Fraction(y), -far), far) * float64(p.Area.Dy()) }
	if interval.Min <= interval.Max {
		return plotdata.Span(rows(interval.Min), rows(interval.Max))
	}
	return plotdata.Span()
}

// thicken widens an interval of under half a row, so that it fades more slowly than it thins.
func thicken(rows plotdata.Range) plotdata.Range {
	if width := rows.Width(); width > 0 && width < 0.5 {
		return rows.Zoom(rows.At(0.5), math.Sqrt(0.5/width))
	}
	return rows
}

// towards returns the intervals a third of the way to those of the next column.
func (n nest) towards(next nest) nest {
	third := func(a, b plotdata.Range) plotdata.Range {
		if a.Min > a.Max || b.Min > b.Max {
			return a
		}
		return plotdata.Range{Min: (2*a.Min + b.Min) / 3, Max: (2*a.Max + b.Max) / 3}
	}
	return nest{third(n.outer, next.outer), third(n.inner, next.inner)}
}

// keepLatent tints the cell in the middle of a thin inner interval, where the mean is drawn, so that no column lacks it.
func (p Plot) keepLatent(column int, n nest) {
	if n.inner.Min > n.inner.Max {
		return
	}
	row := int(math.Floor(n.inner.At(0.5)))
	at := image.Pt(column, p.Area.Max.Y-1-row)
	theme := p.screen.theme
	least := theme.faintestLatent()
	if theme.blends() {
		least *= min(n.outer.Width()/1.2, 1) // a thinner band fades as a whole
	}
	if at.In(p.Area) && n.depth(float64(row), 1) < least {
		p.screen.fill(at, least)
	}
}

// depth returns the mean depth of a stretch of a column.
func (n nest) depth(from, height float64) depth {
	share := func(r plotdata.Range) float64 { return max(min(r.Max, from+height)-max(r.Min, from), 0) / height }
	inner := share(n.inner)
	return max(share(n.outer), inner) + inner
}

// Regions shades two nested convex outlines, as the two bands are shaded.
func (p Plot) Regions(outer, inner []plotdata.Point) {
	for i, x := range p.X.Centres(p.Area.Dx()) {
		p.fillColumn(p.Area.Min.X+i, nest{p.inRows(section(outer, x)), p.inRows(section(inner, x))})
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
		p.fillColumn(p.column(point.X), nest{p.inRows(outer), p.inRows(inner)})
	}
}

// fillColumn shades a column with the mean of some cuts through it.
func (p Plot) fillColumn(column int, cuts ...nest) {
	some, all := cuts[0], cuts[0] // what some of the cuts cover, and what all do
	for _, n := range cuts[1:] {
		some = nest{hull(some.outer, n.outer), hull(some.inner, n.inner)}
		all = nest{overlap(all.outer, n.outer), overlap(all.inner, n.inner)}
	}
	reach := hull(some.outer, some.inner)
	if column < p.Area.Min.X || column >= p.Area.Max.X {
		return
	}
	for row := math.Floor(max(reach.Min, 0)); row < min(reach.Max, float64(p.Area.Dy())); row++ {
		at := image.Pt(column, p.Area.Max.Y-1-int(row))
		switch {
		case row >= all.inner.Min && row+1 <= all.inner.Max:
			p.screen.fill(at, 2)
		case row >= all.outer.Min && row+1 <= all.outer.Max && (row >= some.inner.Max || row+1 <= some.inner.Min):
			p.screen.fill(at, 1)
		default:
			p.screen.paint(at, slice(row, cuts))
		}
	}
}

func hull(a, b plotdata.Range) plotdata.Range {
	return plotdata.Range{Min: min(a.Min, b.Min), Max: max(a.Max, b.Max)}
}

func overlap(a, b plotdata.Range) plotdata.Range {
	return plotdata.Range{Min: max(a.Min, b.Min), Max: min(a.Max, b.Max)}
}

// slice returns the mean depth of the cuts in each eighth of a row, from the bottom up.
func slice(row float64, cuts []nest) (eighths [8]depth) {
	for i := range eighths {
		for _, n := range cuts {
			eighths[i] += n.depth(row+float64(i)/8, 1.0/8) / float64(len(cuts))
		}
	}
	return eighths
}

// fill shades a whole cell.
func (s *Screen) fill(at image.Point, d depth) {
	if s.Coloured() {
		tint := s.theme.tint(d)
		*s.at(at) = cell{glyph: ' ', style: Style{Back: tint}, band: tint}
	} else {
		*s.at(at) = cell{glyph: s.symbol(shades[int(math.Round(d))])}
	}
}

// paint shows the eight slices of a cell, from the bottom up, as the block whose two colours fit them best.
func (s *Screen) paint(at image.Point, eighths [8]depth) {
	var total depth
	for _, d := range eighths {
		total += d
	}
	mean := total / 8
	if !s.Coloured() && mean > 0.2 { // two eighths are enough for the faint shade
		mean = max(mean, 1)
	}
	if !s.Coloured() && max(slices.Min(eighths[:4]), slices.Min(eighths[4:])) > 1.5 { // half of it is in the inner band
		mean = 2
	}
	s.fill(at, mean)
	if !s.Coloured() || s.theme.ASCII || slices.Min(eighths[:]) == slices.Max(eighths[:]) {
		return
	}
	// fit is how much of the squared error goes when some slices are shown in one colour.
	fit := func(sum depth, count int) float64 {
		shown := s.theme.nearest(sum / float64(count))
		return shown * (2*sum - shown*float64(count))
	}
	c, best := s.at(at), fit(total, 8)
	var sum depth
	for split := 1; split < 8; split++ {
		sum += eighths[split-1]
		both := fit(sum, split) + fit(total-sum, 8-split)
		if both <= best+1e-9 {
			continue
		}
		best = both
		below, above := s.theme.tint(sum/float64(split)), s.theme.tint((total-sum)/float64(8-split))
		c.glyph = runes.LowerBlockElementFromFloat64(float64(split) / 8)
		c.style = Style{Fore: below, Back: above}
		if below == Default { // only reverse video can draw a glyph in the terminal's background colour
			c.style = Style{Fore: above, Reverse: true}
		}
	}
}
