package figure

import (
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// legend goes in rows above the panels, so as to hide nothing. Its samples are drawn by the very items that they stand for.
type legend []legendEntry

type legendEntry struct {
	label   string
	samples []plot.Thumbnailer // one over another
}

// add lists the entries whose labels are new.
func (l *legend) add(entries ...legendEntry) {
	for _, entry := range entries {
		if entry.label != "" && !slices.ContainsFunc(*l, func(e legendEntry) bool { return e.label == entry.label }) {
			*l = append(*l, entry)
		}
	}
}

// draw returns the rest of the canvas.
func (l *legend) draw(c draw.Canvas, letters lettering) draw.Canvas {
	const swatch = 15
	if len(*l) == 0 {
		return c
	}
	style := letters.style(8, ink)
	row := 1.5 * style.Font.Size
	at := vg.Point{X: c.Min.X, Y: c.Max.Y}
	for _, entry := range *l {
		label := shorten(entry.label, style, c.Size().X-swatch-3)
		if at.X > c.Min.X && at.X+swatch+3+style.Width(label) > c.Max.X {
			at = vg.Point{X: c.Min.X, Y: at.Y - row}
		}
		box := vg.Rectangle{Min: vg.Point{X: at.X, Y: at.Y - style.Font.Size}, Max: vg.Point{X: at.X + swatch, Y: at.Y - 1}}
		for _, sample := range entry.samples {
			sample.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: box})
		}
		c.FillText(style, vg.Point{X: at.X + swatch + 3, Y: at.Y}, label)
		at.X += swatch + style.Width(label) + 12
	}
	c.Max.Y = at.Y - row
	return c
}
