package regression

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/dd"
	"github.com/credible/credible/internal/numeric"
)

// MaxWeights is the most weights that a model may have.
const MaxWeights = 500

// Values and scales must lie between these magnitudes, or be zero, so that
// their squares and products neither overflow nor vanish.
const (
	smallest = 1e-100
	largest  = 1e100
)

// Batch is a block of rows, held by column.
type Batch struct {
	// Columns holds one slice for each weight, each as long as Y.
	Columns [][]float64
	// Y is the response.
	Y []float64
	// Errors, unless nil, gives row i the noise σ·Errors[i].
	Errors []float64
}

// Sums holds all that a posterior needs to know of any number of rows. It is
// not safe for concurrent use: give each goroutine its own, and merge them.
type Sums struct {
	weights int
	rows    int
	// cross is the lower triangle of Σ zzᵀ for z = (1, columns…, y)/error.
	cross     triangle
	logErrors dd.Float
	decimals  int    // the most decimal places seen in y
	nonZero   []bool // for each element of z; tells a zero sum from one that underflowed
	rounded   bool   // whether some sums have only float64 precision
}

// NewSums returns the sums of no rows for a model with the given number of weights.
func NewSums(weights int) (*Sums, error) {
	if weights < 1 || weights > MaxWeights {
		return nil, fmt.Errorf("a model needs from 1 to %d weights, not %d", MaxWeights, weights)
	}
	return &Sums{weights: weights, cross: newTriangle(weights + 2), nonZero: make([]bool, weights+2)}, nil
}

// Rows returns the number of rows absorbed.
func (s *Sums) Rows() int {
	if s == nil {
		return 0
	}
	return s.rows
}

var errNoSums = errors.New("sums must be made by NewSums")

// Add absorbs a batch, or returns an error and absorbs none of it. It costs
// O(p²) a row, and is fastest on batches of a few thousand rows.
func (s *Sums) Add(b Batch) error {
	if s == nil {
		return errNoSums
	}
	if err := b.checkShape(s.weights); err != nil || len(b.Y) == 0 {
		return err
	}
	logErrors, err := b.sumLogErrors()
	if err != nil {
		return err
	}
	columns := append(slices.Clip(b.Columns), b.Y)
	cross, rounded := crossProducts(columns, b.Errors)
	for j, column := range columns {
		if !numeric.Finite(cross.at(j+1, j+1).Hi) {
			return b.nonFiniteError(j, column)
		}
	}
	for j, column := range columns {
		s.nonZero[j+1] = s.nonZero[j+1] || cross.at(j+1, j+1).Hi > 0 ||
			slices.ContainsFunc(column, func(x float64) bool { return x != 0 })
	}
	// The decimals matter only to an exact fit. A batch that was summed in float64
	// fits exactly only if its y is constant, so one value stands for all.
	if rounded {
		s.decimals = decimalPlaces(b.Y[:1], s.decimals)
	} else {
		s.decimals = decimalPlaces(b.Y, s.decimals)
	}
	s.cross.add(cross)
	s.rows += len(b.Y)
	s.logErrors = s.logErrors.Add(logErrors)
	s.rounded = s.rounded || rounded
	return nil
}

// Merge absorbs the rows that other has absorbed.
func (s *Sums) Merge(other *Sums) error {
	if s == nil || other == nil {
		return errNoSums
	}
	if other.weights != s.weights {
		return fmt.Errorf("cannot merge sums for %d weights into sums for %d", other.weights, s.weights)
	}
	s.cross.add(other.cross)
	s.mergeCounts(other)
	return nil
}

// mergeCounts absorbs all of other but its products.
func (s *Sums) mergeCounts(other *Sums) {
	s.rows += other.rows
	s.logErrors = s.logErrors.Add(other.logErrors)
	s.decimals = max(s.decimals, other.decimals)
	s.rounded = s.rounded || other.rounded
	for j, seen := range other.nonZero {
		s.nonZero[j] = s.nonZero[j] || seen
	}
}

// mergeScaled is Merge for rows whose noise has the given variance, as a multiple of σ².
func (s *Sums) mergeScaled(other *Sums, variance float64) {
	dd.Vector(s.cross).AddScaled(dd.From(1/variance), dd.Vector(other.cross))
	s.mergeCounts(other)
	s.logErrors = s.logErrors.Add(dd.From(float64(other.rows) * math.Log(variance) / 2))
}

func (s *Sums) checkRange() error {
	for j := range s.weights + 1 {
		rms := math.Sqrt(s.cross.at(j+1, j+1).Hi / float64(s.rows))
		if s.nonZero[j+1] && (rms < smallest || !(rms <= largest)) {
			return &ColumnError{Column: j, Err: ErrRange}
		}
	}
	return nil
}

func (b Batch) checkShape(weights int) error {
	if weights == 0 {
		return errNoSums
	}
	if len(b.Columns) != weights {
		return fmt.Errorf("got %d columns for %d weights", len(b.Columns), weights)
	}
	for j, column := range b.Columns {
		if len(column) != len(b.Y) {
			return fmt.Errorf("column %d has %d values but y has %d", j, len(column), len(b.Y))
		}
	}
	if b.Errors != nil && len(b.Errors) != len(b.Y) {
		return fmt.Errorf("got %d errors for %d rows", len(b.Errors), len(b.Y))
	}
	return nil
}

func (b Batch) sumLogErrors() (dd.Float, error) {
	var sum dd.Float
	product := 1.0 // one logarithm serves many rows
	for i, e := range b.Errors {
		if !ValidScale(e) {
			return sum, fmt.Errorf("row %d: %w", i, checkScale("an error", e))
		}
		product *= e
		if !ValidScale(product) {
			sum, product = sum.Add(dd.From(math.Log(product))), 1
		}
	}
	return sum.Add(dd.From(math.Log(product))), nil
}

// nonFiniteError explains why column j has no finite sum of squares.
func (b Batch) nonFiniteError(j int, column []float64) error {
	if i := slices.IndexFunc(column, func(x float64) bool { return !numeric.Finite(x) }); i >= 0 {
		return &ColumnError{Column: j, Err: fmt.Errorf("is %v in row %d; every value must be finite", column[i], i)}
	}
	return &ColumnError{Column: j, Err: ErrRange}
}

// decimalPlaces returns the fewest places, from atLeast up, that spell every value.
func decimalPlaces(values []float64, atLeast int) int {
	places, power := atLeast, math.Pow10(atLeast)
	for _, y := range values {
		for places < 120 {
			if scaled := y * power; math.Abs(scaled-math.RoundToEven(scaled)) <= 4*epsilon*math.Abs(scaled) {
				break
			}
			places++
			power = math.Pow10(places)
		}
	}
	return places
}
