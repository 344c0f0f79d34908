package tui

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/tui/session"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
)

func TestGoldenFrames(t *testing.T) {
	for name, c := range map[string]struct {
		example, keys string
		columns, rows int
		ascii         bool
	}{
		"fit":       {"lesson", "", 80, 24, false},
		"weights":   {"shifted", "2", 80, 24, false},
		"prior":     {"lesson", "3", 80, 24, false},
		"checks":    {"sine", "[ [ 4", 80, 24, false},
		"data":      {"calibration", "5 down space", 80, 24, false},
		"help":      {"lesson", "?", 80, 24, false},
		"ascii":     {"lesson", "r", 80, 24, true},
		"large":     {"growth", "b left", 160, 44, false},
		"dates":     {"disk", "", 100, 30, false},
		"simulated": {"lesson", "m", 100, 30, false}, // the draws of a series turn on the last bits of its fit
		"narrow":    {"lesson", "", 50, 13, false},
		"too-small": {"lesson", "", 30, 8, false},
	} {
		u := open(t, "example:"+c.example, "").resize(c.columns, c.rows).keys(c.keys)
		u.theme.ASCII = c.ascii
		u.resize(c.columns, c.rows)
		golden(t, filepath.Join("testdata", name+".txt"), u.View()+"\n")
	}
}

func TestBandsDifferInEveryPalette(t *testing.T) {
	swatch := regexp.MustCompile(`\x1b\[([0-9;]*)m  \x1b\[0m (?:latent|observation)`)
	for _, profile := range []termenv.Profile{termenv.TrueColor, termenv.ANSI256, termenv.ANSI} {
		for _, light := range []bool{false, true} {
			u := lesson(t)
			u.theme = chart.Theme{Profile: profile, Light: light}
			if found := swatch.FindAllStringSubmatch(u.View(), -1); len(found) != 2 || found[0][1] == found[1][1] {
				t.Errorf("%+v: swatches %q", u.theme, found)
			}
		}
	}
}

func TestManualListsEveryKey(t *testing.T) {
	u := lesson(t)
	var b strings.Builder
	for _, section := range slices.Concat(helpGroups(u.global), helpGroups(nil, u.views...)[:4]) {
		fmt.Fprintf(&b, "\n| %s | |\n| --- | --- |\n", section.Title)
		for _, entry := range section.Bindings {
			fmt.Fprintf(&b, "| `%s` | %s |\n", entry.Key.Help().Key, entry.Key.Help().Desc)
		}
	}
	path := filepath.Join("..", "docs", "keys.md")
	prose, _, _ := strings.Cut(string(must(os.ReadFile(path))), "## Every key")
	golden(t, path, prose+"## Every key\n"+b.String())
}

// walk presses random keys, clicks and resizes, checking every frame.
func (u *user) walk(seed uint64, steps int) {
	random := rand.New(rand.NewPCG(seed, 0))
	var keys []string
	for _, v := range u.views {
		u.keys(fmt.Sprint(slices.Index(u.views, v) + 1))
		for _, b := range u.bindings() {
			keys = append(keys, b.Key.Keys()...)
		}
	}
	keys = slices.DeleteFunc(keys, func(k string) bool { return slices.Contains([]string{"w", "e", "T", "R"}, k) })
	keys = append(keys, "e", "T", "R")
	answers := []string{
		"0", "-3.5", "1e30", "1e-30", "1e300", "2 3", "flat", "flat learn", "1e-80 1e80", "1e80 1e-80",
		"noise=inv-gamma(0.3,1)", "noise=half-normal(1e-9)",
		"level=0.999999999", "level=0.01", "repeat=1000000",
		"intercept=normal(1e9,1e-9)", "2026-04-01", "9999-12-31", "river", "世界\x1b[31m",
		"y ~ 1", "y ~ 0 + x", "y ~ poly(x, 9)", "log(y) ~ sqrt(x)", "y ~ exp(x)",
		"y ~ I(1/x)", "y ~ factor(x)", "y ~ season(x, 1, 2)", "y ~ row", "y ~ .",
	}
	var trail []string
	defer func() {
		if r := recover(); r != nil || u.Failed() {
			u.Logf("seed %d: %s", seed, strings.Join(trail[max(0, len(trail)-40):], " "))
			if r != nil {
				panic(r)
			}
		}
	}()
	for range steps {
		_, prompting := u.request.(*session.Prompt)
		switch n := random.IntN(20); {
		case prompting:
			trail = append(trail, answers[random.IntN(len(answers))])
			u.answer(trail[len(trail)-1]).checkFrame()
			if u.dialog != nil {
				u.keys("esc")
			}
		case n >= 16 && u.dialog == nil && u.session.Present().Simulated: // each step costs a simulation while one is open
			trail = append(trail, "m")
			u.keys("m")
		case n == 0:
			size := [][2]int{{80, 24}, {40, 12}, {1 + random.IntN(130), 1 + random.IntN(45)}}[random.IntN(3)]
			u.theme = chart.Theme{Profile: termenv.Profile(random.IntN(4)), ASCII: random.IntN(3) == 0}
			trail = append(trail, fmt.Sprint(size))
			u.resize(size[0], size[1])
		case n < 5:
			event := tea.MouseMsg{
				X:      random.IntN(u.size.X + 2),
				Y:      random.IntN(u.size.Y + 2),
				Action: tea.MouseAction(random.IntN(3)),
				Button: tea.MouseButton(random.IntN(6)),
			}
			if u.fit() != nil && n == 1 { // take hold of a point
				at, _ := u.plot().Cell(u.fit().Dots[random.IntN(len(u.fit().Dots))].Point)
				u.send(tea.MouseMsg{X: at.X, Y: at.Y, Button: tea.MouseButtonLeft})
				event.Action = tea.MouseActionMotion
			}
			trail = append(trail, fmt.Sprintf("%+v", event))
			u.send(event)
		default:
			trail = append(trail, strings.Replace(keys[random.IntN(len(keys))], " ", "space", 1))
			u.keys(trail[len(trail)-1])
		}
		u.checkFrame()
	}
}

var infinity = regexp.MustCompile(`Inf\b`)

// hasGarbage searches for each word apart, which is far quicker than for a choice of them.
func hasGarbage(s string) bool {
	return strings.Contains(s, "NaN") || infinity.MatchString(s) || strings.Contains(s, "internal error") || strings.Contains(s, "%!")
}

func (u *user) checkFrame() {
	frame := u.frame
	lines := strings.Split(frame, "\n")
	visible := ansi.Strip(frame)
	switch {
	case hasGarbage(visible):
		u.Fatalf("garbage on the screen:\n%s", visible)
	case len(lines) > u.size.Y || slices.ContainsFunc(lines, func(line string) bool { return ansi.StringWidth(line) >= u.size.X }):
		u.Fatalf("overflow of %v:\n%s", u.size, visible)
	case u.theme.ASCII && text.Escape(frame) != frame:
		u.Fatalf("not ASCII:\n%s", visible)
	case strings.Contains(frame, "\x1b[31m"):
		u.Fatalf("a user's escape sequence reached the terminal:\n%q", frame)
	}
}

// FuzzWalk is the random walk; its seeds run as an ordinary test.
func FuzzWalk(f *testing.F) {
	sources := []string{
		"example:lesson", "example:sine", "example:disk", "example:growth", "example:calibration", "example:server",
		"x,y\n1,3\n", "x,y\n5,5\n5,5\n5,5\n", "x,y\n1e-40,1e40\n2e-40,3e40\n3e-40,2e40\n",
		"x,y,名前\x1b[31m\n1,2,東京\n2,3,🇯🇵\x1b[31m\n3,5,東京\n4,4,e\u0301\n", "y\n3\n1\n4\n1\n5\n",
	}
	for seed := range uint64(2 * len(sources)) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		t.Chdir(t.TempDir())
		source := sources[seed%uint64(len(sources))]
		if !strings.HasPrefix(source, "example:") {
			source = writeFile(t, source)
		}
		open(t, source, "").walk(seed, 250)
	})
}

func TestWalkOnRealData(t *testing.T) {
	open(t, shared(t, "penguins.csv"), "body_mass_g ~ flipper_length_mm * species + sex").walk(1, 200)
	open(t, shared(t, "co2_mm_mlo.csv"), "average ~ poly(`decimal date`, 2) + season(`decimal date`, 1, 2)").walk(2, 200)
}

func TestOutliersStayVisibleAmongManyPoints(t *testing.T) {
	path := synthetic(t, 40_000, 1)
	must(0, os.WriteFile(path, append(must(os.ReadFile(path)), "0,30\n"...), 0o644))
	u := open(t, path, "").sees("points are a sample", "line 40002")
	at, ok := u.plot().Cell(u.fit().Dots[len(u.fit().Dots)-1].Point)
	if row := []rune(strings.Split(u.View(), "\n")[at.Y]); !ok || row[at.X] != '●' {
		t.Errorf("the outlier is not marked:\n%s", u.View())
	}
}
