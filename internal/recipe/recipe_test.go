package recipe_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
)

func TestEveryOptionSurvivesItsCommand(t *testing.T) {
	typed := map[string]string{
		"prior-scale": "0.3", "prior": "x=normal(1,2)", "noise": "inv-gamma(2,3)", "repeat": "7", "exclude": "3,7-9", "level": "0.9",
		"drift": "level(2,15d)+rate(0.1,40)",
	}
	for _, o := range recipe.Options {
		value, want := cmp.Or(typed[o.Name], append(o.Choices, "a")[len(o.Choices)/2]), "credible fit data.csv --"+o.Name
		if o.Placeholder == "" {
			value = "true"
		} else {
			want += " " + value
		}
		r, _ := recipe.New("data.csv")
		if err := o.Set(&r, value); err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(r.Command("fit"), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestACommandUndoesAnExamplesOwnSettings(t *testing.T) {
	r, _ := recipe.New("example:lesson")
	for _, a := range dataset.SplitAssignments("prior=auto,σ=learn") {
		if err := r.Assign(a); err != nil {
			t.Fatal(err)
		}
	}
	if got, want := r.Command("").String(), "credible example:lesson 'y ~ x' --prior auto --noise learn"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
