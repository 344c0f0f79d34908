//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/credible/credible/internal/tools/must"
	"github.com/credible/credible/internal/tools/ptytest"
)

const (
	left, right = "\x1b[D", "\x1b[C"
	keysTimed   = 20
)

// dashboardRow is a dashboard to open, with how many views it has and a target for it.
type dashboardRow struct {
	name   string
	args   []string
	views  int
	target string
}

// dashboard times keys from the write to the last byte of the frame that answers them, in a 240×60 terminal.
func (b *bench) dashboard() {
	printHeader("Dashboard, 240×60, learned noise", "First frame", "Fit shown", "Key p95 in views 1 / 2 / …", "With a target",
		"Lag after 200 keys at 100 a second", "Idle wake-ups a second")
	for _, row := range []dashboardRow{
		{"3 rows", []string{"example:lesson", "--noise", "learn"}, 5, "2"},
		{"10 million rows", []string{"tall.csv"}, 5, "10"},
		{"1 million rows × 20 inputs", []string{"wide.csv", "y ~ ."}, 5, "2"},
		{"200 weights", []string{"wide200.csv", "y ~ ."}, 5, "2"},
		{"Uneven noise, 1 million rows, log axes", []string{"uneven.csv", "--log", "xy"}, 5, "50"},
		{"A series of 300 rows", []string{"series300.csv"}, 6, "505"},
		{"A series of 10 million rows", []string{"series.csv"}, 6, "700"},
	} {
		if b.wanted("dashboard " + row.name) {
			b.timeDashboard(row)
		}
	}
}

func (b *bench) timeDashboard(row dashboardRow) {
	b.input(row.args[0])
	command := exec.Command(b.credible(), row.args...)
	command.Dir = b.dir
	t := must.Get(ptytest.Start(command, 240, 60))
	first := must.Get(t.Await("quit"))
	shown := first
	if !strings.Contains(t.Passed(), "Assumptions") {
		shown = must.Get(t.Await("Assumptions"))
	}
	idle := idleWakeUps(t)
	var keys []string
	for view := range row.views {
		must.Do(t.Type(fmt.Sprint(view + 1)))
		keys = append(keys, fmt.Sprintf("%.1f", keyLatency(t).Seconds()*1000))
	}
	must.Do(t.Type("1"))
	lag := heldKeyLag(t)
	must.Do(t.Type("y" + row.target + "\r"))
	withTarget := keyLatency(t)
	must.Do(t.Type("q"))
	must.Do(t.Wait())
	printRow(row.name, spell(first.Sub(t.Started)), spell(shown.Sub(t.Started)), strings.Join(keys, " / ")+" ms",
		spell(withTarget), spell(lag), idle)
}

// keyLatency returns the 95th percentile of the time until the frame that tells of the new prior has been written.
func keyLatency(t *ptytest.Terminal) time.Duration {
	t.Settle(200 * time.Millisecond)
	var latencies []time.Duration
	for i := range keysTimed {
		t.Settle(25*time.Millisecond + rand.N(60*time.Millisecond)) // at any stage of the checks that follow the last key
		pressed := time.Now()
		must.Do(t.Type([]string{left, right}[i%2]))
		must.Get(t.Await(" → "))
		latencies = append(latencies, t.Settle(200*time.Microsecond).Sub(pressed))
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

// idleWakeUps counts the times that any thread is put on a core in a quiet second. Only Linux tells.
func idleWakeUps(t *ptytest.Terminal) string {
	if runtime.GOOS != "linux" {
		return ""
	}
	counter := regexp.MustCompile(`ctxt_switches:\s*(\d+)`)
	switches := func() (total int) {
		for _, thread := range must.Get(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/status", t.Command.Process.Pid))) {
			for _, found := range counter.FindAllSubmatch(must.Get(os.ReadFile(thread)), -1) {
				total += must.Get(strconv.Atoi(string(found[1])))
			}
		}
		return total
	}
	t.Settle(1200 * time.Millisecond) // by when the query for the background has lapsed
	before := switches()
	time.Sleep(time.Second)
	return fmt.Sprint(switches() - before)
}
