package export

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"mvdan.cc/sh/v3/shell"
	"pgregory.net/rapid"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

func load(t *testing.T, r recipe.Recipe) (*dataset.Data, error) {
	s := fixture.Must(recipe.OpenSource(r.Source, nil))
	opened, err := table.Open(t.Context(), s, r.Table)
	if err != nil {
		return nil, err
	}
	return dataset.Load(t.Context(), opened, r.Spec, dataset.Reading{})
}

// reopen saves data, and loads them again by the words of the printed command.
func reopen(t *testing.T, r recipe.Recipe, d *dataset.Data, path string) (saved string, _ *dataset.Data, _ error) {
	var b strings.Builder
	options := fixture.Must(d.Save(t.Context(), &b))
	fixture.Must(0, os.WriteFile(path, []byte(b.String()), 0o600))
	r.Spec = d.Spec
	command := r.ReadingSaved(path, options).Command("").String()
	words := fixture.Must(shell.Fields(command, nil))
	again := fixture.Must(recipe.New(words[1]))
	again.Spec.Formula = words[2]
	for flag := range slices.Chunk(words[3:], 2) {
		at := slices.IndexFunc(recipe.Options, func(o recipe.Option) bool { return "--"+o.Name == flag[0] })
		fixture.Must(0, recipe.Options[at].Set(&again, flag[1]))
	}
	d, err := load(t, again)
	return b.String() + command, d, err
}

// describe spells all that a fit rests on, and its evidence.
func describe(d *dataset.Data) string {
	var b strings.Builder
	fmt.Fprintf(&b, "%q, %d dropped\n", d.Weights, d.Dropped.Count)
	for _, r := range d.Rows {
		fmt.Fprintln(&b, r.Design, r.Y, r.Error)
	}
	if posterior, err := d.Solver.Posterior(regression.Model{Prior: regression.Scale(1), Noise: regression.Known(1)}); err == nil {
		fmt.Fprint(&b, posterior.LogEvidence())
	}
	return b.String()
}

var (
	oddNames = []string{"a", "b", "", "a", "2020", "2021", "=sum", "'=q", "#n", "x, y", "row", "Total", "kg", "é", "two\nlines", "<html",
		"sep=;", "-1", "```", "NA", "e\x1b", `say "b"`}
	// Each list is the cells of one kind of column. The first two are numbers.
	oddCells = [][]string{
		{"1", "2.50", "-3", "1e-5", "007", "1.234", "+4", "(2)", "41%", "$5", "1,234.5", "-", "NA", ""},
		{"1,5", "-2,25", "3", "1.234", "1.234,5", "1,234", "+0,5", "--"},
		{"1", "2", "3", "10", "-4"},
		{"1,234", "2,345", "7", "8", "9"},
		{"02134", "10001", "00501", "2134", "9007199254740993"},
		{"12 kg", "-3.5 kg", "4kg"},
		{"01/02/2024", "13/02/2024", "03/04/2024", "2024-05-06"},
		{"01/02/2024", "02/13/2024", "03/04/2024 10:30"},
		{"1", "2", "x", "y", "z", "01"},
		{"Total", "Mean", "north", "south", "Sum", "grand total", "Source: a b", "a"},
		{"=1+1", "'=1+1", "@a", "-", "-1,5", "#1", "#2", "a;b", "a\nb", `"`, "\x1b", "␛", "```", "e\u0301", "none"},
		{"", "NA"},
	}
)

func writeTable(rt *rapid.T, path string) {
	kinds := append([][]string{rapid.SampledFrom(oddCells[:3]).Draw(rt, "response")},
		rapid.SliceOfN(rapid.SampledFrom(oddCells), 0, 3).Draw(rt, "kinds")...)
	rows := [][]string{rapid.SliceOfN(rapid.SampledFrom(oddNames), len(kinds), len(kinds)).Draw(rt, "names")}
	for range rapid.IntRange(3, 12).Draw(rt, "rows") {
		var cells []string
		for _, kind := range kinds {
			cells = append(cells, rapid.SampledFrom(kind).Draw(rt, "cell"))
		}
		rows = append(rows, cells)
	}
	file := fixture.Must(os.Create(path))
	defer func() { fixture.Must(0, file.Close()) }()
	if rapid.IntRange(0, 19).Draw(rt, "container") == 19 {
		book := excelize.NewFile()
		for i, cells := range rows {
			fixture.Must(0, book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &cells))
		}
		fixture.Must(0, book.Write(file))
		return
	}
	w := csv.NewWriter(file)
	w.Comma = rapid.SampledFrom([]rune(",;\t")).Draw(rt, "delimiter")
	fixture.Must(0, w.WriteAll(rows))
}

func drawFormula(rt *rapid.T, t *table.Table) string {
	columns, terms := dataset.Columns(t, ""), []string{"1"}
	for i, c := range columns[1:] {
		forms := []string{"", "%s", "factor(%s)"}
		if i == len(columns)-2 {
			forms = []string{"", "%s", ". + log(%s)"}
		}
		if form := rapid.SampledFrom(forms).Draw(rt, "term"); form != "" {
			terms = append(terms, fmt.Sprintf(form, formula.Quote(c.Name)))
		}
	}
	return formula.Quote(columns[0].Name) + " ~ " + strings.Join(terms, " + ")
}

// drawEdits excludes, changes and adds rows as the dashboard does.
func drawEdits(rt *rapid.T, d *dataset.Data) (edits dataset.Edits) {
	for range rapid.IntRange(0, 5).Draw(rt, "edits") {
		row, cells := rapid.SampledFrom(d.Rows).Draw(rt, "row"), map[string]string{}
		for i, v := range d.Variables {
			value := rapid.SampledFrom([]dataset.Row{row, d.Rows[0], d.Rows[len(d.Rows)-1]}).Draw(rt, "like").Point[i]
			if v.Kind != formula.Category {
				value += rapid.SampledFrom([]float64{0, 0.125, -1000, 86400}).Draw(rt, "shift")
			}
			if v.Column < len(d.Table().Columns()) {
				cells[v.Name] = v.Exact(value)
			}
		}
		switch rapid.IntRange(0, 2).Draw(rt, "edit") {
		case 0:
			edits.Excluded = edits.Excluded.Toggle(row.Line)
		case 1:
			edits = edits.Set(row.Line, cells)
		default:
			edits, _ = edits.Add(cells)
		}
	}
	return edits
}

func TestAnyTableAndEditsReopenAsTheSameFit(t *testing.T) {
	dir, compared := t.TempDir(), 0
	rapid.Check(t, func(rt *rapid.T) {
		for range 5 { // many tables are refused, rightly
			r := fixture.Must(recipe.New(filepath.Join(dir, "in")))
			writeTable(rt, r.Source)
			r.Table.Header = rapid.SampledFrom([]string{"", "1"}).Draw(rt, "header")
			r.Table.Decimal = rapid.SampledFrom([]string{"", "", "point", "comma"}).Draw(rt, "decimal")
			r.Table.DateOrder = rapid.SampledFrom([]string{"", "", "dmy"}).Draw(rt, "order")
			opened, err := table.Open(t.Context(), fixture.Must(recipe.OpenSource(r.Source, nil)), r.Table)
			if err != nil {
				continue
			}
			r.Spec.Formula = drawFormula(rt, opened)
			d, err := load(t, r)
			if err == nil {
				r.Spec.Edits = drawEdits(rt, d)
				d, err = load(t, r)
			}
			if err != nil {
				continue
			}
			saved, again, err := reopen(t, r, d, filepath.Join(dir, "out-data.csv"))
			if err != nil {
				rt.Fatalf("%v in\n%s", err, saved)
			}
			if describe(again) != describe(d) || again.Skipped.Count > 0 {
				rt.Fatalf("%s\n\nsaved as\n%s\n\ngives\n%s\n\nnot\n%s", read(r.Source), saved, describe(again), describe(d))
			}
			compared++
		}
	})
	if compared < 50 {
		t.Errorf("only %d tables were compared", compared)
	}
}

func TestSavedCellsKeepTheirSpelling(t *testing.T) {
	t.Chdir(t.TempDir())
	const original = "zip;day;mass;y;note\n02134;31.01.2024;1,50 kg;-2,0;=A1\n00501;01.02.2024;2 kg;-;b\n00501;02.02.2024;3 kg;1.200,5;c\n"
	fixture.Must(0, os.WriteFile("in.csv", []byte(original), 0o600))
	r := fixture.Must(recipe.New("in.csv"))
	r.Spec.Formula = "y ~ factor(zip) + day + mass"
	r.Spec.Edits, _ = dataset.Edits{}.
		Set(2, map[string]string{"zip": "2134", "day": "2024-01-31", "mass": "1.5", "y": "7.25"}).
		Add(map[string]string{"zip": "501", "day": "2024-03-04", "mass": "0.5", "y": "-1.125"})
	const want = `zip,day,mass,y,note
02134,31.01.2024,"1,50 kg","7,25",'=A1
00501,01.02.2024,2 kg,-,b
00501,02.02.2024,3 kg,"1.200,5",c
00501,2024-03-04,"0,5 kg","-1,125",
credible out.csv 'y ~ factor(zip) + day + mass' --columns number,date:dmy,number:comma:kg,number:comma,text`
	if saved, _, err := reopen(t, r, fixture.Must(load(t, r)), "out.csv"); saved != want || err != nil {
		t.Errorf("error %v; saved\n%s", err, saved)
	}
}

func TestALevelOutlivesItsExcludedRows(t *testing.T) {
	const rows = "x,y,site,g\n1,2,a,p\n2,9,\"b/c, d*:\",p\n3,5,a,p\n4,9,e,p\n5,9,e,p\n6,8,f,p\n"
	for _, c := range []struct{ formula, where, by, stated string }{
		{"y ~ x", `site != "b/c, d*:"`, "", "text:b%2Fc%2C+d%2A%3A,"},
		{"y ~ x", `site %in% c("a", "e", "f")`, "g", "text:f,"},
		{`y ~ x + I(site == "f")`, "", "g", "text:f,"},
		{"y ~ x", `site != "e"`, "", "number,text,text"},
	} {
		path := filepath.Join(t.TempDir(), "rows.csv")
		fixture.Must(0, os.WriteFile(path, []byte(rows), 0o600))
		r := fixture.Must(recipe.New(path))
		r.Spec = dataset.Spec{Formula: c.formula, By: c.by, Filter: dataset.Filter{Where: c.where}}
		r.Spec.Edits.Excluded = fixture.Must(dataset.ParseLines("3,5,7"))
		first := fixture.Must(load(t, r))
		d := first
		for _, name := range []string{"once", "twice"} {
			saved, again, err := reopen(t, r, d, path+name)
			if err != nil || describe(again) != describe(first) || !strings.Contains(saved, c.stated) {
				t.Fatalf("%v, saved %s as\n%s\ngave %v", c, name, saved, err)
			}
			d = again
		}
		misspelt := dataset.Spec{Filter: dataset.Filter{Where: `site != "z"`}}
		_, err := dataset.Load(t.Context(), d.Table(), misspelt, dataset.Reading{})
		if !strings.Contains(fmt.Sprint(err), "unknown level") {
			t.Errorf("%v: the saved data accept a level that they never had", c)
		}
	}
}
