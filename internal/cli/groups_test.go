package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

type record = map[string]any

func run(t testing.TB, stdin string, args ...string) (stdout, stderr string, status int) {
	var out, aside bytes.Buffer
	status = Run(t.Context(), args, strings.NewReader(stdin), &out, &aside)
	return out.String(), aside.String(), status
}

func runJSON(t *testing.T, stdin string, args ...string) (answer record) {
	t.Helper()
	out, aside, status := run(t, stdin, append(args, "--format", "json")...)
	if err := json.Unmarshal([]byte(out), &answer); status != 0 || err != nil {
		t.Fatalf("%v: status %d, %v\n%s", args, status, err, aside)
	}
	return answer
}

func writeFile(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// column returns one member of each record of an array.
func column(array any, name string) (values []string) {
	for _, r := range array.([]any) {
		values = append(values, fmt.Sprint(r.(record)[name]))
	}
	return values
}

// ofGroup returns a group's records from a flat array, without their group.
func ofGroup(array any, group string) (records []any) {
	for _, r := range array.([]any) {
		if r.(record)["group"] == group {
			delete(r.(record), "group")
			records = append(records, r)
		}
	}
	return records
}

func alike(a, b any) bool {
	switch a := a.(type) {
	case float64:
		b, ok := b.(float64)
		return ok && math.Abs(a-b) <= 1e-6*max(1e-3, math.Abs(a))
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, alike)
	case record:
		b, ok := b.(record)
		for name := range a {
			ok = ok && alike(a[name], b[name])
		}
		return ok && len(a) == len(b)
	default:
		return a == b
	}
}

const hostsHeader = "date,host,x,site,y\n"

// hosts returns rows of each host, which end on the same day.
func hosts(random *rand.Rand, sizes ...int) map[string][]string {
	rows := map[string][]string{}
	for h, size := range sizes {
		name, level := fmt.Sprint("h", h), 50.0
		for i := range size {
			level += 0.1*float64(h+1) + 0.3*random.NormFloat64()
			day, x := time.Date(2026, 1, i-size, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), random.Float64()
			y := fmt.Sprintf("%.3f", level+x+random.NormFloat64())
			if i%17 == 5 {
				y = ""
			}
			rows[name] = append(rows[name], fmt.Sprintf("%s,%s,%.3f,s%d,%s\n", day, name, x, random.IntN(h+2), y))
		}
	}
	return rows
}

func TestEachGroupIsAnsweredAsItsOwnFile(t *testing.T) {
	rows := hosts(rand.New(rand.NewPCG(1, 2)), 30, 45, 12_000)
	sorted := slices.Concat(rows["h2"], rows["h0"], rows["h1"])
	interleaved := slices.Sorted(slices.Values(sorted))
	sources := map[string]string{"-": hostsHeader + strings.Join(interleaved, ""), writeFile(t, hostsHeader+strings.Join(sorted, "")): ""}
	for _, c := range []struct{ array, args string }{
		{"weights", "fit y~x+site"},
		{"weights", "fit y~spline(x,3)+row --plain"},
		{"weights", "fit y~date"},
		{"predictions", "predict y~date --at +30d"},
		{"predictions", "predict y~x+row --at 0.5 --plain"},
		{"solutions", "solve y~date --y 80 --plain"},
		{"models", "compare y~x y~x+site"},
	} {
		words := strings.Fields(c.args)
		alone := map[string]record{}
		for name, own := range rows {
			alone[name] = runJSON(t, hostsHeader+strings.Join(own, ""), slices.Insert(slices.Clone(words), 1, "-")...)
		}
		for source, piped := range sources {
			all := runJSON(t, piped, slices.Insert(slices.Clone(words), 1, source, "--by", "host")...)
			for name, want := range alone {
				if got := ofGroup(all[c.array], name); !alike(want[c.array], got) {
					t.Errorf("%s of %s in %s:\n%v, alone\n%v", c.args, name, source, got, want[c.array])
				}
				entry := ofGroup(all["groups"], name)[0].(record)
				for _, member := range []string{"rows", "dropped", "ranges", "noise", "now", "log_evidence", "loo"} {
					if !alike(want[member], entry[member]) {
						t.Errorf("%s of %s in %s: %s is %v, alone %v", c.args, name, source, member, entry[member], want[member])
					}
				}
			}
		}
	}
}

// lines returns a table of date, host and used. Each host rises at its rate, and "old" stops early.
func lines(column string, rates map[string]float64) string {
	table := "date," + column + ",used\n"
	for day := 1; day <= 20; day++ {
		for name, rate := range rates {
			if name != "old" || day <= 10 {
				table += fmt.Sprintf("2026-03-%02d,%s,%g\n", day, name, 50+rate*float64(day)+0.1*float64(day%3))
			}
		}
	}
	return table
}

func TestInterleavedGroupsHaveNeighbours(t *testing.T) {
	table := "g,step,y\n"
	for i := range 400 {
		table += fmt.Sprintf("g%d,%d,%.3f\n", i%4, i/4, math.Sin(float64(i/4)/2))
	}
	answer := runJSON(t, table, "fit", "-", "y ~ step", "--by", "g", "--plain")
	if codes := column(answer["notes"], "code"); !slices.Contains(codes, "autocorrelation") {
		t.Errorf("the notes are %v", codes)
	}
}

func TestSolveListsTheSoonestFirst(t *testing.T) {
	answer := runJSON(t, lines("host", map[string]float64{"a": -1, "b": 0.5, "c": 2, "d": 1}), "solve", "-", "--y", "100")
	if got := column(answer["solutions"], "group"); !slices.Equal(got, []string{"c", "d", "b", "a"}) {
		t.Errorf("the order is %v", got)
	}
	if want := "credible solve - 'used ~ date' --by host --y 100"; answer["command"] != want {
		t.Errorf("the command is %v", answer["command"])
	}
}

func TestOffsetsCountFromTheEndOfTheFile(t *testing.T) {
	out, _, _ := run(t, lines("host", map[string]float64{"new": 1, "old": 1}), "predict", "-", "--at", "+5d", "--format", "csv")
	if !strings.Contains(out, "\nold,2026-03-25,") || !strings.Contains(out, "\nnew,2026-03-25,") {
		t.Error(out)
	}
}

func TestOnlySeveralSeriesAreSplitUnasked(t *testing.T) {
	weekdays := "date,weekday,used\n"
	for day := 1; day <= 28; day++ {
		weekdays += fmt.Sprintf("2026-03-%02d,d%d,%d\n", day, day%7, day*day%11)
	}
	shared := lines("colour", map[string]float64{"red": 1, "blue": 2})
	for _, c := range []struct {
		table string
		args  []string
		by    any
	}{
		{shared, nil, "colour"},
		{strings.NewReplacer("date", "year", "2026-03-", "20").Replace(shared), nil, "colour"},
		{shared, []string{"--plain"}, nil},
		{shared, []string{"used ~ date"}, nil},
		{lines("host", map[string]float64{"only": 1}), nil, nil},
		{weekdays, nil, nil},
	} {
		if got := runJSON(t, c.table, append([]string{"fit", "-"}, c.args...)...)["by"]; got != c.by {
			t.Errorf("%.20q %v is split by %v", c.table, c.args, got)
		}
	}
}

func TestAGroupThatFailsIsReported(t *testing.T) {
	const table = "g,x,y\na,1,2\nb,-1,3\na,2,3\n,1,1\na,3,7\nc,1,\n"
	answer := runJSON(t, table, "fit", "-", "y ~ log(x)", "--by", "g")
	if got := column(answer["weights"], "group"); !slices.Equal(got, []string{"a", "a"}) {
		t.Errorf("weights of %v", got)
	}
	faults := column(answer["groups"], "error")
	if faults[0] != "<nil>" || !strings.Contains(faults[1], "--exclude 3") || !strings.Contains(faults[2], "lacks a value") {
		t.Errorf("the errors are %q", faults)
	}
	if codes := column(answer["notes"], "code"); !slices.Equal(codes[:3], []string{"dropped-rows", "group-failed", "group-failed"}) {
		t.Errorf("the notes are %v", codes)
	}
	if out, aside, status := run(t, table, "fit", "-", "y ~ log(x - 9)", "--by", "g"); status != 1 || out != "" {
		t.Errorf("with no answer: status %d\n%s%s", status, out, aside)
	}
}

func TestAFileOfInputsKeepsItsOrderAndItsGroups(t *testing.T) {
	table := lines("host", map[string]float64{"a": 1, "b": 2, "c": 3})
	for inputs, want := range map[string]string{
		"date,host\n2026-04-01,b\n2026-04-02,a\n2026-04-03,z\n2026-04-04,b\n": "b a b",
		"date\n2026-04-01\n2026-04-02\n":                                      "a b c a b c",
	} {
		answer := runJSON(t, table, "predict", "-", "--on", writeFile(t, inputs))
		if got := strings.Join(column(answer["predictions"], "group"), " "); got != want {
			t.Errorf("%q is answered by %s", inputs, got)
		}
	}
}

func TestDrawsAreIndependentBetweenGroups(t *testing.T) {
	const table = "g,y\na,1\na,2\na,4\nb,1\nb,2\nb,4\n"
	args := []string{"sample", "-", "y ~ 1", "--by", "g", "--count", "2"}
	all := runJSON(t, table, args...)["draws"]
	a, b := ofGroup(all, "a"), ofGroup(all, "b")
	if alike(a, b) || !alike(b, runJSON(t, table, append(args, "--group", "b")...)["draws"]) {
		t.Errorf("a: %v, b: %v", a, b)
	}
}

func TestTooManyGroupsAreRefused(t *testing.T) {
	var table strings.Builder
	for i := range 100_001 {
		fmt.Fprintf(&table, "g%d,1\n", i)
	}
	_, aside, status := run(t, "g,y\n"+table.String(), "fit", "-", "y ~ 1", "--by", "g")
	if status != 1 || !strings.Contains(aside, "100,000") {
		t.Errorf("status %d: %s", status, aside)
	}
}

func BenchmarkManyGroups(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	var table strings.Builder
	for range 1_000_000 {
		x := random.NormFloat64()
		fmt.Fprintf(&table, "g%d,%.4f,%.4f\n", random.IntN(10_000), x, 2*x+random.NormFloat64())
	}
	path := writeFile(b, "g,x,y\n"+table.String())
	for _, format := range []string{"csv", "json"} {
		b.Run(format, func(b *testing.B) {
			for b.Loop() {
				if Run(b.Context(), []string{"fit", path, "y ~ x", "--by", "g", "--format", format}, nil, io.Discard, io.Discard) != 0 {
					b.Fatal("no answer")
				}
			}
		})
	}
}
