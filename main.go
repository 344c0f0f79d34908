// Credible is a terminal dashboard for exact Bayesian linear regression.
// Run it without arguments for a lesson, or with --help for the commands.
package main

import (
	"context"
	"os"

	"github.com/credible/credible/internal/cli"
)

func main() {
	os.Exit(cli.Run(context.Background(), os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
