package chart

import "image"

// Row returns the nth row of an area, which is empty if there is none.
func Row(area image.Rectangle, n int) image.Rectangle {
	if n < 0 || n >= area.Dy() {
		return image.Rectangle{}
	}
	area.Min.Y += n
	area.Max.Y = area.Min.Y + 1
	return area
}

// SplitTop cuts an area after its first rows.
func SplitTop(area image.Rectangle, rows int) (top, rest image.Rectangle) {
	top, rest = area, area
	top.Max.Y = area.Min.Y + min(max(rows, 0), area.Dy())
	rest.Min.Y = top.Max.Y
	return top, rest
}

// SplitBottom cuts an area before its last rows.
func SplitBottom(area image.Rectangle, rows int) (rest, bottom image.Rectangle) {
	return SplitTop(area, area.Dy()-rows)
}

// SplitLeft cuts an area after its first columns.
func SplitLeft(area image.Rectangle, columns int) (left, rest image.Rectangle) {
	left, rest = area, area
	left.Max.X = area.Min.X + min(max(columns, 0), area.Dx())
	rest.Min.X = left.Max.X
	return left, rest
}

// SplitRight cuts an area before its last columns.
func SplitRight(area image.Rectangle, columns int) (rest, right image.Rectangle) {
	return SplitLeft(area, area.Dx()-columns)
}

// Beside cuts an area into two panels with a gap, the right one of the given width.
func Beside(area image.Rectangle, width int) (left, right image.Rectangle) {
	left, right = SplitRight(area, width)
	left, _ = SplitRight(left, 2)
	return left, right
}

// Heading writes a title and a rule on an area's first row, with as many whole
// items of a legend as fit at the right, and returns the rows below.
func (s *Screen) Heading(area image.Rectangle, title string, legend ...Line) image.Rectangle {
	rest := s.Print(area, Bold(title))
	for i := len(legend) - 1; i >= 0; i-- {
		if item := append(Line{Plain("  ")}, legend[i]...); s.Width(item...) <= rest.Dx() {
			rest = s.PrintRight(rest, item...)
		}
	}
	for x := rest.Min.X + 1; x < rest.Max.X; x++ {
		s.set(image.Pt(x, rest.Min.Y), s.pick('─', '-'), Style{Fore: Rule})
	}
	_, below := SplitTop(area, 1)
	return below
}

// Dialog clears a box of the given inner size in the middle of an area, or as
// much as fits, and returns its inside.
func (s *Screen) Dialog(area image.Rectangle, size image.Point, title string) image.Rectangle {
	size = image.Pt(min(size.X+4, area.Dx()), min(size.Y+2, area.Dy()))
	box := image.Rectangle{Max: size}.Add(area.Min).Add(area.Size().Sub(size).Div(2))
	frame := s.theme.In(Default).Border(s.theme.Border()).BorderForeground(s.theme.Colour(Accent))
	s.Place(box, frame.Width(size.X-2).Height(size.Y-2).Render())
	s.Print(image.Rect(box.Min.X+1, box.Min.Y, box.Max.X-1, box.Min.Y+1), Bold(" "+title+" "))
	return image.Rect(box.Min.X+2, box.Min.Y+1, box.Max.X-2, box.Max.Y-1)
}

// Table writes rows of cells in aligned columns, the first to the left and the
// rest to the right, and returns the rows below. If they do not fit, the first
// column shrinks to a quarter of the area and then the last columns are dropped.
func (s *Screen) Table(area image.Rectangle, rows []Line) image.Rectangle {
	const gap = 2
	var widths []int
	var firsts []string
	for _, row := range rows {
		if len(row) > 0 {
			firsts = append(firsts, row[0].Text)
		}
		for j, span := range row {
			if j == len(widths) {
				widths = append(widths, 0)
			}
			widths[j] = max(widths[j], s.Width(span)+gap*min(j, 1))
		}
	}
	room := area.Dx() // for the first column
	for j := 1; j < len(widths); j++ {
		if room-widths[j] < min(widths[0], area.Dx()/4) {
			widths = widths[:j]
			break
		}
		room -= widths[j]
	}
	if len(widths) > 0 {
		widths[0] = min(widths[0], room)
	}
	names := s.Abbreviator(firsts)
	for i, row := range rows {
		rest := Row(area, i)
		for j, span := range row[:min(len(row), len(widths))] {
			var own image.Rectangle
			own, rest = SplitLeft(rest, widths[j])
			if j == 0 {
				s.Print(own, names.Fit(span, own.Dx()))
			} else {
				s.PrintRight(own, span)
			}
		}
	}
	_, below := SplitTop(area, len(rows))
	return below
}
