package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/text"
)

// work writes one answer, for the whole table or for one group of it.
type work func(j *job, printer *report.Printer) error

// answerAll fits the data, or each of their groups, and writes the answer.
func (j *job) answerAll(format *formatFlag, on string, answer work) error {
	if err := j.read(on); err != nil {
		return err
	}
	return j.answerRead(format, answer)
}

// answerRead is answerAll for data that have been read.
func (j *job) answerRead(format *formatFlag, answer work) error {
	if j.groups == nil {
		return answer(j, j.printer(format))
	}
	return j.eachGroup(j.printer(format), j.ownFlags(), func(one *job, printer *report.Printer) error {
		return j.groups.Use(j.ctx, one.recipe.Spec.Group, func(data *dataset.Data) error {
			if err := one.fitData(data); err != nil {
				return err
			}
			return answer(one, printer)
		})
	})
}

// eachGroup answers for the groups on all cores. One that fails is reported, and the rest go on.
// The arguments end the command that reproduces the answer.
func (j *job) eachGroup(printer *report.Printer, arguments []string, answer work) error {
	stretches := slices.Collect(slices.Chunk(j.groups.Names, min(1+len(j.groups.Names)/256, 64)))
	out := printer.Groups(j.groups)
	var failed *report.Part // the first
	err := parallel.InOrder(j.ctx, len(stretches), func(i int) (parts []*report.Part, _ error) {
		for _, name := range stretches[i] {
			one, part := *j, &report.Part{Name: name}
			one.recipe.Spec.Group = name
			part.Err = answer(&one, out.For(part))
			if _, misused := errors.AsType[usageError](part.Err); misused || j.ctx.Err() != nil {
				return nil, part.Err
			}
			parts = append(parts, part)
		}
		return parts, nil
	}, func(parts []*report.Part) error {
		for _, part := range parts {
			notAsked := errors.Is(part.Err, dataset.ErrNotAsked)
			if part.Err != nil && (failed == nil || (!notAsked && errors.Is(failed.Err, dataset.ErrNotAsked))) {
				failed = part
			}
		}
		return out.Add(slices.DeleteFunc(parts, func(part *report.Part) bool { return errors.Is(part.Err, dataset.ErrNotAsked) }))
	})
	switch {
	case err != nil:
		return err
	case !out.Answered():
		return fmt.Errorf("no group has an answer; for %s %s: %w", j.groups.Spec.By, failed.Name, failed.Err)
	}
	return out.Conclude(j.recipe.Command(j.command.Name(), arguments...), j.fileNotes())
}

// fileNotes reports the rows that are in no group.
func (j *job) fileNotes() []diagnose.Note {
	notes := diagnose.DroppedNotes(j.groups.Unnamed, j.groups.Table().Name())
	if skipped := j.groups.Skipped; skipped.Count > 0 {
		finding := fmt.Sprintf("In no group are %s of totals, comments or repeated headings: %s.",
			text.Count(skipped.Count, "row"), skipped)
		notes = append(notes, diagnose.Note{Code: diagnose.SkippedRows, Finding: finding})
	}
	if j.asked == nil {
		return notes
	}
	if rows, names := j.asked.Strays(j.groups); rows > 0 {
		finding := fmt.Sprintf("Dropped %s of %s whose %s is missing or not in the data", text.Count(rows, "row"), j.asked.Table.Name(),
			j.groups.Spec.By)
		if names != nil {
			finding += ": " + text.List(names, 8)
		}
		notes = append(notes, diagnose.Note{Code: diagnose.DroppedRows, Finding: finding + "."})
	}
	return notes
}

// allWeights returns the weights that any group has, so that their draws can share columns.
func (j *job) allWeights() ([]string, error) {
	each := make([][]string, len(j.groups.Names))
	err := parallel.Each(j.ctx, len(each), 1, func(i int) error {
		if data, err := j.groups.Load(j.ctx, j.groups.Names[i]); err == nil { // a fault is reported with the group's answer
			each[i] = data.Weights
		}
		return nil
	})
	var all []string
	for _, name := range slices.Concat(each...) {
		if !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	return all, err
}
