// Package analysis answers questions about data under settings. It is the one
// thing that both the dashboard and the commands ask, and it knows nothing of
// how answers are shown.
//
// A [Recipe] is all that a user chose, and spells itself as a command. A
// [Prepared] is loaded data, and [Prepared.Fit] gives an immutable [Result] at a
// cost that does not depend on the number of rows. From a result come
// predictions (predict.go), inverse predictions (solve.go) and checks
// (checks.go), whose notes are worded in notes.go and diagnose.go.
package analysis
