package regression

import (
	"math"
	"math/bits"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/dd"
	"github.com/credible/credible/internal/kernel"
)

const (
	blockRows = 256 // keeps a block in cache, and the rounding of one dot product small
	// Batches of fewer rows are always summed in full precision.
	minRoundedRows = 1024
	// A batch may be summed in float64 if each centred column keeps this share
	// of its sum of squares after regression on those before it. Every
	// quadratic form in the sums then keeps about ten digits or more.
	minPivot = 1e-6
)

// triangle is the lower half of a symmetric matrix, row by row.
type triangle dd.Vector

func newTriangle(size int) triangle { return make(triangle, size*(size+1)/2) }

func (t triangle) row(i int) dd.Vector { return dd.Vector(t[i*(i+1)/2:][:i+1]) }

func (t triangle) at(i, j int) dd.Float { return t.row(max(i, j))[min(i, j)] }

func (t triangle) add(other triangle) {
	for i, x := range other {
		t[i] = t[i].Add(x)
	}
}

// crossProducts returns Σ zzᵀ over the rows z = (1, columns…)/error, and
// whether the columns were well enough conditioned for float64 sums.
func crossProducts(columns [][]float64, errors []float64) (cross triangle, rounded bool) {
	rows := len(columns[0])
	centres := make([]float64, len(columns))
	if rows >= minRoundedRows {
		for j, column := range columns {
			centres[j] = column[rows/2]
		}
		cross = sumBlocks(columns, errors, centres, true)
		if cross.wellConditioned(len(columns) + 1) {
			cross.uncentre(centres)
			return cross, true
		}
		clear(centres)
	}
	return sumBlocks(columns, errors, centres, false), false
}

// block is scratch space for up to blockRows rows of z.
type block struct {
	values   [][]float64
	sparse   []rowSet // where each column is not zero, if that is in few rows; otherwise every row
	gathered [2][blockRows]float64
	dense    []int       // the columns that are not sparse
	tiled    [][]float64 // their values
}

// rowSet has a bit for each row of a block.
type rowSet [blockRows / 64]uint64

var everyRow = rowSet{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}

var blocks = sync.Pool{New: func() any { return new(block) }}

// maxSparse is the most non-zeros that a column may have in a block and count as
// sparse, like a category's indicator. Products with it visit only those rows.
const maxSparse = blockRows / 16

func sumBlocks(columns [][]float64, errors, centres []float64, rounded bool) triangle {
	size := len(columns) + 1
	cross := newTriangle(size)
	b := blocks.Get().(*block)
	defer blocks.Put(b)
	for from := 0; from < len(columns[0]); from += blockRows {
		b.load(columns, errors, centres, from, min(from+blockRows, len(columns[0])))
		if rounded {
			b.addDense(cross, size)
		}
		if !rounded || slices.ContainsFunc(b.sparse[:size], func(s rowSet) bool { return s != everyRow && s != rowSet{} }) {
			b.addPairs(cross, size, rounded)
		}
	}
	return cross
}

// addDense adds the float64 products of the columns that are not sparse, a tile at a time.
func (b *block) addDense(cross triangle, size int) {
	b.dense, b.tiled = b.dense[:0], b.tiled[:0]
	for j := range size {
		if b.sparse[j] == everyRow {
			b.dense, b.tiled = append(b.dense, j), append(b.tiled, b.values[j])
		}
	}
	var tile kernel.Tile
	for top := 0; top < len(b.dense); top += kernel.Rows {
		bottom := min(top+kernel.Rows, len(b.dense))
		for left := 0; left < bottom; left += kernel.Columns {
			right := min(left+kernel.Columns, bottom)
			tile.Fill(b.tiled[top:bottom], b.tiled[left:right])
			for i := top; i < bottom; i++ {
				row := cross.row(b.dense[i])
				for k, j := range b.dense[left:max(left, min(right, i+1))] {
					sum := dd.Sum(row[j].Hi, tile[i-top][k])
					row[j] = dd.Float{Hi: sum.Hi, Lo: row[j].Lo + sum.Lo} // the parts are joined when it is next added to
				}
			}
		}
	}
}

// addPairs adds the product of each pair of columns: in full precision, or in float64 for the pairs that addDense leaves.
func (b *block) addPairs(cross triangle, size int, rounded bool) {
	for i := range size {
		row, own := cross.row(i), &b.sparse[i]
		for j := range row {
			other := &b.sparse[j]
			shared := rowSet{own[0] & other[0], own[1] & other[1], own[2] & other[2], own[3] & other[3]}
			switch {
			case shared[0]|shared[1]|shared[2]|shared[3] == 0:
			case !rounded:
				row[j] = row[j].Add(dd.DotExact(b.operands(i, j, &shared)))
			case shared != everyRow:
				row[j] = row[j].Add(dd.From(floats.Dot(b.operands(i, j, &shared))))
			}
		}
	}
}

func (b *block) load(columns [][]float64, errors, centres []float64, from, to int) {
	for len(b.values) <= len(columns) {
		b.values = append(b.values, make([]float64, blockRows))
		b.sparse = append(b.sparse, rowSet{})
	}
	inverse := b.values[0][:to-from]
	for i := range inverse {
		inverse[i] = 1
	}
	if errors != nil {
		floats.Div(inverse, errors[from:to])
	}
	b.keep(0, inverse)
	for j, column := range columns {
		z := b.values[j+1][:to-from]
		copy(z, column[from:to])
		if centres[j] != 0 {
			floats.AddConst(-centres[j], z)
		}
		if errors != nil {
			floats.Mul(z, inverse)
		}
		b.keep(j+1, z)
	}
}

// keep stores column j, and notes where it is not zero.
func (b *block) keep(j int, z []float64) {
	b.values[j], b.sparse[j] = z, rowSet{}
	count := 0
	for i, x := range z {
		if x == 0 {
			continue
		}
		count++
		if count > maxSparse {
			b.sparse[j] = everyRow
			return
		}
		b.sparse[j][i/64] |= 1 << (i % 64)
	}
}

// operands returns two slices whose dot product is that of columns i and j,
// which are both non-zero only in the shared rows.
func (b *block) operands(i, j int, shared *rowSet) (x, y []float64) {
	if shared[0] == math.MaxUint64 {
		return b.values[i], b.values[j]
	}
	x, y = b.gathered[0][:0], b.gathered[1][:0]
	for word, set := range shared {
		for ; set != 0; set &= set - 1 {
			at := 64*word + bits.TrailingZeros64(set)
			x, y = append(x, b.values[i][at]), append(y, b.values[j][at])
		}
	}
	return x, y
}

// wellConditioned reports whether every Cholesky pivot passes minPivot. Zero
// columns are passed over: their sums are exact.
func (t triangle) wellConditioned(size int) bool {
	factor := dd.Vector(t).Floats()
	rows := make([][]float64, size)
	for i := range rows {
		row := factor[i*(i+1)/2:][:i+1]
		rows[i] = row
		if row[i] == 0 {
			continue
		}
		for j, above := range rows[:i] {
			if above[j] != 0 {
				row[j] = (row[j] - floats.Dot(row[:j], above[:j])) / above[j]
			}
		}
		pivot := row[i] - floats.Dot(row[:i], row[:i])
		if !(pivot > minPivot*row[i]) {
			return false
		}
		row[i] = math.Sqrt(pivot)
	}
	return true
}

// uncentre turns the sums of (1, x − centres) into those of (1, x).
func (t triangle) uncentre(centres []float64) {
	count := t[0]
	for i := len(centres); i > 0; i-- {
		row, centre := t.row(i), centres[i-1]
		total := row[0].Add(count.Scale(centre))
		for j := i; j > 0; j-- {
			if centre != 0 || centres[j-1] != 0 {
				row[j] = row[j].Add(total.Scale(centres[j-1])).Add(t.row(j)[0].Scale(centre))
			}
		}
		row[0] = total
	}
}
