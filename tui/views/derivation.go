package views

import (
	"strings"

	"github.com/charmbracelet/lipgloss"

	"github.com/credible/credible/internal/derive"
	"github.com/credible/credible/tui/chart"
)

// renderDerivation returns two sums of labelled matrices, each wrapped to a width; "" if there is no derivation.
func renderDerivation(theme chart.Theme, width int, d *derive.Derivation) string {
	if d == nil {
		return ""
	}
	operand := func(sign, name string, cells [][]string, colour chart.Colour) string {
		matrix := theme.In(chart.Muted).Render(theme.Spell(name)) + "\n" + theme.In(colour).Render(bracket(theme, cells))
		return lipgloss.JoinHorizontal(lipgloss.Top, strings.Repeat("\n", (1+len(cells))/2)+theme.Spell(sign), matrix)
	}
	precisions := flow(width,
		operand("", "prior S₀⁻¹", d.PriorPrecision, chart.Data),
		operand(" + ", "data ΦᵀΦ/σ²", d.DataPrecision, chart.Default),
		operand(" = ", "Λ", d.Precision, chart.Latent))
	return precisions + "\n\n" + flow(width,
		operand("", "Σ = Λ⁻¹", d.Covariance, chart.Latent),
		operand(" × ", d.PullName, d.Pull, chart.Default),
		operand(" = ", "mean m", d.Mean, chart.Latent))
}

// flow joins blocks side by side, and starts another row where they would pass a width.
func flow(width int, blocks ...string) string {
	for count := len(blocks); ; count-- {
		row := lipgloss.JoinHorizontal(lipgloss.Top, blocks[:count]...)
		switch {
		case count > 1 && lipgloss.Width(row) > width:
		case count == len(blocks):
			return row
		default:
			return row + "\n" + flow(width, blocks[count:]...)
		}
	}
}

// bracket returns a matrix with its columns aligned to the right.
func bracket(theme chart.Theme, cells [][]string) string {
	side := func(single, top, middle, bottom string) string {
		if len(cells) == 1 {
			return single
		}
		return theme.Spell(top) + "\n" + strings.Repeat(theme.Spell(middle)+"\n", len(cells)-2) + theme.Spell(bottom)
	}
	blocks := []string{side("[", "⎡", "⎢", "⎣")}
	for j := range cells[0] {
		var column []string
		for _, row := range cells {
			column = append(column, strings.Repeat(" ", min(j, 1))+row[j])
		}
		blocks = append(blocks, lipgloss.JoinVertical(lipgloss.Right, column...))
	}
	return lipgloss.JoinHorizontal(lipgloss.Top, append(blocks, side("]", "⎤", "⎥", "⎦"))...)
}
