package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/source"
)

// columnFile returns a table whose second column has the cells that are listed between bars.
func columnFile(cells string) *source.Source {
	file := []byte("x,y\n")
	for i, content := range strings.Split(cells, "|") {
		file = fmt.Appendf(file, "%d,%s\n", i, AppendCell(nil, content))
	}
	return source.Bytes("data.csv", file)
}

func secondColumn(t *testing.T, table *Table) string {
	all, err := scanAll(t, table, Request{Fields: []Field{{Column: 1}}})
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.TrimSpace(strings.Join(all.rows, " ") + " " + table.Unit(1))
}

func TestUnitsAndCodesAreReadAndSaved(t *testing.T) {
	for _, c := range []struct {
		cells, want string
		options     Options
	}{
		{cells: "10%|0|30 %", want: "10 0 30 %"},
		{cells: "10%|0.30|40%", want: `error…"0.30" has no unit`},
		{cells: "0.1|30%|0.4", want: `error…"30%" has a unit`},
		{cells: "$10|20|-$5|($6)", want: "10 20 -5 -6 $"},
		{cells: "$10|€20|$30", want: `error…"€20" is not in "$"`},
		{cells: "$10|R$20|$30", want: `error…"R$20" is not in "$"`},
		{cells: "R$ 10|-R$ 20", want: "10 -20 R$"},
		{cells: "1|'-0.20|'+3", want: "1 -0.2 3"},
		{cells: "870G|1.5T|0|512M", want: "870 1536 0 0.5 G"},
		{cells: "870G|871G", want: "870 871 G"},
		{cells: "0B|512K|1,5M|1G", want: "0 512 1536 1048576 KiB"},
		{cells: "512 MiB|1.5 GiB", want: "512 1536 MiB"},
		{cells: "900 kB/s|1.5 MB/s", want: "900 1500 kB/s"},
		{cells: "900 kB/s|1.5 MB", want: `error…is not in "kB/s"`},
		{cells: "870G|900|880G", want: `error…"900" has no unit`},
		{cells: "900K|1.5M", want: "error…--suffixes sizes or --suffixes counts"},
		{cells: "900M|1.5B|1.1T", want: "error…--suffixes sizes or --suffixes counts"},
		{cells: "900K|1.5M", want: "900 1536 KiB", options: Options{Suffixes: "sizes"}},
		{cells: "950|900K|1.5M|2B", want: "950 900000 1500000 2000000000 count", options: Options{Suffixes: "counts"}},
		{cells: "300 K|310 K", want: "300 310 K"},
		{cells: "3G|4G|5G", want: "'3G' '4G' '5G'"},
		{cells: "5K|10K|5K", want: "'5K' '10K' '5K'"},
		{cells: "315|-99.99|420|-999", want: "315 _ 420 _"},
		{cells: "-30|40|-99.9", want: "-30 40 _"},
		{cells: "-80|40|-99.9", want: "-80 40 -99.9"},
		{cells: "0|360|999|1e20", want: "0 360 _ _"},
		{cells: "199|399|999", want: "199 399 999"},
		{cells: "1|2|-999", want: "1 2 -999", options: Options{Missing: "none"}},
		{cells: "1|-1|-999", want: "1 _ -999", options: Options{Missing: "-1,-2"}},
	} {
		t.Run(c.cells, func(t *testing.T) {
			table, err := Open(t.Context(), columnFile(c.cells), c.options)
			must(t, err)
			var saved bytes.Buffer
			options, err := table.Save(t.Context(), &saved, Changes{Omits: func(int) bool { return false }})
			must(t, err)
			expect(t, secondColumn(t, table), c.want)
			if !strings.HasPrefix(c.want, "error") {
				table, err = Open(t.Context(), source.Bytes("saved.csv", saved.Bytes()), options)
				must(t, err)
				expect(t, secondColumn(t, table), c.want)
			}
		})
	}
}

func TestAskedRowsFollowTheData(t *testing.T) {
	for _, c := range []struct{ data, asked, want string }{
		{"1 kg|2 kg", "2.5 lb", `error…"2.5 lb" is not in "kg"`},
		{"1 kg|2 kg", "2.5 kg|3 kg", "2.5 3 kg"},
		{"10%|20%", "15|25", "15 25 %"},
		{"0.1|0.2", "15%", `error…"15%" has a unit`},
		{"870G|880G", "1T|2T", "1024 2048 G"},
		{"1.002,5|2,5", "1.500", "1500"},
		{"1.002,5|2,5", "1.500|2.25", "1.5 2.25"},
		{"1.5|2.5", "1,500", "1500"},
		{"13/01/2024|14/01/2024", "01/02/2024", "2024-02-01"},
		{"1|2|9999", "3|9999|999", "3 _ 999"},
	} {
		data := opened(t, columnFile(c.data))
		secondColumn(t, data)
		expect(t, secondColumn(t, opened(t, columnFile(c.asked)).Following(1, data, 1)), c.want)
	}
}

func TestCodesAreJudgedOnEveryRowInAnyOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for extreme, want := range map[string]int{"3.5": 2, "-900.5": 0} {
		cells := append(slices.Repeat([]string{"1.5", "2.5"}, 60_000), "-999", "-999", extreme)
		for range 4 {
			all, err := scanAll(t, opened(t, columnFile(strings.Join(cells, "|"))), Request{Fields: []Field{{Column: 1}}})
			must(t, err)
			if got := strings.Count(strings.Join(all.rows, ""), "_"); got != want {
				t.Errorf("beside %s, %d cells are missing, want %d", extreme, got, want)
			}
			random.Shuffle(len(cells), func(i, j int) { cells[i], cells[j] = cells[j], cells[i] })
		}
	}
}
