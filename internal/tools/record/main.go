//go:build unix

// Record runs the real dashboard in a terminal, presses some keys, and saves
// what it shows as docs/demo.gif. Run it from the top of the checkout:
//
//	go run ./internal/tools/record
package main

import (
	"errors"
	"image"
	"image/gif"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/charmbracelet/x/vt"

	"github.com/credible/credible/internal/tools/ptytest"
)

const (
	columns, rows     = 112, 34
	left, right, down = "\x1b[D", "\x1b[C", "\x1b[B"
)

// script is the keys, each with how many hundredths of a second its frame stays.
var script = []struct {
	keys string
	hold int
}{
	{"", 250}, {left, 50}, {left, 50}, {left, 50}, {left, 250}, {"R", 60}, {"r", 250}, {"r", 40}, {"p", 220}, {"p", 60},
	{"2", 300}, {"3", 300}, {"1e" + down + down + down + "\r", 200}, {"d", 150}, {"]", 120}, {"]", 220},
	{"e" + down + down + "\r", 120}, {"y100", 100}, {"\r", 350},
}

func main() {
	log.SetFlags(0)
	dir, err := os.MkdirTemp("", "record")
	check(err)
	defer func() { check(os.RemoveAll(dir)) }()
	program := filepath.Join(dir, "credible")
	check(exec.Command("go", "build", "-o", program, ".").Run())
	terminal, err := ptytest.Start(exec.Command(program, "--theme", "dark"), columns, rows)
	check(err)
	_, err = terminal.Await("Posterior")
	check(err)

	screen, painter, fed := vt.NewEmulator(columns, rows), newPainter(), 0
	go func() { _, _ = io.Copy(io.Discard, screen) }() // its replies have nowhere to go
	var frames []*image.RGBA
	animation := new(gif.GIF)
	for _, step := range script {
		check(terminal.Type(step.keys))
		terminal.Settle(300 * time.Millisecond)
		output := terminal.Written()
		_, err := screen.WriteString(output[fed:])
		check(err)
		fed = len(output)
		frames, animation.Delay = append(frames, painter.paint(screen)), append(animation.Delay, step.hold)
	}
	check(errors.Join(terminal.Type("q"), terminal.Wait()))

	animation.Image = toPaletted(frames)
	file, err := os.Create(filepath.Join("docs", "demo.gif"))
	check(err)
	check(errors.Join(gif.EncodeAll(file, animation), file.Close()))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
