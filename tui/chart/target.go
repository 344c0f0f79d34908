package chart

import (
	"image"

	"github.com/credible/credible/plotdata"
)

// The strokes of a target: its line, the ranges along it, and where the curve crosses it.
var (
	TargetLine  = Marker{'╌', '-'}
	WideRange   = Marker{'─', '~'}
	NarrowRange = Marker{'━', '='}
	Crossing    = Marker{'◈', 'X'}
)

// Level draws a horizontal line at y, with a label at its left. One above or below the plot is only an arrow and its label.
func (p Plot) Level(y float64, colour Colour, label string) {
	left := plotdata.Point{X: p.X.Min, Y: min(max(y, p.Y.Min), p.Y.Max)}
	at, ok := p.Cell(left)
	if !ok {
		return
	}
	p.Stretch(p.X.Range, y, TargetLine, colour)
	p.Mark(plotdata.Point{X: left.X, Y: y}, TargetLine, colour)
	room := image.Rect(at.X+1, at.Y, at.X+p.Area.Dx()/2, at.Y+1)
	if words := In(colour, " "+label+" "); p.screen.Width(words) <= room.Dx() {
		p.screen.Print(room, words)
	}
}

// Stretch draws a stroke at y along as much of a range as is within the plot. Its ends may be infinite.
func (p Plot) Stretch(x plotdata.Range, y float64, stroke Marker, colour Colour) {
	from, starts := p.Cell(plotdata.Point{X: max(x.Min, p.X.Min), Y: y})
	to, ends := p.Cell(plotdata.Point{X: min(x.Max, p.X.Max), Y: y})
	for at := from; starts && ends && at.X <= to.X; at.X++ {
		p.draw(at, p.screen.symbol(stroke), colour)
	}
}

// Plumb draws a line from a point down to the axis, with a label at its foot if that hides nothing.
func (p Plot) Plumb(point plotdata.Point, colour Colour, label string) {
	at, ok := p.Cell(point)
	if !ok {
		return
	}
	for at.Y++; at.Y < p.Area.Max.Y; at.Y++ {
		p.draw(at, p.screen.pick('╎', ':'), colour)
	}
	width, foot := p.screen.Width(Plain(label)), p.Area.Max.Y-1
	for _, start := range []int{at.X + 2, at.X - 1 - width} {
		if room := image.Rect(start, foot, start+width, foot+1); room.In(p.Area) && p.screen.blank(room) {
			p.screen.Print(room, In(colour, label))
			return
		}
	}
}
