package dataset

import (
	"errors"
	"fmt"
	"math/bits"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
)

func loadText(t *testing.T, csv string, o table.Options, s Spec) *Data {
	t.Helper()
	opened, err := table.Open(t.Context(), source.Bytes("rows.csv", []byte(csv)), o)
	if err != nil {
		t.Fatal(err)
	}
	d, err := Load(t.Context(), opened, s, Reading{})
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func pointsOf(rows []Row) (points []Point) {
	for _, r := range rows {
		points = append(points, r.Point)
	}
	return points
}

// placed returns the points of the rows that are a fair sample, by their place.
func placed(d *Data) map[int]Point {
	points := map[int]Point{}
	for _, r := range d.Rows {
		if !r.Extreme {
			points[r.Place] = r.Point
		}
	}
	return points
}

func TestAGroupThatSpilledKeepsItsOwnSample(t *testing.T) {
	defer func(limit int) { maxHeldBytes = limit }(maxHeldBytes)
	maxHeldBytes = 400 << 10
	const header = "g,x,kind,y\n"
	var all strings.Builder
	own := map[string]*strings.Builder{"10": {}, "9": {}, "few": {}}
	for i := range 90_000 {
		name := []string{"10", "9", "9"}[i%3]
		if i%1000 == 0 {
			name = "few"
		}
		row := fmt.Sprintf("%s,%d,k%d,%d\n", name, i%977, i%7, i*i%1013)
		all.WriteString(row)
		own[name].WriteString(row)
	}
	for name, rows := range own {
		got := loadText(t, header+all.String(), table.Options{}, Spec{Formula: "y ~ x + kind", By: "G", Group: name})
		want := loadText(t, header+rows.String(), table.Options{}, Spec{Formula: "y ~ x + kind"})
		sameMedian := got.Variables[1].Typical == want.Variables[1].Typical
		if got.Count != want.Count || !reflect.DeepEqual(placed(got), placed(want)) || !sameMedian {
			t.Errorf("group %s has %d rows and its file %d, or their samples or medians differ", name, got.Count, want.Count)
		}
	}
}

func TestManyGroupsKeepTheirRowsOnAnyCores(t *testing.T) {
	const groups, rows = 40_000, 120_000
	var all strings.Builder
	all.WriteString("host,y\n")
	for i := range rows {
		group := i * 7919 % groups
		spelling := []string{"host%d", `"host%d"`, "          host%d          "}[i%3]
		fmt.Fprintf(&all, spelling+",%d\n", group, group)
	}
	opened, err := table.Open(t.Context(), source.Bytes("rows.csv", []byte(all.String())), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for _, cores := range []int{1, 5} {
		before := runtime.GOMAXPROCS(cores)
		g, err := Split(t.Context(), opened, Spec{Formula: "y ~ 1", By: "host"}, Reading{})
		runtime.GOMAXPROCS(before)
		if err != nil || len(g.Names) != groups {
			t.Fatalf("on %d cores: %v", cores, err)
		}
		for i := 0; i < groups; i += 37 {
			d, err := g.Load(t.Context(), fmt.Sprint("host", i))
			if err != nil || d.Count != rows/groups || d.Variables[0].Min != float64(i) || d.Variables[0].Max != float64(i) ||
				!slices.IsSortedFunc(d.Rows, byLine) {
				t.Fatalf("on %d cores, host%d has the wrong rows: %v", cores, i, err)
			}
		}
	}
}

// Groups share a design's outline and reuse memory, so each is loaded after one that differs in its levels, dates and size.
func TestAGroupOwesNothingToThoseBefore(t *testing.T) {
	const header = "g,day,kind,y\n"
	own := map[string]string{}
	var all strings.Builder
	for i := range 6000 {
		group := bits.Len(uint(i * 7919 % 6000))
		row := fmt.Sprintf("%d,2026-%02d-%02d,k%d,%d\n", group, 1+group%3+i%2, 1+i%28, i%(2+group/5), i*i%1013)
		all.WriteString(row)
		own[fmt.Sprint(group)] += row
	}
	spell := func(d *Data) string {
		var rows []any
		for _, r := range d.Rows {
			rows = append(rows, r.Place, r.Point, r.Design, r.Y, r.Error)
		}
		return fmt.Sprint(d.Weights, d.Design.Shears(), d.Solver.ResidualSumOfSquares(), rows)
	}
	for _, typed := range []string{"y ~ day * kind", `y ~ I(day > "2026-03-10") + day`, "y ~ poly(day, 2)"} {
		whole := loadText(t, header+all.String(), table.Options{}, Spec{Formula: typed})
		groups, err := Split(t.Context(), whole.Table(), Spec{Formula: typed, By: "g"}, Reading{})
		if err != nil {
			t.Fatal(err)
		}
		for _, name := range slices.Concat(groups.Names, groups.Names) {
			want := spell(loadText(t, header+own[name], table.Options{Columns: "text,date,text,number"}, Spec{Formula: typed}))
			err := groups.Use(t.Context(), name, func(d *Data) error {
				if spell(d) != want {
					return errors.New("it differs from its own file")
				}
				return nil
			})
			if err != nil {
				t.Errorf("%s, group %s: %v", typed, name, err)
			}
		}
	}
}

func TestSavingKeepsEveryGroup(t *testing.T) {
	edits, _ := Edits{}.Set(3, map[string]string{"y": "7"}).Add(map[string]string{"g": "b", "y": "9"})
	edits.Excluded = edits.Excluded.Toggle(5).Toggle(2)
	d := loadText(t, "g,y\na,1\nb,2\na,3\nb,4\nb,5\n", table.Options{}, Spec{Formula: "y ~ row", By: "g", Group: "b", Edits: edits})
	var saved strings.Builder
	options, err := d.Save(t.Context(), &saved)
	if want := "g,y,row\nb,7,1\na,3,2\nb,5,3\nb,9,4\n"; err != nil || saved.String() != want {
		t.Fatalf("saved %q, %v", saved.String(), err)
	}
	again := loadText(t, saved.String(), options, Spec{Formula: "y ~ row", By: "g", Group: "b"})
	want := []Point{{7, 1}, {5, 3}, {9, 4}}
	if !reflect.DeepEqual(pointsOf(d.Rows), want) || !reflect.DeepEqual(pointsOf(again.Rows), want) {
		t.Errorf("the rows are %v, and once saved %v", pointsOf(d.Rows), pointsOf(again.Rows))
	}
}
