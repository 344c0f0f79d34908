package chart

import (
	"image"

	"github.com/credible/credible/plotdata"
)

func (s *Screen) exactPen() Pen {
	if s.Coloured() { // sparse, so that the tops of the bars show
		return Pen{ASCII: '*', Gap: 5}
	}
	return Pen{ASCII: '*'}
}

// HistogramLegend names the bars and the curve of a histogram.
func (s *Screen) HistogramLegend(bars string, band Colour) []Line {
	return []Line{{s.Swatch(band), Plain(" " + bars)}, {s.Stroke(s.exactPen()), Plain(" exact")}}
}

// Histogram draws values as bars, in the colour of a band, under an exact density, with an axis below.
func (s *Screen) Histogram(
	area image.Rectangle, name string, band Colour, values []float64, x plotdata.Range, density func(float64) float64,
) {
	columns := area.Dx() - 1
	bars, exact := plotdata.Histogram(values, x, columns), plotdata.Sample(density, x.Centres(columns))
	s.densityPlot(area, name, band, x, bars, exact).Curve(exact, s.exactPen())
}

// Density fills the area under a density, with an axis below.
func (s *Screen) Density(area image.Rectangle, name string, x plotdata.Range, density func(float64) float64) Plot {
	return s.densityPlot(area, name, LatentBand, x, plotdata.Sample(density, x.Centres(area.Dx()-1)), nil)
}

// densityPlot draws bars on a scale that also has room for a curve.
func (s *Screen) densityPlot(area image.Rectangle, name string, band Colour, x plotdata.Range, bars, curve []plotdata.Point) Plot {
	area, _ = SplitBottom(area, AxisRows)
	_, area = SplitLeft(area, 1)
	y := plotdata.Span(0)
	for _, p := range append(curve, bars...) {
		y = y.Include(1.02 * p.Y)
	}
	plot := s.Plot(area, 0, x, y)
	plot.bars(bars, band)
	plot.Axis(name, plotdata.Ticks, plotdata.Span())
	return plot
}
