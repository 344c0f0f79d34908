// Package formula turns formula text into design columns, in three steps:
//
//  1. [Parse] reads the text (lex.go, parse.go, expr.go).
//  2. [Formula.Bind] matches it to a table's columns and lists the variables
//     that it needs (bind.go).
//  3. [Model.Design] fixes all that depends on the data: levels, knots, the
//     first date and the origin of each input (design.go, shift.go, spline.go).
//
// A [Design] is immutable, so a prediction never depends on the other rows being
// predicted. An [Evaluator] applies it to batches of rows.
package formula
