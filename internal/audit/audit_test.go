package audit_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/credible/credible/internal/audit"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var weights = []string{"intercept", "x"}

func posterior(noise regression.Noise) *regression.Posterior {
	rows := [][]float64{{1, 1}, {1, 2}, {1, 3}, {1, 4}, {1, 5}}
	return must(regression.Fit(rows, []float64{2.5, 3.8, 4.5, 6.2, 8}, regression.Model{Prior: regression.Scale(3), Noise: noise}))
}

// sampler describes draws from the known-noise posterior, whose moments are these fractions.
type sampler struct {
	chains, length                     int
	stickiness                         float64 // the lag-one autocorrelation
	scale, shift, decorrelation, apart float64
}

func (s sampler) draw(seed uint64) *audit.Draws {
	const meanA, meanB, varianceA, varianceB, covariance = 64404. / 66961, 450072. / 334805, 17829. / 66961, 1629. / 66961, -4860. / 66961
	rho := covariance / math.Sqrt(varianceA*varianceB) * (1 - s.decorrelation)
	random, d := rand.New(rand.NewPCG(seed, 9)), audit.NewDraws(weights, weights, nil)
	for c := range s.chains {
		chain, u, v := make([][]float64, 2), random.NormFloat64(), random.NormFloat64()
		for range s.length {
			fresh := math.Sqrt(1 - s.stickiness*s.stickiness)
			u, v = s.stickiness*u+fresh*random.NormFloat64(), s.stickiness*v+fresh*random.NormFloat64()
			chain[0] = append(chain[0], meanA+math.Sqrt(varianceA)*(s.scale*u+s.shift+s.apart*float64(c)))
			chain[1] = append(chain[1], meanB+math.Sqrt(varianceB)*s.scale*(rho*u+math.Sqrt(1-rho*rho)*v))
		}
		d.Chains = append(d.Chains, chain)
	}
	return d
}

func TestErrorRates(t *testing.T) {
	const runs = 200
	p := posterior(regression.Known(0.5))
	count := func(s sampler) map[audit.Verdict]int {
		verdicts := map[audit.Verdict]int{}
		for seed := range uint64(runs) {
			verdicts[must(audit.Compare(t.Context(), p, s.draw(seed))).Verdict]++
		}
		t.Logf("%+v: %v", s, verdicts)
		return verdicts
	}
	for _, stickiness := range []float64{-0.5, 0.5, 0.85} {
		v := count(sampler{chains: 4, length: 1000, stickiness: stickiness, scale: 1})
		if v[audit.Differs] > runs/50 || v[audit.Agrees] < runs*9/10 {
			t.Errorf("correct draws with autocorrelation %v: %v", stickiness, v)
		}
	}
	if v := count(sampler{chains: 4, length: 2000, scale: 0.92}); v[audit.Differs] != runs {
		t.Errorf("draws 8%% too narrow: %v", v)
	}
}

func TestVerdictsNameTheFault(t *testing.T) {
	for want, s := range map[string]sampler{
		"differs: The standard deviation":                       {chains: 1, length: 4000, scale: 1.2},
		"differs: The mean of intercept is too high":            {chains: 1, length: 4000, scale: 1, shift: 50},
		"differs: The correlation of intercept & x is too high": {chains: 1, length: 4000, scale: 1, decorrelation: 0.05},
		"inconclusive: The chains disagree":                     {chains: 4, length: 1000, scale: 1, apart: 1},
		"inconclusive: The draws of":                            {chains: 1, length: 60, scale: 1},
		"inconclusive: The draws of intercept are worth only":   {chains: 2, length: 500},
	} {
		o := must(audit.Compare(t.Context(), posterior(regression.Known(0.5)), s.draw(1)))
		if got := fmt.Sprintf("%s: %s", o.Verdict, o.Explanation); !strings.HasPrefix(got, want) {
			t.Errorf("%+v: %s; want %s", s, got, want)
		}
	}
}

func TestHeavyTailsRaiseNoFalseAlarms(t *testing.T) {
	// Each exact draw is kept for a random while, as a Metropolis chain would keep it.
	p, differs := posterior(regression.Learn()), 0
	for seed := range uint64(30) {
		random, d := rand.New(rand.NewPCG(seed, 3)), audit.NewDraws(weights, append(weights[:2:2], "sigma"), nil)
		chain, draw := make([][]float64, 3), p.Draw(random)
		for range 3000 {
			if random.Float64() < 0.3 {
				draw = p.Draw(random)
			}
			for j, value := range []float64{p.Weight(0).Value(draw, nil), p.Weight(1).Value(draw, nil), draw.Noise} {
				chain[j] = append(chain[j], value)
			}
		}
		d.Chains = append(d.Chains, chain)
		if must(audit.Compare(t.Context(), p, d)).Verdict != audit.Agrees {
			differs++
		}
		slices.Reverse(chain[2])
		if seed == 0 && !strings.Contains(must(audit.Compare(t.Context(), p, d)).Explanation, "do not vary together") {
			t.Error("σ out of step with the weights was not caught")
		}
	}
	if differs > 1 {
		t.Errorf("%d of 30 correct runs did not agree", differs)
	}
}

func TestChainsOfUnequalSpreadDoNotAgree(t *testing.T) {
	for seed := range uint64(10) {
		d := sampler{chains: 2, length: 2000, scale: 0.8}.draw(seed)
		d.Chains = append(d.Chains, sampler{chains: 2, length: 2000, scale: 1.17}.draw(seed+10).Chains...) // right when pooled
		o := must(audit.Compare(t.Context(), posterior(regression.Known(0.5)), d))
		if o.Verdict != audit.Inconclusive || !strings.Contains(o.Explanation, "folded R-hat") {
			t.Errorf("%s: %s", o.Verdict, o.Explanation)
		}
	}
}

func TestExportsMatchByName(t *testing.T) {
	for _, c := range []struct{ weights, header, want string }{
		{
			"intercept x species[Gentoo] x:z", ".chain,Intercept,b_Intercept,b_z:x,b_x,b_speciesGentoo,sigma,lprior,lp__,.iteration,.draw",
			"2 4 5 3 6",
		},
		{"intercept", "Intercept,b_Intercept,sigma", "1 2"},
		{"intercept x z", "b.1,b.2,Intercept,sigma,b_Intercept", "4 0 1 3"},
		{"intercept x^2 log(x) k[6] sigma", "b_Intercept,b_logx,b_IxE2,b_factork6,sigma,b_sigma", "0 2 1 3 5 4"},
		{"intercept x^2 site[a-b] x:site[a-b]", "(Intercept),x:sitea-b,sitea-b,I(x^2),sigma", "0 3 2 1 4"},
		{"intercept x x^2", `(Intercept),"poly(x, 2, raw = TRUE)2","poly(x, 2, raw = TRUE)1",sigma`, "0 2 1 3"},
		{"x b_x", "b_x,x,sigma", "1 0 2"},
		{"intercept x", "Intercept,b_x,b_Intercept,x,sigma", "2 1 4"},
		{"intercept x z", "chain,draw,beta[z],Intercept,beta[x],y_sigma", "3 4 2 5"},
		{
			"intercept x", `,chain,draw,"('prior', 'beta[0]', 0)","('prior', 'beta[1]', 1)","('posterior', 'beta[1]', 1)",` +
				`"('posterior', 'beta[0]', 0)","('prior', 'sigma')","('posterior', 'sigma')"`, "6 5 8",
		},
		{"intercept x z", `Intercept,"('beta[0]', 'z')","('beta[1]', np.str_('x'))",sigma`, "0 2 1 3"},
		{"intercept x", `"('posterior', 'b', np.int64(1))","('posterior', 'b', np.int64(0))","('posterior', 'y_sigma')"`, "1 0 2"},
		{"intercept k[1] k[2]", `Intercept,"('C(k)[1]', '2')","('C(k)[0]', '1')",sigma`, "0 2 1 3"},
		{"intercept x", "b_Intercept,b_z,Intercept,sigma", "no column matches x"},
		{"intercept x", "Intercept,x,1|g_sigma", "no column matches sigma"},
		{"intercept x x^2", `(Intercept),"poly(x, 2)1","poly(x, 2)2",sigma`, "no column matches x, x^2"},
	} {
		names, places := strings.Fields(c.weights), []string{}
		for at := range must(csv.NewReader(strings.NewReader(c.header)).Read()) {
			places = append(places, strconv.Itoa(at))
		}
		noise := "sigma"
		if slices.Contains(names, noise) {
			noise = "sigma_noise"
		}
		d := audit.NewDraws(names, append(slices.Clone(names), noise), nil)
		d.Response = "y"
		file := source.Bytes("draws.csv", []byte(c.header+"\n"+strings.Join(places, ",")+"\n"))
		err := d.Read(t.Context(), must(table.Open(t.Context(), file, table.Options{})))
		got := strings.NewReplacer("[", "", "]", "").Replace(fmt.Sprint(d.Chains))
		if got != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: %s, %v; want %s", c.header, got, err, c.want)
		}
	}
}

func TestReading(t *testing.T) {
	stan := func(settings string) string {
		return settings + "lp__,w.1,w.2,sigma\n0,1,2,3\n0,4,5,6\n# Adaptation terminated\n0,7,8,9\n# Elapsed Time\n"
	}
	for _, c := range []struct{ file, mapping, want string }{
		{stan(""), "", "[[[1 4 7] [2 5 8] [3 6 9]]]"},
		{stan("#   num_warmup = 2\n#   save_warmup = 1\n"), "", "[[[7] [8] [9]]]"},
		{stan("#   num_warmup = 3\n#   save_warmup = true\n#   thin = 2\n"), "", "[[[7] [8] [9]]]"},
		{stan("#   num_warmup = 2\n#   save_warmup = false (Default)\n"), "", "[[[1 4 7] [2 5 8] [3 6 9]]]"},
		{stan("# method = variational\n"), "", "[[[4 7] [5 8] [6 9]]]"},
		{"chain,sigma,x,Intercept\n0,1,2,3\n1,4,5,6\n0,7,8,9\n", "", "[[[3 9] [2 8] [1 7]] [[6] [5] [4]]]"},
		{"beta[1],beta[0],sigma\n1,2,3\n", "", "[[[2] [1] [3]]]"},
		{"intercept,beta.1,sigma\n1,2,3\n", "", "[[[1] [2] [3]]]"},
		{"a,b,s\n1,2,3\n", "intercept=b,x=a,sigma=s", "[[[2] [1] [3]]]"},
		{"u.1,u.2,v.1,v.2,sigma\n1,2,3,4,5\n", "v", "[[[3] [4] [5]]]"},
		{"u.1,u.2,v.1,v.2,sigma\n1,2,3,4,5\n", "", "no column matches intercept, x; name them with --map"},
		{"w.1,w.2\n1,2\n", "", "or give --noise"},
		{"w.1,w.2,sigma\n1,2,3\n1,nan,3\n", "", "line 3: x is missing"},
	} {
		var mapping []dataset.Assignment
		if c.mapping != "" {
			mapping = dataset.SplitAssignments(c.mapping)
		}
		d := audit.NewDraws(weights, append(weights[:2:2], "sigma"), mapping)
		err := d.Read(t.Context(), must(table.Open(t.Context(), source.Bytes("draws.csv", []byte(c.file)), table.Options{})))
		if got := fmt.Sprint(d.Chains, err); !strings.Contains(got, c.want) {
			t.Errorf("%q: %s, want %s", c.file, got, c.want)
		}
	}
}
