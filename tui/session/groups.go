package session

import (
	"fmt"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
)

// groupStep is the last move among the groups. One that failed leaves its fit on screen, and the next goes on past it.
type groupStep struct {
	from *Fit
	to   string
}

// StepGroup shows the previous or next of the groups that the table is split into.
func StepGroup(s *Session, direction int) {
	f := s.View.Fit
	groups, name := f.Data.Groups, f.Data.Spec.Group
	if len(groups) < 2 {
		s.View.Say("There is no other group. Start with --by COLUMN to fit each group of rows on its own.")
		return
	}
	if s.stepped.from == f {
		name = s.stepped.to
	}
	name = groups[(slices.Index(groups, name)+direction+len(groups))%len(groups)]
	s.stepped = groupStep{f, name}
	next := s.Present()
	next.Recipe.Spec.By, next.Recipe.Spec.Group = f.Data.Spec.By, name
	next.Recipe.Settings.Hidden = 0
	restart(s, next, func(c change) string {
		if c.after.Series == nil {
			return c.after.GroupName() + ": " + c.after.summary()
		}
		return c.after.GroupName() + ": " + c.after.result.DescribeSeries() + "."
	})
}

// Grouped reports whether the fit is of one group among several.
func (f *Fit) Grouped() bool { return len(f.Data.Groups) > 1 }

// GroupName returns such words as "host db2 (2/3)", or "" if the table is not split.
func (f *Fit) GroupName() string {
	spec, groups := f.Data.Spec, f.Data.Groups
	if groups == nil {
		return ""
	}
	return fmt.Sprintf("%s %s (%d/%d)", spec.By, spec.Group, slices.Index(groups, spec.Group)+1, len(groups))
}

// keepGroup returns a spec with a new formula that stays with the group on screen, unless the formula takes over its column.
func keepGroup(s *Session, spec dataset.Spec) dataset.Spec {
	if s.View.Fit == nil || s.View.Fit.Data.Groups == nil {
		return spec
	}
	shown := s.View.Fit.Data.Spec
	spec.By, spec.Group = shown.By, shown.Group
	model, err := dataset.Bind(presentTable(s), spec)
	if err != nil || slices.ContainsFunc(model.Variables(), func(v formula.Variable) bool { return v.Name == shown.By }) {
		spec.By, spec.Group = "", ""
	}
	return spec
}
