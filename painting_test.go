//go:build unix

package main

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func TestTheDashboardFollowsTheWindow(t *testing.T) {
	s := begin(t, exec.Command(binary, "--theme", "dark")).step("", "quit")
	must(0, s.Resize(39, 8))
	s.step("", "39×8")
	must(0, s.Resize(120, 50))
	s.step("", "Posterior", ansi.CursorPosition(1, 50), "quit").step("q")
	if _, err := s.ends(); err != nil {
		t.Error(err)
	}
}

func TestTheShellGetsItsTerminalBackAsItWas(t *testing.T) {
	s := begin(t, exec.Command("sh", "-c", `echo "<<$(stty -g)>>"; credible --theme dark; echo "<<$(stty -g)>>"`))
	if _, err := s.step("", "Posterior").step("q").ends(); err != nil {
		t.Fatal(err)
	}
	output := s.Written()
	if modes := regexp.MustCompile(`<<.+>>`).FindAllString(output, -1); len(modes) != 2 || modes[0] != modes[1] {
		t.Errorf("the terminal's modes were %q", modes)
	}
	for set, undone := range map[string]string{
		ansi.ResetModeAutoWrap:     ansi.SetModeAutoWrap,
		ansi.SetModeBracketedPaste: ansi.ResetModeBracketedPaste,
		ansi.SetModeMouseExtSgr:    ansi.ResetModeMouseExtSgr,
	} {
		if at := strings.LastIndex(output, set); at < 0 || at > strings.LastIndex(output, undone) {
			t.Errorf("%q was not sent and then undone", set)
		}
	}
}
