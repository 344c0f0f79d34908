package chart

import (
	"image"
	"strings"
	"testing"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"
)

var (
	plain   = Theme{Profile: termenv.Ascii, Plain: true}
	sixteen = Theme{Profile: termenv.ANSI}
)

func blankScreen(columns, rows int, theme Theme) *Screen {
	s := new(Screen)
	s.Reset(image.Pt(columns, rows), theme)
	return s
}

func TestThemeStylesFollowTheTerminal(t *testing.T) {
	for theme, want := range map[Theme]string{
		plain: "x",
		{Profile: termenv.TrueColor, Plain: true}: "x",
		{Profile: termenv.Ascii}:                  "\x1b[1mx\x1b[0m",
		sixteen:                                   "\x1b[1;91mx\x1b[0m",
		{Profile: termenv.ANSI256}:                "\x1b[1;38;5;203mx\x1b[0m",
		{Profile: termenv.ANSI256, Light: true}:   "\x1b[1;38;5;160mx\x1b[0m",
		{Profile: termenv.TrueColor}:              "\x1b[1;38;2;240;96;93mx\x1b[0m",
	} {
		if got := theme.In(Warning).Bold(true).Render("x"); got != want {
			t.Errorf("%+v: got %q, want %q", theme, got, want)
		}
	}
}

func TestPlaceKeepsStylesAndClips(t *testing.T) {
	for block, want := range map[string]string{
		"ab\ncd\nef":                       " ab\n cd\n",
		"abcdefg":                          " abcd\n\n",
		"世界!\na世界":                         " 世界\n a世\n",
		"e\u0301👩‍🔬xy":                     " e\u0301👩‍🔬x\n\n",
		"\x1b[2Ja":                         " ␛[2J\n\n",
		sixteen.In(Good).Render("a") + "b": " \x1b[0;32ma\x1b[0mb\n\n",
		"\x1b[1m\x1b[4ma\nb\x1b[mc":        " \x1b[0;1;4ma\x1b[0m\n \x1b[0;1;4mb\x1b[0mc\n",
		"\x1b[1mabcde\x1b[0m\nf":           " \x1b[0;1mabcd\x1b[0m\n f\n",
	} {
		s := blankScreen(8, 3, sixteen)
		s.Place(image.Rect(1, 0, 5, 2), block)
		if got := s.String(); got != want {
			t.Errorf("%q: got %q, want %q", block, got, want)
		}
	}
}

func TestBlockJoinsAndSurvivesPlacing(t *testing.T) {
	s := blankScreen(4, 2, sixteen)
	s.Print(s.Bounds(), In(Good, "世"), Bold("a"))
	joined := lipgloss.JoinHorizontal(lipgloss.Top, s.Block(), "|\n|")
	if want := "\x1b[0;32m世\x1b[0;1ma\x1b[0m |\n    |"; joined != want {
		t.Errorf("got %q, want %q", joined, want)
	}
	again := blankScreen(5, 3, sixteen)
	if below := again.Place(again.Bounds(), joined); below != image.Rect(0, 2, 5, 3) {
		t.Errorf("the rows below are %v", below)
	}
	if got := strings.TrimSuffix(again.String(), "\n"); got != joined {
		t.Errorf("got %q, want %q", got, joined)
	}
}
