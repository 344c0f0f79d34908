package drift

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Blocks keep only the means of their rows, which would cost the weight of an
// input that changes from row to row most of its data. So it is estimated again
// from differences between neighbours, which the drift hardly touches.

// rough is the least share of a column's variance that must lie between
// neighbours for their differences to be used.
const rough = 0.01

// scatter is sums of products of some nuisance columns, the design and y.
type scatter struct {
	sums    triangle
	degrees float64
}

// pairs returns the scatter of the waves, the design and y between neighbouring rows of each block.
func (t *table) pairs() scatter {
	var first []int
	for _, block := range t.blocks() {
		for i := block.from; i+1 < block.to && t.rows[i].role != spike; i += 2 {
			first = append(first, i)
		}
	}
	columns := newMatrix(len(t.waves[0])+len(t.design[0])+1, len(first))
	for k, i := range first {
		sd := math.Sqrt(t.rows[i].noise + t.rows[i+1].noise)
		a, b := slices.Concat(t.waves[i], t.design[i], t.y[i:i+1]), slices.Concat(t.waves[i+1], t.design[i+1], t.y[i+1:i+2])
		for j := range columns {
			columns[j][k] = (b[j] - a[j]) / sd
		}
	}
	return scatter{gram(columns), float64(len(first))}
}

// within returns the scatter that the readings' means leave out of the total.
func (t *table) within(total [][]float64) scatter {
	s := scatter{sums: newMatrix(len(total), len(total))}
	for j := range total {
		copy(s.sums[j], total[j])
	}
	for i, r := range t.rows {
		z := append(slices.Clip(t.design[i]), t.y[i])
		for j, x := range z {
			floats.AddScaled(s.sums[j][:j+1], -x/r.noise, z[:j+1])
		}
		s.degrees += r.count - 1
	}
	for j, row := range s.sums {
		if row[j] < 1e-11*total[j][j] { // lost to rounding
			row[j] = 0
		}
	}
	return s
}

// roughColumns says which columns of the design are among the others, and change from row to row.
func (t *table) roughColumns(others []int, within scatter) []bool {
	marks := make([]bool, len(t.design[0]))
	column := make([]float64, len(t.rows))
	for _, j := range others {
		var differences float64
		for i, row := range t.design {
			column[i] = row[j]
			if !t.rows[i].first {
				differences += (row[j] - column[i-1]) * (row[j] - column[i-1])
			}
		}
		least := rough * stat.Variance(column, nil)
		inside := within.degrees > 0 && within.sums[j][j]*t.rows[len(column)-1].noise > least*within.degrees
		marks[j] = inside || differences > 2*least*float64(len(column))
	}
	return marks
}

// contrasts returns rows of the design and y, with a noise of 1, that carry what
// blocks lose of the rough columns. total holds the sums of products of all the
// rows behind the readings, or is nil if each reading is one row.
func (t *table) contrasts(others []int, total [][]float64) [][]float64 {
	var within scatter
	if total != nil {
		within = t.within(total)
	}
	marks := t.roughColumns(others, within)
	if !slices.Contains(marks, true) {
		return nil
	}
	pairs := t.pairs()
	rows, pairVariance := pairs.rows(marks)
	inner, innerVariance := within.rows(marks)
	// Where both an input and the series wander within a reading, its rows count as one.
	var merged float64
	for _, r := range t.rows {
		if r.width > 0 {
			merged += (r.count - 1) * r.count / within.degrees
		}
	}
	wandering := func(between, inside float64) float64 { return min(1, between/(2*inside*max(merged, 1))) }
	worst := 0.0
	for j, isRough := range marks {
		if isRough && inner != nil && rows != nil && within.sums[j][j] > 0 {
			at := len(t.waves[0]) + j
			worst = max(worst, wandering(pairs.sums[at][at]/pairs.degrees, within.sums[j][j]/within.degrees))
		}
	}
	for _, row := range inner {
		if worst > 0 {
			floats.Scale(1/math.Sqrt(1+merged*worst*wandering(pairVariance, innerVariance)), row)
		}
		rows = append(rows, row)
	}
	return rows
}

// rows regresses out every column that is not marked, and returns the rest as
// rows with a noise of 1, and the variance that they were scaled by.
func (s scatter) rows(marks []bool) (rows [][]float64, variance float64) {
	last := len(s.sums) - 1
	if s.degrees < float64(last)+30 {
		return nil, 0
	}
	nuisance := last - len(marks)
	var others, wanted []int
	for j := range last {
		if j >= nuisance && marks[j-nuisance] {
			wanted = append(wanted, j)
		} else {
			others = append(others, j)
		}
	}
	order := slices.Concat(others, wanted, []int{last})
	l := s.sums.subset(order)
	l.factor()
	variance = l[last][last] * l[last][last] / (s.degrees - float64(last))
	for a := len(others); a < last && variance > 0; a++ {
		row := make([]float64, len(marks)+1)
		for b := a; b <= last; b++ {
			row[order[b]-nuisance] = l[b][a] / math.Sqrt(variance)
		}
		if l[a][a] > 0 {
			rows = append(rows, row)
		}
	}
	return rows, variance
}
