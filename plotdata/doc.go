// Package plotdata turns a posterior into series that any plotting code can
// draw: bands and standard-deviation curves over a grid ([Bands]), posterior
// curves ([Curves]), contours of two weights ([Contour]), densities and
// histograms, and round axis ticks. It knows nothing of terminals or colours.
//
// NaN marks a gap in a series.
package plotdata
