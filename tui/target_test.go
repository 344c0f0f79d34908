package tui

import (
	"image"
	"math"
	"strings"
	"testing"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/plotdata"

	tea "github.com/charmbracelet/bubbletea"
)

func (u *user) lacks(text string) *user {
	u.Helper()
	if strings.Contains(u.View(), text) {
		u.Fatalf("%q is on the screen:\n%s", text, u.View())
	}
	return u
}

// With inputs -1, 0 and 1 and σ = 1, the weights are Σy / (3 + 1/τ²) and Σxy / (2 + 1/τ²).
func TestTargetFollowsThePrior(t *testing.T) {
	u := open(t, writeFile(t, "x,y\n-1,1\n0,2\n1,6\n"), "y ~ x").keys("=").answer("prior=2, noise=1")
	u.keys("y").answer("4")
	for _, scale := range []float64{2, 1.5, 1} {
		precision := 1 / (scale * scale)
		want := (4 - 9/(3+precision)) / (5 / (2 + precision))
		if got := u.session.View.Answer.Lead.At; math.Abs(got-want) > 1e-6 {
			t.Errorf("at τ = %v the crossing is at %v, want %v", scale, got, want)
		}
		u.sees("Reaches 4")
		cell, _ := u.plot().Cell(plotdata.Point{X: want, Y: 4})
		if row := []rune(strings.Split(u.View(), "\n")[cell.Y]); row[cell.X] != '◈' {
			t.Errorf("at τ = %v the crossing is not marked at %v:\n%s", scale, cell, u.View())
		}
		u.keys("left")
	}
}

func TestTargetStaysUntilItIsRemoved(t *testing.T) {
	u := open(t, "example:disk", "").keys("y").answer("100").sees("◈ date 2026-05-15", "━ latent 05-08 to 05-26")
	u.keys("i 2 1 R 0").sees("◈ date 2026-05-15", "╌ 100 ╌")
	if got := u.session.Command().String(); !strings.HasSuffix(got, " --y 100") {
		t.Errorf("the command %s does not reopen the target", got)
	}
	u.keys("e home enter").lacks("Reaches").keys("u").sees("Reaches 100")
	u.keys("f").answer("I(used/2) ~ date").lacks("Reaches").keys("u").sees("Reaches 100")
	u.keys("esc esc").lacks("Reaches").lacks("◈").keys("left").lacks("Reaches")
}

func TestTargetSurvivesEveryExperiment(t *testing.T) {
	for _, keys := range []string{"p", "r", "n", "t", "b left", "]", ", ,", "d m", "+ + +", "j space"} {
		u := lesson(t).keys("y").answer("3").keys(keys).sees("Reaches 3")
		if message := u.session.View.Message; message.Warning {
			t.Errorf("%s gave: %s", keys, message.Text)
		}
	}
}

func TestTheCrossingAheadLeads(t *testing.T) {
	rows := "day,y\n2026-03-01,9\n2026-03-02,4\n2026-03-03,1\n2026-03-04,0\n2026-03-05,1\n" // (day - 4)², which is 4 on the 2nd and the 6th
	open(t, writeFile(t, rows), "y ~ poly(day, 2)").keys("=").answer("flat 0.5").keys("y").answer("4.5").sees("at day = 2026-03-06")
}

func TestOpeningWithATarget(t *testing.T) {
	frame := func(data, formula, target string) (string, error) {
		chosen := must(recipe.New(data))
		chosen.Spec.Formula = formula
		source := must(recipe.OpenSource(data, nil))
		defer func() { _ = source.Close() }()
		return Frame(t.Context(), Options{Recipe: chosen, Source: source, Target: target, Theme: plain, Size: image.Pt(80, 24)})
	}
	if got := must(frame("example:disk", "used ~ date", "100")); !strings.Contains(got, "◈ date              2026-05-15") {
		t.Errorf("the first frame lacks the answer:\n%s", got)
	}
	_, err := frame(writeFile(t, "g,y\na,1\na,2\nb,4\nb,5\n"), "y ~ g", "3")
	if err == nil || !strings.Contains(err.Error(), "a number or a date") {
		t.Errorf("a target along a category gave %v", err)
	}
}

func TestASeriesIsSolvedAgainOnceKeysPause(t *testing.T) {
	slow, fast := server(t).keys("y").answer("500").keys("> > >"), server(t).keys("y").answer("500")
	first, want := fast.session.View.Answer.Words, slow.session.View.Answer.Words
	if first == want {
		t.Fatalf("more drift left the answer at %v", want)
	}
	fast.session.Jobs.Patient = false
	_, cmd := fast.Update(keyMessage(">>>"))
	fast.await(make(chan tea.Msg, 64), cmd, func() bool { return fast.settled() && fast.session.View.Answer.Words == want })
}
