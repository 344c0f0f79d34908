package table

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// decimalTexts favours what is hard to round: full precision, and ties between two floats.
var decimalTexts = rapid.OneOf(
	rapid.StringMatching(`-?[0-9]{0,9}\.[0-9]{1,10}`),
	rapid.StringMatching(`-?[0-9]{0,10}\.[0-9]{6}`),
	rapid.StringMatching(`[-+]?[0-9]{1,21}\.?`),
	rapid.StringMatching(`-?0{0,3}[0-9]{1,4}\.0{0,9}[0-9]{0,19}([eE][-+]?[0-3]?[0-9])?`),
	rapid.Map(rapid.Float64Range(-1e6, 1e6), func(f float64) string { return strconv.FormatFloat(f, 'e', 18, 64) }),
	rapid.Custom(func(t *rapid.T) string {
		odd := rapid.Uint64Range(1<<52, 1<<53-1).Draw(t, "m")*2 + 1
		places := rapid.IntRange(0, 3).Draw(t, "places")
		tie := odd * []uint64{1, 5, 25, 125}[places]
		return strconv.FormatUint(tie+rapid.Uint64Range(0, 2).Draw(t, "nudge")-1, 10) + "e-" + strconv.Itoa(places)
	}),
)

func TestShortcutsMatchTheGeneralPathAndStrconv(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(decimalTexts, 100, 200).Draw(t, "texts")
		wrapping := rapid.SampledFrom([]string{"@;0\n", "\"@\";\"0\"\n", " @;0\n", "@\r\n", "@\n"}).Draw(t, "wrapping")
		as := rapid.SampledFrom([]cell.Convention{cell.DecimalPoint, cell.DecimalComma}).Draw(t, "convention")
		spelled := func(text string) string { return strings.Replace(text, ".", string(as.Point()), 1) }
		file := "y;z\n"
		for _, text := range texts {
			file += strings.Replace(wrapping, "@", spelled(text), 1)
		}
		options := Options{Missing: "none", Delimiter: ";", Header: "1", Decimal: decimalNames[as]}
		table, err := Open(ctx, source.Bytes("f", []byte(file)), options)
		if err != nil {
			t.Fatal(err)
		}
		whole := chunk{text: []byte(file), line: 1, lines: len(texts) + 1}
		batch, err := table.newBatcher(Request{Fields: []Field{{}}}).parse(ctx, whole, 0)
		if err != nil {
			t.Fatal(err)
		}
		for i, text := range texts {
			want, _ := strconv.ParseFloat(text, 64)
			general, _ := cell.ReadNumber([]byte(spelled(text)), as)
			got := batch.Values[0][i]
			if math.Float64bits(got) != math.Float64bits(want) || math.Float64bits(general) != math.Float64bits(want) {
				t.Fatalf("%s: scanned %v, general path %v, strconv %v", text, got, general, want)
			}
		}
	})
}

func TestWholeNumbersBeforeAnyDecimalMark(t *testing.T) {
	var want []string
	for i := range 3000 {
		want = append(want, strconv.Itoa(i*i*i-5000))
	}
	expect(t, describe(t, source.Bytes("f", []byte(strings.Join(want, "\n"))), Options{}), "y: "+strings.Join(want, "; "))
}
