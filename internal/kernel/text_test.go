package kernel

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestMarksAreThoseOfAPlainSearch(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for length := range 700 {
		text, others := make([]byte, length), random.IntN(18)
		for i := range text {
			text[i] = ",\n\xac0123456789abcdefg"[random.IntN(2+others)]
		}
		got, done := AppendMarks([]int32{-1}, text, ',')
		want := []int32{-1}
		for i, c := range text[:done] {
			if c == ',' || c == '\n' {
				want = append(want, int32(i))
			}
		}
		if !slices.Equal(got, want) || (done != 0 && done != length&^63) {
			t.Fatalf("the first %d bytes of %q gave %v, want %v", done, text, got, want)
		}
	}
}

// convert reads a cell that follows others with points and digits.
func convert(cell string, point rune) (float64, bool) {
	before := strings.Repeat("1.5;", 10)
	text, values := []byte(before+cell+";"), make([]float64, 1)
	count := Decimals(values, text, []int32{0, int32(len(before) - 1), int32(len(text) - 1)}, []Span{{0, 2}}, 1, point)
	return values[0], count == 1
}

var plainCell = regexp.MustCompile(`^ *("-?[0-9]*\.?[0-9]*([eE][-+][0-9]{2})?"|-?[0-9]*\.?[0-9]*([eE][-+][0-9]{2})?)\r?$`)

// checkCell compares a cell with strconv, and reports whether the kernel took it.
func checkCell(t *testing.T, cell string) bool {
	got, taken := convert(cell, '.')
	want, err := strconv.ParseFloat(strings.Trim(cell, " \"\r"), 64)
	if taken && (err != nil || !plainCell.MatchString(cell) || math.Float64bits(got) != math.Float64bits(want)) {
		t.Fatalf("%q gave %v, want %v (%v)", cell, got, want, err)
	}
	if _, whole := convert(cell, -1); whole != (taken && !strings.Contains(cell, ".")) {
		t.Fatalf("%q was taken with a point: %v, and without one: %v", cell, taken, whole)
	}
	return taken
}

func TestDecimalsRoundAsStrconvDoes(t *testing.T) {
	if !checkCell(t, "1") {
		t.Skip("this processor has no kernel")
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 10_000 {
		x := random.NormFloat64() + math.Copysign(10, random.NormFloat64())
		x *= math.Pow10(random.IntN(16) - 2)
		for _, format := range []string{"%.0f", "%.6f", " \"%.3f\"\r", "%.17g", "%.18e"} {
			if cell := fmt.Sprintf(format, x); !checkCell(t, cell) {
				t.Fatalf("%q was declined", cell)
			}
		}
		checkCell(t, halfway(math.Ldexp(1+random.Float64(), random.IntN(85)-10), 17+random.IntN(7)))
		scrap := make([]byte, random.IntN(9))
		for i := range scrap {
			scrap[i] = "00199..-+eE \"\r:/\xff"[random.IntN(17)]
		}
		checkCell(t, string(scrap))
	}
	for _, cell := range []string{"-0", "-0.0000000000000000", "9007199254740993", "4503599627370497.5", "1e+00e+00", "-e+01", `"`, `""`} {
		checkCell(t, cell)
	}
}

// halfway spells the hardest number to round, between x and the next, to some significant digits.
func halfway(x float64, digits int) string {
	middle := new(big.Float).SetPrec(60).Add(big.NewFloat(x), big.NewFloat(math.Nextafter(x, 2*x)))
	return middle.SetMantExp(middle, -1).Text('f', max(0, digits-1-int(math.Floor(math.Log10(x)))))
}

func FuzzDecimals(f *testing.F) {
	f.Add(" \"-12.5e-01\"\r")
	f.Fuzz(func(t *testing.T, cell string) { checkCell(t, cell) })
}

func TestExtremesPassOverNaNs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for length := range 200 {
		values, present := make([]float64, length), []float64{}
		for i := range values {
			values[i] = math.NaN()
			if random.IntN(1+length%5) == 0 {
				values[i] = random.NormFloat64() + float64(length%7-3)
				present = append(present, values[i])
			}
		}
		least, most := Extremes(values)
		if least != slices.Min(append(present, math.Inf(1))) || most != slices.Max(append(present, math.Inf(-1))) {
			t.Fatalf("%v gave %v and %v", values, least, most)
		}
	}
}
