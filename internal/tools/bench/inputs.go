//go:build unix

package main

import (
	"bufio"
	"compress/gzip"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/credible/credible/internal/tools/must"
)

const million = 1_000_000

// generator writes a header and then rows.
type generator struct {
	header string
	rows   int
	row    func(w io.Writer, i int, r *rand.Rand)
}

// line generates x and y in a format with two verbs.
func line(header, format string, rows int) generator {
	return generator{header, rows, func(w io.Writer, _ int, r *rand.Rand) {
		x := 20*r.Float64() - 10
		put(w, format, x, 3+2*x+r.NormFloat64())
	}}
}

func put(w io.Writer, format string, args ...any) { must.Get(fmt.Fprintf(w, format, args...)) }

func wide(inputs, rows int) generator {
	header := "y"
	for j := inputs; j > 0; j-- {
		header = fmt.Sprint("x", j, ",", header)
	}
	var b []byte
	return generator{header, rows, func(w io.Writer, _ int, r *rand.Rand) {
		y := r.NormFloat64()
		b = b[:0]
		for j := range inputs {
			x := r.NormFloat64()
			y += x * float64(j%5-2)
			b = append(strconv.AppendFloat(b, x, 'f', 6, 64), ',')
		}
		put(w, "%s%.6f\n", b, y)
	}}
}

func levels(count int) generator {
	return generator{"x,site,y", million, func(w io.Writer, _ int, r *rand.Rand) {
		x, site := r.Float64(), r.IntN(count)
		put(w, "%.6f,site%d,%.6f\n", x, site, x+float64(site%7)+r.NormFloat64())
	}}
}

// series generates a random walk with a daily season and noise, at times that a function spells.
func series(rows, seconds int, spell func(second int) string) generator {
	var level float64
	return generator{"time,y", rows, func(w io.Writer, i int, r *rand.Rand) {
		level += 0.05 * r.NormFloat64()
		put(w, "%s,%.3f\n", spell(i*seconds), 500+level+3*math.Sin(2*math.Pi*float64(i*seconds)/86400)+r.NormFloat64())
	}}
}

func isoTime(second int) string {
	return time.Unix(int64(1_700_000_000+second), 0).UTC().Format(time.RFC3339)
}

func unixTime(second int) string { return strconv.Itoa(1_700_000_000 + second) }

func generators() map[string]generator {
	plain := "%.6f,%.6f\n"
	return map[string]generator{
		"tall.csv": line("x,y", plain, 10*million), "tall10.csv": line("x,y", plain, 100*million),
		"wide.csv": wide(20, million), "wide10.csv": wide(20, 10*million), "wide200.csv": wide(199, million/10),
		"small.csv": line("x,y", plain, 100), "million.csv": line("x,y", plain, million), "tall.csv.gz": line("x,y", plain, 10*million),
		"quoted.csv": line("\"x\",\"y\"\r", "\"%.6f\",\"%.6f\"\r\n", 10*million), "digits.csv": line("x,y", "%.17g,%.17g\n", 5*million),
		"series300.csv": series(300, 3600, isoTime), "series10000.csv": series(10_000, 3600, isoTime),
		"series.csv": series(10*million, 10, unixTime),
		"levels.csv": levels(8), "levels200.csv": levels(199),
		"six.csv": line("x,y", plain, 6),
		"groups.csv": {"group,x,y", million, func(w io.Writer, _ int, r *rand.Rand) {
			group, x := r.IntN(10_000), 10*r.Float64()
			put(w, "s%04d,%.4f,%.4f\n", group, x, float64(group%7)+x*float64(group%3)+r.NormFloat64())
		}},
		"uneven.csv": {"x,y", million, func(w io.Writer, _ int, r *rand.Rand) {
			x := 1 + 99*r.Float64()
			put(w, plain, x, 5+2*x+(0.02*x+0.1)*r.NormFloat64())
		}},
		"growth.csv": {"x,y", 100, func(w io.Writer, _ int, r *rand.Rand) {
			x := 100 * r.Float64()
			put(w, plain, x, math.Exp(2+0.04*x+0.2*r.NormFloat64()))
		}},
		"replicates.csv": {"x,Rep 1,Rep 2,Rep 3,Rep 4", million / 4, func(w io.Writer, _ int, r *rand.Rand) {
			x := 10 * r.Float64()
			put(w, "%.6f,%.6f,%.6f,%.6f,%.6f\n", x, x+r.NormFloat64(), x+r.NormFloat64(), x+r.NormFloat64(), x+r.NormFloat64())
		}},
		"commas.csv": {"x;y", million, func(w io.Writer, _ int, r *rand.Rand) {
			x := r.Float64()
			put(w, "%s", strings.ReplaceAll(fmt.Sprintf("%.6f;%.6f\n", x, x+r.NormFloat64()), ".", ","))
		}},
		"exact.csv": {"x,y", million, func(w io.Writer, _ int, r *rand.Rand) {
			x := r.Float64()
			put(w, "%.9f,%.9f\n", x, 2*x+1e-7*r.NormFloat64())
		}},
		"dates.csv": {"time,y", million, func(w io.Writer, i int, r *rand.Rand) {
			minute := isoTime(60 * i)
			put(w, "%s,%.4f\n", minute, float64(i)/1e5+math.Sin(float64(i)*2*math.Pi/1440)+r.NormFloat64())
		}},
	}
}

// derived holds the scripts that make the other inputs. Each writes to the path that is put after it.
var derived = map[string]string{
	"million.json":    "python convert.py million.csv",
	"million.jsonl":   "python convert.py million.csv",
	"prometheus.json": "python convert.py million.csv",
	"tall.parquet":    "python convert.py tall.csv",
	"sheet.xlsx":      "bench -workbook", // in a child, because the processes that this one measures inherit its peak memory
	"chains.csv": "credible sample example:evidence --noise learn --count 1000000 | " +
		`awk '{ print (NR == 1 ? "chain" : int((NR - 2) / 250000)) "," $0 }' >`,
}

func (b *bench) inputsOf(script string) {
	for word := range strings.FieldsSeq(script) {
		b.input(word)
	}
}

// input makes the file of that name, if it is one of the inputs and is not there already.
func (b *bench) input(name string) {
	path, partial := filepath.Join(b.dir, name), filepath.Join(b.dir, "partial-"+name)
	g, generated := generators()[name]
	switch _, err := os.Stat(path); {
	case err == nil:
		return
	case generated:
		g.write(partial)
	case derived[name] != "":
		b.inputsOf(derived[name])
		must.Get(b.run(derived[name]+" "+filepath.Base(partial), nil, b.limit))
	default:
		return
	}
	must.Do(os.Rename(partial, path))
}

func (g generator) write(path string) {
	file := must.Get(os.Create(path))
	var w io.WriteCloser = file
	if filepath.Ext(path) == ".gz" {
		w = gzip.NewWriter(file)
		defer func() { must.Do(file.Close()) }()
	}
	buffered, random := bufio.NewWriter(w), rand.New(rand.NewPCG(1, 2))
	put(buffered, "%s\n", g.header)
	for i := range g.rows {
		g.row(buffered, i, random)
	}
	must.Do(buffered.Flush())
	must.Do(w.Close())
}

func writeWorkbook(path string) {
	book, random := excelize.NewFile(), rand.New(rand.NewPCG(1, 2))
	sheet := must.Get(book.NewStreamWriter("Sheet1"))
	must.Do(sheet.SetRow("A1", []any{"x", "y"}))
	for i := range million / 5 {
		x := random.Float64()
		must.Do(sheet.SetRow(fmt.Sprint("A", i+2), []any{x, x + random.NormFloat64()}))
	}
	must.Do(sheet.Flush())
	must.Do(book.SaveAs(path))
}
