// Package audit tests a sampler's draws against the exact posterior.
//
// Draws are read and matched to parameters (draws.go, match.go, names.go). Each is then
// mapped through the exact distribution function to a normal score, so that
// correct draws are standard normal however heavy the posterior's tails, and
// every statistic has a known distribution (scorer.go, statistics.go). Monte Carlo errors
// allow for autocorrelation (chains.go), and the verdict for the number of
// comparisons (compare.go). Chains that have not mixed get no verdict (convergence.go).
package audit
