// Package report writes answers as tables for people, and as JSON and CSV for
// programs. Long answers are encoded in batches, so they can stream.
package report

import (
	"encoding/json"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Number is a float64 that is null in JSON, and empty in CSV, unless it is finite.
type Number float64

// MarshalJSON implements [json.Marshaler].
func (n Number) MarshalJSON() ([]byte, error) { return number("", float64(n)).MarshalJSON() }

type fieldKind int

const (
	numberField fieldKind = iota
	textField
	labelField   // text that a table aligns to the left
	literalField // true, false or an integer
	objectField  // flattened in CSV and tables
	arrayField   // JSON only
)

// field is a named value in a row of an answer, which may be written in any format. Rows stream by the million, so they
// skip encoding/json, which writes all the rest but takes three times as long over a row (BenchmarkRow).
type field struct {
	name    string
	kind    fieldKind
	number  float64
	text    string
	members []field
}

func number(name string, x float64) field { return field{name: name, number: x} }

// extend appends a field, for the caller to fill in. Over a long answer that takes a third of the time of appending a whole one.
func extend(fields *[]field, name string, kind fieldKind) *field {
	*fields = slices.Grow(*fields, 1)[:len(*fields)+1]
	f := &(*fields)[len(*fields)-1]
	if f.kind != kind { // it has not held the same field of an earlier row
		*f = field{kind: kind}
	}
	f.name = name
	return f
}

// appendNumbers appends a field for each name and value.
func appendNumbers(fields []field, names []string, values ...float64) []field {
	for i, x := range values {
		extend(&fields, names[i], numberField).number = x
	}
	return fields
}

func word(name, s string) field { return field{name: name, kind: textField, text: s} }

func label(name, s string) field { return field{name: name, kind: labelField, text: s} }

func object(name string, members ...field) field {
	return field{name: name, kind: objectField, members: members}
}

func flag(name string, b bool) field {
	return field{name: name, kind: literalField, text: strconv.FormatBool(b)}
}

// value is a number, an ISO date or a level, as suits the variable.
func value(name string, v dataset.Variable, x float64) field {
	if v.Kind == formula.Number || !numeric.Finite(x) {
		return number(name, x)
	}
	if v.Kind == formula.Date && v.Max-v.Min > 3600 {
		x = math.Round(x) // fractions of a second mean nothing on this scale
	}
	return word(name, v.Exact(x))
}

// inputs returns the given variables of a point as one object.
func inputs(d *dataset.Data, p dataset.Point, variables []int) field {
	return appendInputs(nil, d, p, variables)[0]
}

// appendInputs appends [inputs]. It reuses the members of any object that an earlier row left in that place.
func appendInputs(fields []field, d *dataset.Data, p dataset.Point, variables []int) []field {
	f := extend(&fields, "inputs", objectField)
	f.members = f.members[:0]
	for _, v := range variables {
		if variable := &d.Variables[v]; variable.Kind == formula.Number {
			extend(&f.members, variable.Name, numberField).number = p[v]
		} else {
			f.members = append(f.members, value(variable.Name, *variable, p[v]))
		}
	}
	return fields
}

func (f field) MarshalJSON() ([]byte, error) { return f.appendJSON(nil), nil }

func (f *field) appendJSON(b []byte) []byte {
	switch f.kind {
	case textField, labelField:
		return appendQuoted(b, f.text)
	case literalField:
		return append(b, f.text...)
	case objectField, arrayField:
		return appendMembers(b, f.members, f.kind == objectField)
	default:
		if !numeric.Finite(f.number) {
			return append(b, "null"...)
		}
		return text.AppendExact(b, f.number)
	}
}

// appendMembers appends fields as an object if they are named, and otherwise as an array.
func appendMembers(b []byte, members []field, named bool) []byte {
	brackets := "[]"
	if named {
		brackets = "{}"
	}
	b = append(b, brackets[0])
	for i := range members {
		if i > 0 {
			b = append(b, ", "...)
		}
		if named {
			b = append(appendQuoted(b, members[i].name), ": "...)
		}
		b = members[i].appendJSON(b)
	}
	return append(b, brackets[1])
}

func appendQuoted(b []byte, s string) []byte {
	for i := range len(s) {
		if c := s[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			quoted, _ := json.Marshal(s) // a string always encodes
			return append(b, text.SanitizeJSON(string(quoted))...)
		}
	}
	return append(append(append(b, '"'), s...), '"')
}

// flatten yields the fields of a record, with an object's members in its place.
func flatten(fields []field) iter.Seq[field] {
	return func(yield func(field) bool) {
		for i := range fields {
			members := fields[i : i+1]
			if fields[i].kind == objectField {
				members = fields[i].members
			}
			for j := range members {
				if !yield(members[j]) {
					return
				}
			}
		}
	}
}

// csvHeadings returns the fields' names. An input that is named like one of the answer's own fields gets input_ in front.
func csvHeadings(fields []field) (headings []string) {
	uses := map[string]int{}
	for f := range flatten(fields) {
		uses[f.name]++
	}
	for _, f := range fields {
		if f.kind != objectField {
			headings = append(headings, f.name)
		}
		for _, input := range f.members {
			name := input.name
			if uses[name] > 1 {
				for uses[name] > 0 {
					name = "input_" + name
				}
				uses[name] = 1
			}
			headings = append(headings, name)
		}
	}
	return headings
}

// appendCSV appends a line of the fields' values.
func appendCSV(b []byte, fields []field) []byte {
	b = appendValues(b, fields)
	b[len(b)-1] = '\n'
	return b
}

// appendValues appends each value and a comma.
func appendValues(b []byte, fields []field) []byte {
	for i := range fields {
		switch f := &fields[i]; {
		case f.kind == objectField:
			b = appendValues(b, f.members)
			continue
		case f.kind == literalField:
			b = append(b, f.text...)
		case f.kind != numberField:
			b = appendCell(b, f.text)
		case numeric.Finite(f.number):
			b = text.AppendExact(b, f.number)
		}
		b = append(b, ',')
	}
	return b
}

// appendCell writes text so that a spreadsheet shows it rather than running it.
func appendCell(b []byte, value string) []byte {
	if isWord(value) {
		return append(b, value...)
	}
	if start := strings.TrimLeft(value, " \t\r\n"); start != "" && strings.IndexByte(table.FormulaStarts, start[0]) >= 0 {
		if _, isNumber := cell.ParseNumber(value); !isNumber {
			value = "'" + value
		}
	}
	// Semicolons and tabs are separators too, to a spreadsheet in some locales.
	if !strings.ContainsAny(value, ",\"\n\r;\t#") {
		return append(b, value...)
	}
	return append(append(append(b, '"'), strings.ReplaceAll(value, `"`, `""`)...), '"')
}

// isWord reports whether text is only ASCII letters and digits, as most cells of text are.
func isWord(s string) bool {
	for i := range len(s) {
		if !ascii.IsLetter(s[i]) && !ascii.IsDigit(s[i]) {
			return false
		}
	}
	return true
}

// CSVLine returns one line of cells.
func CSVLine(cells []string) []byte {
	fields := make([]field, len(cells))
	for i, value := range cells {
		fields[i] = word("", value)
	}
	return appendCSV(nil, fields)
}
