package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/report"
)

// replicates is solve's --replicates: a count, or the column of --on that names each reading's sample.
type replicates struct {
	count  int
	column string
}

func parseReplicates(typed string, hasFile bool) (replicates, error) {
	number, err := strconv.ParseFloat(typed, 64)
	if err != nil && hasFile && typed != "" {
		return replicates{column: strings.Trim(typed, "`")}, nil
	}
	count, err := strconv.Atoi(typed)
	if err != nil || number < 1 {
		return replicates{}, usagef("--replicates: write a whole number from 1 up, or a column of the file of --on")
	}
	return replicates{count: count}, nil
}

// solvers holds a solver for each count of replicates.
type solvers map[int]*inverse.Solver

// addSolver makes sure of a solver for a count, which also answers for the inputs of --at.
func (j *job) addSolver(all solvers, count int, at []string) (err error) {
	if all[count] != nil {
		return nil
	}
	if all[count], err = inverse.New(j.result, j.slice.Axis, count); err != nil {
		return err
	}
	if err := j.askBy(all[count], at); err != nil {
		return fmt.Errorf("--at: %w", err)
	}
	return nil
}

func (all solvers) notes() (notes []diagnose.Note) {
	for _, count := range slices.Sorted(maps.Keys(all)) {
		for _, note := range all[count].Notes() {
			if !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// answerSamples pools the readings of a file by a column, and answers each sample with the solver for its count.
func (a *answerer) answerSamples(layout *report.Solutions, column string, all solvers, at []string) ([]diagnose.Note, error) {
	file := layout.File
	if err := file.LabelBy(column); err != nil {
		return nil, fmt.Errorf("--replicates: %w", err)
	}
	samples, err := file.Pool(a.ctx, a.result.Data.Others(a.slice))
	if err != nil {
		return nil, err
	}
	rows := make([]dataset.Row, len(samples))
	layout.Counts = make(map[int]int, len(samples))
	for i, sample := range samples {
		rows[i] = sample.Row
		layout.Counts[sample.Line] = sample.Count
		if err := a.addSolver(all, sample.Count, at); err != nil {
			return nil, err
		}
		all[sample.Count].ManyValues = all[1].ManyValues
	}
	notes, err := a.answerRows(rows)
	return append(notes, diagnose.DroppedNotes(file.Dropped, file.Name())...), inFile(err, file.Name())
}

// each returns the count that every value has, or 1 where they have their own.
func (r replicates) each() int { return cmp.Or(r.count, 1) }
