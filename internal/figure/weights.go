package figure

import (
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/text"
)

const mostWeights = 24

// drawWeights lists the weights with their intervals. Their units differ, so each has its own scale, and only zero is shared.
func drawWeights(c draw.Canvas, r *analysis.Result, letters lettering) {
	style, level := letters.style(8.5, ink), r.Settings.Level
	c = writeAbove(c, letters.style(8.5, grey), prose("Weights and "+text.Level(level)+" intervals, each on its own scale about 0"))
	shown := min(len(r.Data.Weights), mostWeights, max(int(c.Size().Y/style.Font.Size)-1, 1))
	if rest := len(r.Data.Weights) - shown; rest > 0 {
		c = writeBelow(c, letters.style(7, grey), prose("and "+text.Integer(rest)+" more"))
	}
	names, numbers := make([]string, shown), make([]string, shown)
	var nameWidth, numberWidth vg.Length
	for j := range shown {
		weight := r.Posterior.Weight(j)
		names[j] = shorten(r.Data.Weights[j], style, c.Size().X/3)
		numbers[j] = text.Within(weight.Centre(), r.Scale(weight))
		if c.Size().X > 4*vg.Inch {
			numbers[j] += "  (" + text.Interval(weight.Interval(level)) + ")"
		}
		nameWidth, numberWidth = max(nameWidth, style.Width(names[j])), max(numberWidth, style.Width(numbers[j]))
	}
	bars := draw.Crop(c, nameWidth+8, -numberWidth-8, 0, 0)
	row := min(c.Size().Y/vg.Length(shown), 18)
	c.StrokeLine2(pen(grey, 0.7), bars.X(0.5), c.Max.Y, bars.X(0.5), c.Max.Y-row*vg.Length(shown))
	style.YAlign = draw.YCenter
	for j := range shown {
		weight, y := r.Posterior.Weight(j), c.Max.Y-row*(vg.Length(j)+0.5)
		c.FillText(style, vg.Point{X: c.Min.X, Y: y}, names[j])
		c.FillText(style, vg.Point{X: c.Max.X - numberWidth, Y: y}, numbers[j])
		lower, upper := weight.Interval(level)
		reach := max(-lower, upper)
		if !(reach > 0) {
			continue
		}
		place := func(value float64) vg.Length { return bars.X(0.5 + value/reach/2) }
		c.StrokeLine2(pen(gridLine, 0.5), bars.Min.X, y, bars.Max.X, y)
		c.StrokeLine2(pen(latentLine, 1.4), place(lower), y, place(upper), y)
		c.DrawGlyph(draw.GlyphStyle{Color: latentLine, Radius: 2.4, Shape: draw.CircleGlyph{}}, vg.Point{X: place(weight.Centre()), Y: y})
	}
}
