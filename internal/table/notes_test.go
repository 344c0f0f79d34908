package table

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/source"
)

const spaced = "1 2.5\n2 4\n3 -6.25\n"

var surroundings = []form{
	{
		name: "a log gains a column early",
		file: "x,y\n1,2\nx,y,z\n2,3,4\n3,4,5\n4,5,6\n",
		want: "x|y|z: 1 2 _; 2 3 4; 3 4 5; 4 5 6 skipped [3]",
	},
	{
		name: "a log gains a column late",
		file: "x,y\n1,2\n2,3\n3,4\nx,y,z\n4,5,6\n",
		want: "x|y|z: 1 2 _; 2 3 _; 3 4 _; 4 5 6 skipped [5]",
	},
	{name: "a log gains a middle column", file: "x,y\n1,2\nx,z,y\n2,3,4\n3,4,5\n4,5,6\n", want: "error…line 3…--header 3"},
	{name: "a log loses a middle column", file: "x,z,y\n2,3,4\n3,4,5\n4,5,6\nx,y\n1,2\n", want: "error…line 5…--header 5"},
	{name: "rows gain a cell", file: "x\ty\n1\t2\n2\t3\t4\n3\t4\t5\n4\t5\t6\n", want: "error…line 3…3 cells"},
	{name: "two tables", file: "a,b\n1,2\n2,3\n3,4\n\nx,y,z\n" + strings.Repeat("1,2,3\n", 9), want: "error…line 6…--header 6"},
	{name: "first rows with a hash", file: "c,y\n#f00,1\n#0f0,2\nred,3\nblue,4\n", want: "c|y: 'red' 3; 'blue' 4 skipped [2 3]"},
	{name: "first row with a hash and no header", file: "#9,9\n1,2.5\n2,4\n3,-6.25\n", want: clean + " skipped [1]"},
	{name: "a comment that names too few", file: "# b c\n1 2 3\n4 5 6\n", want: "c1|c2|c3: 1 2 3; 4 5 6"},
	{name: "a comment over later columns", file: "#        of days mean\n1  2     3\n4  5     6\n", want: "c1|c2|c3: 1 2 3; 4 5 6"},
	{name: "names and units in comments", file: "#x y\n#s m/s\n" + spaced, want: clean},
	{name: "per cent comments", file: "% Means\n% 1 2\n%\n% x, y\n \n" + spaced, want: clean},
	{name: "one per cent comment", file: "% x y\n" + spaced, want: clean},
	{name: "per cent in a name", file: "% cover,y\n1,2\n", want: "% cover|y: 1 2"},
	{name: "a commented header again", file: "% A\n% x y\n1 2.5\n% B\n% x y\n2 4\n3 -6.25\n", want: clean + " skipped [5]"},
	{name: "banner", file: "procs --cpu--\n x y\n1 2.5\n2 4\nprocs --cpu--\n x y\n3 -6.25\n", want: clean + " skipped [5 6]"},
	{name: "instrument", file: "Scans: 8\n>>Begin<<\n1\t2.5\n2\t4\n3\t-6.25\n>>End of Data<<\n", want: clean + " skipped [6]"},
	{name: "settings among spaces", file: "Scans: 8\nGain: 2\n" + spaced + "END\n", want: clean + " skipped [6]"},
	{
		name: "settings above and below",
		file: "TITLE,a\nNPOINTS,3\nXYDATA\n1,2\n2,3\n3,4\n4,5\n5,6\n\nGain,2\nLamp,on\n",
		want: "x|y: 1 2; 2 3; 3 4; 4 5; 5 6 skipped [10 11]",
	},
	{
		name: "a long block of settings",
		file: strings.Repeat("Lamp mode: on\n", 150) + "a,b\n" + strings.Repeat("1,2\n", 160),
		want: "a|b: 1 2" + strings.Repeat("; 1 2", 159),
	},
	{name: "dates on their own lines", file: "a b c\nu 1 2\n2026-01-02\nu 2 3\nu 3 4\n", want: "error…line 3…line to itself"},
	{
		name: "months across, the last year unfinished",
		file: "  Jan Feb\n2023 1 2\n2024 3 4\n2025 5 6\n2026 7\n",
		want: "row|Jan|Feb: 2023 1 2; 2024 3 4; 2025 5 6 skipped [5]",
	},
	{
		name: "a span of years above and a missing code below",
		file: "2023 2025\n2023 1 2 3 4\n2024 1 2 3 4\n2025 1 2 3 4\n-99.9\nAn index\n",
		want: "c1|c2|c3|c4|c5: 2023 1 2 3 4; 2024 1 2 3 4; 2025 1 2 3 4 skipped [1 5 6]",
	},
	{name: "a remark among labelled rows", file: "g y\na 1\nend of run\nb 2\nc 3\n", want: "g|y: 'a' 1; 'b' 2; 'c' 3 skipped [3]"},
	{name: "hash labels, a title and a total", file: "Runs\nid,y\n#1,2\n#2,3\nTotal,5\n", want: "id|y: '#1' 2; '#2' 3 skipped [5]"},
	{name: "most rows commented out", file: "x,y\n1,2\n#2,3\n#3,4\n", want: "x|y: 1 2 skipped [3 4]"},
	{name: "a dirty last row", file: "x,y\n1,2\n2,3\noops,4\n", want: `error…line 4…"oops"`},
	{
		name: "df",
		file: "Filesystem Used Mounted on\n/dev/a 5 /\nFilesystem Used Mounted on\n/dev/a 6 /\n/dev/a 7 /\n",
		want: "Filesystem|Used|Mounted on: '/dev/a' 5 '/'; '/dev/a' 6 '/'; '/dev/a' 7 '/' skipped [3]",
	},
	{
		name: "df with dates",
		file: "Filesystem Used Mounted on\n2026-01-01 /dev/a 5 /\n2026-01-02 /dev/a 6 /\n",
		want: "row|Filesystem|Used|Mounted on: 2026-01-01 '/dev/a' 5 '/'; 2026-01-02 '/dev/a' 6 '/'",
	},
}

func TestSurroundings(t *testing.T) { checkForms(t, surroundings) }

func TestFooterBeyondTheHead(t *testing.T) {
	const rows = 50_000
	table := opened(t, source.Bytes("f", []byte("x,y\n"+strings.Repeat("1,2\n", rows)+"\nGain,2\nLamp,on")))
	all, err := scanAll(t, table, Request{Fields: allFields(table)})
	must(t, err)
	if len(all.rows) != rows || !slices.Equal(all.skipped, []int{rows + 3, rows + 4}) {
		t.Errorf("%d rows, and lines %v reported", len(all.rows), all.skipped)
	}
}

// Files are built from lines of known roles. The data and the reported lines must be exactly those,
// which leaves only the heading, blank lines and remarks in comments.
func TestEveryLineIsAccountedFor(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 300 {
		delimiter := []string{",", ";", "\t", " ", "   "}[random.IntN(5)]
		join := func(cells ...string) string { return strings.Join(cells, delimiter) }
		mark, header, banner := []string{"#", "%"}[random.IntN(2)], join("t", "u", "v"), "----readings----"
		lines := []string{mark + " A logger", mark, banner, header}
		var data, reported []int
		rows := 30 + random.IntN(100)
		if trial%100 == 0 {
			rows = 40_000 // several chunks
		}
		for i := range rows {
			line := join(fmt.Sprint(i), fmt.Sprint(random.IntN(99)), fmt.Sprintf("%.2f", random.NormFloat64()))
			switch choice := random.IntN(40); {
			case choice == 0:
				line = ""
			case choice == 1:
				line = mark + " checked"
			case choice == 2:
				line, reported = mark+line, append(reported, len(lines)+1)
			case choice < 6 && len(data) > 0:
				line, reported = []string{header, banner, ">>Paused<<"}[choice-3], append(reported, len(lines)+1)
			default:
				data = append(data, len(lines)+1)
			}
			lines = append(lines, line)
		}
		file := strings.Join(lines, "\n")
		table := opened(t, source.Bytes("f", []byte(file)))
		all, err := scanAll(t, table, Request{Fields: allFields(table)})
		if err != nil || !slices.Equal(all.lines, data) || !slices.Equal(all.skipped, reported) {
			t.Fatalf("%d rows and %d reported, %v; want %d and %d in\n%.400s",
				len(all.lines), len(all.skipped), err, len(data), len(reported), file)
		}
	}
}
