package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"runtime/debug"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Verdict is the conclusion of a comparison.
type Verdict string

// The verdicts.
const (
	Agrees       Verdict = "agrees"
	Differs      Verdict = "differs"
	Inconclusive Verdict = "inconclusive"
)

const (
	falseAlarm = 0.005 // the chance that correct draws are said to differ
	minSize    = 100   // effective draws for any verdict; with fewer, Monte Carlo errors are guesses
	agreeSize  = 200   // effective draws for the verdict that the draws agree
	maxPairs   = 45    // the strongest correlations are the ones tested
)

// Outcome is the result of a comparison.
type Outcome struct {
	Verdict     Verdict
	Explanation string
	Quantities  []Quantity
	Threshold   float64 // the |z| beyond which a quantity differs
	// These are the worst among the parameters. EffectiveSize is that of the bulk.
	EffectiveSize, TailSize, RHat float64
	// Shown is the parameter most worth looking at.
	Shown Marginal
}

// Compare tests draws against the posterior.
func Compare(ctx context.Context, p *regression.Posterior, d *Draws) (*Outcome, error) {
	if d.Count() == 0 {
		return nil, errors.New("there are no draws after the warm-up")
	}
	l, values := d.join()
	if d.Count()*len(values) > 1<<20 {
		debug.FreeOSMemory() // reading left as much again, in pieces too small for the auditors to use
	}
	idle := make(chan *auditor, min(runtime.GOMAXPROCS(0), len(values))) // each is made when it is first needed
	for range cap(idle) {
		idle <- nil
	}
	each := func(n int, work func(a *auditor, i int)) error {
		return parallel.Each(ctx, n, 1, func(i int) error {
			a := <-idle
			defer func() { idle <- a }()
			if a == nil {
				a = newAuditor(l, len(values[0]))
			}
			work(a, i)
			return nil
		})
	}
	audits := make([]parameterAudit, len(values))
	err := each(len(audits), func(a *auditor, j int) {
		var distribution exact = p.Noise()
		if j < p.Weights() {
			distribution = p.Weight(j)
		}
		audits[j] = a.parameter(d.Parameters[j], values[j], distribution)
	})
	if err != nil {
		return nil, err
	}
	pairs := strongestPairs(p)
	sigma := p.Weights()
	for j := 0; j < p.Weights() && len(values) > sigma; j++ {
		pairs = append(pairs, [2]int{j, sigma})
	}
	joint := make([]Quantity, len(pairs))
	err = each(len(pairs), func(a *auditor, k int) {
		i, j := pairs[k][0], pairs[k][1]
		name, time := d.Parameters[i]+" & "+d.Parameters[j], max(audits[i].time, audits[j].time)
		if j == sigma {
			joint[k] = a.coupling(name, values[i], p.Weight(i), audits[j], time)
		} else {
			joint[k] = a.pair(name, values[i], values[j], p.Weight(i), p.Weight(j), time)
		}
	})
	return judge(audits, joint), err
}

func strongestPairs(p *regression.Posterior) [][2]int {
	var pairs [][2]int
	strength := map[[2]int]float64{}
	for j := range p.Weights() {
		for i := range j {
			// A pair is left out if its correlation is so near ±1 that the rounding in a file would lower it.
			if r := math.Abs(p.Weight(i).Correlation(p.Weight(j))); r < 1-1e-9 {
				pairs, strength[[2]int{i, j}] = append(pairs, [2]int{i, j}), r
			}
		}
	}
	if len(pairs) > maxPairs {
		slices.SortStableFunc(pairs, func(a, b [2]int) int { return cmp.Compare(strength[b], strength[a]) })
	}
	return pairs[:min(len(pairs), maxPairs)]
}

// size is |z|, or 0 where there is none.
func (q Quantity) size() float64 {
	if math.IsNaN(q.Z) {
		return 0
	}
	return math.Abs(q.Z)
}

func largest(quantities []Quantity) Quantity {
	return slices.MaxFunc(quantities, func(a, b Quantity) int { return cmp.Compare(a.size(), b.size()) })
}

func judge(audits []parameterAudit, joint []Quantity) *Outcome {
	o := &Outcome{EffectiveSize: math.Inf(1), TailSize: math.Inf(1), RHat: 1}
	slowest, furthest := audits[0], audits[0]
	for _, a := range audits {
		o.Quantities = append(o.Quantities, a.quantities...)
		o.RHat = max(o.RHat, a.centres.rHat, a.spreads.rHat)
		o.EffectiveSize, o.TailSize = min(o.EffectiveSize, a.bulkSize), min(o.TailSize, a.tailSize)
		if a.leastSize() < slowest.leastSize() {
			slowest = a
		}
		if largest(a.quantities).size() > largest(furthest.quantities).size() {
			furthest = a
		}
	}
	o.Quantities = append(o.Quantities, joint...)
	o.Threshold = -mathext.NormalQuantile(falseAlarm / 2 / float64(len(o.Quantities)))

	worst := largest(o.Quantities)
	o.Verdict, o.Shown = Inconclusive, slowest.marginal
	unsettled := slices.IndexFunc(audits, func(a parameterAudit) bool { return a.centres.fails() || a.spreads.fails() })
	switch size := slowest.leastSize(); {
	case unsettled >= 0:
		o.Shown, o.Explanation = audits[unsettled].marginal, audits[unsettled].describeDisagreement()
	case size < minSize || (size < agreeSize && worst.size() <= o.Threshold):
		where := ""
		if slowest.tailSize < slowest.bulkSize {
			where = " in the tails"
		}
		o.Explanation = fmt.Sprintf("The draws of %s are worth only %.0f independent ones%s, and %d are needed. Run the chains longer.",
			slowest.marginal.Name, math.Floor(size), where, agreeSize)
	case worst.size() > o.Threshold:
		o.Verdict, o.Shown = Differs, furthest.marginal
		o.Explanation = fmt.Sprintf("%s That is %s Monte Carlo errors, where chance would give at most %.1f.",
			worst.describe(), text.Digits(worst.size(), 3), o.Threshold)
		if alone := largest(furthest.quantities); alone.size() > o.Threshold && alone.size() < worst.size() {
			o.Explanation += " " + alone.describe() // a joint fault must not hide that of one parameter
		}
	default:
		o.Verdict, o.Shown = Agrees, furthest.marginal
		o.Explanation = fmt.Sprintf("All %d comparisons are within Monte Carlo error. "+
			"The largest gap is %.1f errors, in the %s of %s, where chance would give up to %.1f.",
			len(o.Quantities), worst.size(), statisticNames[worst.Statistic], worst.Name, o.Threshold)
	}
	return o
}

func (a parameterAudit) describeDisagreement() string {
	aspect, measure, failed := "centre", "split", a.centres
	if !failed.fails() {
		aspect, measure, failed = "spread", "folded", a.spreads
	}
	return fmt.Sprintf("The chains disagree with each other or drift, in the %s of %s (%s R-hat %.3f, above %.3f). "+
		"Run them longer, or drop the warm-up.", aspect, a.marginal.Name, measure, failed.rHat, failed.limit)
}

var statisticNames = map[Statistic]string{
	Mean: "mean", SD: "standard deviation", LowerQuantile: "5% quantile", UpperQuantile: "95% quantile",
	Correlation: "correlation", Coupling: "coupling",
}

func (q Quantity) describe() string {
	fault := map[bool]string{true: "too high", false: "too low"}[q.Z > 0]
	if q.Statistic == SD {
		fault = map[bool]string{true: "too wide", false: "too narrow"}[q.Z > 0]
	}
	if q.Statistic == Coupling {
		return fmt.Sprintf("The draws of %s do not vary together as they should: "+
			"the weight's spread must follow the noise of the same draw.", q.Name)
	}
	if math.IsNaN(q.Exact) {
		return fmt.Sprintf("The draws of %s are %s.", q.Name, fault)
	}
	gap := math.Abs(q.Estimate - q.Exact)
	return fmt.Sprintf("The %s of %s is %s: %s, where the exact value is %s.",
		statisticNames[q.Statistic], q.Name, fault, text.Within(q.Estimate, gap), text.Within(q.Exact, gap))
}
