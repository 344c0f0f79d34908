package chart

import (
	"image"
	"math"

	"github.com/NimbleMarkets/ntcharts/canvas/runes"

	"github.com/credible/credible/plotdata"
)

// Speck is one point of a scatter.
type Speck struct {
	plotdata.Point
	Group int
}

// Crowded reports whether so many points are better shown as dots than as markers.
func (p Plot) Crowded(count int) bool { return count > max(60, p.Area.Dx()*p.Area.Dy()/12) }

// fine reports whether so many points are drawn as dots. Where colour tells them from the mean,
// that begins once markers would fill most of the columns.
func (p Plot) fine(count int) bool {
	if p.Area.Empty() {
		return false
	}
	return p.Crowded(count) || (p.screen.Coloured() && !p.screen.theme.ASCII && count > max(40, p.Area.Dx()*3/4))
}

// ScatterMarker returns what Scatter draws for a group when there are so many points in all, for a legend.
func (p Plot) ScatterMarker(count, group int) Marker {
	if p.fine(count) {
		return Marker{'⠵', ','}
	}
	return GroupMarker(group)
}

// Scatter draws a few points as markers, and many as dots. Very many become density: a cell
// gets dots by the square root of its share of the fullest cell's points, and at least one if it has any.
// Dots leave a mean that is already drawn in view.
func (p Plot) Scatter(specks []Speck) {
	if !p.fine(len(specks)) {
		for _, speck := range specks {
			p.Mark(speck.Point, GroupMarker(speck.Group), Group(speck.Group))
		}
		return
	}
	const mostDots = 8
	heaps, fullest := p.heap(specks), int32(mostDots)
	crowded := p.Crowded(len(specks))
	beside := make([]bool, p.Area.Dx()) // whether a column has points in a cell without a mean
	for i := range heaps {
		fullest = max(fullest, heaps[i].points)
		if heaps[i].points > 0 && !p.screen.at(p.nthCell(i)).mean {
			beside[i%p.Area.Dx()] = true
		}
	}
	for i := range heaps {
		h := &heaps[i]
		if h.points == 0 {
			continue
		}
		at, column := p.nthCell(i), i%p.Area.Dx()
		pattern := h.pattern(int(math.Ceil(mostDots * math.Sqrt(float64(h.points)/float64(fullest)))))
		// A mean keeps every third column, and the main one also keeps those where the crowd shows beside it.
		c := p.screen.at(at)
		keeps := c.mean && (column%3 == 1 || (crowded && beside[column] && p.screen.sameInk(c, Pen{})))
		if !keeps {
			p.draw(at, p.screen.pick(pattern, []rune(",;%@")[(4*h.points-1)/fullest]), Group(h.group))
		} else if !crowded && runes.IsBraillePattern(c.glyph) {
			c.glyph |= pattern
		}
	}
	for _, speck := range specks {
		if !p.Y.Contains(speck.Y) {
			p.Mark(speck.Point, Marker{}, Group(speck.Group))
		}
	}
}

// nthCell counts the plot's cells row by row.
func (p Plot) nthCell(n int) image.Point {
	return p.Area.Min.Add(image.Pt(n%p.Area.Dx(), n/p.Area.Dx()))
}

// heap is the points in one cell.
type heap struct {
	points int32
	atDot  [8]int32 // row by row
	group  int      // that of most of the points, if any has most
	lead   int32    // the group's lead in Boyer and Moore's vote
}

// heap sorts points into the plot's cells, row by row. The next call reuses their memory.
func (p Plot) heap(specks []Speck) []heap {
	heaps := append(p.screen.heaps[:0], make([]heap, p.Area.Dx()*p.Area.Dy())...)
	p.screen.heaps = heaps
	across, up := p.X.Fractions(), p.Y.Fractions()
	for _, speck := range specks {
		if !p.X.Contains(speck.X) || !p.Y.Contains(speck.Y) {
			continue
		}
		dot := dotIn(p.Area, plotdata.Point{X: across(speck.X), Y: up(speck.Y)})
		h := &heaps[dot.Y/4*p.Area.Dx()+dot.X/2]
		h.points++
		h.atDot[dot.Y%4*2+dot.X%2]++
		if h.lead == 0 {
			h.group = speck.Group
		}
		if h.group == speck.Group {
			h.lead++
		} else {
			h.lead--
		}
	}
	return heaps
}

// pattern returns up to most of the dots that hold points, the fullest first.
func (h heap) pattern(most int) (pattern rune) {
	for range most {
		fullest := 0
		for i, points := range h.atDot {
			if points > h.atDot[fullest] {
				fullest = i
			}
		}
		if h.atDot[fullest] == 0 {
			break
		}
		pattern |= brailleDots[fullest/2][fullest%2]
		h.atDot[fullest] = 0
	}
	return pattern
}
