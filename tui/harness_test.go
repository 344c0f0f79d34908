package tui

import (
	"flag"
	"fmt"
	"image"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/session"
	"github.com/credible/credible/tui/views"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/muesli/termenv"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
)

var update = flag.Bool("update", false, "rewrite the golden frames and the table of keys")

var (
	plain      = chart.Theme{Profile: termenv.Ascii, Plain: true}
	trueColour = chart.Theme{Profile: termenv.TrueColor}
)

// user drives a model as the program would, waiting for its work after each key.
type user struct {
	testing.TB
	*model
	quitted bool
	frame   string // as drawn after the last message
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func launch(t testing.TB, chosen recipe.Recipe, source *source.Source) *user {
	u := &user{TB: t, model: newModel(t.Context(), Options{Recipe: chosen, Source: source, Theme: plain, Size: image.Pt(80, 24)}, false)}
	t.Cleanup(u.session.Close)
	return u
}

func open(t testing.TB, data, formula string) *user {
	chosen := must(recipe.New(data))
	if formula != "" {
		chosen.Spec.Formula = formula
	}
	source := must(recipe.OpenSource(data, nil))
	t.Cleanup(func() { _ = source.Close() })
	u := launch(t, chosen, source)
	return u.settle()
}

func writeFile(t testing.TB, contents string) string {
	path := filepath.Join(t.TempDir(), "data.csv")
	must(0, os.WriteFile(path, []byte(contents), 0o644))
	return path
}

// synthetic writes rows of some inputs x1, x2, … and y.
func synthetic(t testing.TB, rows, inputs int) string {
	var b strings.Builder
	random := rand.New(rand.NewPCG(1, 1))
	for j := range inputs {
		fmt.Fprintf(&b, "x%d,", j+1)
	}
	b.WriteString("y\n")
	for range rows {
		y := random.NormFloat64()
		for range inputs {
			x := random.NormFloat64()
			y += x
			fmt.Fprintf(&b, "%.4f,", x)
		}
		fmt.Fprintf(&b, "%.4f\n", y)
	}
	return writeFile(t, b.String())
}

// shared returns the path of a public data set, or skips the test.
func shared(t testing.TB, name string) string {
	path := filepath.Join("..", "..", "shared", "data", "real", name)
	if _, err := os.Stat(path); err != nil {
		t.Skip("the reference data are not here")
	}
	return path
}

func (u *user) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, each := range msg {
			u.run(each)
		}
	case tea.QuitMsg:
		u.quitted = true
	default:
		u.send(msg)
	}
}

func (u *user) send(msg tea.Msg) *user {
	_, cmd := u.Update(msg)
	u.run(cmd)
	u.frame = u.View()
	return u
}

var namedKeys = func() map[string]tea.KeyType {
	keys := map[string]tea.KeyType{"space": tea.KeySpace}
	for k := tea.KeyF1; k <= tea.KeyBackspace; k++ {
		if name := k.String(); len(name) > 1 && k != tea.KeyRunes {
			keys[name] = k
		}
	}
	return keys
}()

func keyMessage(name string) tea.KeyMsg {
	if kind, ok := namedKeys[name]; ok && kind == tea.KeySpace {
		return tea.KeyMsg{Type: kind, Runes: []rune{' '}}
	} else if ok {
		return tea.KeyMsg{Type: kind}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// keys presses keys by name, separated by spaces.
func (u *user) keys(names string) *user {
	for name := range strings.FieldsSeq(names) {
		u.send(keyMessage(name))
	}
	return u
}

// answer types a line into a prompt.
func (u *user) answer(line string) *user {
	return u.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(line)}).keys("enter")
}

func (u *user) resize(columns, rows int) *user {
	return u.send(tea.WindowSizeMsg{Width: columns, Height: rows})
}

func (u *user) plot() chart.Plot { return u.views[0].(*views.Fit).Upper }

// point acts with the mouse at a place on the upper chart.
func (u *user) point(action tea.MouseAction, button tea.MouseButton, x, y float64) *user {
	at, ok := u.plot().Cell(plotdata.Point{X: x, Y: y})
	if !ok {
		u.Fatalf("(%v, %v) is off the chart", x, y)
	}
	return u.send(tea.MouseMsg{X: at.X, Y: at.Y, Action: action, Button: button})
}

// sees checks that the screen shows each text, however it is spaced or wrapped.
func (u *user) sees(texts ...string) *user {
	u.Helper()
	screen := strings.Join(strings.Fields(u.View()), " ")
	for _, text := range texts {
		if !strings.Contains(screen, text) {
			u.Fatalf("%q is not on the screen:\n%s", text, u.View())
		}
	}
	return u
}

func golden(t *testing.T, path, got string) {
	t.Helper()
	if *update {
		must(0, os.WriteFile(path, []byte(got), 0o644))
	}
	if want := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n"); got != want {
		t.Errorf("%s differs; if that is intended, run go test ./tui -update. Got:\n%s\nwant:\n%s", path, got, want)
	}
}

func (u *user) fit() *session.Fit { return u.session.View.Fit }

func (u *user) camera() session.Camera { return u.session.View.Camera }

func (u *user) posterior() *regression.Posterior {
	return session.Worker{}.Scene(u.fit()).Result.Posterior
}

// settled reports whether every input has been handled, and its fit and all that the view derives from it have landed.
func (u *user) settled() bool {
	s := u.session
	return len(u.waiting) == 0 && !s.Deciding() && !s.Fitting() && !s.Status().Changing && s.Jobs.Deriving == 0
}
