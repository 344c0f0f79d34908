//go:build unix

package main

import (
	"os/exec"
	"strings"
)

// features times one command for each feature, discarding its output.
func (b *bench) features() {
	printHeader("Feature (1 million rows unless stated)", "Time, memory")
	for _, row := range [][2]string{
		{"`fit`, plain decimals", "fit million.csv"},
		{"`fit`, decimal commas", "fit commas.csv"},
		{"`fit`, almost no noise (extended-precision sums)", "fit exact.csv"},
		{"`fit`, a series with ISO times", "fit dates.csv"},
		{"`fit --plain`, ISO times with a daily season", "fit dates.csv 'y ~ time + season(time, 1, 2)' --plain"},
		{"`fit`, a series of 300 hours", "fit series300.csv"},
		{"`solve`, the same", "solve series300.csv --y 510"},
		{"`fit`, a series of 10,000 hours", "fit series10000.csv"},
		{"`solve`, those", "solve series10000.csv --y 530"},
		{"`fit`, a series of 10 million rows through a pipe", "cat series.csv | ./credible fit -"},
		{"`fit`, a category of 8 levels", "fit levels.csv 'y ~ x + site'"},
		{"`fit`, a category of 199 levels", "fit levels200.csv 'y ~ x + site'"},
		{"`fit`, `spline(x, 8)`", "fit million.csv 'y ~ spline(x, 8)'"},
		{"`fit`, `poly(x, 8)`", "fit million.csv 'y ~ poly(x, 8)'"},
		{"`fit`, xlsx of 200,000 rows", "fit sheet.xlsx"},
		{"`fit`, 10 million rows through a pipe", "cat tall.csv | ./credible fit -"},
		{"`fit --tune`, 100,000 rows × 199 inputs", "fit wide200.csv 'y ~ .' --prior-scale 1 --tune"},
		{"`predict --on`, as CSV", "predict small.csv --on million.csv --format csv"},
		{"`predict --on`, as JSON", "predict small.csv --on million.csv --format json"},
		{"`predict --on`, as a table", "predict small.csv --on million.csv"},
		{"`solve --on`, as CSV", "solve small.csv --on million.csv --format csv"},
		{"`compare`, three models", "compare million.csv 'y ~ x' 'y ~ poly(x, 3)' 'y ~ spline(x, 5)'"},
		{"`sample`, 10 million draws, learned noise", "sample small.csv --count 10000000"},
		{"`check`, 1 million draws of 3 parameters", "check example:evidence --noise learn --draws draws.csv"},
		{"`plot -o` PDF", "plot million.csv -o figure.pdf"},
		{"`solve`, 100 rows", "solve small.csv --y 3"},
	} {
		name, script := row[0], row[1]
		if !b.wanted(name) {
			continue
		}
		for _, word := range strings.Fields(script) {
			b.input(word)
		}
		if !strings.Contains(script, "./credible") {
			script = "exec ./credible " + script
		}
		var runs []timing
		for range b.runs {
			runs = append(runs, b.measure(exec.Command("sh", "-c", script), false))
		}
		printRow(name, median(runs).String())
	}
}
