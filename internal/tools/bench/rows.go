//go:build unix

package main

// row is one line of the table. Its commands are shell scripts, run among the inputs; any that they name are made first.
type row struct {
	work    string
	command string
	peers   []peer
	agree   agreement // nil if the peers' answers are not comparable with ours
	long    bool      // the output is discarded while timing, and compared in a run of its own
	large   bool      // run only with -large
}

type peer struct{ name, command string }

// fit is a row for a file of y and its inputs. polars is always among the peers.
func fit(work, file string, others ...peer) row {
	peers := append(others, peer{"polars + numpy", "python fit_polars.py " + file})
	return row{work: "`fit`, " + work, command: "credible fit " + file + " 'y ~ .'", peers: peers, agree: sameSlope}
}

// fitPlain also runs the peers that are slower on every kind of file.
func fitPlain(work, file string) row {
	return fit(work, file, peer{"DuckDB", "python fit_duckdb.py " + file}, peer{"pandas + scikit-learn", "python fit_sklearn.py " + file})
}

func large(r row) row {
	r.large = true
	return r
}

// written is a row whose peer writes the same long answer.
func written(work, command, peerName, peerCommand string, agree agreement) row {
	return row{work: work, command: command, peers: []peer{{peerName, peerCommand}}, agree: agree, long: true}
}

func alone(work, command string) row { return row{work: work, command: command, long: true} }

var rows = []row{
	fit("100 rows × 1 input", "small.csv"),
	fitPlain("10 million rows × 1 input", "tall.csv"),
	fitPlain("1 million rows × 20 inputs", "wide.csv"),
	large(fit("100 million rows × 1 input", "tall10.csv")),
	large(fit("10 million rows × 20 inputs", "wide10.csv")),
	fit("100,000 rows × 199 inputs", "wide200.csv"),
	fit("10 million rows, quoted, CRLF", "quoted.csv"),
	fit("5 million rows of 17 digits", "digits.csv"),
	fit("10 million rows, gzip", "tall.csv.gz"),
	{
		work:    "`fit`, the same gzip file",
		command: "credible fit tall.csv.gz",
		peers:   []peer{{"inflating alone", "bench -inflate tall.csv.gz"}},
	},
	fit("1 million rows, JSON records", "million.json"),
	fit("1 million rows, JSON lines", "million.jsonl"),
	{
		work:    "`fit`, 1 million samples from Prometheus",
		command: "credible fit prometheus.json 'value ~ time' --plain",
		peers:   []peer{{"polars + numpy", "python fit_polars.py prometheus.json"}},
		agree:   sameSlope,
	},
	fit("10 million rows, Parquet", "tall.parquet"),
	{
		work:    "`fit`, a series of 10 million rows, with drift and seasons",
		command: "credible fit series.csv 'y ~ .'",
		peers:   []peer{{"polars + numpy, a plain line", "python fit_polars.py series.csv"}},
	},
	written("`fit --by`, 10,000 groups", "credible fit groups.csv 'y ~ x' --by group --format csv",
		"polars + scipy", "python group_intervals.py groups.csv", sameCells(1e-3, "group", "name")),
	written("`fit --by`, the same", "credible fit groups.csv 'y ~ x' --by group --format csv",
		"polars, weights only", "python group_weights.py groups.csv", sameCells(1e-3, "group", "name")),
	written("`predict --on`, as CSV, from 100 rows", "credible predict small.csv --on million.csv --format csv",
		"polars + scipy", "python predict.py small.csv million.csv", sameCells(1e-3, "line")),
	// On six rows the default prior differs a little from the peer's flat one.
	written("`predict --on`, as CSV, from 6 rows", "credible predict six.csv --on million.csv --format csv",
		"polars + scipy", "python predict.py six.csv million.csv", sameCells(0.05, "line")),
	written("`solve --on`, as CSV", "credible solve small.csv --on million.csv --format csv",
		"polars + numpy + scipy", "python solve.py small.csv million.csv", sameCells(1e-3, "line")),
	written("`sample`, 10 million draws, learned noise", "credible sample small.csv --count 10000000",
		"polars + numpy", "python sample.py small.csv 10000000", sameDistribution),
	{
		work:    "`check`, 1 million draws of 3 parameters",
		command: "credible check example:evidence --noise learn --draws chains.csv",
		peers:   []peer{{"polars + ArviZ", "python check.py chains.csv"}},
		agree:   sameSizes,
	},

	alone("`fit`, plain decimals", "credible fit million.csv"),
	alone("`fit`, decimal commas", "credible fit commas.csv"),
	alone("`fit`, almost no noise (extended-precision sums)", "credible fit exact.csv"),
	alone("`fit`, noise that grows with the signal", "credible fit uneven.csv"),
	alone("`fit --errors`, an expression", "credible fit uneven.csv 'y ~ x' --errors '0.02*x + 0.1'"),
	alone("`fit --where`", `credible fit levels.csv 'y ~ x' --where 'site != "site3" & x > 0.2'`),
	alone("`fit --stack`, 4 columns of 250,000 rows", "credible fit replicates.csv 'value ~ x' --stack 'Rep*'"),
	alone("`fit --by`, 10,000 groups, as JSON", "credible fit groups.csv 'y ~ x' --by group --format json"),
	alone("`fit`, a category of 8 levels", "credible fit levels.csv 'y ~ x + site'"),
	alone("`fit`, a category of 199 levels", "credible fit levels200.csv 'y ~ x + site'"),
	alone("`fit`, `spline(x, 8)`", "credible fit million.csv 'y ~ spline(x, 8)'"),
	alone("`fit`, `poly(x, 8)`", "credible fit million.csv 'y ~ poly(x, 8)'"),
	alone("`fit`, xlsx of 200,000 rows", "credible fit sheet.xlsx"),
	alone("`fit`, 10 million rows through a pipe", "cat tall.csv | credible fit -"),
	alone("`fit --tune`, 100,000 rows × 199 inputs", "credible fit wide200.csv 'y ~ .' --prior-scale 1 --tune"),
	alone("`fit`, a series with ISO times", "credible fit dates.csv"),
	alone("`fit --plain`, ISO times with a daily season", "credible fit dates.csv 'y ~ time + season(time, 1, 2)' --plain"),
	alone("`fit`, a series of 10 million rows through a pipe", "cat series.csv | credible fit -"),
	alone("`fit`, a series of 300 hours", "credible fit series300.csv"),
	alone("`fit`, a series of 10,000 hours", "credible fit series10000.csv"),
	alone("`solve`, a series of 300 hours", "credible solve series300.csv --y 510"),
	alone("`solve`, a series of 10,000 hours", "credible solve series10000.csv --y 530"),
	alone("`solve`, 100 rows", "credible solve small.csv --y 3"),
	alone("`limits`, 24 standards", "credible limits example:assay"),
	alone("`limits`, uneven noise", "credible limits uneven.csv"),
	alone("`predict --on`, as JSON", "credible predict small.csv --on million.csv --format json"),
	alone("`predict --on`, as a table", "credible predict small.csv --on million.csv"),
	alone("`predict --on`, `log(y)`, as CSV", "credible predict growth.csv 'log(y) ~ x' --on uneven.csv --format csv"),
	alone("`predict --on --slope`, as CSV", "credible predict small.csv 'y ~ poly(x, 3)' --slope --on million.csv --format csv"),
	alone("`compare`, three models", "credible compare million.csv 'y ~ x' 'y ~ poly(x, 3)' 'y ~ spline(x, 5)'"),
	alone("`plot -o` PDF", "credible plot million.csv -o figure.pdf"),
}
