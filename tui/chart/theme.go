package chart

import (
	"io"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/credible/credible/internal/text"
)

// Colour is a role, which a theme turns into a colour.
type Colour uint8

// The roles. Default is the terminal's own foreground or background.
const (
	Default Colour = iota
	Muted
	Rule
	Accent
	Warning
	Good
	LatentBand
	ObservationBand
	Latent      // lines and text about the curve itself
	Observation // lines and text about a new reading
	OnBand      // lines and text on top of a band
	Draws
	Baseline
	bothCurves // a cell that Latent and Observation share
	Data       // the first of six colours for groups of points
)

// Group returns the colour of the nth group of points.
func Group(n int) Colour { return Data + Colour(n%6) }

// Style is how a cell is painted.
type Style struct {
	Fore, Back    Colour
	Bold, Reverse bool
	placed        uint16 // if not 0, the cell came from [Screen.Place], and this numbers its escape sequence
}

// Theme says what the terminal can show.
type Theme struct {
	Profile termenv.Profile // Ascii means no colour
	Light   bool
	ASCII   bool
	Plain   bool // no escape sequences at all
}

func shade(trueColour, ansi256, ansi string) lipgloss.CompleteColor {
	return lipgloss.CompleteColor{TrueColor: trueColour, ANSI256: ansi256, ANSI: ansi}
}

// The dark colours also serve when the background is unknown, so each can be read on white.
var palette = [...]lipgloss.CompleteAdaptiveColor{
	Muted:           {Dark: shade("#8590a3", "245", ""), Light: shade("#5d6675", "241", "")},
	Rule:            {Dark: shade("#4c566a", "240", "8"), Light: shade("#aab2bf", "249", "8")},
	Accent:          {Dark: shade("#4f9cf5", "33", "12"), Light: shade("#1259c3", "26", "4")},
	Warning:         {Dark: shade("#f0605d", "203", "9"), Light: shade("#c22a27", "160", "1")},
	Good:            {Dark: shade("#35ab6e", "35", "2"), Light: shade("#16794a", "28", "2")},
	LatentBand:      {Dark: shade("#2d5a9e", "25", "12"), Light: shade("#9cc2f2", "111", "6")},
	ObservationBand: {Dark: shade("#1c3052", "17", "4"), Light: shade("#dbe8f9", "189", "14")},
	Latent:          {Dark: shade("#4f9cf5", "33", "12"), Light: shade("#1259c3", "26", "4")},
	Observation:     {Dark: shade("#22b0a8", "37", "6"), Light: shade("#0a7f7a", "30", "6")},
	bothCurves:      {Dark: shade("#38a6ce", "38", "14"), Light: shade("#0e6c9e", "31", "12")},
	OnBand:          {Dark: shade("#f2f6fc", "231", "15"), Light: shade("#0c1f3f", "16", "0")},
	Draws:           {Dark: shade("#b48cf2", "141", "13"), Light: shade("#7445c4", "92", "5")},
	Baseline:        {Dark: shade("#a39a8a", "246", "8"), Light: shade("#7a705e", "243", "8")},
	Data:            {Dark: shade("#f29d38", "214", "3"), Light: shade("#c75c00", "166", "1")},
	Data + 1:        {Dark: shade("#3ec786", "42", "2"), Light: shade("#0d7d49", "28", "2")},
	Data + 2:        {Dark: shade("#f274a8", "205", "13"), Light: shade("#c01d68", "161", "5")},
	Data + 3:        {Dark: shade("#b48cf2", "141", "5"), Light: shade("#6a3bc0", "56", "4")},
	Data + 4:        {Dark: shade("#bdb52c", "142", "9"), Light: shade("#756f00", "94", "3")},
	Data + 5:        {Dark: shade("#38b9d6", "38", "6"), Light: shade("#04708a", "24", "0")},
}

// Coloured reports whether colours can tell things apart.
func (t Theme) Coloured() bool { return !t.Plain && t.Profile != termenv.Ascii }

// Renderer returns a lipgloss renderer for the theme. It never queries the terminal.
func (t Theme) Renderer() *lipgloss.Renderer {
	profile := t.Profile
	if t.Plain {
		profile = termenv.Ascii
	} else if profile == termenv.Ascii {
		profile = termenv.ANSI // termenv's Ascii would drop bold and reverse video along with the colours
	}
	r := lipgloss.NewRenderer(io.Discard, termenv.WithProfile(profile))
	r.SetColorProfile(profile)
	r.SetHasDarkBackground(!t.Light)
	return r
}

// Colour returns a role's colour, for a style made by the theme.
func (t Theme) Colour(role Colour) lipgloss.TerminalColor {
	if role == Default || !t.Coloured() {
		return lipgloss.NoColor{}
	}
	if role >= firstTint {
		return t.mix(role)
	}
	return palette[role]
}

// Style returns a cell's style as a lipgloss style.
func (t Theme) Style(s Style) lipgloss.Style {
	return t.Renderer().NewStyle().Foreground(t.Colour(s.Fore)).Background(t.Colour(s.Back)).Bold(s.Bold).Reverse(s.Reverse)
}

// In returns the lipgloss style of text in a role's colour.
func (t Theme) In(role Colour) lipgloss.Style { return t.Style(Style{Fore: role}) }

// Border returns the border of a dialog.
func (t Theme) Border() lipgloss.Border {
	if t.ASCII {
		return lipgloss.ASCIIBorder()
	}
	return lipgloss.RoundedBorder()
}

// Spell returns text as it will be shown: with control characters made visible, and in ASCII if need be.
// Text must be spelled before lipgloss measures or styles it.
func (t Theme) Spell(raw string) string {
	safe := text.Sanitize(raw)
	if t.ASCII {
		return text.ASCII(safe)
	}
	return safe
}
