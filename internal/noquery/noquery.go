// Package noquery stops Bubble Tea's init from asking the terminal for its
// background, which blocks for five seconds if no answer comes.
//
// It hides the terminal before that init runs. Go initialises the first ready
// package in order of import path, so this one, needing only os, is ready before
// Bubble Tea, which needs os/signal. It must import nothing else.
package noquery

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") } // on failure the query is merely made

// Restore undoes the disguise. Call it from the init of a package that imports Bubble Tea.
func Restore() {
	if wasSet {
		_ = os.Setenv("TERM", term) // it could be set before
	} else {
		_ = os.Unsetenv("TERM")
	}
}
