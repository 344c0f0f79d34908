// Package figure draws a scene as a two-panel figure for print: the prediction
// above, and its standard deviations below.
package figure

import (
	"fmt"
	"image/color"
	"io"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

const (
	width, height = 7 * vg.Inch, 5.8 * vg.Inch
	margin        = 10 * vg.Inch / 72
	samples       = 400
)

var (
	ink             = color.NRGBA{0x1b, 0x23, 0x30, 0xff}
	grey            = color.NRGBA{0x5d, 0x66, 0x75, 0xff}
	latentLine      = color.NRGBA{0x12, 0x59, 0xc3, 0xff}
	observationLine = color.NRGBA{0x0a, 0x7f, 0x7a, 0xff}
	stepLine        = color.NRGBA{0x74, 0x45, 0xc4, 0xff}
	latentFill      = color.NRGBA{0x9c, 0xc2, 0xf2, 0xff}
	observationFill = color.NRGBA{0xdb, 0xe8, 0xf9, 0xff}

	groupColours = [scene.MaxGroups]color.NRGBA{
		{0xd5, 0x5e, 0x00, 0xff}, {0x00, 0x8a, 0x60, 0xff}, {0xb8, 0x3c, 0x84, 0xff},
		{0x6a, 0x3b, 0xc0, 0xff}, {0x8a, 0x80, 0x00, 0xff}, {0x04, 0x70, 0x8a, 0xff},
	}
	groupShapes = [scene.MaxGroups]draw.GlyphDrawer{
		draw.CircleGlyph{}, draw.PyramidGlyph{}, draw.BoxGlyph{}, draw.TriangleGlyph{}, draw.PlusGlyph{}, draw.SquareGlyph{},
	}
)

// format is a kind of file.
type format struct {
	canvas func() vg.CanvasWriterTo
	shows  func(rune) bool
}

var formats = map[string]*format{
	".svg": {func() vg.CanvasWriterTo { return vgsvg.New(width, height) }, inXML},
	".pdf": {newPDF, inFont},
	".png": {newPNG, inFont},
}

func newPNG() vg.CanvasWriterTo {
	return vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(200))}
}

// CheckName returns an error unless a file's name ends in a known format.
func CheckName(name string) error {
	if formats[strings.ToLower(filepath.Ext(name))] == nil {
		return fmt.Errorf("the name %q must end in .svg, .png or .pdf", name)
	}
	return nil
}

// Write writes the figure in the format that a file's name gives.
func Write(w io.Writer, s *scene.Scene, frame scene.Frame, name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	format := formats[strings.ToLower(filepath.Ext(name))]
	canvas, letters := format.canvas(), lettering{plot.DefaultTextHandler, format.shows}
	page := draw.New(canvas)
	page.FillPolygon(color.White, []vg.Point{{}, {X: width}, {X: width, Y: height}, {Y: height}})
	page = draw.Crop(page, margin, -margin, margin, -margin)

	xs := s.Samples(frame.X, samples)
	bands := s.Bands(xs)
	upper, lower := newPanel(s, letters, frame.X, frame.Y), newPanel(s, letters, frame.X, frame.SD)
	upper.Y.Label.Text = s.Data.Design.Reading()
	lower.X.Label.Text, lower.Y.Label.Text = s.Axis.Name, "predictive "+s.SpreadName()
	if s.Result.LacksSD() { // the longer name fills the axis
		lower.Y.Label.Text = s.SpreadName()
	}
	if s.Axis.IsMoment() { // short ticks leave out the year
		lower.X.Label.Text += ", from " + s.Axis.Within(frame.X.Min, formula.SecondsPerDay)
	}
	upper.addPrediction(s, xs, bands)
	lower.addCurve("latent", plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Latent.SD }), latentLine)
	lower.addCurve("observation", plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Observation.SD }),
		observationLine, 5, 2.5)

	page = writeLines(page, letters.style(12, ink), s.Data.Spec.Formula)
	page = writeLines(page, letters.style(8.5, grey), caption(s)...)
	top := draw.Crop(page, 0, 0, 0.36*page.Size().Y, -4)
	bottom := draw.Crop(page, 0, 0, 0, -0.66*page.Size().Y)
	top, bottom = upper.drawLegend(top), lower.drawLegend(bottom)
	// Line up the two plots' sides, whatever their labels take.
	a, b := upper.DataCanvas(top), lower.DataCanvas(bottom)
	upper.Draw(draw.Crop(top, max(0, b.Min.X-a.Min.X), min(0, b.Max.X-a.Max.X), 0, 0))
	lower.Draw(draw.Crop(bottom, max(0, a.Min.X-b.Min.X), min(0, a.Max.X-b.Max.X), 0, 0))

	_, err := canvas.WriteTo(w)
	return err
}

func caption(s *scene.Scene) []string {
	data := append([]string{s.Result.DescribeRows()}, s.Caveats()...)
	if s.Data.Groups != nil {
		data[0] = s.Data.Spec.By + " " + s.Data.Spec.Group + ", " + data[0]
	}
	if s.Data.Spec.Edits.ChangeValues() {
		data = append(data, "edited by hand")
	}
	if name, levels, held := s.Groups(); levels != nil {
		data = append(data, "bands for "+name+" = "+levels[held])
	}
	lines := []string{
		"Data: " + filepath.Base(s.Data.Name) + ", " + strings.Join(data, "; ") + ".",
		"Prior: " + s.Result.DescribePrior() + ". Noise: " + s.Result.DescribeNoise() + ".",
	}
	if s.Result.Series != nil {
		lines = append(lines, "Series: "+s.HeldTrack().DescribeSeries()+".")
	} else if s.Timed() && s.Result.Fitted() > 0 {
		lines = append(lines, "Plain model: the noise is taken as independent, with no drift.")
	}
	return lines
}

// writeLines wraps paragraphs at the top of a canvas, and returns the rest of it.
func writeLines(c draw.Canvas, style draw.TextStyle, paragraphs ...string) draw.Canvas {
	const mostLines = 3
	for _, paragraph := range paragraphs {
		words := strings.Fields(text.Sanitize(paragraph))
		for line := 1; len(words) > 0 && line <= mostLines; line++ {
			n := 1
			for n < len(words) && style.Width(strings.Join(words[:n+1], " ")) < c.Size().X-style.Width(" …") {
				n++
			}
			shown := strings.Join(words[:n], " ")
			words = words[n:]
			if line == mostLines && len(words) > 0 {
				shown += " …"
			}
			c.FillText(style, vg.Point{X: c.Min.X, Y: c.Max.Y}, shown)
			c.Max.Y -= 1.35 * style.Font.Size
		}
	}
	return c
}
