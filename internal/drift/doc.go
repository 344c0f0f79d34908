// Package drift turns a time series into rows with independent noise.
//
// A series is a linear model plus a wandering level, the integral of a wandering
// rate, seasons and steps. Given their scales, as multiples of the noise, a
// Kalman filter whitens the design and the response together, and what is left
// is an ordinary regression. Each choice of scales is a [Node].
//
// [Fit] marks the steps (jumps.go), summarises a long history (blocks.go), and
// searches a grid of scales for the nodes that carry the posterior (search.go).
// Inside the package, time is measured in spans of the data from the first
// reading, and variances in units of σ².
package drift
