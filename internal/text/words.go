package text

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// List joins up to most items with commas, and counts the rest.
func List(items []string, most int) string {
	if len(items) <= most {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %s more", strings.Join(items[:most], ", "), Integer(len(items)-most))
}

// Find returns the position of name among known, matching exactly or else
// ignoring case where that is unambiguous. Its error, about a thing of the given
// kind, lists what is known and suggests the nearest.
func Find(kind, name string, known []string) (int, error) {
	var alike []string
	found := -1
	for i, candidate := range known {
		if candidate == name {
			return i, nil
		}
		if strings.EqualFold(candidate, name) {
			found, alike = i, append(alike, candidate)
		}
	}
	switch {
	case len(alike) == 1:
		return found, nil
	case len(alike) > 1:
		return -1, fmt.Errorf("the %s %q could be any of %s; match the letter case", kind, name, List(alike, 5))
	case len(known) == 0:
		return -1, fmt.Errorf("unknown %s %q; there are none", kind, name)
	}
	hint := ";"
	if near := nearest(name, known); near != "" {
		hint = fmt.Sprintf("; did you mean %q?", near)
	}
	return -1, fmt.Errorf("unknown %s %q%s known: %s", kind, name, hint, List(known, 20))
}

// nearest returns the known name that name most resembles, or "" if none does.
func nearest(name string, known []string) string {
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	best, least := "", (length+1)/3+1
	for _, candidate := range known {
		lower := strings.ToLower(candidate)
		if length >= 3 && strings.Contains(lower, name) && least > 1 {
			best, least = candidate, 1
		} else if gap := utf8.RuneCountInString(lower) - length; max(gap, -gap) < least {
			if distance := levenshtein.ComputeDistance(name, lower); distance < least {
				best, least = candidate, distance
			}
		}
	}
	return best
}
