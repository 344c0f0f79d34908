package report

import (
	"slices"
	"testing"
)

func TestItemsEndOnlyAtTheOutermostCommas(t *testing.T) {
	for compact, want := range map[string][]string{
		`null`:                               nil,
		`[]`:                                 nil,
		`[{"a":[1,2]},{},3]`:                 {`{"a":[1,2]}`, `{}`, `3`},
		`{"a":"x\\","b":"\",]}","c":[[],1]}`: {`"a":"x\\"`, `"b":"\",]}"`, `"c":[[],1]`},
	} {
		if got := slices.Collect(items(compact)); !slices.Equal(got, want) {
			t.Errorf("%s has the items %q", compact, got)
		}
	}
}
