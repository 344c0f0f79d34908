//go:build unix

package main

import (
	_ "embed"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/tools/must"
)

//go:embed peers.py
var peerScript string

//go:embed convert.py
var convertScript string

func (b *bench) installPeers() string {
	prefix := filepath.Join(b.dir, "peers")
	if _, err := os.Stat(prefix); err != nil {
		install := exec.Command("micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge",
			"python", "numpy", "polars", "python-duckdb", "pandas", "scikit-learn")
		install.Stderr = os.Stderr
		must.Do(install.Run())
	}
	return filepath.Join(prefix, "bin", "python")
}

// peers alternates Credible and its peers on each file, and checks that they agree.
func (b *bench) peers(python string, large bool) {
	rows := [][2]string{
		{"100 rows × 1 input", "small.csv"}, {"10 million rows × 1 input", "tall.csv"}, {"1 million rows × 20 inputs", "wide.csv"},
		{"10 million rows, quoted, CRLF", "quoted.csv"}, {"5 million rows of 17 digits", "digits.csv"},
		{"10 million rows, gzip", "tall.csv.gz"}, {"100,000 rows × 199 inputs", "wide200.csv"},
		{"1 million rows, JSON records", "million.json"}, {"1 million rows, JSON lines", "million.jsonl"},
		{"1 million samples from Prometheus", "prometheus.json"}, {"10 million rows, Parquet", "tall.parquet"},
		{"A series of 10 million rows, with drift and seasons", "series.csv"},
	}
	if large {
		rows = append(rows, [2]string{"100 million rows × 1 input", "tall10.csv"}, [2]string{"10 million rows × 20 inputs", "wide10.csv"})
	}
	peers := []string{"polars", "duckdb", "sklearn"}
	printHeader("`fit`", "Credible", "polars + numpy", "DuckDB", "pandas + scikit-learn", "Against the fastest peer")
	for _, row := range rows {
		name, file := row[0], row[1]
		if !b.wanted("peers " + name) {
			continue
		}
		if python == "" {
			python = b.installPeers()
		}
		b.input(file)
		isCSV := strings.Contains(file, ".csv")
		if !isCSV {
			b.convert(python, file)
		}
		fit := []string{"fit", file, "y ~ .", "--format", "csv"}
		if file == "prometheus.json" {
			fit = []string{"fit", file, "value ~ time", "--format", "csv", "--plain"}
		}
		runs := make([][]timing, 1+len(peers))
		for range b.runs {
			runs[0] = append(runs[0], b.measure(exec.Command(b.credible(), fit...), true))
			for i, peer := range peers {
				if peer == "polars" || isCSV && (peer != "duckdb" || file != "wide200.csv") { // 20,000 aggregates are no job for SQL
					runs[i+1] = append(runs[i+1], b.measure(exec.Command(python, "-c", peerScript, peer, file), true))
				}
			}
		}
		ours := median(runs[0])
		cells, fastest := []string{name, ours.String()}, math.Inf(1)
		for i, peer := range peers {
			if runs[i+1] == nil {
				cells = append(cells, "not run")
				continue
			}
			theirs := median(runs[i+1])
			if file != "series.csv" { // there the peers fit no drift
				checkAgreement(peer, ours.output, theirs.output)
			}
			cells = append(cells, theirs.String())
			fastest = min(fastest, theirs.elapsed.Seconds())
		}
		printRow(append(cells, fmt.Sprintf("%.1f×", fastest/ours.elapsed.Seconds()))...)
	}
}

// convert has polars write an input in another format, from the CSV file of the same rows.
func (b *bench) convert(python, file string) {
	if _, err := os.Stat(filepath.Join(b.dir, file)); err == nil {
		return
	}
	from := "million.csv"
	if file == "tall.parquet" {
		from = "tall.csv"
	}
	b.input(from)
	b.measure(exec.Command(python, "-c", convertScript, from, file), false)
}

func checkAgreement(peer, ourWeights, theirSlope string) {
	ours := must.Get(strconv.ParseFloat(strings.Split(strings.Split(ourWeights, "\n")[2], ",")[1], 64))
	theirs := must.Get(strconv.ParseFloat(strings.TrimSpace(theirSlope), 64))
	if math.Abs(ours/theirs-1) > 1e-3 {
		log.Fatalf("%s found the slope %v, and Credible %v", peer, theirs, ours)
	}
}
