//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// agreement returns an error unless the starts of two outputs give the same answer.
type agreement func(ours, theirs string) error

var (
	sameSlope = sameNumbers(`(?m)^intercept .*\n\S+ +(\S+)`)
	sameSizes = sameNumbers(`worth at least (\S+) independent ones \((\S+) in the tails`)
)

// number returns NaN for text that is not one.
func number(s string) float64 {
	x, err := strconv.ParseFloat(strings.ReplaceAll(s, ",", ""), 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// sameNumbers compares the numbers that a pattern finds in our table with the first that a peer prints.
func sameNumbers(pattern string) agreement {
	return func(ours, theirs string) error {
		found, printed := regexp.MustCompile(pattern).FindStringSubmatch(ours), strings.Fields(theirs)
		if found == nil || len(printed) < len(found)-1 {
			return errors.New("an answer is missing")
		}
		for i, own := range found[1:] {
			if !(math.Abs(number(own)/number(printed[i])-1) < 1e-3) {
				return fmt.Errorf("it found %s, and Credible %s", printed[i], own)
			}
		}
		return nil
	}
}

// columns reads the whole lines of CSV that has no quotes.
func columns(output string) map[string][]string {
	lines, byName := strings.Split(output, "\n"), map[string][]string{}
	names := strings.Split(lines[0], ",")
	for _, line := range lines[1:max(1, len(lines)-1)] {
		for j, cell := range strings.SplitN(line, ",", len(names)) {
			byName[names[j]] = append(byName[names[j]], cell)
		}
	}
	return byName
}

// rowsByKey numbers the rows by their cells in some columns.
func rowsByKey(table map[string][]string, keys []string) map[string]int {
	rows := map[string]int{}
	for i := range table[keys[0]] {
		key := ""
		for _, name := range keys {
			key += table[name][i] + " "
		}
		rows[key] = i
	}
	return rows
}

// sameCells compares each of a peer's columns with ours, in the rows that have the same keys.
// One row in a hundred may differ, since chance gives a few groups uneven noise, which no peer fits.
func sameCells(tolerance float64, keys ...string) agreement {
	return func(ourText, theirText string) error {
		ours, theirs, compared := columns(ourText), columns(theirText), 0
		ourRows, differences := rowsByKey(ours, keys), map[string]error{}
		for key, theirRow := range rowsByKey(theirs, keys) {
			ourRow, shared := ourRows[key]
			if !shared {
				continue
			}
			compared++
			for name, cells := range theirs {
				if ours[name] == nil {
					return fmt.Errorf("only it has the column %s", name)
				}
				own, cell := ours[name][ourRow], cells[theirRow]
				if own != cell && !(math.Abs(number(own)-number(cell)) < tolerance*max(1, math.Abs(number(own)))) {
					differences[key] = fmt.Errorf("in row %sits %s is %s, and Credible's %s", key, name, cell, own)
				}
			}
		}
		switch {
		case compared < 100:
			return fmt.Errorf("only %d rows could be compared", compared)
		case len(differences) > compared/100:
			return differences[slices.Min(slices.Collect(maps.Keys(differences)))]
		default:
			return nil
		}
	}
}

// sameDistribution applies the Kolmogorov–Smirnov test to each column of draws.
func sameDistribution(ourText, theirText string) error {
	ours, theirs := columns(ourText), columns(theirText)
	if len(ours) == 0 || len(ours) != len(theirs) {
		return errors.New("the columns differ")
	}
	sorted := func(cells []string) (values []float64) {
		for _, cell := range cells {
			values = append(values, number(cell))
		}
		slices.Sort(values)
		return values
	}
	for name := range ours {
		a, b := sorted(ours[name]), sorted(theirs[name])
		limit := 2.5 * math.Sqrt(1/float64(len(a))+1/float64(len(b))) // chance passes this once in 100,000
		if len(b) == 0 || !(stat.KolmogorovSmirnov(a, nil, b, nil) < limit) {
			return fmt.Errorf("its draws of %s have another distribution", name)
		}
	}
	return nil
}
