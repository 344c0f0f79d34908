package audit

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// maxValues bounds the draws times the parameters, which are all held in memory.
const maxValues = 100_000_000

// Draws holds a sampler's output.
type Draws struct {
	Parameters []string // the weights, and then σ if it is learned
	Response   string
	Matches    []Match // as in the first file
	// Chains is indexed by chain, parameter and draw.
	Chains [][][]float64
	// Skipped counts the rows that were not draws: warm-up, or a variational mean.
	Skipped int

	weights     int
	mapping     []dataset.Assignment
	unusedSigma bool
}

// NewDraws prepares to read draws of the parameters, of which the first are the weights.
func NewDraws(weights, parameters []string, mapping []dataset.Assignment) *Draws {
	return &Draws{Parameters: parameters, weights: len(weights), mapping: mapping}
}

// Count returns the number of draws in all chains.
func (d *Draws) Count() (count int) {
	for _, chain := range d.Chains {
		count += len(chain[0])
	}
	return count
}

// join returns each parameter's chains end to end. The chains become parts of those, so that the draws are held once.
func (d *Draws) join() (l lengths, values [][]float64) {
	for _, chain := range d.Chains {
		l = append(l, len(chain[0]))
	}
	for j := range d.Parameters {
		joined := d.Chains[0][j]
		if len(d.Chains) > 1 {
			joined = make([]float64, 0, d.Count())
			for _, chain := range d.Chains {
				joined = append(joined, chain[j]...)
				chain[j] = slices.Clip(joined[len(joined)-len(chain[j]):])
			}
		}
		values = append(values, joined)
	}
	return l, values
}

// Notes reports signs that the sampler's model is not the one stated.
func (d *Draws) Notes() []diagnose.Note {
	if !d.unusedSigma {
		return nil
	}
	return []diagnose.Note{{
		Code: diagnose.NoiseMismatch, Finding: "The draws have a column sigma, but this model's noise is known.",
		Remedy: "If the sampler learned it, state its prior, as in --noise 'exponential(1)'.",
	}}
}

// Read adds the chains of one table, or none if it fails.
func (d *Draws) Read(ctx context.Context, t *table.Table) error {
	extended := *d
	err := extended.read(ctx, t)
	if err == nil {
		*d = extended
	}
	return err
}

func (d *Draws) read(ctx context.Context, t *table.Table) error {
	var names []string
	for _, c := range t.Columns() {
		names = append(names, c.Name)
	}
	columns, err := d.match(names)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name(), err)
	}
	var request table.Request
	for j, at := range columns {
		if kind := t.Columns()[at].Kind; kind == table.Text || kind == table.Date {
			return &source.Error{File: t.Name(), Column: names[at], Message: "draws must be numbers; name another column with --map"}
		}
		request.Fields = append(request.Fields, table.Field{Column: at})
		if len(d.Matches) < len(columns) {
			d.Matches = append(d.Matches, Match{d.Parameters[j], names[at]})
		}
	}
	chain := slices.IndexFunc(names, func(name string) bool { return slices.Contains(chainColumns, strings.ToLower(name)) })
	if chain >= 0 && !slices.Contains(columns, chain) {
		request.Fields = append(request.Fields, table.Field{Column: chain, AsText: true})
	}
	d.unusedSigma = d.unusedSigma || (d.noiseColumn(names, columns) >= 0 && len(d.Parameters) == d.weights)

	file := &fileReader{d, t.Name(), leadingRows(t.Preamble()), map[string]int{}}
	return table.Scan(ctx, t, request, func(_ int, b *table.Batch) (*table.Batch, error) { return b.Clone(), nil }, file.add)
}

// fileReader sorts the rows of one file into chains.
type fileReader struct {
	*Draws
	name   string
	skip   int
	chains map[string]int // by label
}

func (f *fileReader) add(b *table.Batch) error {
	parameters, from := len(f.Parameters), min(f.skip, len(b.Lines))
	f.skip, f.Skipped = f.skip-from, f.Skipped+from
	for field, values := range b.Values {
		if row := slices.IndexFunc(values[from:], math.IsNaN); row >= 0 {
			what := "the chain"
			if field < parameters {
				what = f.Parameters[field]
			}
			message := what + " is missing or NaN; a draw cannot be dropped without biasing the rest"
			return &source.Error{File: f.name, Line: b.Lines[from+row], Message: message}
		}
	}
	for from < len(b.Lines) {
		label, to := "", len(b.Lines) // the rows before to are of one chain
		if len(b.Values) > parameters {
			labels := b.Values[parameters]
			if run := slices.IndexFunc(labels[from:], func(l float64) bool { return l != labels[from] }); run >= 0 {
				to = from + run
			}
			label = b.Levels[parameters][int(labels[from])]
		}
		if _, known := f.chains[label]; !known {
			f.chains[label], f.Chains = len(f.Chains), append(f.Chains, make([][]float64, parameters))
		}
		for j, values := range f.Chains[f.chains[label]] {
			f.Chains[f.chains[label]][j] = append(values, b.Values[j][from:to]...)
		}
		from = to
	}
	if f.Count()*parameters > maxValues {
		return fmt.Errorf("%s: there are more than %s values in the draws; thin them", f.name, text.Integer(maxValues))
	}
	return nil
}

var stanSetting = regexp.MustCompile(`(?m)^#\s*(\w+)\s*=\s*(\w+)`)

// leadingRows returns how many rows CmdStan's header says come before the draws.
func leadingRows(preamble string) int {
	settings := map[string]string{}
	for _, setting := range stanSetting.FindAllStringSubmatch(preamble, -1) {
		settings[setting[1]] = setting[2]
	}
	number := func(name string) int {
		n, _ := strconv.Atoi(settings[name]) // 0 if it is absent
		return n
	}
	switch saved := settings["save_warmup"]; {
	case settings["method"] == "variational":
		return 1 // the mean of the approximation
	case (saved == "1" || saved == "true") && settings["algorithm"] != "fixed_param":
		thin := max(number("thin"), 1)
		return (max(number("num_warmup"), number("warmup")) + thin - 1) / thin
	default:
		return 0
	}
}
