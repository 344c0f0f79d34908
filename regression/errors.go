package regression

import (
	"errors"
	"fmt"

	"github.com/credible/credible/internal/numeric"
)

const epsilon = 0x1p-52

var (
	// ErrImproper is wrapped by every error that reports a flat prior on
	// something that the data do not determine.
	ErrImproper = errors.New("a flat prior has no posterior here")
	// ErrDependent, in a [ColumnError], reports a flat prior on the weight of a
	// column that depends on earlier ones. It wraps [ErrImproper].
	ErrDependent = fmt.Errorf("depends on the columns before it, so %w", ErrImproper)
	// ErrRange, in a [ColumnError], reports values too large or small to square.
	ErrRange = errors.New("has values outside 1e-100 to 1e100 in size; change its units")
	// ErrScales reports a model whose answer would be lost to overflow or rounding.
	ErrScales = errors.New("the prior, the noise and the data differ too much in scale to be combined; bring them closer")
)

// ColumnError is a fault in one column. A Column equal to the number of
// weights means the response.
type ColumnError struct {
	Column int
	Err    error
}

func (e *ColumnError) Error() string { return fmt.Sprintf("column %d %v", e.Column, e.Err) }

func (e *ColumnError) Unwrap() error { return e.Err }

// ValidScale reports whether x can be a standard deviation or a row's error: from 1e-100 to 1e100.
func ValidScale(x float64) bool { return x >= smallest && x <= largest }

func checkScale(what string, x float64) error {
	switch {
	case ValidScale(x):
		return nil
	case x > 0 && numeric.Finite(x):
		return fmt.Errorf("%s must be between 1e-100 and 1e100, not %v", what, x)
	default:
		return fmt.Errorf("%s must be a positive number, not %v", what, x)
	}
}
