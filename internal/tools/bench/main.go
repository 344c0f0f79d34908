//go:build unix

// Bench times Credible beside its peers, as whole processes on inputs that it
// generates, and then the dashboard. It prints the tables of docs/speed.md.
//
//	go run ./internal/tools/bench [-large] [-only TEXT] [-python PATH]
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/credible/credible/internal/tools/must"
)

type bench struct {
	dir, only, python string
	runs              int
	limit             time.Duration
	large             bool
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.dir, "dir", filepath.Join(os.TempDir(), "credible-bench"), "where inputs and peers are kept between runs")
	flag.StringVar(&b.only, "only", "", "run only the rows whose names contain this")
	flag.IntVar(&b.runs, "runs", 3, "runs of each command; the median is reported")
	flag.DurationVar(&b.limit, "limit", time.Minute, "the time after which a command has failed")
	flag.BoolVar(&b.large, "large", false, "also fit files ten times the size (4 GB of disk)")
	flag.StringVar(&b.python, "python", "", "the absolute path of a Python with the peers; by default micromamba installs one")
	workbook := flag.String("workbook", "", "only write the workbook input to this path")
	packed := flag.String("inflate", "", "only inflate this gzip file")
	flag.Parse()
	switch {
	case *workbook != "":
		writeWorkbook(*workbook)
	case *packed != "":
		inflate(*packed)
	case b.runs < 1:
		log.Fatal("-runs: write a whole number from 1 up")
	default:
		b.build()
		failures := b.table()
		b.dashboard()
		if failures > 0 {
			log.Fatalf("%d of the rows failed", failures)
		}
	}
}

func (b *bench) build() {
	b.dir = must.Get(filepath.Abs(b.dir))
	must.Do(os.MkdirAll(b.dir, 0o755))
	build := exec.Command("go", "build", "-o", b.credible(), "github.com/credible/credible")
	build.Stderr = os.Stderr
	must.Do(build.Run())
}

// table prints the wanted rows, and returns how many of them failed.
func (b *bench) table() (failures int) {
	wanted := slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !b.wanted(r.work) || r.large && !b.large })
	if slices.ContainsFunc(wanted, func(r row) bool { return r.peers != nil }) {
		b.preparePeers()
	}
	printHeader("Work (1 million rows unless stated)", "Credible", "Fastest peer", "Ratio")
	for _, r := range wanted {
		timings, err := b.measure(r)
		switch {
		case err != nil:
			failures++
			printRow(r.work, "failed", "", "")
			log.Print(err)
		case r.peers == nil:
			printRow(r.work, timings[0].String(), "", "")
		default:
			ours, theirs := timings[0], timings[1:]
			fastest := slices.MinFunc(theirs, func(a, b timing) int { return cmp.Compare(a.elapsed, b.elapsed) })
			name := r.peers[slices.Index(theirs, fastest)].name
			ratio := fastest.elapsed.Seconds() / ours.elapsed.Seconds()
			printRow(r.work, ours.String(), name+": "+fastest.String(), fmt.Sprintf("%.1f×", ratio))
		}
	}
	return failures
}

func (b *bench) credible() string { return filepath.Join(b.dir, "credible") }

func (b *bench) wanted(name string) bool { return strings.Contains(name, b.only) }

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHeader(cells ...string) {
	fmt.Println()
	printRow(cells...)
	printRow(slices.Repeat([]string{"---"}, len(cells))...)
}
