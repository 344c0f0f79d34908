// Package regression computes exact posteriors for Bayesian linear regression:
//
//	y | w, σ ~ N(Φw, σ²I)        w ~ N(m₀, S₀), independent of σ
//
// The noise σ is known, or is integrated out by deterministic quadrature.
// Nothing is sampled or iterated to get a posterior. Every scale that goes in
// or comes out is a standard deviation, never a variance or a precision.
//
// [Fit] is enough for rows held in memory. It returns a [Posterior], which
// gives the distribution of each weight, of the curve itself
// ([Posterior.Latent]) and of a new noisy reading ([Posterior.Observation]).
//
// For streams, or to try many priors, take the three steps that Fit takes:
//
//  1. [Sums] absorbs rows in batches, in one pass. Sums from several
//     goroutines merge.
//  2. A [Solver] factors the sums once, in O(p³) for p weights.
//  3. [Solver.Posterior] answers each [Model] at a cost that does not depend on
//     the number of rows.
//
// [FitSeries] is for readings over time, whose level and rate may wander and which
// may have seasons and steps. At fixed scales that is still a linear Gaussian
// model, so its posterior is a mixture of exact ones, asked with [Posterior.At].
// So is that of noise that grows with the signal; see [Solver.WithUnevenNoise].
//
// Sums and factors are kept to about 32 digits, so ill-conditioned designs lose
// next to nothing; for high powers of an input far from zero, see [Basis].
// Bad input gives an error, never a panic. Solvers and posteriors are safe for
// concurrent use.
package regression
