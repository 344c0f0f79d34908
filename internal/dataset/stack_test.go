package dataset_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
)

func loadStacked(t *testing.T, csv, stack string, spec dataset.Spec) (*dataset.Data, error) {
	opened, err := table.Open(t.Context(), source.Bytes("wide.csv", []byte(csv)), table.Options{Stack: stack})
	if err != nil {
		return nil, err
	}
	return dataset.Load(t.Context(), opened, spec, dataset.Reading{})
}

func excluding(list string) dataset.Edits {
	return dataset.Edits{Excluded: fixture.Must(dataset.ParseLines(list))}
}

func TestStackedRows(t *testing.T) {
	const wide = "x,Rep 1,Rep 2\n0,1,3\n1,,13\n2,21,NA\n"
	for _, c := range []struct{ csv, stack, formula, exclude, want string }{
		{wide, "Rep*", "value ~ x", "", "2:2=1@0 2:3=3@0 3:3=13@1 4:2=21@2"},
		{wide, "rep 2, Rep 1", "value ~ x", "2", "3:3=13@1 4:2=21@2"},
		{wide, "Rep [12]", "value ~ x", "2:3,4", "2:2=1@0 3:3=13@1"},
		{wide + "3,oops,5\n", "Rep ?", "value ~ x", "2:2-3:3,5:2", "4:2=21@2 5:3=5@3"},
		{"x;a;b\r\n0;1,5;2\r\n1;3;\"4,25\"\r\nTotal;4,5;6,25\r\n", "a,b", "value ~ x", "", "2:2=1.5@0 2:3=2@0 3:2=3@1 3:3=4.25@1"},
		{"name,1 mg,2 mg\np,5,6\nq,7,\n", "*mg", "value ~ name_2", "", "2:2=5@1 2:3=6@2 3:2=7@1"},
		{wide + "3,4,oops\n", "Rep*", "value ~ x", "", `wide.csv, line 5, column "Rep 2": "oops" is not a number`},
		{wide + "3,4,0\n", "Rep*", "log(value) ~ x", "", "wide.csv, line 5, column 3: "},
		{wide, "Rep*", "value ~ x", "3:2", "wide.csv, line 3, column 2: there is no row here"},
		{wide, "Rep 1,Rep 3", "value ~ x", "", `wide.csv: --stack: no column matches "Rep 3"`},
		{"x;a;b\n0;1,5;2.5\n1;1,25;3.5\n", "a,b", "value ~ x", "", `wide.csv, column "b": it is not written like`},
	} {
		spec := dataset.Spec{Formula: c.formula}
		if c.exclude != "" {
			spec.Edits = excluding(c.exclude)
		}
		data, err := loadStacked(t, c.csv, c.stack, spec)
		if err != nil {
			if !strings.HasPrefix(err.Error(), c.want) {
				t.Errorf("%q: got %v, want %s", c.csv, err, c.want)
			}
			continue
		}
		var rows []string
		for _, r := range data.Rows {
			rows = append(rows, fmt.Sprintf("%s=%g@%g", dataset.LineName(r.Line), r.Y, r.Point[data.Inputs[0]]))
		}
		if got := strings.Join(rows, " "); got != c.want || data.Dropped.Count > 0 {
			t.Errorf("%q: got %s with %d dropped, want %s", c.csv, got, data.Dropped.Count, c.want)
		}
	}
}

func TestStackedEditsAreSavedLong(t *testing.T) {
	edits := excluding("2:3").Set(source.CellLine(3, 2), map[string]string{"x": "1.5", "value": "12"})
	data := fixture.Must(loadStacked(t, "x,a,b\n0,1,3\n1,11,13\n", "a,b", dataset.Spec{Formula: "value ~ x", Edits: edits}))
	var saved strings.Builder
	options := fixture.Must(data.Save(t.Context(), &saved))
	if want := "x,name,value\n0,a,1\n1.5,a,12\n1,b,13\n"; saved.String() != want || options.Stack != "" {
		t.Errorf("saved %q with %+v, want %q", saved.String(), options, want)
	}
}

func TestRestoringACellOfAnExcludedLine(t *testing.T) {
	if got := excluding("2-4,7:2").Excluded.Toggle(source.CellLine(3, 2)).String(); got != "2,4,7:2" {
		t.Errorf("got %s", got)
	}
}

func TestAWideFileOfManyChunksMatchesItsLongForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var wide, long strings.Builder
	wide.WriteString("r1,x,r2,r3\n")
	long.WriteString("x,name,value\n")
	for x := range 30_000 {
		var cells [3]string
		for j := range cells {
			if random.IntN(10) > 0 {
				cells[j] = fmt.Sprintf("%.3f", float64(x+j)+random.NormFloat64())
				fmt.Fprintf(&long, "%d,r%d,%s\n", x, j+1, cells[j])
			}
		}
		fmt.Fprintf(&wide, "%s,%d,%s,%s\n", cells[0], x, cells[1], cells[2])
	}
	spec := dataset.Spec{Formula: "value ~ x + name"}
	var saved [2]string
	var counts [2]int
	for i, data := range []*dataset.Data{
		fixture.Must(loadStacked(t, wide.String(), "r?", spec)), fixture.Must(loadStacked(t, long.String(), "", spec)),
	} {
		var b strings.Builder
		fixture.Must(data.Save(t.Context(), &b))
		saved[i], counts[i] = b.String(), data.Count
		if !slices.Equal(data.Variables[2].Levels, []string{"r1", "r2", "r3"}) {
			t.Errorf("levels %v", data.Variables[2].Levels)
		}
	}
	if saved[0] != long.String() || counts[0] != counts[1] {
		t.Errorf("the stacked rows differ from the long file's: %v rows", counts)
	}
}
