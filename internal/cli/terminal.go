package cli

import (
	"cmp"
	"fmt"
	"image"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/muesli/termenv"
	"golang.org/x/term"

	"github.com/credible/credible/tui/chart"
)

// terminalSize returns the size of a stream that is a terminal.
func terminalSize(stream any) (size image.Point, isTerminal bool) {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return size, false
	}
	width, height, _ := term.GetSize(int(file.Fd())) // zero if unknown
	return image.Pt(cmp.Or(width, 80), cmp.Or(height, 24)), true
}

// piped reports whether standard input is a pipe or a file, rather than a terminal or nothing.
func (a *app) piped() bool {
	file, ok := a.stdin.(*os.File)
	if !ok {
		return a.stdin != nil
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&os.ModeCharDevice == 0
}

func localeIsNotUTF8() bool {
	locale := strings.ToLower(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")))
	return locale != "" && !strings.Contains(strings.ReplaceAll(locale, "-", ""), "utf8")
}

// theme returns what standard output can show, on a dark, light or ("") unknown background.
func (a *app) theme(background string) chart.Theme {
	_, isTerminal := terminalSize(a.stdout)
	theme := chart.Theme{Profile: termenv.Ascii, ASCII: a.ascii, Plain: !isTerminal || os.Getenv("TERM") == "dumb"}
	if !theme.Plain {
		theme.Profile = colourProfile(termenv.NewOutput(a.stdout, termenv.WithTTY(true)))
	}
	// Some terminals export their colours as "foreground;background".
	colours := strings.Split(os.Getenv("COLORFGBG"), ";")
	theme.Light = background == "light" || (background == "" && slices.Contains([]string{"7", "15"}, colours[len(colours)-1]))
	return theme
}

var monochromeTerminal = regexp.MustCompile(`^(|unknown|vt\d+.*|.*-(m|mono))$`)

// colourProfile gives 16 colours to the terminals that termenv does not know by name, such as screen, tmux and rxvt.
func colourProfile(output *termenv.Output) termenv.Profile {
	if monochromeTerminal.MatchString(os.Getenv("TERM")) || output.EnvNoColor() {
		return output.EnvColorProfile()
	}
	return min(output.EnvColorProfile(), termenv.ANSI) // richer profiles are lower
}

// progress returns a function that shows how far a long read has come, on a
// terminal only, and one that clears the line again.
func (a *app) progress() (show func(done, total int64), finish func()) {
	if _, isTerminal := terminalSize(a.stderr); !isTerminal {
		return nil, func() {}
	}
	next, shown := time.Now().Add(500*time.Millisecond), false
	write := func(s string) { _, _ = fmt.Fprint(a.stderr, "\r"+s+"\x1b[K") } // only a courtesy
	show = func(done, total int64) {
		if time.Now().Before(next) {
			return
		}
		next, shown = time.Now().Add(100*time.Millisecond), true
		if total > 0 {
			write(fmt.Sprintf("reading: %d%% of %d MB", 100*done/total, total>>20))
		} else {
			write(fmt.Sprintf("reading: %d MB", done>>20))
		}
	}
	return show, func() {
		if shown {
			write("")
		}
	}
}
