package table

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

func writtenByPolars(t *testing.T, name string) []byte {
	content, err := os.ReadFile("testdata/polars/" + name + ".parquet")
	must(t, err)
	return content
}

// polarsCSV is what was given to polars, which wrote it in row groups of two.
const polarsCSV = `i8,u32,f32,f64,d9,d38,ok,s,cat,day,ms,us,ns,at.a
-1,4000000000,0.5,1.234,-1.25,-1.25,true,"a,""b""",u,2024-01-31,2024-01-31T12:00:00.25Z,2024-01-31T12:00:00.25Z,2024-01-31T12:00:00.25Z,1
NA,,,2.5,,,,,v,,,,,
3,3,NaN,-3,3.1,3.1,false,"#c",u,1960-01-01,1969-12-31T23:59:59.5Z,1969-12-31T23:59:59.5Z,1969-12-31T23:59:59.5Z,
`

func TestParquetMatchesItsCSV(t *testing.T) {
	want := describe(t, source.Bytes("f", []byte(polarsCSV)), Options{})
	for _, codec := range []string{"zstd", "snappy", "gzip", "lz4", "brotli", "uncompressed"} {
		expectEverywhere(t, writtenByPolars(t, codec), Options{}, want)
	}
	var saved bytes.Buffer
	table := opened(t, source.Bytes("f", writtenByPolars(t, "zstd")))
	options, err := table.Save(t.Context(), &saved, Changes{Omits: func(int) bool { return false }})
	must(t, err)
	expect(t, describe(t, source.Bytes("f", saved.Bytes()), options), want)
}

func TestParquetFaults(t *testing.T) {
	content := writtenByPolars(t, "nested")
	table := opened(t, source.Bytes("f", content))
	for column, want := range []string{
		"[1 2 3 4] <nil>",
		`error…column "l": this column holds lists`,
		"[1 2 3.5 4] <nil>",
		`error…record 2, column "z": "+Inf" is not a number`,
	} {
		all, err := scanAll(t, table, Request{Fields: []Field{{Column: column}}})
		got := fmt.Sprint(all.rows, err)
		if err != nil {
			got = "error: " + err.Error()
		}
		expect(t, got, want)
	}
	expectEverywhere(t, content[:len(content)/2], Options{}, "error…cut short")
}

// Pages, row groups and batches all end at different rows.
func TestLongParquetMatchesItsCSV(t *testing.T) {
	type reading struct {
		X    float64 `parquet:"x"`
		Site string  `parquet:"site,dict"`
		N    int64   `parquet:"n,optional"` // 0 is written as a null
		Kind string  `parquet:"kind,dict,optional"`
		K    int32   `parquet:"k,dict,optional"`
		F    float32 `parquet:"f,optional"`
		U    uint64  `parquet:"u"`
		Cost int64   `parquet:"cost,decimal(2:12)"`
		Time int64   `parquet:"time,timestamp(millisecond)"`
		Name string  `parquet:"name,optional"`
	}
	kinds := []string{"", "a b", " a b ", "NA", `"q"`, "é"}
	nonZero := func(x any) string { return strings.TrimPrefix(fmt.Sprint(x), "0") }
	var file, csv bytes.Buffer
	var rows []reading
	csv.WriteString("x,site,n,kind,k,f,u,cost,time,name\n")
	for i := range 40_000 {
		kind, k, f, moment := kinds[(i*i+i/7)%len(kinds)], i/3000%4, float64(i%3)/4, time.UnixMilli(250*int64(i-100)).UTC()
		rows = append(rows, reading{float64(i) / 8, fmt.Sprint("s", i%7),
			int64(i % 5), kind, int32(k), float32(f), 1 << 63, int64(i), moment.UnixMilli(), kind})
		fmt.Fprintf(&csv, "%v,s%d,%s,%s,%s,%s,9223372036854775808,%v,%s,%[4]s\n", float64(i)/8, i%7, nonZero(i%5),
			cell.AppendQuoted(nil, []byte(kind)), nonZero(k), nonZero(f), float64(i)/100, moment.Format(time.RFC3339Nano))
	}
	must(t, parquet.Write(&file, rows, parquet.MaxRowsPerRowGroup(9001), parquet.PageBufferSize(5000)))
	expect(t, describe(t, source.Bytes("f", file.Bytes()), Options{}), describe(t, source.Bytes("f", csv.Bytes()), Options{}))
}
