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
	p.say("draws  %s in %s, worth at least %s independent ones (%s in the tails); R-hat at most %s",
		text.Integer(draws.Count()), text.Count(len(draws.Chains), "chain"),
		text.Integer(int(outcome.EffectiveSize)), text.Integer(int(outcome.TailSize)), text.Fixed(outcome.RHat, 3))
	if draws.Skipped > 0 {
		p.say("       %s skipped as warm-up or a variational mean", text.Count(draws.Skipped, "row"))
	}
	var matches []string
	for _, m := range draws.Matches {
		matches = append(matches, m.Parameter+" = "+m.Column)
	}
	p.say("match  %s", text.List(matches, len(matches)))
	p.say("")

	p.list("quantities", len(outcome.Quantities), func(i int) (fields, cells []field) {
		q := outcome.Quantities[i]
		statistic, gap := label("statistic", string(q.Statistic)), 10*math.Abs(q.Estimate-q.Exact)
		cells = []field{
			label("quantity", q.Name), statistic,
			word("exact", text.Within(q.Exact, gap)), word("draws", text.Within(q.Estimate, gap)), word("z", text.Fixed(q.Z, 1)),
		}
		if math.Abs(q.Z) > outcome.Threshold && outcome.Verdict == audit.Differs {
			cells = append(cells, label("", "differs"))
		}
		return []field{word("name", q.Name), statistic, number("exact", q.Exact), number("estimate", q.Estimate), number("z", q.Z)}, cells
	})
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
		TailSize      Number        `json:"tail_effective_size"`
		RHat          Number        `json:"r_hat"`
		Threshold     Number        `json:"threshold"`
		Matching      []audit.Match `json:"matching"`
		assumptions
	}{
		outcome.Verdict, outcome.Explanation, draws.Count(), len(draws.Chains), draws.Skipped,
		Number(outcome.EffectiveSize), Number(outcome.TailSize), Number(outcome.RHat), Number(outcome.Threshold),
		draws.Matches, a.assumptions(),
	}, a.Notes)
}
