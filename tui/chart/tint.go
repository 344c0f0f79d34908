package chart

import (
	"math"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

// depth is how deep in the bands a place lies: 0 outside, 1 in the outer and 2 in the inner.
// A place that an edge crosses lies in between.
type depth = float64

const (
	tintSteps        = 12  // from one whole depth to the next
	firstTint Colour = 128 // the colours from here on are the tints, by depth
)

// The backgrounds that a band's edge fades into. The terminal's own is not known.
const (
	darkPaper  = "#14181f"
	lightPaper = "#ffffff"
)

// between256 stands between the two bands in 256 colours.
var between256 = lipgloss.AdaptiveColor{Dark: "24", Light: "153"}

// blends reports whether the terminal has the colours to fade an edge.
func (t Theme) blends() bool { return t.Coloured() && t.Profile == termenv.TrueColor }

// nearest returns the closest depth that the terminal can show.
func (t Theme) nearest(d depth) depth {
	switch {
	case t.blends() && d < 0.2: // so faint a tint would be a dark fringe on a grey background
		return 0
	case t.blends():
		return math.Round(d*tintSteps) / tintSteps
	case t.Coloured() && t.Profile == termenv.ANSI256 && d > 1:
		return math.Round(2*d) / 2
	default:
		return math.Round(d)
	}
}

// faintestLatent returns the least depth that can be told from the outer band.
func (t Theme) faintestLatent() depth {
	switch {
	case t.blends():
		return 1.4
	case t.Coloured() && t.Profile == termenv.ANSI256:
		return 1.5
	default:
		return 2
	}
}

// tint returns the colour of a depth.
func (t Theme) tint(d depth) Colour {
	switch d = t.nearest(d); d {
	case 0:
		return Default
	case 1:
		return ObservationBand
	case 2:
		return LatentBand
	default:
		return firstTint + Colour(math.Round(d*tintSteps))
	}
}

// mix returns the colour of a tint.
func (t Theme) mix(tint Colour) lipgloss.TerminalColor {
	if !t.blends() {
		return between256
	}
	stops := []string{darkPaper, palette[ObservationBand].Dark.TrueColor, palette[LatentBand].Dark.TrueColor}
	if t.Light {
		stops = []string{lightPaper, palette[ObservationBand].Light.TrueColor, palette[LatentBand].Light.TrueColor}
	}
	whole, share := math.Modf(float64(tint-firstTint) / tintSteps)
	from := termenv.ConvertToRGB(termenv.RGBColor(stops[int(whole)]))
	to := termenv.ConvertToRGB(termenv.RGBColor(stops[int(whole)+1]))
	return lipgloss.Color(from.BlendRgb(to, share).Hex())
}
