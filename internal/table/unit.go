package table

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/credible/credible/internal/cell"
)

// The values of --suffixes.
const (
	asSizes  = "sizes"
	asCounts = "counts"
)

// Unit returns what a column's numbers are counted in, or "" if its cells do not say.
func (t *Table) Unit(column int) string {
	if column >= len(t.columns) || t.columns[column].Kind != Number {
		return ""
	}
	return string(t.columns[column].unit)
}

// number reads a cell in the column's unit.
func (c *column) number(content []byte, as cell.Convention) (float64, bool) {
	number, unit := cell.CutUnit(content)
	if bare, found := bytes.CutSuffix(content, c.unit); found && len(c.unit) > 0 && len(unit) <= len(c.unit) {
		if _, other := cell.CutUnit(bare); other == nil {
			return cell.ReadNumber(cell.Trim(bare), as)
		}
	}
	value, ok := cell.ReadNumber(number, as)
	switch {
	case !ok:
		return 0, false
	case unit == nil:
		return value, !c.needsUnit || value == 0
	case c.anySymbol && cell.IsSymbol(string(unit)):
		return value, true
	}
	return cell.Convert(value, string(unit), string(c.unit))
}

// stateUnit sets which cells a column accepts when --columns gives it a unit, or none.
func (c *column) stateUnit(unit string) {
	c.anySymbol = !cell.IsSymbol(unit)
	c.needsUnit = unit == "%"
}

// unitFault says why a number is not in the column's unit, or returns "" if the cell is no number.
func (c *column) unitFault(content []byte) (problem string, needsFlag bool) {
	number, written := cell.CutUnit(content)
	unit, own := string(written), string(c.unit)
	switch {
	case c.Kind == Date || !cell.IsNumber(number) || unit == own:
		return "", false
	case cell.MayBeCounts(unit, own):
		return "beside " + own + " could be a size or a count; say which with --suffixes sizes or --suffixes counts", true
	case unit == "" && len(own) == 1 && cell.IsSize(own):
		return "has no unit, but the column is in " + excerpt(c.unit) + "; add one, or give --suffixes counts", false
	case unit == "":
		return "has no unit, but the column is in " + excerpt(c.unit) + "; write every cell in that unit", false
	case own != "":
		return "is not in " + excerpt(c.unit) + " as the data are; convert it", false
	case cell.IsSymbol(unit) || c.queried:
		return "has a unit, but the data have none; write it as a bare number on their scale", false
	case len(unit) == 1 && cell.IsSize(unit):
		return "is not a number; correct the cell, or give --suffixes counts if K and M are thousands and millions", false
	}
	return "", false
}

// adoptSymbol takes the commonest currency or per-cent sign as the unit. A currency may be written on only some rows.
func (c *column) adoptSymbol(cells [][]byte) {
	counts, best := map[string]int{}, ""
	nonzero := 0
	for _, content := range cells {
		if bytes.ContainsAny(content, "123456789") {
			nonzero++
		}
		if _, unit := cell.CutUnit(content); cell.IsSymbol(string(unit)) {
			counts[string(unit)]++
			if counts[string(unit)] > counts[best] {
				best = string(unit)
			}
		}
	}
	if cell.IsCurrency(best) || best == "%" && 2*counts[best] >= nonzero {
		c.unit, c.needsUnit = []byte(best), best == "%"
	}
}

// adoptSize reports whether the cells are sizes or shortened counts, and takes the first one's unit.
func (c *column) adoptSize(cells [][]byte, suffixes string) bool {
	var units []string // of the cells that are not zero
	var sized [][]byte
	bare := 0
	for _, content := range cells {
		number, unit := cell.CutUnit(content)
		isZero := !bytes.ContainsAny(number, "123456789")
		switch {
		case !cell.IsNumber(number):
		case unit == nil && (isZero || suffixes != ""):
			bare++
		case cell.IsSize(string(unit)):
			sized = append(sized, content)
			if !isZero && !slices.Contains(units, string(unit)) {
				units = append(units, string(unit))
			}
		}
	}
	if len(units) == 0 || 2*(len(sized)+bare) <= len(cells) || suffixes == "" && areLabels(sized, units) {
		return false
	}
	unit := units[0]
	isCertain := func(u string) bool { return len(u) > 1 || u == "G" || u == "T" || u == "P" }
	mayBeBillions := slices.ContainsFunc(units, func(u string) bool { return cell.MayBeCounts(u, "B") && slices.Contains(units, "B") })
	spelledOut := map[string]string{"B": "bytes", "k": "KiB", "K": "KiB", "M": "MiB"}
	switch {
	case len(unit) > 1:
	case suffixes == asCounts:
		unit = cell.Count
	case suffixes == asSizes && slices.Contains(units, "B"):
		unit = cmp.Or(spelledOut[unit], unit+"iB")
	case suffixes == asSizes, !mayBeBillions && slices.ContainsFunc(units, isCertain):
		unit = cmp.Or(spelledOut[unit], unit)
	}
	c.unit, c.needsUnit = []byte(unit), unit != cell.Count
	return true
}

// areLabels reports whether cells that could be sizes are more likely names, such as 4G and 5G, or seats 12B and 14B.
func areLabels(cells [][]byte, units []string) bool {
	if slices.ContainsFunc(cells, func(content []byte) bool { return bytes.ContainsAny(content, "., i") || hasUnit(content) }) {
		return false
	}
	const fewLevels = 5
	short := countFunc(cells, func(content []byte) bool { return len(content) == 2 && content[0] != '0' })
	return short == len(cells) || len(units) == 1 && (units[0] == "B" || short > 0 && distinct(cells) <= fewLevels)
}

func hasUnit(content []byte) bool {
	_, ok := cell.UnitOf(content)
	return ok
}
