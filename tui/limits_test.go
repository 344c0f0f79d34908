package tui

import "testing"

func TestLimitsOfACalibration(t *testing.T) {
	// The line is 2 + 10x with s² = 1.5, so the threshold is 2 + 2.132·√(1.5·(1 + 1/6 + 1/4)).
	open(t, writeFile(t, "x,y\n0,1\n0,3\n1,11\n1,13\n2,21\n2,23\n"), "y ~ x").keys("D").sees("decision 0.31", "y above 5.1")
	open(t, "example:disk", "").keys("D").sees("imits need an input that is a number")
}
