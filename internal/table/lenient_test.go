package table

import (
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/source"
)

func TestALenientScanPassesOverBadLinesInEveryBlock(t *testing.T) {
	good := strings.Repeat("1.5,2.5\n", 50_000)
	data := "x,y\n" + good + "1,oops\n" + good + "1,2,3\n" + good + "1,\"open\n" + good + good + "4,5\n"
	table, bad := opened(t, source.Bytes("f", []byte(data))).Lenient(nil)
	all, err := scanAll(t, table, Request{Fields: allFields(table)})
	must(t, err)
	lines, _ := bad.Seal()
	if !slices.Equal(lines, []int{50_002, 100_003, 150_004}) || len(all.lines) != 250_001 || all.lines[250_000] != 250_005 {
		t.Errorf("passed over %v, and read %d rows", lines, len(all.lines))
	}
}

func FuzzColumns(f *testing.F) {
	f.Add("date:dmy,text,number:comma:k%2Cg,number*4,index,empty:either")
	f.Fuzz(func(t *testing.T, list string) {
		forms, err := parseForms(list)
		if err != nil {
			return
		}
		if again, err := parseForms(spellForms(forms)); err != nil || !slices.Equal(again, forms) {
			t.Errorf("%q became %q: %v", list, spellForms(forms), err)
		}
	})
}
