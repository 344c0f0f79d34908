package main

import (
	"encoding/csv"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"unicode"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

const fivePoints = "x,y\n1,2.5\n2,3.8\n3,4.5\n4,6.2\n5,8.0\n"

func write(t testing.TB, dir, name, contents string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(0, os.WriteFile(path, []byte(contents), 0o644))
	return path
}

func TestFitAsJSON(t *testing.T) {
	credible("", "fit", "example:lesson", "--format", "json").expect(t, 1e-14, map[string]any{
		"formula": "y ~ x", "rows": 3.0, "dropped": 0.0, "level": 0.95, "prior.scale": 2.0, "noise.known": true, "ranges.1.min": -1.0,
		"weights.0.name": "intercept", "weights.1.mean": 16. / 9, "precision.0.0": 13. / 4, "loo.rows": 3.0,
		"command": "credible fit example:lesson 'y ~ x'",
	})
	credible("x,y\n1,1\n2,3\n3,4\n", "fit", "-", "--prior", "flat", "--format", "json").expect(t, 1e-9, map[string]any{
		"weights.1.mean": nil, "weights.1.sd": nil, "weights.1.median": 1.5, "log_evidence": nil,
		"covariance.0.0": nil, "loo.log_density": nil,
	})
}

func TestPredictOnAFile(t *testing.T) {
	held := write(t, t.TempDir(), "new.csv", "Y;x\n1;0\nNA;2\n5;\n40;2\n")
	density := distuv.Normal{Mu: 12. / 13, Sigma: math.Sqrt(17. / 13)}.LogProb(1) +
		distuv.Normal{Mu: 12./13 + 32./9, Sigma: math.Sqrt(361. / 117)}.LogProb(40)
	credible("", "predict", "example:lesson", "--on", held, "--format", "json").expect(t, 1e-13, map[string]any{
		"held_out.rows": 2.0, "held_out.coverage": 0.5, "held_out.log_density": density,
		"predictions.1.inputs.x": 2.0, "predictions.1.extrapolated": true, "predictions.2.line": 5.0, "notes.1.code": "dropped-rows",
	})
}

func TestARowsOwnErrorSetsItsBand(t *testing.T) {
	dir := t.TempDir()
	data := write(t, dir, "a.csv", "x,y,e\n0,0,1\n1,1,0.5\n")
	args := []string{data, "--errors", "e", "--noise", "1", "--prior", "flat", "--format", "json"}
	on := write(t, dir, "b.csv", "x,y,e\n0,0,3\n0,0,\n")
	credible("", append([]string{"predict", "--on", on}, args...)...).expect(t, 1e-13, map[string]any{
		"predictions.0.observation_sd": math.Sqrt(1 + 9), "predictions.1.observation_sd": math.Sqrt(1 + 1/2.5),
	})
}

func TestDatesGoInAndComeOutInAnyZone(t *testing.T) {
	t.Setenv("TZ", "Pacific/Kiritimati")
	const disk = "day,used\n2026-03-03,14\n2026-03-01,10\n2026-03-02,12\n"
	args := []string{"-", "--prior", "flat", "--noise", "0.1", "--format", "json"}
	credible(disk, append([]string{"solve", "--y", "21"}, args...)...).expect(t, 0, map[string]any{
		"solutions.0.crossings.0": "2026-03-06T12:00:00Z",
	})
	const logged = "Sun Mar  1 00:00:00 UTC 2026 10%\nMon Mar  2 00:00:00 UTC 2026 12%\nTue Mar 10 00:00:00 UTC 2026 28%\n"
	credible(logged, append([]string{"solve", "--y", "31", "--y", "5"}, args...)...).expect(t, 0, map[string]any{
		"solutions.0.ahead.crossing": "2026-03-11T12:00:00Z", "solutions.1.ahead.crossing": nil, "solutions.1.ahead.latent": nil,
	})
	const grid = "2026-03-01T06:00:2026-03-05T06:00:3"
	credible(disk, append([]string{"predict", "--grid", grid}, args...)...).expect(t, 1e-13, map[string]any{
		"predictions.1.inputs.day": "2026-03-03T06:00:00Z", "predictions.1.mean": 14.5,
	})
}

func TestCommandReproducesTheResult(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "it's $(here).csv", "dose °C;g;y\n1,5;a;2\n2;b;3\n3;a;5\n4;b;6\n5;a;9\n6;b;9\n")
	for _, script := range []string{
		`credible fit it*.csv 'y ~ ` + "`dose °C`" + ` + g' --prior 'auto(3)' --prior 'g[b]=normal(-1,2)' ` +
			`--noise 'half-normal(2)' --exclude 3 --repeat 2 --level 0.8`,
		`credible predict it*.csv 'y ~ .' --prior-scale 1 --tune --at -2 --at 'g=b' --above 3`,
		`credible solve example:growth --hold site=river --y 30 --replicates 2`,
		`credible sample example:lesson --prior-only --seed 9 --count 3`,
		`credible compare example:sine 'y ~ x' 'y ~ poly(x, 2)' --noise 0.3`,
	} {
		first := shell(t, dir, script+" --format json")
		if again := shell(t, dir, first.at(t, "command").(string)+" --format json"); again != first {
			t.Errorf("%s gave\n%+v\nbut its command gave\n%+v", script, first, again)
		}
	}
}

func TestFaultsAreExplained(t *testing.T) {
	dir := t.TempDir()
	own := write(t, dir, "own.svg", fivePoints)
	for _, c := range []struct {
		stdin, args string
		status      int
		words       string
	}{
		{"", "fit", 2, "needs DATA"},
		{"", "fitt example:lesson", 2, "did you mean 'credible fit'"},
		{"", "fit example:leson", 2, `did you mean "lesson"`},
		{"", "fit example:lesson --noise 0", 2, "is not a noise"},
		{"", "fit example:lesson --prior-scale -1", 2, "is not a standard deviation"},
		{"", "fit example:lesson --prior-scale 1 --prior flat", 2, "give one"},
		{"", "fit example:lesson --level 95", 2, "such as 0.9"},
		{"", "fit example:lesson --wat", 2, "credible fit --help"},
		{"", "fit example:disk --tune", 2, "add --prior-scale"},
		{"", "fit example:lesson y~x+", 2, "\n      ^"},
		{"", "solve example:disk --y 100%", 2, "0.41 in a workbook"},
		{"", "predict example:lesson", 2, "say where"},
		{"", "predict example:lesson --grid 0:1:9999999", 2, "1,000,000 points"},
		{fivePoints, "predict - --on -", 2, "only once"},
		{"a,b,c\n1,2,3\n", "fit -", 2, "such as 'c ~ a'"},
		{"", "plot " + own + " -o " + own, 2, "is the input"},
		{"", "fit missing.csv", 1, "missing.csv"},
		{"", "fit " + dir, 1, "folder"},
		{"x,y\n", "fit -", 1, "no rows"},
		{"", "fit example:lesson --prior slope=normal(0,1)", 1, "known: intercept, x"},
		{"", "predict example:growth --at days=3,site=rivr", 1, `did you mean "river"`},
		{"days,site\n3,moon\n", "predict example:growth --on -", 1, `line 2, column "site": unknown level`},
		{"x\n1\n-1\n", "predict example:evidence y~log(x) --on -", 1, "line 3: log(x)"},
		{fivePoints, "fit - y~x+I(2*x) --prior flat", 1, "2*x depends on the columns before it"},
		{"", "fit example:lesson --prior flat --prior-only", 1, "use the auto prior"},
		{"", "solve example:growth height~site --y 1", 1, "number or a date"},
	} {
		got := credible(c.stdin, strings.Fields(c.args)...)
		if got.status != c.status || !strings.Contains(got.stderr, c.words) || got.stdout != "" {
			t.Errorf("%s: %+v; want status %d and %q", c.args, got, c.status, c.words)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	dir := t.TempDir()
	data := write(t, dir, "in\x1b[2J.csv", "=1+1\x1b[2J,<script>&,y\n"+
		"1,@SUM(A1),2\n2,\"東京,\x1b]0;x\a\",3\n3,@SUM(A1),5\n4,\"東京,\x1b]0;x\a\",6\n5,@SUM(A1),9\n")
	for _, args := range []string{"", "fit", "predict --on " + data, "solve --y 3", "sample --count 1", "plot"} {
		for _, flags := range []string{"", "--format csv", "--format json", "--ascii", "--format csv --ascii", "--format json --ascii"} {
			if strings.Contains(flags, "format") && (args == "" || args == "plot") {
				continue
			}
			got := credible("", append(strings.Fields(args+" "+flags), data, "y ~ .")...)
			unsafe := func(r rune) bool {
				return (unicode.IsControl(r) && r != '\n') || (r > '~' && strings.Contains(flags, "ascii"))
			}
			if got.status != 0 || strings.ContainsFunc(got.stdout+got.stderr, unsafe) {
				t.Errorf("%s %s: %+q", args, flags, got.stdout+got.stderr)
			}
			if strings.Contains(flags, "csv") {
				checkNoSpreadsheetFormulas(t, got.stdout)
			}
		}
	}
	figure := filepath.Join(dir, "out.svg")
	credible("", "plot", data, "y ~ .", "-o", figure)
	for decoder := xml.NewDecoder(strings.NewReader(string(must(os.ReadFile(figure))))); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if element, ok := token.(xml.StartElement); err != nil || (ok && element.Name.Local == "script") {
			t.Fatalf("the figure has %v, %v", token, err)
		}
	}
}

func checkNoSpreadsheetFormulas(t *testing.T, output string) {
	t.Helper()
	for _, record := range must(csv.NewReader(strings.NewReader(output)).ReadAll()) {
		for _, cell := range record {
			if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("the cell %q would run", cell)
			}
		}
	}
}

func TestFiguresHaveTheirFormat(t *testing.T) {
	for name, start := range map[string]string{"f.svg": "<?xml", "f.png": "\x89PNG", "f.PDF": "%PDF"} {
		path := filepath.Join(t.TempDir(), name)
		credible("", "plot", "example:calibration", "signal ~ sqrt(concentration)", "-o", path)
		contents := string(must(os.ReadFile(path)))
		if !strings.HasPrefix(contents, start) || (name == "f.svg" && !strings.Contains(contents, "latent, 95%")) {
			t.Errorf("%s starts %.20q", name, contents)
		}
	}
}

func TestSampledReadingsReproduceTheLesson(t *testing.T) {
	const count = 30_000
	draws := credible("", "sample", "example:lesson", "--at", "0", "--count", "30000").stdout
	records := must(csv.NewReader(strings.NewReader(draws)).ReadAll())
	for column, want := range map[int]float64{2: 4. / 13, 3: 17. / 13} {
		var values []float64
		for _, record := range records[1:] {
			values = append(values, must(strconv.ParseFloat(record[column], 64)))
		}
		if got := stat.Variance(values, nil); len(values) != count || math.Abs(got/want-1) > 3*math.Sqrt(2./count) {
			t.Errorf("%d of %s have variance %v, want %v", len(values), records[0][column], got, want)
		}
	}
}

func TestDrawsDependOnTheSeedAlone(t *testing.T) {
	draw := func(cores, seed string) string {
		t.Setenv("GOMAXPROCS", cores)
		return credible("", "sample", "example:sine", "--count", "20000", "--seed", seed).stdout
	}
	if first := draw("1", "5"); first != draw("4", "5") || first == draw("1", "6") {
		t.Error("the draws changed with the cores, or not with the seed")
	}
}

func TestPipes(t *testing.T) {
	dir := t.TempDir()
	for script, want := range map[string]string{
		"credible sample example:lesson --count 100000000 --format table | head -1":    "model  y ~ x\n",
		"credible | grep -c 'observation sd  *1.144'":                                  "1\n",
		"true | credible | grep -c example:lesson":                                     "1\n",
		"printf 'a b\\n1 2\\n2 5\\n3 5\\n4 9\\n' | credible 'a ~ b' | grep -c 'a ~ b'": "1\n",
		"LC_ALL=C credible | LC_ALL=C grep -c '[^ -~]'":                                "0\n",
		"credible completion bash | grep -c '^__start_credible'":                       "1\n",
		"credible __complete fit example:si 2>/dev/null | cut -f1":                     "example:sine\n:0\n",
	} {
		if got := shell(t, dir, script); got.stdout != want || got.stderr != "" {
			t.Errorf("%s: %+v, want %q", script, got, want)
		}
	}
}

func TestExamplesInHelpRun(t *testing.T) {
	for command := range strings.FieldsSeq("fit predict solve compare plot sample check examples") {
		_, examples, _ := strings.Cut(credible("", command, "--help").stdout, "Examples:\n")
		examples, _, _ = strings.Cut(examples, "\n\n")
		dir, ran := t.TempDir(), 0
		write(t, dir, "output-1.csv", credible("", "sample", "example:evidence").stdout)
		for line := range strings.Lines(examples) {
			if strings.Contains(line, " example") {
				ran++
				if shell(t, dir, line).status != 0 {
					t.Errorf("%s failed", line)
				}
			}
		}
		if ran == 0 {
			t.Errorf("%s has no example to run", command)
		}
	}
}
