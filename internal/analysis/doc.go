// Package analysis fits data under a recipe's settings. It knows nothing of how
// answers are shown.
//
// [Prepared] is loaded data, and [Prepared.Fit] gives an immutable [Result] at a
// cost that does not depend on the number of rows. Every prediction, wherever it
// is shown, comes from [Result.At]. [Result.Check] scores a result on rows that
// it has not seen, and [Rank] orders models by those scores.
package analysis
