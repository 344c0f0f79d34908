package dataset_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
)

// answers returns the ranges, the typical inputs, and the weights with their sds.
func answers(d *dataset.Data) (all []float64) {
	for _, v := range d.Variables {
		all = append(all, v.Min, v.Max)
		if v.Input && len(d.Inputs) > 1 {
			all = append(all, v.Typical)
		}
	}
	posterior := flat(d)
	for j := range d.Weights {
		all = append(all, posterior.Weight(j).Mean(), posterior.Weight(j).SD())
	}
	return all
}

func TestTheOrderOfTheRowsChangesNoAnswer(t *testing.T) {
	for _, n := range []int{60, 3000, 24_000} {
		random := rand.New(rand.NewPCG(uint64(n), 5))
		lines := make([]string, n)
		for i := range lines {
			x, late := 10*float64(i)/float64(n)-5, ","
			if i > n/3 {
				late = fmt.Sprintf("%.3f,%c", random.NormFloat64(), 'p'+i%3)
			}
			tied := max(0, random.NormFloat64()-0.1)
			y := math.Sin(x) + tied + random.NormFloat64()
			lines[i] = fmt.Sprintf("%.5f,%.6f,%d,%c,%s,%.3f\n", x, tied, i%3, 'b'-i%2, late, y)
		}
		formulas := []string{"y ~ x + tied + cycle + g", "y ~ spline(x, 7)", "y ~ spline(tied, 4) + spline(x^2, 3)", "y ~ . - h", "y ~ h"}
		want := map[string][]float64{}
		for order := range 3 {
			csv := "x,tied,cycle,g,late,h,y\n" + strings.Join(lines, "")
			for _, formula := range formulas {
				got := answers(must(load(t, csv, dataset.Spec{Formula: formula})))
				if order == 0 {
					want[formula] = got
				}
				if !slices.EqualFunc(got, want[formula], func(a, b float64) bool { return math.Abs(a-b) <= 1e-8*max(1, math.Abs(b)) }) {
					t.Errorf("%d rows, %s, order %d:\n%v\n%v", n, formula, order, got, want[formula])
				}
			}
			slices.Reverse(lines)
			if order > 0 {
				random.Shuffle(n, func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
			}
		}
	}
}

func TestColumnsThatStartLateHaveTheirKinds(t *testing.T) {
	csv := "x,when,site,none,y\n" + strings.Repeat("1,,,,2\n", 20_000) + "1,2026-01-01,a,,2\n2,2026-01-05,b,,3\n4,2026-01-02,a,,1\n"
	if got := fmt.Sprint(must(load(t, csv, dataset.Spec{Formula: "y ~ ."})).Weights); got != "[intercept x when site[b]]" {
		t.Errorf("the weights are %s", got)
	}
	csv = "dose,effect\n" + strings.Repeat("1,\n", 30_000) + "1,2\n2,4\n"
	if got := must(load(t, csv, dataset.Spec{})).Spec.Formula; got != "effect ~ dose" {
		t.Errorf("the default formula is %s", got)
	}
}

func TestAWildRowIsKeptFromAPipeThatIsReadOnce(t *testing.T) {
	var csv strings.Builder
	const wild = 123_456
	for line := 1; line <= 200_000; line++ {
		y := float64(line) + math.Sin(float64(line*line))
		if line == wild {
			y += 9
		}
		fmt.Fprintf(&csv, "%d,%.3f\n", line, y)
	}
	pipe := source.Pipe("pipe", strings.NewReader(csv.String()))
	t.Cleanup(func() { must(0, pipe.Close()) })
	d := must(dataset.Load(t.Context(), must(table.Open(t.Context(), pipe, table.Options{})), dataset.Spec{}, dataset.Reading{Once: true}))
	if !slices.ContainsFunc(d.Rows, func(r dataset.Row) bool { return r.Line == wild && r.Extreme }) {
		t.Error("the wild row is not among those that are drawn")
	}
}

func TestMediansAndKnotsOfABigFileAreExact(t *testing.T) {
	const n = 30_001
	random := rand.New(rand.NewPCG(7, 7))
	var csv strings.Builder
	csv.WriteString("x,z,y\n")
	var xs, zs []float64
	for range n {
		xs, zs = append(xs, math.Exp(2*random.NormFloat64())), append(zs, random.NormFloat64())
		fmt.Fprintf(&csv, "%v,%v,%v\n", xs[len(xs)-1], zs[len(zs)-1], random.Float64())
	}
	slices.Sort(xs)
	slices.Sort(zs)
	d := must(load(t, csv.String(), dataset.Spec{Formula: "y ~ spline(x, 4) + z"}))
	if x, z := d.Variables[1].Typical, d.Variables[2].Typical; x != xs[n/2] || z != zs[n/2] {
		t.Errorf("medians %v and %v, want %v and %v", x, z, xs[n/2], zs[n/2])
	}
	for k := 1; k <= 4; k++ { // function k is 1 at knot k
		rows, _ := dataset.DesignRows(d.Design.NewEvaluator(), []dataset.Point{{0, xs[k*(n-1)/4], 0}})
		near(t, d.Weights[k], rows[0][k], 1)
	}
}
