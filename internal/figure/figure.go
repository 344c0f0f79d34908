// Package figure draws scenes as a figure for print: a title and the fitted equation, panels, and a caption of assumptions.
package figure

import (
	"cmp"
	"errors"
	"image/color"
	"io"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/scene"
)

const (
	margin  = 8 * vg.Inch / 72
	samples = 400
)

// MaxCharts is the most groups that fit on a page.
const MaxCharts = 24

var errCrowded = errors.New("the figure does not fit its page; give a larger --size, or fewer --panels")

// Chart is one fit as it is to be drawn.
type Chart struct {
	Scene   *scene.Scene
	Frame   scene.Frame
	Targets []Target
}

// Figure is a page of one chart, or of one for each group. All but Charts have defaults.
type Figure struct {
	Charts                []Chart
	Title, XLabel, YLabel string
	Size                  vg.Point
	Panels                []Panel
	Remark                string // ends the caption
}

// Write writes the figure in the format that a file's name gives.
func (f Figure) Write(w io.Writer, name string) error {
	if err := CheckName(name); err != nil {
		return err
	}
	short := f.Size.Y > 0 && f.Size.Y < 99.9*vg.Millimeter
	if f.Panels == nil && (f.grouped() || short) {
		f.Panels = []Panel{Fit}
	} else if f.Panels == nil {
		f.Panels = []Panel{Fit, SD}
	}
	if f.Size != (vg.Point{}) {
		return f.write(w, formatOf(name), f.Size)
	}
	size := f.naturalSize()
	err := f.write(w, formatOf(name), size)
	if errors.Is(err, errCrowded) { // long names took the room
		size.Y *= 1.75
		return f.write(w, formatOf(name), size)
	}
	return err
}

func (f Figure) write(w io.Writer, format *format, size vg.Point) error {
	letters := lettering{Handler: plot.DefaultTextHandler, shows: format.shows}
	canvas := format.canvas(size)
	page := draw.New(canvas)
	page.FillPolygon(color.White, []vg.Point{{}, {X: size.X}, size, {Y: size.Y}})
	if err := f.draw(draw.Crop(page, margin, -margin, margin, -margin), letters); err != nil {
		return err
	}
	_, err := canvas.WriteTo(w)
	return err
}

func (f Figure) grouped() bool { return len(f.Charts) > 1 }

// grid returns how the charts are arranged.
func (f Figure) grid() (columns, rows int) {
	columns = min(int(math.Ceil(math.Sqrt(float64(len(f.Charts))))), 4)
	if len(f.Charts) == 3 {
		columns = 3
	}
	return columns, (len(f.Charts) + columns - 1) / columns
}

// share returns the height of a panel, relative to the others.
func (f Figure) share(kind Panel) vg.Length {
	switch kind {
	case Fit:
		return 3
	case Weights:
		return 0.4 + 0.18*vg.Length(min(len(f.Charts[0].Scene.Data.Weights), mostWeights))
	default:
		return 1.3
	}
}

func (f Figure) shares() (total vg.Length) {
	for _, kind := range f.Panels {
		total += f.share(kind)
	}
	return total
}

func (f Figure) naturalSize() vg.Point {
	columns, rows := f.grid()
	if !f.grouped() {
		return vg.Point{X: 7 * vg.Inch, Y: (1.5+max(f.shares(), 2))*vg.Inch + 12*vg.Length(min(len(f.Charts[0].Targets), mostSpelled))}
	}
	return vg.Point{X: max(7, 2.6*vg.Length(columns)) * vg.Inch, Y: (1.6 + vg.Length(rows)*(0.6+0.6*f.shares())) * vg.Inch}
}

func (f Figure) draw(page draw.Canvas, letters lettering) error {
	if page.Size().X < 110*vg.Millimeter || f.grouped() {
		letters.shrink = 1.5
	}
	page = writeAbove(page, letters.style(12.5, ink), prose(cmp.Or(f.Title, f.Charts[0].Scene.Data.Spec.Formula)))
	page = writeBelow(page, letters.style(7, grey), f.caption()...)
	page.Min.Y += 5
	if !f.grouped() {
		page = writeAbove(page, letters.style(9, ink), f.Charts[0].findings()...)
	}
	columns, rows := f.grid()
	stacks := make([][]*panel, len(f.Charts))
	var key legend
	for i, c := range f.Charts {
		stacks[i] = f.stack(c, letters)
		for _, p := range stacks[i] {
			key.add(p.legend...)
		}
	}
	page.Max.Y -= 4
	page = key.draw(page, letters)
	tiles := draw.Tiles{Cols: columns, Rows: rows, PadTop: 3, PadX: 10, PadY: 8}
	cells := make([]draw.Canvas, len(f.Charts))
	for i := range cells {
		cells[i] = tiles.At(page, i%columns, i/columns)
	}
	if f.grouped() {
		f.head(cells, letters)
	}
	for i, c := range f.Charts {
		if err := f.drawStack(cells[i], c, stacks[i], letters); err != nil {
			return err
		}
	}
	return nil
}

// head writes each group's name and findings at the top of its cell, and leaves the cells equally tall.
func (f Figure) head(cells []draw.Canvas, letters lettering) {
	var tallest vg.Length
	for i, c := range f.Charts {
		rest := writeAbove(cells[i], letters.style(11, ink), prose(c.Scene.Data.Spec.By+" "+c.Scene.Data.Spec.Group))
		rest = writeAbove(rest, letters.style(8, grey), c.findings()...)
		tallest = max(tallest, cells[i].Max.Y-rest.Max.Y)
	}
	for i := range cells {
		cells[i].Max.Y -= tallest
	}
}

// stack returns a chart's panels, one for each kind. That of the weights is empty, since it has no axes.
func (f Figure) stack(c Chart, letters lettering) (panels []*panel) {
	s := c.Scene
	xs := s.Samples(c.Frame.X, samples)
	bands := s.Bands(xs)
	for i, kind := range f.Panels {
		p := newPanel(s, letters, c.Frame.X)
		switch kind {
		case Fit:
			p.addPrediction(c, xs, bands)
			p.yLabel = cmp.Or(f.YLabel, s.Data.Design.Reading())
		case SD:
			p.addSpreads(c, bands)
		case Residuals:
			p.addResiduals()
		case Weights:
		}
		if i+1 == len(f.Panels) || f.Panels[i+1] == Weights {
			p.X.Label.Text = cmp.Or(f.XLabel, axisName(c))
		}
		panels = append(panels, p)
	}
	return panels
}

// drawStack draws panels one above another. Their sides line up, whatever their labels take.
func (f Figure) drawStack(cell draw.Canvas, c Chart, panels []*panel, letters lettering) error {
	const gap, axisLabel, least = 5, 13, 40
	areas := slices.Repeat([]draw.Canvas{cell}, len(panels))
	unit := (cell.Size().Y - axisLabel) / f.shares()
	top, left, right := cell.Max.Y, cell.Min.X, cell.Max.X
	for i, p := range panels {
		areas[i].Max.Y = top - gap
		top -= unit * f.share(f.Panels[i])
		if f.Panels[i] != Weights && p.X.Label.Text != "" {
			top = max(top-axisLabel, cell.Min.Y)
		}
		areas[i].Min.Y = top
		if areas[i].Size().X < 2*least || areas[i].Size().Y < least*min(f.share(f.Panels[i]), 1) {
			return errCrowded
		}
		if f.Panels[i] != Weights {
			areas[i] = p.drawYLabel(areas[i])
			p.X.Label.Text = shorten(p.X.Label.Text, p.X.Label.TextStyle, areas[i].Size().X-least)
			p.setTicks(areas[i].Size())
			inner := p.DataCanvas(areas[i])
			left, right = max(left, inner.Min.X), min(right, inner.Max.X)
		}
	}
	if right-left < least {
		return errCrowded
	}
	for i, p := range panels {
		if f.Panels[i] == Weights {
			drawWeights(areas[i], c.Scene.Result, letters)
			continue
		}
		inner := p.DataCanvas(areas[i])
		p.Draw(draw.Crop(areas[i], left-inner.Min.X, right-inner.Max.X, 0, 0))
	}
	return nil
}
