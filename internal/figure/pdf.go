package figure

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"math"

	"codeberg.org/go-pdf/fpdf"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// pdfCanvas is a page of PDF with Unicode text, which gonum's own canvas writes as if it were Windows-1252.
// Its colours are opaque. fpdf measures y down from the top, except in transforms.
type pdfCanvas struct {
	doc        *fpdf.Fpdf
	size       vg.Point
	lineWidths []vg.Length // one for each Push, and the current one
	fonts      map[string]bool
}

func newPDF(size vg.Point) vg.CanvasWriterTo {
	doc := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.X.Points(), Ht: size.Y.Points()}})
	doc.AddPage()
	doc.TransformBegin()
	c := &pdfCanvas{doc: doc, size: size, lineWidths: []vg.Length{0}, fonts: map[string]bool{}}
	vg.Initialize(c)
	return c
}

func (c *pdfCanvas) onPage(p vg.Point) (x, y float64) { return p.X.Points(), (c.size.Y - p.Y).Points() }

func (c *pdfCanvas) Size() (x, y vg.Length) { return c.size.X, c.size.Y }

func (c *pdfCanvas) SetLineWidth(w vg.Length) {
	c.lineWidths[len(c.lineWidths)-1] = w
	c.doc.SetLineWidth(max(w, 0).Points())
}

func (c *pdfCanvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	dashes := make([]float64, len(pattern))
	for i, dash := range pattern {
		dashes[i] = dash.Points()
	}
	c.doc.SetDashPattern(dashes, offset.Points())
}

func (c *pdfCanvas) SetColor(colour color.Color) {
	if colour == nil {
		colour = color.Black
	}
	r, g, b, _ := colour.RGBA()
	for _, set := range []func(r, g, b int){c.doc.SetDrawColor, c.doc.SetFillColor, c.doc.SetTextColor} {
		set(int(r>>8), int(g>>8), int(b>>8))
	}
}

func (c *pdfCanvas) Rotate(radians float64) {
	sin, cos := math.Sincos(radians)
	c.doc.Transform(fpdf.TransformMatrix{A: cos, B: sin, C: -sin, D: cos})
}

func (c *pdfCanvas) Translate(by vg.Point) {
	c.doc.Transform(fpdf.TransformMatrix{A: 1, D: 1, E: by.X.Points(), F: by.Y.Points()})
}

func (c *pdfCanvas) Scale(x, y float64) { c.doc.Transform(fpdf.TransformMatrix{A: x, D: y}) }

func (c *pdfCanvas) Push() {
	c.lineWidths = append(c.lineWidths, c.lineWidths[len(c.lineWidths)-1])
	c.doc.TransformBegin()
}

func (c *pdfCanvas) Pop() {
	c.lineWidths = c.lineWidths[:len(c.lineWidths)-1]
	c.doc.TransformEnd()
}

func (c *pdfCanvas) Stroke(path vg.Path) {
	if c.lineWidths[len(c.lineWidths)-1] > 0 {
		c.draw(path, "D")
	}
}

func (c *pdfCanvas) Fill(path vg.Path) { c.draw(path, "F") }

func (c *pdfCanvas) draw(path vg.Path, style string) {
	const degrees = 180 / math.Pi
	for _, part := range path {
		x, y := c.onPage(part.Pos)
		switch part.Type {
		case vg.MoveComp:
			c.doc.MoveTo(x, y)
		case vg.LineComp:
			c.doc.LineTo(x, y)
		case vg.ArcComp:
			c.doc.ArcTo(x, y, part.Radius.Points(), part.Radius.Points(), 0, part.Start*degrees, (part.Start+part.Angle)*degrees)
		case vg.CloseComp:
			c.doc.ClosePath()
		default:
			c.doc.SetErrorf("a PDF figure cannot hold Bézier curves")
		}
	}
	c.doc.DrawPath(style)
}

func (c *pdfCanvas) FillString(face font.Face, at vg.Point, text string) {
	if !c.fonts[face.Name()] {
		var source bytes.Buffer
		_, err := face.Face.WriteSourceTo(nil, &source)
		c.doc.SetError(err)
		c.doc.AddUTF8FontFromBytes(face.Name(), "", source.Bytes())
		c.fonts[face.Name()] = true
	}
	c.doc.SetFont(face.Name(), "", face.Font.Size.Points())
	x, y := c.onPage(at)
	c.doc.Text(x, y, text)
}

func (c *pdfCanvas) DrawImage(vg.Rectangle, image.Image) {
	c.doc.SetErrorf("a PDF figure cannot hold images")
}

func (c *pdfCanvas) WriteTo(w io.Writer) (int64, error) {
	c.doc.TransformEnd()
	var file bytes.Buffer
	if err := c.doc.Output(&file); err != nil {
		return 0, err
	}
	return file.WriteTo(w)
}
