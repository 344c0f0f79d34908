package residual

import (
	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/kernel"
)

// splineFit is what a spline in one input makes of the residuals.
type splineFit struct {
	added     float64 // how many columns it adds to the model
	explained float64 // how much of the sum of squares it takes up
}

// add takes in a column, given its sum of squares and its product with the residuals, both apart from earlier columns.
func (f *splineFit) add(size, product float64) {
	f.added++
	f.explained += product * product / size
}

// fitSpline regresses the last of some columns, which are residuals, on the others, which are those of a bend.
// It returns the fits of the straight line and of the whole spline, and may overwrite the columns.
func fitSpline(columns [][]float64) (line, spline splineFit) {
	const most = splineColumns + 1
	var products [most][most]float64 // the lower triangle
	var tile kernel.Tile
	for top := 0; top < len(columns); top += kernel.Rows {
		bottom := min(top+kernel.Rows, len(columns))
		for left := 0; left < bottom; left += kernel.Columns {
			tile.Fill(columns[top:bottom], columns[left:min(left+kernel.Columns, bottom)])
			for i := top; i < bottom; i++ {
				copy(products[i][left:], tile[i-top][:])
			}
		}
	}
	last := len(columns) - 1
	for j := range last {
		size := products[j][j]
		if !(size > 1e-9*products[0][0]) { // too few digits are left
			return fitSplineCarefully(columns[:last], columns[last])
		}
		for i := j + 1; i <= last; i++ {
			weight := products[i][j] / size
			for k := j + 1; k <= i; k++ {
				products[i][k] -= weight * products[k][j]
			}
		}
		spline.add(size, products[last][j])
		if j < 2 {
			line = spline
		}
	}
	return line, spline
}

// fitSplineCarefully is for an input that is skewed or has few values. Gram–Schmidt keeps twice the digits.
func fitSplineCarefully(columns [][]float64, residuals []float64) (line, spline splineFit) {
	// No column is much larger than the first, so what is left of a dependent one is rounding beside that.
	scale := floats.Dot(columns[0], columns[0])
	var sizes [splineColumns]float64 // 0 for a dependent column
	separate := func(column []float64) float64 {
		for k, size := range sizes {
			if size > 0 {
				floats.AddScaled(column, -floats.Dot(columns[k], column)/size, columns[k])
			}
		}
		return floats.Dot(column, column)
	}
	for j, column := range columns {
		size := separate(column)
		if size < 1e-16*scale { // much of it may be the rounding of the first pass
			size = separate(column)
		}
		if size > 1e-29*scale {
			sizes[j] = size
			spline.add(size, floats.Dot(column, residuals))
		}
		if j < 2 {
			line = spline
		}
	}
	return line, spline
}
