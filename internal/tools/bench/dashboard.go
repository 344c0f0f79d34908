//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/credible/credible/internal/tools/must"
	"github.com/credible/credible/internal/tools/ptytest"
)

const (
	left, right = "\x1b[D", "\x1b[C"
	keysTimed   = 40
)

// dashboard times keys from the write to the last byte of the frame, in a 240×60 terminal.
func (b *bench) dashboard() {
	printHeader("Dashboard, 240×60, learned noise", "First frame", "Fit shown",
		"Key p95 in views 1 / 2 / 3 / 4 / 5", "Lag after 200 keys at 100 a second", "Idle CPU")
	for _, row := range []struct {
		name string
		args []string
	}{
		{"3 rows", []string{"example:lesson", "--noise", "learn"}},
		{"10 million rows", []string{"tall.csv"}},
		{"1 million rows × 20 inputs", []string{"wide.csv", "y ~ ."}},
		{"200 weights", []string{"wide200.csv", "y ~ ."}},
	} {
		if !b.wanted("dashboard " + row.name) {
			continue
		}
		b.input(row.args[0])
		t := b.open(row.args)
		first := must.Get(t.Await("quit"))
		t.Settle(0)
		shown := awaitFit(t, first)
		keys := ""
		for view := range 5 {
			must.Do(t.Type(fmt.Sprint(view + 1)))
			keys += fmt.Sprintf(" / %.1f", keyLatency(t).Seconds()*1000)
		}
		must.Do(t.Type("1"))
		lag := heldKeyLag(t)
		must.Do(t.Type("q"))
		must.Do(t.Wait())
		printRow(row.name, spell(first.Sub(t.Started)), spell(shown.Sub(t.Started)), keys[3:]+" ms", spell(lag), b.idleCPU(row.args))
	}
}

func (b *bench) open(args []string) *ptytest.Terminal {
	command := exec.Command(b.credible(), args...)
	command.Dir = b.dir
	return must.Get(ptytest.Start(command, 240, 60))
}

// awaitFit returns when the first fit was on screen, which may have been in the first frame.
func awaitFit(t *ptytest.Terminal, first time.Time) time.Time {
	if strings.Contains(t.Written(), "Posterior") {
		return first
	}
	return must.Get(t.Await("Posterior"))
}

func keyLatency(t *ptytest.Terminal) time.Duration {
	t.Settle(500 * time.Millisecond)
	var latencies []time.Duration
	for i := range keysTimed {
		t.Settle(60*time.Millisecond + rand.N(9*time.Millisecond)) // at any phase of the frame clock
		pressed := time.Now()
		must.Do(t.Type([]string{left, right}[i%2]))
		must.Get(t.Await(" → "))
		latencies = append(latencies, t.Settle(time.Millisecond).Sub(pressed))
	}
	slices.Sort(latencies)
	return latencies[keysTimed*95/100-1]
}

// heldKeyLag returns how long after a burst of keys a last one is answered.
func heldKeyLag(t *ptytest.Terminal) time.Duration {
	for i := range 200 {
		must.Do(t.Type([]string{left, right}[i/4%2]))
		time.Sleep(10 * time.Millisecond)
	}
	pressed := time.Now()
	must.Do(t.Type("0"))
	return must.Get(t.Await("Axes refitted")).Sub(pressed)
}

// idleCPU returns the share of a core that leaving the dashboard open adds.
func (b *bench) idleCPU(args []string) string {
	const idle = 5 * time.Second
	if args[0] != "example:lesson" { // the noise in timing a long load would swamp it
		return ""
	}
	used := func(pause time.Duration) time.Duration {
		t := b.open(args)
		must.Get(t.Await("Posterior"))
		t.Settle(pause)
		must.Do(t.Type("q"))
		must.Do(t.Wait())
		return t.Command.ProcessState.UserTime() + t.Command.ProcessState.SystemTime()
	}
	return fmt.Sprintf("%.1f%%", 100*(used(idle)-used(0)).Seconds()/idle.Seconds())
}
