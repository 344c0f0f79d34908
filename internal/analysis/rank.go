package analysis

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// Scores says how well a model predicted each row that it had not seen.
type Scores struct {
	rows  []rowScore
	level float64
}

type rowScore struct {
	line                    int
	logDensity, probability float64
}

// Standing is one model's place in a ranking.
type Standing struct {
	Model int // its index among those ranked
	Score Score
	// Difference is the log density less the best model's, and DifferenceSE its standard error.
	Difference, DifferenceSE float64
}

// Rank orders models, best first, by their log density over the rows that all of them scored.
func Rank(models []Scores) []Standing {
	scoredBy := map[int]int{}
	for _, m := range models {
		for _, row := range m.rows {
			scoredBy[row.line]++
		}
	}
	standings, densities := make([]Standing, len(models)), make([][]float64, len(models))
	for m, scores := range models {
		standings[m].Model = m
		for _, row := range scores.rows {
			if scoredBy[row.line] == len(models) {
				standings[m].Score.add(row.logDensity, Covers(row.probability, scores.level))
				densities[m] = append(densities[m], row.logDensity)
			}
		}
	}
	slices.SortStableFunc(standings, func(a, b Standing) int { return cmp.Compare(b.Score.LogDensity, a.Score.LogDensity) })
	for i, s := range standings {
		differences := floats.SubTo(make([]float64, s.Score.Rows), densities[s.Model], densities[standings[0].Model])
		standings[i].Difference = floats.Sum(differences)
		standings[i].DifferenceSE = math.Sqrt(float64(len(differences)) * stat.Variance(differences, nil))
	}
	return standings
}
