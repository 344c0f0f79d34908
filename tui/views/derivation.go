package views

import (
	"image"
	"strings"

	"github.com/credible/credible/internal/derive"
	"github.com/credible/credible/tui/chart"
)

// derivationRows is the height of a derivation: a heading and two labelled rows of matrices.
func derivationRows(d *derive.Derivation) int { return 2 + 2*(1+len(d.Mean)) }

// operand is a matrix under its name, after the sign that joins it to the one before.
type operand struct {
	sign, name string
	cells      [][]string
	colour     chart.Colour
}

func drawDerivation(s *chart.Screen, area image.Rectangle, d *derive.Derivation) {
	title := "Derivation"
	area = s.Heading(area, title, chart.Line{chart.In(chart.Muted, "precisions add")})
	area = drawOperands(s, area,
		operand{"", "prior S₀⁻¹", d.PriorPrecision, chart.Data},
		operand{"+", "data ΦᵀΦ/σ²", d.DataPrecision, chart.Default},
		operand{"=", "Λ", d.Precision, chart.Latent})
	_, area = chart.SplitTop(area, 1)
	drawOperands(s, area,
		operand{"", "Σ = Λ⁻¹", d.Covariance, chart.Latent},
		operand{"×", d.PullName, d.Pull, chart.Default},
		operand{"=", "mean m", d.Mean, chart.Latent})
}

// drawOperands writes matrices side by side, wrapping if need be, and returns the rows below.
func drawOperands(s *chart.Screen, area image.Rectangle, operands ...operand) image.Rectangle {
	rows := 1 + len(operands[0].cells)
	rest := area
	for _, o := range operands {
		lines := matrixLines(o.cells)
		width := max(s.Width(chart.Plain(lines[0])), s.Width(chart.Plain(o.name))) + 3*len([]rune(o.sign))
		if width > rest.Dx() && rest != area {
			_, area = chart.SplitTop(area, rows)
			rest = area
		}
		var own image.Rectangle
		own, rest = chart.SplitLeft(rest, width)
		if o.sign != "" {
			s.Print(chart.Row(own, rows/2), chart.Plain(" "+o.sign))
			_, own = chart.SplitLeft(own, 3)
		}
		s.Print(own, chart.In(chart.Muted, o.name))
		for i, line := range lines {
			s.Print(chart.Row(own, i+1), chart.In(o.colour, line))
		}
	}
	_, area = chart.SplitTop(area, rows)
	return area
}

func matrixLines(cells [][]string) []string {
	widths := make([]int, len(cells[0]))
	for _, row := range cells {
		for j, cell := range row {
			widths[j] = max(widths[j], len(cell))
		}
	}
	lines := make([]string, len(cells))
	for i, row := range cells {
		padded := make([]string, len(row))
		for j, cell := range row {
			padded[j] = strings.Repeat(" ", widths[j]-len(cell)) + cell
		}
		left, right := "⎢", "⎥"
		switch {
		case len(cells) == 1:
			left, right = "[", "]"
		case i == 0:
			left, right = "⎡", "⎤"
		case i == len(cells)-1:
			left, right = "⎣", "⎦"
		}
		lines[i] = left + strings.Join(padded, " ") + right
	}
	return lines
}
