package chart

import (
	"image"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/muesli/termenv"

	"github.com/credible/credible/plotdata"
)

var trueColour = Theme{Profile: termenv.TrueColor}

func level(y, width float64) []plotdata.Point { return []plotdata.Point{{Y: y}, {X: width, Y: y}} }

func TestAnEdgeBehindAMarkIsTintedByItsShare(t *testing.T) {
	p := unitPlot(1, 4, trueColour)
	p.Bands([]plotdata.Band{band(0.5, plotdata.Span(0, 3.5), plotdata.Span(0, 2))})
	p.Mark(plotdata.Point{X: 0.5, Y: 3.5}, Diamond, Data)
	// Half way from #14181f to #1c3052, give or take rounding.
	if got := p.screen.String(); !strings.Contains(got, "48;2;24;36;5") {
		t.Errorf("got %q", got)
	}
}

func TestAThinLatentBandShowsInEveryColumn(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, theme := range []Theme{trueColour, {Profile: termenv.ANSI256}, sixteen} {
		for range 50 {
			p := unitPlot(30, 12, theme)
			slope, outer, share := 0.3*random.Float64(), 0.6+random.Float64(), 0.01+0.5*random.Float64()
			var bands []plotdata.Band
			for _, x := range p.X.Centres(30) {
				y := 1.5 + slope*x
				bands = append(bands, band(x, plotdata.Span(y-outer, y+outer), plotdata.Span(y-share*outer, y+share*outer)))
			}
			p.Bands(bands)
			for _, b := range bands {
				at, _ := p.Cell(plotdata.Point{X: b.X, Y: 1.5 + slope*b.X})
				if tint := p.screen.at(at).band; tint != LatentBand && tint <= firstTint+tintSteps {
					t.Fatalf("%+v: slope %v, half widths %v and %v: colour %d at %v", theme, slope, outer, share*outer, tint, at)
				}
			}
		}
	}
}

func TestCurvesThatShareACellBothShow(t *testing.T) {
	for theme, want := range map[Theme]string{plain: "⣉⣉⣉", {Plain: true, ASCII: true}: "==="} {
		p := unitPlot(3, 1, theme)
		p.Curve(level(0.9, 3), Pen{Colour: Observation, ASCII: '*'})
		p.Curve(level(0.1, 3), Pen{Colour: Latent, ASCII: '-'})
		expectRows(t, p.screen, want)
	}
}

func TestACrowdLeavesTheMeanWhole(t *testing.T) {
	p := unitPlot(6, 3, plain)
	p.Curve(level(1.6, 6), Pen{})
	var specks []Speck
	for _, x := range p.X.Centres(12) {
		for _, y := range p.Y.Centres(12) {
			specks = append(specks, Speck{Point: plotdata.Point{X: x, Y: y}})
		}
	}
	p.Scatter(specks)
	expectRows(t, p.screen, "⣿⣿⣿⣿⣿⣿", "⠒⠒⠒⠒⠒⠒", "⣿⣿⣿⣿⣿⣿")
	if got := p.ScatterMarker(len(specks), 1); got == GroupMarker(1) {
		t.Errorf("the legend shows %c, which is not drawn", got.Glyph)
	}
}

func TestRowTicksAreEvenlySpaced(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		rows, width := 4+random.IntN(40), math.Pow(10, 6*random.Float64()-3)
		from := width * random.NormFloat64() * float64(random.IntN(3))
		s := blankScreen(20, rows, plain)
		s.Plot(s.Bounds(), 12, plotdata.Span(0, 1), plotdata.Span(from, from+width))
		var ticks []int
		for row := range rows {
			if s.at(image.Pt(11, row)).glyph == '┤' {
				ticks = append(ticks, row)
			}
		}
		even := len(ticks) >= 2
		for i := 2; i < len(ticks); i++ {
			even = even && ticks[i]-ticks[i-1] == ticks[1]-ticks[0]
		}
		if !even {
			t.Fatalf("%v wide from %v:\n%s", width, from, s)
		}
	}
}

func TestANameMakesWayForLabels(t *testing.T) {
	s := blankScreen(24, 3, plain)
	p := s.Plot(image.Rect(3, 0, 24, 1), 0, plotdata.Span(-0.5, 20.5), plotdata.Span(0, 1))
	p.Axis("depth", plotdata.Ticks, plotdata.Span())
	expectRows(t, s, "", "  ╰┬─────────┬──── depth", "   0        10        20")
}
