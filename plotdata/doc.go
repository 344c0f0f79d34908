// Package plotdata turns a posterior into series that any plotting code can
// draw: bands and standard-deviation curves over a grid ([Bands]), posterior
// curves ([Curves]), contours of two weights ([Contour]), densities and
// histograms, and round axis ticks. It knows nothing of terminals or colours.
//
// NaN marks a gap in a series. No argument causes a panic: a nil posterior or
// function, or a weight that does not exist, gives gaps. A count that is negative
// or above [MaxPoints] gives an empty series, and an axis has at most 1,000 ticks.
package plotdata
