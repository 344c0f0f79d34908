package session

import (
	"regexp"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
)

// lastBound matches a filter that ends in a start or an end of its times.
var lastBound = regexp.MustCompile(`(?i)^(?:(.*),)?\s*(since|until)\s+([^"'<>=&|()%` + "`" + `]+)$`)

// parseFilter undoes [dataset.Filter.String].
func parseFilter(typed string) (f dataset.Filter) {
	for {
		parts := lastBound.FindStringSubmatch(typed)
		if parts == nil {
			f.Where = strings.TrimSpace(typed)
			return f
		}
		typed = parts[1]
		if strings.EqualFold(parts[2], "since") {
			f.Since = strings.TrimSpace(parts[3])
		} else {
			f.Until = strings.TrimSpace(parts[3])
		}
	}
}

// EditFilter asks which rows to fit.
func EditFilter(s *Session) {
	t := presentTable(s)
	if t == nil {
		return
	}
	prompt := &Prompt{
		Title:   "Rows",
		Initial: s.Present().Recipe.Spec.Filter.String(),
		Hint:    `such as: x > 3 & site == "north", since 30d, until 2026-04-01; empty for all`,
		Submit: func(typed string) error {
			filter := parseFilter(typed)
			if _, err := filter.Condition(presentTable(s)); err != nil {
				return err
			}
			s.change(change.ofFilter, func(next *State) {
				next.Recipe.Spec.Filter = filter
				next.Recipe.Settings.Hidden = 0
			})
			return nil
		},
	}
	for _, c := range dataset.Columns(t, "") {
		prompt.Words = append(prompt.Words, formula.Quote(c.Name))
	}
	s.Dialog = prompt
}

func (c change) ofFilter() string {
	c.view.Selected = 0
	c.view.Camera.reset(c.after)
	if filter := c.after.Data.Spec.Filter.String(); filter != "" {
		return "Only " + filter + ": " + c.after.Rows + ". Your file is untouched; u undoes."
	}
	return "No filter: " + c.after.Rows + "."
}
