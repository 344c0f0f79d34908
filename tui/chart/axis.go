package chart

import (
	"image"

	"github.com/credible/credible/plotdata"
)

// AxisRows is how many rows a horizontal axis takes.
const AxisRows = 2

// Axis draws a horizontal axis in the two rows below the plot. The marked range,
// if it is not empty, stands out.
func (p Plot) Axis(name string, ticker Ticker, marked plotdata.Range) {
	if p.Area.Empty() {
		return
	}
	s, y := p.screen, p.Area.Max.Y
	from, to := p.column(marked.Min), p.column(marked.Max)
	put := func(x int, light, heavy Marker) {
		if x >= from && x <= to {
			s.set(image.Pt(x, y), s.symbol(heavy), Style{Fore: Data})
		} else {
			s.set(image.Pt(x, y), s.symbol(light), Style{Fore: Rule})
		}
	}
	s.set(image.Pt(p.Area.Min.X-1, y), s.pick('╰', '+'), Style{Fore: Rule})
	for x := p.Area.Min.X; x < p.Area.Max.X; x++ {
		put(x, Marker{'─', '-'}, Marker{'━', '='})
	}
	labels := image.Rect(p.Area.Min.X-1, y+1, p.Area.Max.X, y+2)
	title := s.Shorten(Plain(name), labels.Dx()/2)
	free, own := SplitRight(labels, s.Width(title))
	if name != "" {
		free, _ = SplitRight(free, 1)
	}
	ticks := p.spacedTicks(ticker)
	placed := p.placeLabels(ticks, free)
	if len(placed) < min(len(ticks), 3) && name != "" { // the name makes way, and moves up into the axis
		placed = p.placeLabels(ticks, labels)
		title.Text = " " + title.Text
		_, own = SplitRight(labels.Sub(image.Pt(0, 1)), s.Width(title))
	}
	for _, label := range placed {
		put(label.column, Marker{'┬', '+'}, Marker{'┯', '+'})
		s.Print(label.area, In(Muted, label.text))
	}
	s.Print(own, title)
}

// tickLabel is a tick's column, and its text in the row below the axis.
type tickLabel struct {
	column int
	text   string
	area   image.Rectangle
}

// placeLabels centres each label under its tick, or as nearly as a row allows. It leaves out the ticks that have no room.
func (p Plot) placeLabels(ticks []plotdata.Tick, free image.Rectangle) (placed []tickLabel) {
	for _, tick := range ticks {
		x, width := min(p.column(tick.Value), p.Area.Max.X-1), p.screen.Width(Plain(tick.Label))
		start := max(min(x-width/2, free.Max.X-width), free.Min.X)
		if own := image.Rect(start, free.Min.Y, start+width, free.Max.Y); own.In(free) && x >= own.Min.X && x < own.Max.X {
			placed = append(placed, tickLabel{x, tick.Label, own})
			free.Min.X = own.Max.X + 1
		}
	}
	return placed
}

// spacedTicks returns as many ticks as have room for their labels.
func (p Plot) spacedTicks(ticker Ticker) (ticks []plotdata.Tick) {
	for most := max(2, min(p.Area.Dx()/6, 4+p.Area.Dx()/16)); most >= 2; most-- {
		ticks = ticker(p.X.Range, most)
		widest := 0
		for _, tick := range ticks {
			widest = max(widest, p.screen.Width(Plain(tick.Label)))
		}
		if len(ticks) < 2 || p.column(ticks[1].Value)-p.column(ticks[0].Value) >= widest+3 {
			break
		}
	}
	return ticks
}
