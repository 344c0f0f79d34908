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

	"github.com/credible/credible/internal/tools/must"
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
	{"e" + down + down + down + "\r", 120}, {"y100", 100}, {"\r", 350},
}

func main() {
	log.SetFlags(0)
	dir := must.Get(os.MkdirTemp("", "record"))
	defer func() { must.Do(os.RemoveAll(dir)) }()
	program := filepath.Join(dir, "credible")
	must.Do(exec.Command("go", "build", "-o", program, ".").Run())
	terminal := must.Get(ptytest.Start(exec.Command(program, "--theme", "dark"), columns, rows))
	must.Get(terminal.Await("Posterior"))

	screen, painter, fed := vt.NewEmulator(columns, rows), newPainter(), 0
	go func() { _, _ = io.Copy(io.Discard, screen) }() // its replies have nowhere to go
	var frames []*image.RGBA
	animation := new(gif.GIF)
	for _, step := range script {
		must.Do(terminal.Type(step.keys))
		terminal.Settle(300 * time.Millisecond)
		output := terminal.Written()
		must.Get(screen.WriteString(output[fed:]))
		fed = len(output)
		frames = append(frames, painter.paint(screen))
		animation.Delay = append(animation.Delay, step.hold)
	}
	must.Do(errors.Join(terminal.Type("q"), terminal.Wait()))

	animation.Image = toPaletted(frames)
	file := must.Get(os.Create(filepath.Join("docs", "demo.gif")))
	must.Do(errors.Join(gif.EncodeAll(file, animation), file.Close()))
}
