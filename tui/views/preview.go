package views

import (
	"image"
	"math"
	"strings"

	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

const (
	kindWidth    = 11
	previewWidth = kindWidth + session.PreviewBars + 2 + 44
)

// drawPreview writes a column's kind, its histogram and as many whole values as fit on a row.
func drawPreview(s *chart.Screen, row image.Rectangle, kind string, p session.Preview) {
	if p.Levels > 0 && p.Levels < 1000 {
		kind = text.Count(p.Levels, "level")
	}
	left, row := chart.SplitLeft(row, kindWidth)
	s.Print(left, muted(kind))
	left, row = chart.SplitLeft(row, session.PreviewBars+2)
	heights := []rune(" ▁▂▃▄▅▆▇") // never a full block, which would join the row above
	if s.Theme().ASCII {
		heights = []rune(" .:+#")
	}
	var bars strings.Builder
	for _, share := range p.Bars {
		bars.WriteRune(heights[int(math.Ceil(share*float64(len(heights)-1)))])
	}
	s.Print(left, chart.In(chart.Latent, bars.String()))
	values := p.Values
	for len(values) > 1 && s.Width(chart.Plain(strings.Join(values, ", "))) > row.Dx() {
		values = values[:len(values)-1]
	}
	s.Print(row, chart.Plain(strings.Join(values, ", ")))
}
