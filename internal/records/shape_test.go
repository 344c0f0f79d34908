package records

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
)

func rowsOf(t *testing.T, file string) (Summary, [][]string) {
	t.Helper()
	var text bytes.Buffer
	summary, err := Write(&text, Input{Open: func() io.Reader { return strings.NewReader(file) }, MaxColumns: 10})
	if err != nil {
		t.Fatal(err)
	}
	r := csv.NewReader(&text)
	r.FieldsPerRecord = -1
	rows, err := r.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return summary, rows
}

// Runs of one shape are broken by other shapes, by escapes and by the ends of buffers.
func TestRecordsOfChangingShapes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	values := [][2]string{{"-0.5e+3", "-0.5e+3"}, {"123456789012", "123456789012"}, {"0", "0"}, {"null", ""}, {"true", "true"},
		{`""`, ""}, {`"},{é:"`, "},{é:"}, {`"a\"b"`, `a"b`}, {"[1,{}]", "[1,{}]"}, {`["a", 2]`, `["a", 2]`}}
	layouts := []string{`{"i":%d,"a":%s,"b":{"c":%s}}`, `{"b": {"c": %[3]s}, "i": %[1]d, "a": %[2]s}`, `{"i":%d,"b.c":%[3]s,"a":%[2]s}`}
	var items []string
	var want [][]string
	for i, layout := 0, layouts[0]; i < 30_000; i++ {
		a, c := values[random.IntN(len(values))], values[random.IntN(len(values))]
		items, want = append(items, fmt.Sprintf(layout, i, a[0], c[0])), append(want, []string{fmt.Sprint(i), a[1], c[1]})
		if random.IntN(50) == 0 {
			layout = layouts[random.IntN(len(layouts))]
		}
	}
	for name, file := range map[string]string{
		"lines":       strings.Join(items, "\r\n"),
		"run on":      strings.Join(items, ""),
		"array":       "[" + strings.Join(items, ",\n ") + "]",
		"under a key": `{"data":{"result":[` + strings.Join(items, ",") + "]}}",
	} {
		if summary, got := rowsOf(t, file); !slices.EqualFunc(got, want, slices.Equal) || len(summary.Faults) > 0 {
			t.Errorf("%s: %d rows, which differ, and faults %v", name, len(got), summary.Faults)
		}
	}
}

func TestLongSeries(t *testing.T) {
	var results []string
	var want [][]string
	for _, job := range []string{"a", "b"} {
		var pairs []string
		for i := range 20_000 {
			moment := time.UnixMilli(1700000000000 + 250*int64(i)).UTC()
			pairs = append(pairs, fmt.Sprintf(`[%.3f,"%d"]`, float64(moment.UnixMilli())/1000, i))
			want = append(want, []string{moment.Format(time.RFC3339Nano), fmt.Sprint(i), job})
		}
		results = append(results, `{"values":[`+strings.Join(pairs, ",")+`],"metric":{"job":"`+job+`"}}`)
	}
	_, got := rowsOf(t, `{"data":{"result":[`+strings.Join(results, ",")+`],"resultType":"matrix"}}`)
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("%d rows, which differ", len(got))
	}
}

// Whatever matches a shape is JSON to the standard library too, and has the same values.
func FuzzShape(f *testing.F) {
	for _, value := range []string{"1", "01", "-", "1.", ".5", "1e", "1e+", "-0.0E-12345678", "+1", "nul", "truer", `"a"`, "\"\t\"", `"\"`,
		`"\u00e9\n"`, `"\u00g9"`, `"\x"`, "[]", "[1, 2]", "[1,]", "[1 2]", "[,]"} {
		f.Add(`{"a":` + value + `, "long enough":2}`)
	}
	s := shapeOf([]byte(`{"a":"b", "long enough":null}`))
	f.Fuzz(func(t *testing.T, text string) {
		size := s.match([]byte(text))
		if size == 0 {
			return
		}
		var want map[string]json.RawMessage
		err := json.Unmarshal([]byte(text[:size]), &want)
		if err != nil || !bytes.Equal(want["a"], s.values[0]) || !bytes.Equal(want["long enough"], s.values[1]) {
			t.Errorf("matched %q, and the library gives %q, %v", s.values, want, err)
		}
	})
}
