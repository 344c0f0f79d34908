package report

import (
	"math"

	"github.com/credible/credible/internal/audit"
	"github.com/credible/credible/internal/text"
)

// Check writes the comparison of draws with the posterior. A picture, which is
// ready for the terminal, goes with the table.
func (p *Printer) Check(a Answer, draws *audit.Draws, outcome *audit.Outcome, picture string) error {
	p.Preface(a.Result)
	p.say("draws  %s in %s, worth at least %s independent ones; split R-hat at most %s", text.Integer(draws.Count()),
		text.Count(len(draws.Chains), "chain"), text.Integer(int(outcome.EffectiveSize)), text.Fixed(outcome.RHat, 3))
	if draws.Skipped > 0 {
		p.say("       %s skipped as warm-up or a variational mean", text.Count(draws.Skipped, "row"))
	}
	var matches []string
	for _, m := range draws.Matches {
		matches = append(matches, m.Parameter+" = "+m.Column)
	}
	p.say("match  %s", text.List(matches, len(matches)))
	p.say("")

	quantities := Batch{heading: []string{leftAligned + "quantity", leftAligned + "statistic", "exact", "draws", "z"}}
	for _, q := range outcome.Quantities {
		quantities.add(p.Format, []field{word("name", q.Name), word("statistic", string(q.Statistic)), number("exact", q.Exact), number("estimate", q.Estimate), number("z", q.Z)})
		gap := 10 * math.Abs(q.Estimate-q.Exact)
		cells := []string{leftAligned + q.Name, leftAligned + string(q.Statistic), text.Within(q.Exact, gap), text.Within(q.Estimate, gap), text.Fixed(q.Z, 1)}
		if math.Abs(q.Z) > outcome.Threshold && outcome.Verdict == audit.Differs {
			cells = append(cells, leftAligned+"differs")
		}
		quantities.cells = append(quantities.cells, cells)
	}
	if err := p.stream("quantities", quantities); err != nil {
		return err
	}
	if picture != "" {
		p.write([]byte("\n" + picture + "\n"))
	}
	p.say("")
	p.say("%s: %s", outcome.Verdict, outcome.Explanation)
	return p.conclude(struct {
		Verdict       audit.Verdict `json:"verdict"`
		Explanation   string        `json:"explanation"`
		Draws         int           `json:"draws"`
		Chains        int           `json:"chains"`
		Skipped       int           `json:"skipped"`
		EffectiveSize Number        `json:"effective_size"`
		RHat          Number        `json:"r_hat"`
		Threshold     Number        `json:"threshold"`
		Matching      []audit.Match `json:"matching"`
		assumptions
	}{
		outcome.Verdict, outcome.Explanation, draws.Count(), len(draws.Chains), draws.Skipped,
		Number(outcome.EffectiveSize), Number(outcome.RHat), Number(outcome.Threshold), draws.Matches, a.assumptions(),
	}, a.Notes)
}
