package kernel

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func checkPlain(t *testing.T, x float64) {
	if got, want := string(AppendPlain([]byte("x="), x)), "x="+strconv.FormatFloat(x, 'f', -1, 64); got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
}

func TestPlainNumbersAreSpelledAsByStrconv(t *testing.T) {
	around := func(x float64) {
		for _, near := range []float64{x, -x, math.Nextafter(x, 0), math.Nextafter(x, 2*x)} {
			checkPlain(t, near)
		}
	}
	for power := -15; power <= 50; power++ {
		around(math.Ldexp(1, power))
		around(math.Pow10(power))
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 50_000 {
		around(math.Exp(45*random.Float64() - 10))
		around(float64(random.Int64N(1<<random.IntN(56))) / math.Pow10(random.IntN(20)))
		around(math.Ldexp(float64(random.Int64N(1<<random.IntN(54))), -random.IntN(66))) // these have ties
	}
}

func FuzzPlainNumbers(f *testing.F) {
	f.Add(0.3)
	f.Fuzz(checkPlain)
}

func BenchmarkAppendPlain(b *testing.B) {
	random, values := rand.New(rand.NewPCG(1, 2)), make([]float64, 4096)
	for i := range values {
		values[i] = 10 * random.NormFloat64()
	}
	for name, spell := range map[string]func([]byte, float64) []byte{
		"ours":    AppendPlain,
		"strconv": func(b []byte, x float64) []byte { return strconv.AppendFloat(b, x, 'f', -1, 64) },
	} {
		b.Run(name, func(b *testing.B) {
			room := make([]byte, 0, 64)
			for i := 0; b.Loop(); i++ {
				spell(room, values[i%len(values)])
			}
		})
	}
}
