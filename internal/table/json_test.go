package table

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/source"
)

// expectEverywhere checks one content as a file, as a pipe and in gzip.
func expectEverywhere(t *testing.T, content []byte, o Options, want string) {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(content)
	must(t, err)
	must(t, w.Close())
	piped := source.Pipe("f", bytes.NewReader(content))
	for _, s := range []*source.Source{source.Bytes("f", content), piped, source.Bytes("f", packed.Bytes())} {
		expect(t, describe(t, s, o), want)
	}
}

func reply(result string) string {
	return `{"status":"success","data":{"resultType":"matrix","result":[` + result + `]}}`
}

func TestJSON(t *testing.T) {
	for _, c := range []struct {
		name, file, want string
		options          Options
	}{
		{name: "padded", file: "\ufeff [\r\n {\"x\": 1.234, \"y\": 2e3} ]", want: "x|y: 1.234 2000"},
		{name: "decimal flag", file: `[{"x":1.234}]`, options: Options{Decimal: "comma"}, want: "x: 1.234"},
		{name: "under a key", file: `{"n":2,"tags":["a"],"page":{"rows":[{"x":1},{"x":2}]},"next":null}`, want: "x: 1; 2"},
		{name: "two keys", file: `{"a":[{"x":1}],"b":[{"x":2}]}`, want: "error…--sheet: a, b"},
		{name: "a chosen key", file: `{"a":[{"x":1}],"b":[{"x":2}]}`, options: Options{Sheet: "b"}, want: "x: 2"},
		{name: "nested", file: `[{"a":{"b":1,"c":{"d":2}},"e":3}]`, want: "a.b|a.c.d|e: 1 2 3"},
		{name: "gaps", file: `[{"x":1},{"y":2,"x":null},{}]`, want: "x|y: 1 _; _ 2; _ _"},
		{name: "text", file: `[{"s":"#a,\"\u00e9\"","ok":true},{"s":"Total","ok":false}]`, want: `s|ok: '#a,"é"' 'true'; 'Total' 'false'`},
		{name: "lines", file: "{\"x\":1}\r\n\r\n {\"x\":2}", want: "x: 1; 2"},
		{name: "objects over lines", file: "{\n \"x\": 1\n}\n{\n \"x\": 2\n}\n", want: "x: 1; 2"},
		{name: "pages", file: `[{"x":1}] [{"x":2}]`, want: "x: 1; 2"},
		{name: "a bad cell", file: "{\"x\":1}\n\n{\"x\":2}\n{\"x\":\"low\"}\n", want: `error…line 4, column "x": "low" is not a number`},
		{name: "a bad field", file: `[{"x":1},{"x":2},{"x":[3]}]`, want: `error…record 3, column "x": "[3]" is not a number`},
		{name: "a bad line", file: "{\"x\":1}\n{\"x\":oops}\n{\"x\":2}\n", want: `error…line 2: at the field "x", the JSON is not valid`},
		{name: "a cut line", file: "{\"x\":1}\n{\"x\":\n{\"x\":2}\n", want: "error…line 2…cut short"},
		{name: "two on a line", file: "{\"x\":1}\n{\"x\":2}{\"x\":3}\n", want: "error…line 2: more follows"},
		{name: "a bad record", file: `[{"x":1},{"x":01}]`, want: "error…in record 2…not valid"},
		{name: "a repeated key", file: `[{"x":1,"x":2}]`, want: `error…in record 1, the field "x" comes twice`},
		{name: "not an object", file: `[{"x":1},2]`, want: "error…in record 2, this is not an object"},
		{name: "cut short", file: `[{"x":1},{"x":2}`, want: "error…cut short"},
		{name: "empty", file: `[]`, want: "error…no records"},
		{name: "a refused query", file: `{"status":"error","errorType":"bad_data","error":"parse error"}`, want: "error…parse error"},
		{name: "no series", file: reply(""), want: "error…matched no series"},
	} {
		t.Run(c.name, func(t *testing.T) { expectEverywhere(t, []byte(c.file), c.options, c.want) })
	}
}

func TestPrometheusSeriesAreToldApart(t *testing.T) {
	const values = `"values":[[86400.5,"2.5"],[86460,"NaN"],[86520,"-Inf"]]`
	for want, sets := range map[string][]string{
		"":       {`"job":"a"`},
		"code":   {`"app":"a","code":"200"`, `"app":"a","code":"500"`},
		"series": {`"cpu":"0","mode":"a"`, `"cpu":"0","mode":"b"`, `"cpu":"1","mode":"a"`},
	} {
		table := opened(t, source.Bytes("f", []byte(reply(`{"metric":{`+strings.Join(sets, `},`+values+`},{"metric":{`)+`},`+values+`}`))))
		free := []Column{{Name: "time", Kind: Date}, {Name: "value", Kind: Number}}
		if want != "" {
			free = append(free, Column{Name: want, Kind: Text})
		}
		if got := slices.DeleteFunc(table.Columns(), func(c Column) bool { return c.Incidental }); !slices.Equal(got, free) {
			t.Errorf("got %v, want %v", got, free)
		}
		all, err := scanAll(t, table, Request{Fields: []Field{{Column: 1}}})
		must(t, err)
		expect(t, strings.Join(all.rows, " ")+" ", strings.Repeat("2.5 _ _ ", len(sets)))
	}
}

// Keys first appear in different blocks, which are converted side by side.
func TestLongJSONLinesMatchTheirCSV(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var json, csv strings.Builder
	csv.WriteString("i,k0,k1,k2,k3,k4\n")
	for i := range 50_000 {
		cells := make([]string, 5)
		key := random.IntN(1 + i/10_000)
		cells[key] = fmt.Sprint(random.IntN(1000))
		fmt.Fprintf(&json, `{"i": %d, "k%d": %s}`+"\n", i, key, cells[key])
		fmt.Fprintf(&csv, "%d,%s\n", i, strings.Join(cells, ","))
	}
	want := describe(t, source.Bytes("f", []byte(csv.String())), Options{})
	expect(t, describe(t, source.Bytes("f", []byte(json.String())), Options{}), want)
}

func TestBadJSONLinesCanBePassedOver(t *testing.T) {
	table, bad := opened(t, source.Bytes("f", []byte("{\"x\":1}\nstarting up\n{\"x\":\n{\"x\":4}\n"))).Lenient(nil)
	all, err := scanAll(t, table, Request{Fields: allFields(table)})
	must(t, err)
	lines, _ := bad.Seal()
	expect(t, fmt.Sprint(all.rows, lines), "[1 4] [2 3]")
}

func FuzzJSON(f *testing.F) {
	f.Add(`[{"x":1,"a":{"b":"c"}},{}]`)
	f.Add("{\"x\":1}\n{\"y\":[2]}\n")
	f.Add(reply(`{"metric":{"a":"b"},"values":[[1,"2"]]}`))
	f.Fuzz(func(t *testing.T, file string) {
		got := describe(t, source.Bytes("f", []byte(file)), Options{})
		if strings.Contains(got, "runtime error") && !strings.Contains(file, "runtime") {
			t.Error(got)
		}
	})
}

func TestABadJSONLineIsARowThatCanBeExcluded(t *testing.T) {
	table := opened(t, source.Bytes("f", []byte("{\"x\":1}\noops\n{\"x\":3}\n")))
	all, err := scanAll(t, table, Request{Fields: allFields(table), Forgive: func(line int) bool { return line == 2 }})
	must(t, err)
	expect(t, fmt.Sprint(all.rows), "[1 _ 3]")
}
