//go:build unix

package main

import (
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"slices"
	"unicode/utf8"

	"codeberg.org/go-fonts/dejavu/dejavusansmono"
	"codeberg.org/go-fonts/dejavu/dejavusansmonobold"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
	"golang.org/x/image/font"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/credible/credible/internal/tools/must"
)

const cellWidth, cellHeight, baseline, margin = 9, 18, 14, 12

var (
	paper color.Color = color.RGBA{0x10, 0x14, 0x1c, 0xff}
	ink   color.Color = color.RGBA{0xd0, 0xd6, 0xe2, 0xff}
)

// painter draws a terminal's cells. It draws blocks and braille itself, as terminals do.
type painter struct{ regular, bold font.Face }

func newPainter() painter {
	face := func(data []byte) font.Face {
		options := &opentype.FaceOptions{Size: 15, DPI: 72, Hinting: font.HintingFull}
		return must.Get(opentype.NewFace(must.Get(opentype.Parse(data)), options))
	}
	return painter{face(dejavusansmono.TTF), face(dejavusansmonobold.TTF)}
}

func (p painter) paint(screen *vt.Emulator) *image.RGBA {
	picture := image.NewRGBA(image.Rect(0, 0, columns*cellWidth+2*margin, rows*cellHeight+2*margin))
	fill(picture, picture.Rect, paper)
	for y := range rows {
		for x := range columns {
			if cell := screen.CellAt(x, y); cell != nil {
				corner := image.Pt(margin+x*cellWidth, margin+y*cellHeight)
				p.paintCell(picture, image.Rect(0, 0, cellWidth, cellHeight).Add(corner), cell)
			}
		}
	}
	return picture
}

func fill(picture *image.RGBA, area image.Rectangle, colour color.Color) {
	draw.Draw(picture, area, image.NewUniform(colour), image.Point{}, draw.Src)
}

func (p painter) paintCell(picture *image.RGBA, box image.Rectangle, cell *uv.Cell) {
	fore, back := cmp.Or(cell.Style.Fg, ink), cmp.Or(cell.Style.Bg, paper)
	if cell.Style.Attrs&uv.AttrReverse != 0 {
		fore, back = back, fore
	}
	fill(picture, box, back)
	switch glyph, _ := utf8.DecodeRuneInString(cell.Content); {
	case glyph >= '▁' && glyph <= '█':
		box.Min.Y = box.Max.Y - int(glyph-'▁'+1)*cellHeight/8
		fill(picture, box, fore)
	case glyph >= '⠀' && glyph <= '⣿':
		for bit, place := range []image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
			if glyph>>bit&1 == 1 {
				fill(picture, image.Rect(1, 1, 3, 3).Add(box.Min).Add(image.Pt(place.X*5, place.Y*cellHeight/4)), fore)
			}
		}
	default:
		pen := font.Drawer{Dst: picture, Src: image.NewUniform(fore), Face: p.regular, Dot: fixed.P(box.Min.X, box.Min.Y+baseline)}
		if cell.Style.Attrs&uv.AttrBold != 0 {
			pen.Face = p.bold
		}
		pen.DrawString(cell.Content)
	}
}

// toPaletted reduces frames to their commonest colours, leaving transparent
// whatever is unchanged from the frame before.
func toPaletted(frames []*image.RGBA) (reduced []*image.Paletted) {
	counts := map[color.RGBA]int{}
	for _, frame := range frames {
		for pixel := range slices.Chunk(frame.Pix, 4) {
			counts[color.RGBA{pixel[0], pixel[1], pixel[2], 0xff}]++
		}
	}
	packed := func(c color.RGBA) int { return int(c.R)<<16 | int(c.G)<<8 | int(c.B) }
	commonestFirst := func(a, b color.RGBA) int { return cmp.Or(counts[b]-counts[a], packed(a)-packed(b)) }
	colours := slices.SortedFunc(maps.Keys(counts), commonestFirst)
	var palette color.Palette
	for _, c := range colours[:min(len(colours), 255)] {
		palette = append(palette, c)
	}
	nearest := map[color.RGBA]uint8{}
	for _, c := range colours {
		nearest[c] = uint8(palette.Index(c))
	}
	palette = append(palette, color.RGBA{})
	for n, frame := range frames {
		picture := image.NewPaletted(frame.Rect, palette)
		for i := range picture.Pix {
			x, y := i%picture.Stride, i/picture.Stride
			picture.Pix[i] = nearest[frame.RGBAAt(x, y)]
			if n > 0 && frame.RGBAAt(x, y) == frames[n-1].RGBAAt(x, y) {
				picture.Pix[i] = uint8(len(palette) - 1)
			}
		}
		reduced = append(reduced, picture)
	}
	return reduced
}
