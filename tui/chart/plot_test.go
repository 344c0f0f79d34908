package chart

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/NimbleMarkets/ntcharts/canvas"
	"github.com/NimbleMarkets/ntcharts/canvas/graph"

	"github.com/credible/credible/plotdata"
)

// unitPlot fills a screen with a plot in which each cell is one unit wide and high.
func unitPlot(columns, rows int, theme Theme) Plot {
	s := blankScreen(columns, rows, theme)
	return s.Plot(s.Bounds(), 0, plotdata.Span(0, float64(columns)), plotdata.Span(0, float64(rows)))
}

func expectRows(t *testing.T, s *Screen, rows ...string) {
	t.Helper()
	if got, want := s.String(), strings.Join(rows, "\n"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func band(x float64, outer, inner plotdata.Range) (b plotdata.Band) {
	b.X, b.Observation.Interval, b.Latent.Interval = x, outer, inner
	return b
}

// seen returns the colour that a terminal shows at a height, counted in eighths of a row from the bottom.
func seen(s *Screen, column, eighth int) Colour {
	c := s.at(image.Pt(column, s.Bounds().Dy()-1-eighth/8))
	inGlyph := c.glyph != ' ' && eighth%8 <= int(c.glyph-'▁')
	if inGlyph != c.style.Reverse {
		return c.style.Fore
	}
	return c.style.Back
}

func TestBandEdgesLieOnTheNearestEighth(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var edges [4]float64 // far enough apart that no cell holds two
		for i := range edges {
			edges[i] = float64(4*i) + 2.5*random.Float64()
		}
		outer, inner := plotdata.Span(edges[0], edges[3]), plotdata.Span(edges[1], edges[2])
		p := unitPlot(3, 16, sixteen)
		p.Bands([]plotdata.Band{band(1.5, outer, inner)})
		for eighth := range 8 * 16 {
			y, want := (float64(eighth)+0.5)/8, Default
			if inner.Contains(y) {
				want = LatentBand
			} else if outer.Contains(y) {
				want = ObservationBand
			}
			if got := seen(p.screen, 1, eighth); got != want {
				t.Fatalf("edges %v: colour %d at %v, want %d", edges, got, y, want)
			}
			if seen(p.screen, 0, eighth) != Default || seen(p.screen, 2, eighth) != Default {
				t.Fatalf("edges %v: the band spills into the next column", edges)
			}
		}
	}
}

func TestBandsWithoutColourAreShades(t *testing.T) {
	p := unitPlot(4, 5, plain)
	p.Bands([]plotdata.Band{
		band(0.5, plotdata.Span(0, 5), plotdata.Span(2, 3)),
		band(1.5, plotdata.Span(0.875, 4.25), plotdata.Span(1, 3)), // one eighth of a cell is left out, and two are shown
		band(2.2, plotdata.Span(0, 2), plotdata.Span(1, 2)),        // two bands in a column show as their envelope
		band(2.7, plotdata.Span(2, 4), plotdata.Span(2, 3)),
		band(3.5, plotdata.Span(2.4, 2.6), plotdata.Span(2.4, 2.6)), // too thin to shade
	})
	expectRows(t, p.screen, "░░", "░░░", "▒▒▒", "░▒▒", "░ ░")
}

func TestCurvesLandOnTheirDots(t *testing.T) {
	for name, c := range map[string]struct {
		points []plotdata.Point
		want   []string
	}{
		"level":    {[]plotdata.Point{{X: 0, Y: 1.6}, {X: 4, Y: 1.6}}, []string{"⠒⠒⠒⠒", ""}},
		"diagonal": {[]plotdata.Point{{X: 0.25, Y: 0.125}, {X: 3.75, Y: 1.875}}, []string{"  ⡠⠊", "⡠⠊"}},
		"clipped":  {[]plotdata.Point{{X: 1.25, Y: -1e300}, {X: 1.25, Y: 1e300}}, []string{" ⡇", " ⡇"}},
		"broken": {
			[]plotdata.Point{{X: 0.1, Y: 0.1}, {X: 0.9, Y: 0.1}, {X: 2, Y: math.NaN()}, {X: 3.1, Y: 0.1}, {X: 3.9, Y: 0.1}},
			[]string{"", "⣀  ⣀"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := unitPlot(4, 2, plain)
			p.Curve(c.points, Pen{Quiet: true})
			expectRows(t, p.screen, c.want...)
		})
	}
}

func TestMarkersLandOnTheirCells(t *testing.T) {
	p := unitPlot(5, 3, plain)
	for x, y := range map[float64]float64{0: 0, 5: 3, 1.99: 1.01, 2.5: 9, 3.5: -9, 6: 1.5} {
		p.Mark(plotdata.Point{X: x, Y: y}, Diamond, Data)
	}
	expectRows(t, p.screen, "  ↑ ◆", " ◆", "◆  ↓")
	if got, want := p.Value(image.Pt(1, 0)), (plotdata.Point{X: 1.5, Y: 2.5}); math.Hypot(got.X-want.X, got.Y-want.Y) > 1e-12 {
		t.Errorf("the middle of the cell is %v, want %v", got, want)
	}
}

func TestTicksLieAtTheirValues(t *testing.T) {
	s := blankScreen(24, 7, plain)
	p := s.Plot(image.Rect(0, 0, 24, 5), 3, plotdata.Span(-0.5, 20.5), plotdata.Span(-0.5, 4.5))
	p.Axis("", plotdata.Ticks, plotdata.Span(2, 4))
	p.Mark(plotdata.Point{X: 10, Y: 2}, Crossed, Data)
	expectRows(t, s,
		"4 ┤",
		"  │",
		"2 ┤          ×",
		"  │",
		"0 ┤",
		"  ╰┬─━━━─────┬─────────┬",
		"   0        10        20")
}

// BenchmarkCanvas compares a Screen with ntcharts' own canvas and braille grid, on a line across 240×60 cells.
func BenchmarkCanvas(b *testing.B) {
	const columns, rows = 240, 60
	b.Run("screen", func(b *testing.B) {
		p := unitPlot(columns, rows, sixteen)
		for b.Loop() {
			p.screen.Reset(image.Pt(columns, rows), sixteen)
			p.Curve([]plotdata.Point{{}, {X: columns, Y: rows}}, Pen{Colour: Latent})
		}
	})
	b.Run("ntcharts fill", func(b *testing.B) {
		c := canvas.New(columns, rows)
		for b.Loop() {
			c.Fill(canvas.NewCell(' '))
		}
	})
	b.Run("ntcharts line", func(b *testing.B) {
		c, grid := canvas.New(columns, rows), graph.NewBrailleGrid(columns, rows, 0, 1, 0, 1)
		for b.Loop() {
			grid.Clear()
			for _, dot := range graph.GetLinePoints(image.Point{}, image.Pt(2*columns-1, 4*rows-1)) {
				grid.Set(dot)
			}
			graph.DrawBraillePatterns(&c, image.Point{}, grid.BraillePatterns(), sixteen.In(Latent))
		}
	})
}
