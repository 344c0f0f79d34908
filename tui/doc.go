// Package tui is the dashboard.
//
// The root (model.go) routes keys to bindings (keys.go) and draws the chrome
// (chrome.go) around one view. An action never computes: it edits a state and
// hands it to the bench (bench.go), which loads, fits and checks in the
// background and puts each finished fit on the stage (stage.go). Views only read
// the stage, so what is on screen is always one consistent fit, and undo is a
// list of states (history.go).
package tui
