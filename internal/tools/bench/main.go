//go:build unix

// Bench times Credible beside its peers, and then each of its features, as whole
// processes on inputs that it generates. It prints the tables of docs/speed.md.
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
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/credible/credible/internal/tools/must"
)

type bench struct {
	dir, only string
	runs      int
}

func main() {
	log.SetFlags(0)
	var b bench
	flag.StringVar(&b.dir, "dir", filepath.Join(os.TempDir(), "credible-bench"), "where inputs and peers are kept between runs")
	flag.StringVar(&b.only, "only", "", "run only the rows whose names contain this")
	flag.IntVar(&b.runs, "runs", 5, "runs of each command; the median is reported")
	large := flag.Bool("large", false, "also fit files ten times the size (4 GB of disk)")
	python := flag.String("python", "", "a Python with the peers; by default micromamba installs one")
	workbook := flag.String("workbook", "", "only write the workbook input to this path")
	flag.Parse()
	if *workbook != "" {
		writeWorkbook(*workbook)
		return
	}

	must.Do(os.MkdirAll(b.dir, 0o755))
	build := exec.Command("go", "build", "-o", b.credible(), "github.com/credible/credible")
	build.Stderr = os.Stderr
	must.Do(build.Run())
	b.peers(*python, *large)
	b.features()
	b.dashboard()
}

func (b *bench) credible() string { return filepath.Join(b.dir, "credible") }

func (b *bench) wanted(name string) bool { return strings.Contains(name, b.only) }

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHeader(cells ...string) {
	fmt.Println()
	printRow(cells...)
	printRow(slices.Repeat([]string{"---"}, len(cells))...)
}

// timing is one run of a process.
type timing struct {
	elapsed time.Duration
	memory  int64 // peak resident bytes
	output  string
}

func (t timing) String() string { return fmt.Sprintf("%s, %d MB", spell(t.elapsed), t.memory>>20) }

func spell(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms < 20:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	default:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
}

func median(runs []timing) timing {
	slices.SortFunc(runs, func(a, b timing) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return runs[len(runs)/2]
}

// measure runs a command in the directory of inputs. Its output is kept only if asked for.
func (b *bench) measure(command *exec.Cmd, keep bool) timing {
	var output, complaints strings.Builder
	command.Dir, command.Stderr = b.dir, &complaints
	if keep {
		command.Stdout = &output
	}
	// These pin old kernels of OpenBLAS on some machines, which would handicap the peers.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	began := time.Now()
	if err := command.Run(); err != nil {
		log.Fatalf("%v: %v\n%s", command.Args, err, complaints.String())
	}
	t := timing{time.Since(began), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss, output.String()}
	if runtime.GOOS != "darwin" {
		t.memory *= 1024
	}
	return t
}
