package dataset_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/internal/dataset"
)

// The file spans many batches, which number their levels differently. Its commonest site is the rarest in the last ones.
func TestEveryAccumulatorSeesTheSameRows(t *testing.T) {
	const rows, firstExcluded, lastExcluded = 150_000, 100_000, 100_099
	random := rand.New(rand.NewPCG(3, 3))
	var csv strings.Builder
	csv.WriteString("x,site,y,e\n")
	var xs, ys, weights []float64
	sites, errors := map[int]string{}, map[int]float64{} // by line
	for line := 2; line < rows+2; line++ {
		sites[line], errors[line] = []string{"c", "a"}[random.IntN(2)], float64(1+random.IntN(5))
		if early := line < rows*2/3; early == (random.IntN(10) > 0) {
			sites[line] = "b"
		}
		x := float64(random.IntN(1e6))
		y := math.Round(x/100 + 1000*errors[line]*random.NormFloat64())
		if line%1000 == 500 {
			fmt.Fprintf(&csv, "%v,%s,NA,%v\n", x, sites[line], errors[line])
			continue
		}
		fmt.Fprintf(&csv, "%v,%s,%v,%v\n", x, sites[line], y, errors[line])
		if line < firstExcluded || line > lastExcluded {
			xs, ys, weights = append(xs, x), append(ys, y), append(weights, 1/(errors[line]*errors[line]))
		}
	}
	edits := dataset.Edits{Excluded: must(dataset.ParseLines(fmt.Sprint(firstExcluded, "-", lastExcluded)))}

	d := must(load(t, csv.String(), dataset.Spec{Formula: "y ~ x", Errors: "e", Edits: edits}))
	intercept, slope := stat.LinearRegression(xs, ys, weights, false)
	near(t, "weighted intercept", flat(d).Weight(0).Mean(), intercept)
	near(t, "weighted slope", flat(d).Weight(1).Mean(), slope)
	if d.Count != len(ys) || d.Dropped.Count != rows/1000 || d.ExcludedCount != 100 {
		t.Errorf("%d rows fitted, %d dropped and %d excluded", d.Count, d.Dropped.Count, d.ExcludedCount)
	}
	if x := d.Variables[1]; x.Min != slices.Min(xs) || x.Max != slices.Max(xs) {
		t.Errorf("x runs from %v to %v", x.Min, x.Max)
	}

	d = must(load(t, csv.String(), dataset.Spec{Formula: "y ~ site + x", Errors: "e", Edits: edits}))
	site := d.Variables[1]
	if got := site.Exact(site.Typical); got != "b" {
		t.Errorf("the commonest site is %s", got)
	}
	for _, r := range slices.Concat(d.Rows, d.Excluded) {
		if got := site.Exact(r.Point[1]); got != sites[r.Line] || r.Error != errors[r.Line] {
			t.Fatalf("line %d has site %s and error %v, want %s and %v", r.Line, got, r.Error, sites[r.Line], errors[r.Line])
		}
	}
}
