package dataset

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
)

// splitter returns a function that splits a million shuffled rows into 10,000 groups.
func splitter(b *testing.B) func() *Groups {
	b.Helper()
	random, csv := rand.New(rand.NewPCG(1, 2)), []byte("g,x,y\n")
	for range 1_000_000 {
		x := 10 * random.Float64()
		csv = fmt.Appendf(csv, "s%d,%.4f,%.4f\n", random.IntN(10_000), x, x/2+random.NormFloat64())
	}
	opened, err := table.Open(b.Context(), source.Bytes("groups.csv", csv), table.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	return func() *Groups {
		g, err := Split(b.Context(), opened, Spec{Formula: "y ~ x", By: "g"}, Reading{})
		if err != nil {
			b.Fatal(err)
		}
		return g
	}
}

func BenchmarkSplit(b *testing.B) {
	split := splitter(b)
	for b.Loop() {
		_ = split().Close()
	}
}

func BenchmarkLoadGroup(b *testing.B) {
	g := splitter(b)()
	for i := 0; b.Loop(); i++ {
		if err := g.Use(b.Context(), g.Names[i%len(g.Names)], func(*Data) error { return nil }); err != nil {
			b.Fatal(err)
		}
	}
}
