package tui

import (
	"fmt"
	"image"
	"math"
	"strings"
	"testing"

	"github.com/credible/credible/tui/views"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/tui/chart"
)

// closedForm is a predictive distribution worked out by hand.
type closedForm struct {
	mean, latentSD, observationSD func(x float64) float64
	reach                         float64 // half an interval, in sds
}

// lessonForm is the lesson's answer: the weights are N(12/13, 4/13) and N(16/9, 4/9), and σ is 1.
func lessonForm(level float64) closedForm {
	variance := func(x float64) float64 { return 4./13 + 4./9*x*x }
	return closedForm{
		mean:          func(x float64) float64 { return 12./13 + 16./9*x },
		latentSD:      func(x float64) float64 { return math.Sqrt(variance(x)) },
		observationSD: func(x float64) float64 { return math.Sqrt(variance(x) + 1) },
		reach:         distuv.UnitNormal.Quantile((1 + level) / 2),
	}
}

// weightedFit opens rows with errors under a flat prior and learned noise, where weighted least squares and Student's t are exact.
func weightedFit(t *testing.T) (*user, closedForm) {
	xs := []float64{1, 2, 3, 4, 5, 6, 7, 8}
	ys := []float64{2.9, 1.2, 6.5, 3.1, 7.9, 2.5, 8.8, 7.4}
	errs := []float64{1, 2, 4, 2, 2, 4, 1, 2}
	csv := "x,y,e\n"
	var total, centre, height, spread, slope, residual float64
	for i, x := range xs {
		csv += fmt.Sprintf("%v,%v,%v\n", x, ys[i], errs[i])
		total += 1 / (errs[i] * errs[i])
	}
	share := func(i int) float64 { return 1 / (errs[i] * errs[i]) / total }
	for i, x := range xs {
		centre += share(i) * x
		height += share(i) * ys[i]
	}
	for i, x := range xs {
		spread += share(i) * (x - centre) * (x - centre)
	}
	for i, x := range xs {
		slope += share(i) * (x - centre) * ys[i] / spread
	}
	mean := func(x float64) float64 { return height + slope*(x-centre) }
	for i, x := range xs {
		residual += math.Pow((ys[i]-mean(x))/errs[i], 2)
	}
	degrees := float64(len(xs) - 2)
	noiseVariance := residual / (degrees - 2)
	leverage := func(x float64) float64 { return (1 + (x-centre)*(x-centre)/spread) / total }
	typicalVariance := float64(len(xs)) / total // of a new reading, as a multiple of σ²

	opening := must(recipe.New(writeFile(t, csv)))
	opening.Spec.Formula = "y ~ x"
	opening.Spec.Errors = "e"
	u := launch(t, opening, must(source.File(opening.Source))).settle().keys("=").answer("prior=flat, noise=learn").keys("0")
	return u, closedForm{
		mean:          mean,
		latentSD:      func(x float64) float64 { return math.Sqrt(noiseVariance * leverage(x)) },
		observationSD: func(x float64) float64 { return math.Sqrt(noiseVariance * (leverage(x) + typicalVariance)) },
		reach:         distuv.StudentsT{Sigma: 1, Nu: degrees}.Quantile(0.975) * math.Sqrt((degrees-2)/degrees),
	}
}

// settle waits for the first fit, and makes the model wait for all later work.
func (u *user) settle() *user {
	u.run(u.Init())
	u.session.Jobs.Patient = true
	return u
}

func (u *user) lowerPlot() chart.Plot { return u.views[0].(*views.Fit).Lower }

// glyphs returns the screen in ASCII, where each band and curve has a character of its own.
func (u *user) glyphs() func(image.Point) byte {
	u.theme.ASCII = true
	rows := strings.Split(u.resize(150, 160).View(), "\n")
	return func(at image.Point) byte { return (rows[at.Y] + strings.Repeat(" ", 150))[at.X] }
}

func (u *user) checkBands(want closedForm) {
	u.Helper()
	glyph := u.glyphs()
	plot, seen := u.plot(), map[byte]int{}
	halfRow := plot.Y.Width() / float64(plot.Area.Dy()) / 2
	for column := plot.Area.Min.X; column < plot.Area.Max.X; column++ {
		for row := plot.Area.Min.Y + 1; row < plot.Area.Max.Y-1; row++ { // arrows mark exits on the first and last
			at := image.Pt(column, row)
			point := plot.Value(at)
			distance := math.Abs(point.Y - want.mean(point.X))
			latent, observation := want.reach*want.latentSD(point.X), want.reach*want.observationSD(point.X)
			var shade byte
			switch {
			case distance < 4*halfRow: // the mean is drawn here
				continue
			case distance+halfRow < latent:
				shade = ':'
			case distance-halfRow > latent && distance+halfRow < observation:
				shade = '.'
			case distance-halfRow > observation:
				shade = ' '
			default: // on an edge
				continue
			}
			seen[shade]++
			if got := glyph(at); got != shade && got != 'o' && got != '|' {
				u.Fatalf("the cell at %v holds %q, want %q:\n%s", point, got, shade, u.View())
			}
		}
	}
	if seen[':'] < 200 || seen['.'] < 200 || seen[' '] < 200 {
		u.Errorf("too few cells were checked: %v", seen)
	}
	u.checkCurve(plot, glyph, '*', want.mean)
	u.checkCurve(u.lowerPlot(), glyph, '-', want.latentSD)
	u.checkCurve(u.lowerPlot(), glyph, '*', want.observationSD)
}

// checkCurve checks that a character appears only on a curve, and along at least a third of the plot.
func (u *user) checkCurve(plot chart.Plot, glyph func(image.Point) byte, ink byte, curve func(float64) float64) {
	u.Helper()
	row, column := plot.Y.Width()/float64(plot.Area.Dy()), plot.X.Width()/float64(plot.Area.Dx())
	inked := map[int]bool{}
	for x := plot.Area.Min.X; x < plot.Area.Max.X; x++ {
		for y := plot.Area.Min.Y; y < plot.Area.Max.Y; y++ {
			if glyph(image.Pt(x, y)) != ink {
				continue
			}
			inked[x] = true
			point := plot.Value(image.Pt(x, y))
			if rise := math.Abs(curve(point.X+column) - curve(point.X)); math.Abs(point.Y-curve(point.X)) > 0.8*row+rise {
				u.Fatalf("%q is drawn at %v, where the curve is %v:\n%s", ink, point, curve(point.X), u.View())
			}
		}
	}
	if len(inked) < plot.Area.Dx()/3 {
		u.Errorf("%q is drawn in only %d columns:\n%s", ink, len(inked), u.View())
	}
}

// checkProbe checks the side panel at x, to the digits that it shows.
func (u *user) checkProbe(want closedForm, x float64) {
	u.Helper()
	u.resize(150, 60).keys("g").answer(fmt.Sprint(x))
	var side []string
	for row := range strings.SplitSeq(u.View(), "\n") {
		side = append(side, strings.Fields((row + strings.Repeat(" ", 150))[104:150])...)
	}
	_, panel, _ := strings.Cut(strings.Join(side, " "), "At x = ")
	_, panel, _ = strings.Cut(panel, " mean ")
	var got [7]float64
	var level string
	_, err := fmt.Sscanf(panel, "%g latent sd %g %s %g to %g observation sd %g %s %g to %g",
		&got[0], &got[1], &level, &got[2], &got[3], &got[4], &level, &got[5], &got[6])
	mean, latent, observation := want.mean(x), want.latentSD(x), want.observationSD(x)
	for i, exact := range []float64{
		mean,
		latent, mean - want.reach*latent, mean + want.reach*latent,
		observation, mean - want.reach*observation, mean + want.reach*observation,
	} {
		if err != nil || math.Abs(got[i]-exact) > 1e-3*math.Abs(exact) {
			u.Fatalf("number %d of the probe is %v, want %v (%v):\n%s", i, got[i], exact, err, u.View())
		}
	}
}

func TestBandsAndProbeOfTheLesson(t *testing.T) {
	for _, level := range []float64{0.95, 0.8} {
		u := lesson(t).keys("=").answer(fmt.Sprint("level=", level))
		u.checkBands(lessonForm(level))
		u.checkProbe(lessonForm(level), 2)
		u.keys("+").checkBands(lessonForm(level))
	}
}

func TestBandsAndProbeOfAWeightedFitWithLearnedNoise(t *testing.T) {
	u, want := weightedFit(t)
	u.checkBands(want)
	u.checkProbe(want, 9.5)
}
