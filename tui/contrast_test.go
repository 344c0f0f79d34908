package tui

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/credible/credible/internal/recipe"
)

func TestTheProbeGivesTheSlopeAndTheDifferenceFromThePin(t *testing.T) {
	// The lesson's slope is N(16/9, 4/9), so the rise over two units is N(32/9, 16/9).
	u := open(t, "example:lesson", "").resize(80, 24).sees("Slope", "99.62% positive", "0.4711 to 3.084")
	u.keys("b g").answer("2").sees("Difference", "from x = 0", "3.556", "0.9423 to 6.169")
	u.keys("2").sees("R² 1.0000", "> 0", "95%")
}

func TestThePinHoldsALevel(t *testing.T) {
	u := open(t, writeFile(t, "x,g,y\n0,a,0.1\n0,a,-0.1\n2,a,2.1\n2,a,1.9\n0,b,5.1\n0,b,4.9\n2,b,7.1\n2,b,6.9\n"), "y ~ x + g")
	u.keys("=").answer("prior=flat, noise=1").keys("b v").answer("g=b").sees("from g = a", "3.614 to 6.386") // 5 ± 1.96/√2
}

func TestAKeySwitchesUnevenNoiseWithinStillAxes(t *testing.T) {
	u := open(t, "example:assay", "").resize(80, 24).sees("grows as signal", "σ rises to")
	frame := u.camera().Frame
	u.keys("N").sees("Even noise claims", "N lets it grow")
	if u.fit().Uneven != nil || u.fit().Settings.Uneven != recipe.None {
		t.Error("N left the noise uneven")
	}
	u.keys("N").sees("N makes it even")
	for key := range strings.FieldsSeq("left up down n n r r") {
		u.keys(key)
		if u.fit().Uneven == nil || u.camera().Frame != frame {
			t.Fatalf("after %s the noise is even, or the axes moved", key)
		}
	}
	u.keys("t").sees("Press N for even noise first")
	u.keys("n 2").resize(140, 44)
	if strings.Contains(u.View(), "Derivation") {
		t.Error("a derivation that assumes even noise is on show")
	}
}

func TestUnevenNoiseCanBeAskedOfASample(t *testing.T) {
	u := open(t, synthetic(t, 30_000, 1), "").keys("N").sees("no growth found")
	u.keys("u")
	if u.fit().Uneven != nil {
		t.Error("undo left the noise uneven")
	}
}

// BenchmarkUnevenKey times a key and its opposite under uneven noise, with a pinned point.
func BenchmarkUnevenKey(b *testing.B) {
	for _, rows := range []int{24, 10_000, 200_000} {
		var table strings.Builder
		table.WriteString("x,y\n")
		for i := range rows {
			x := math.Pow(1000, wobble(-i-1)+0.5)
			fmt.Fprintf(&table, "%.3f,%.3f\n", x, x*(1+0.2*wobble(i)))
		}
		u := open(b, writeFile(b, table.String()), "y ~ x").resize(240, 60).keys("b L")
		u.theme = trueColour
		u.session.Jobs.Patient = false
		for _, keys := range [][2]string{{"left", "right"}, {"h", "l"}, {"N", "N"}} {
			b.Run(fmt.Sprintf("rows=%d/%s", rows, keys[0]), func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					_, cmd := u.Update(keyMessage(keys[i%2]))
					u.land(cmd)
					u.View()
				}
			})
		}
	}
}
