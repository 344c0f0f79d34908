package dataset

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/text"
)

// MaxGrid is the most points in a grid.
const MaxGrid = 1_000_000

// NoAxis is the axis of a model without inputs.
const NoAxis = -1

// Slice is a line through the inputs: one of them varies and the rest are held.
type Slice struct {
	Axis int // a variable, or NoAxis
	Held Point
}

// Slice returns the line along the named input, or for "" the first that is not
// a category. The others are held as typed ("a=2,site=north"), or else at their
// typical values.
func (d *Data) Slice(axis, held string) (Slice, error) {
	s := Slice{Axis: NoAxis}
	for _, v := range d.Variables {
		s.Held = append(s.Held, v.Typical)
	}
	var err error
	if axis != "" {
		if s.Axis, err = d.FindInput(axis); err != nil {
			return s, err
		}
	} else if len(d.Inputs) > 0 {
		s.Axis = d.Inputs[max(0, slices.IndexFunc(d.Inputs, func(v int) bool { return d.Variables[v].Kind != formula.Category }))]
	}
	if held != "" {
		s.Held, _, err = d.ParsePoint(held, s)
	}
	return s, err
}

// At returns the point on the line where the axis has the value x.
func (s Slice) At(x float64) Point {
	point := slices.Clone(s.Held)
	if s.Axis != NoAxis {
		point[s.Axis] = x
	}
	return point
}

// Along returns the points on the line at each x.
func (s Slice) Along(xs []float64) []Point {
	points := make([]Point, len(xs))
	for i, x := range xs {
		points[i] = s.At(x)
	}
	return points
}

// Others returns the inputs that a slice holds still.
func (d *Data) Others(s Slice) []int {
	return slices.DeleteFunc(slices.Clone(d.Inputs), func(v int) bool { return v == s.Axis })
}

// FindInput returns the variable of the named input.
func (d *Data) FindInput(name string) (int, error) {
	names := make([]string, len(d.Inputs))
	for i, v := range d.Inputs {
		names[i] = d.Variables[v].Name
	}
	at, err := text.Find("input", strings.Trim(name, "` "), names)
	if err != nil {
		return 0, err
	}
	return d.Inputs[at], nil
}

// Assignment is one part of "a=2,site=north". A bare value has no name.
type Assignment struct{ Name, Value string }

// SplitAssignments splits "a=2,site=north". A comma separates only where a
// name and = follow, so levels may hold commas; a name in backticks may hold anything.
func SplitAssignments(typed string) []Assignment {
	var all []Assignment
	for rest := typed; ; {
		var a Assignment
		start, quoted := 0, strings.TrimLeft(rest, " ")
		if strings.HasPrefix(quoted, "`") {
			start = len(rest) - len(quoted) + strings.Index(quoted[1:], "`") + 1
		}
		if at := strings.Index(rest[start:], "="); at >= 0 && (start > 0 || len(all) > 0 || !strings.Contains(rest[:at], ",")) {
			a.Name, rest = strings.Trim(rest[:start+at], "` "), rest[start+at+1:]
		}
		end := strings.Index(rest, ",`")
		if next := strings.Index(rest, "="); next >= 0 && (end < 0 || end > next) {
			end = strings.LastIndex(rest[:next], ",")
		}
		if end < 0 {
			return append(all, Assignment{a.Name, strings.TrimSpace(rest)})
		}
		all, rest = append(all, Assignment{a.Name, strings.TrimSpace(rest[:end])}), rest[end+1:]
	}
}

// ParsePoint reads "2" or "x=2,site=north", and returns the inputs that it set.
// A bare value is on the slice's axis, and inputs left out are held as in the slice.
func (d *Data) ParsePoint(typed string, s Slice) (point Point, given []int, err error) {
	point = slices.Clone(s.Held)
	for _, a := range SplitAssignments(typed) {
		if number, ok := cell.ParseNumber(a.Value); ok {
			if point, ok = d.Errors.With(point, a.Name, number); ok {
				continue
			}
		}
		v := s.Axis
		if a.Name != "" {
			if v, err = d.FindInput(a.Name); err != nil {
				return nil, nil, err
			}
		}
		if v == NoAxis {
			continue // every point is the same to a model without inputs
		}
		if point[v], err = d.Variables[v].Parse(a.Value); err != nil {
			return nil, nil, err
		}
		given = append(given, v)
	}
	return point, given, nil
}

// Assignments spells some variables of a point so that ParsePoint restores them.
func (d *Data) Assignments(p Point, variables []int) string {
	parts := make([]string, len(variables))
	for i, v := range variables {
		name := d.Variables[v].Name
		if strings.ContainsAny(name, ",=") {
			name = "`" + name + "`"
		}
		parts[i] = name + "=" + d.Variables[v].Exact(p[v])
	}
	return strings.Join(parts, ",")
}

// Describe spells some variables of a point for reading: "x = 2, site = north".
func (d *Data) Describe(p Point, variables []int) string {
	parts := make([]string, len(variables))
	for i, v := range variables {
		parts[i] = d.Variables[v].Name + " = " + d.Variables[v].Format(p[v])
	}
	return strings.Join(parts, ", ")
}

// ParseGrid reads FROM:TO:COUNT for a variable. The ends may be dates with times.
func (v Variable) ParseGrid(typed string) (from, to float64, count int, err error) {
	if v.Kind == formula.Category {
		return 0, 0, 0, fmt.Errorf("a grid needs numbers or dates, and %s is a category; use --at for each level", v.Name)
	}
	parts := strings.Split(typed, ":")
	last := len(parts) - 1
	count, err = strconv.Atoi(parts[last])
	if last >= 2 && err == nil && (count < 2 || count > MaxGrid) {
		return 0, 0, 0, fmt.Errorf("a grid has from 2 to %s points, not %d", text.Integer(MaxGrid), count)
	}
	for split := 1; err == nil && split < last; split++ {
		from, fromErr := v.Parse(strings.Join(parts[:split], ":"))
		to, toErr := v.Parse(strings.Join(parts[split:last], ":"))
		if fromErr == nil && toErr == nil {
			return from, to, count, nil
		}
	}
	return 0, 0, 0, fmt.Errorf("%q is not a grid; write FROM:TO:COUNT, as in %s:%s:50", typed, v.Exact(v.Min), v.Exact(v.Max))
}
