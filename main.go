// Credible is a terminal dashboard for exact Bayesian linear regression.
// Run it without arguments for a lesson, or with --help for the commands.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/credible/credible/internal/cli"
)

func main() {
	// The live heap is a few megabytes, so by default a big file would be
	// interrupted by a collection every few batches. More would take a long series past 64 MB.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(125)
	}
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
