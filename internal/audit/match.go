package audit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/text"
)

// Match says which column holds a parameter.
type Match struct {
	Parameter string `json:"parameter"`
	Column    string `json:"column"`
}

var (
	indexed      = regexp.MustCompile(`^(.+?)(?:\.(\d+)|\[(\d+)\]|_?(\d+))$`)
	orthogonal   = regexp.MustCompile(`^(poly\(|b_poly)`) // R's powers, which look like a vector but are other weights
	chainColumns = []string{"chain", ".chain", "chain__", "chain_id"}
)

// match returns the column of each parameter: as mapped, else by name, else from
// the one indexed vector of the right length.
func (d *Draws) match(columns []string) ([]int, error) {
	found := slices.Repeat([]int{-1}, len(d.Parameters))
	for _, a := range d.mapping {
		if err := d.applyMapping(a.Name, a.Value, columns, found); err != nil {
			return nil, fmt.Errorf("--map: %w", err)
		}
	}
	headings, names := make([]heading, len(columns)), make([]string, len(columns))
	for at, column := range columns {
		headings[at] = parseHeading(column)
		names[at] = headings[at].name
	}
	byName := slices.Clone(found)
	d.matchWeights(headings, byName[:d.weights])
	for j, name := range d.Parameters {
		if at, err := text.Find("column", name, names); err == nil && byName[j] < 0 && !slices.Contains(byName, at) {
			byName[j] = at
		}
	}
	if len(byName) > d.weights && byName[d.weights] < 0 {
		byName[d.weights] = d.noiseColumn(columns, byName)
	}
	if d.weights == 2 && byName[1] < 0 {
		byName[1] = slices.Index(names, "slope")
	}
	// Unmapped weights are matched either all by name or all from one vector, never by a mixture.
	if weights := byName[:d.weights]; slices.Contains(weights, -1) {
		var open []int
		for j := range weights {
			if found[j] < 0 {
				open = append(open, j)
			}
		}
		if onlyFirstNamed := weights[0] >= 0 && slices.Max(weights[1:]) < 0; onlyFirstNamed && len(vectors(columns, len(open))) == 0 {
			open = slices.DeleteFunc(open, func(j int) bool { return weights[j] >= 0 }) // an intercept beside a vector of slopes
		}
		if candidates := vectors(columns, len(open)); len(candidates) == 1 {
			for k, j := range open {
				byName[j] = candidates[0][k]
			}
		}
	}
	return byName, d.checkMatch(byName, columns)
}

// matchWeights fills in the columns of the weights that one column names, by the best naming that has any.
func (d *Draws) matchWeights(headings []heading, found []int) {
	settled := make([]bool, len(found))
	for _, naming := range namings {
		named := make([][]string, len(headings))
		for at, h := range headings {
			// A column that has one weight's very name is no spelling of another's.
			if name := naming(h); name != "" && (name == h.name || !slices.Contains(d.Parameters[:d.weights], h.name)) {
				named[at] = factors(name)
			}
		}
		for j := range found {
			if found[j] >= 0 || settled[j] {
				continue
			}
			matches := isWeight(d.Parameters[j])
			at := slices.IndexFunc(named, matches)
			settled[j] = at >= 0
			if settled[j] && !slices.ContainsFunc(named[at+1:], matches) {
				found[j] = at
			}
		}
	}
}

// noiseColumn returns the column of σ among those not taken, or −1. Bambi has named it after the response.
func (d *Draws) noiseColumn(columns []string, taken []int) int {
	for at, column := range columns {
		if name := parseHeading(column).name; (name == "sigma" || name == d.Response+"_sigma") && !slices.Contains(taken, at) {
			return at
		}
	}
	return -1
}

// applyMapping sets the column of the named parameter. Without a name, column is the stem of a vector of all the weights.
func (d *Draws) applyMapping(name, column string, columns []string, found []int) (err error) {
	if name == "" {
		for _, vector := range vectors(columns, d.weights) {
			if indexed.FindStringSubmatch(parseHeading(columns[vector[0]]).name)[1] == column {
				copy(found, vector)
				return nil
			}
		}
		return fmt.Errorf("%q is neither NAME=COLUMN nor a vector of %d columns", column, d.weights)
	}
	j, err := text.Find("parameter", name, d.Parameters)
	if err == nil {
		found[j] = slices.IndexFunc(columns, func(c string) bool { return parseHeading(c).name == column })
	}
	if err == nil && found[j] < 0 {
		found[j], err = text.Find("column", column, columns)
	}
	return err
}

func (d *Draws) checkMatch(found []int, columns []string) error {
	var missing, example []string
	for j, at := range found {
		if at < 0 {
			missing, example = append(missing, d.Parameters[j]), append(example, d.Parameters[j]+"=COLUMN")
		} else if slices.Index(found, at) < j {
			return fmt.Errorf("the column %q is matched to two parameters; correct --map", columns[at])
		}
	}
	if missing == nil {
		return nil
	}
	remedy := fmt.Sprintf("name them with --map '%s'", strings.Join(example[:min(3, len(example))], ","))
	if found[len(found)-1] < 0 && len(d.Parameters) > d.weights {
		remedy += " (sigma is an sd, not a variance), or give --noise if the sampler's was known"
	}
	shown := slices.DeleteFunc(slices.Clone(columns), func(c string) bool { return strings.HasSuffix(c, "__") })
	return fmt.Errorf("no column matches %s; %s; the columns are: %s", text.List(missing, 6), remedy, text.List(shown, 20))
}

// vectors returns each set of columns such as w.1, w.2 or beta[0], beta[1] that has the given length, in order of index.
func vectors(columns []string, length int) (all [][]int) {
	type element struct{ index, column int }
	byStem := map[string][]element{}
	for at, name := range columns {
		if parts := indexed.FindStringSubmatch(parseHeading(name).name); parts != nil && !orthogonal.MatchString(name) {
			index, _ := strconv.Atoi(parts[2] + parts[3] + parts[4]) // too large an index only sorts wrongly
			byStem[parts[1]] = append(byStem[parts[1]], element{index, at})
		}
	}
	for _, elements := range byStem {
		if len(elements) == length {
			slices.SortFunc(elements, func(a, b element) int { return cmp.Compare(a.index, b.index) })
			vector := make([]int, length)
			for k, e := range elements {
				vector[k] = e.column
			}
			all = append(all, vector)
		}
	}
	return all
}
