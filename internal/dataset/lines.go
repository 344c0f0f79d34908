package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/credible/credible/internal/source"
)

// firstAdded is the line number given to the first row added by hand: beyond any file's.
const firstAdded = math.MaxInt / 2

// LineName spells a line number, or "new 1" and so on for rows added by hand.
func LineName(line int) string {
	if line >= firstAdded {
		return fmt.Sprint("new ", line-firstAdded+1)
	}
	return source.LineName(line)
}

// Lines is an immutable set of line numbers, as sorted and separate ranges. A line holds all the rows that are stacked from it.
type Lines []lineRange

type lineRange struct{ first, last int }

// ParseLines reads a list such as "3,7-9", in which 3:2 is the row that is stacked from the second cell of line 3.
func ParseLines(list string) (Lines, error) {
	var lines Lines
	for item := range strings.SplitSeq(list, ",") {
		from, to, isRange := strings.Cut(item, "-")
		if !isRange {
			to = from
		}
		first, firstOK := source.ParseLine(from)
		last, lastOK := source.ParseLine(to)
		if !firstOK || !lastOK || last < first || strings.Contains(from, ":") != strings.Contains(to, ":") {
			return nil, fmt.Errorf("%q is not a line or a range of lines; write a list such as 3,7-9", item)
		}
		lines = append(lines, lineRange{first, last})
	}
	return lines.Union(nil), nil
}

// Union returns the lines in either set.
func (l Lines) Union(other Lines) Lines {
	all := slices.Concat(l, other)
	slices.SortFunc(all, func(a, b lineRange) int { return cmp.Compare(a.first, b.first) })
	var union Lines
	for _, r := range all {
		if end := len(union) - 1; end >= 0 && r.first <= union[end].last+1 {
			union[end].last = max(union[end].last, r.last)
		} else {
			union = append(union, r)
		}
	}
	return union
}

// find returns the range that holds line, if one does.
func (l Lines) find(line int) (at int, found bool) {
	at = sort.Search(len(l), func(i int) bool { return l[i].last >= line })
	found = at < len(l) && l[at].first <= line
	if whole, column := source.Locate(line); !found && column > 0 {
		return l.find(whole)
	}
	return at, found
}

// Contains reports whether line is in the set.
func (l Lines) Contains(line int) bool {
	_, found := l.find(line)
	return found
}

// among returns the set if it overlaps the span of some rising lines, and otherwise nil.
func (l Lines) among(lines []int) Lines {
	if len(lines) > 0 {
		if _, column := source.Locate(lines[0]); column > 0 { // either the cells or their lines may be in the set
			return l
		}
		if at, _ := l.find(lines[0]); at < len(l) && l[at].first <= lines[len(lines)-1] {
			return l
		}
	}
	return nil
}

// Toggle returns the set with line added or removed.
func (l Lines) Toggle(line int) Lines {
	at, found := l.find(line)
	if !found {
		return l.Union(Lines{{line, line}})
	}
	if line > l[at].last { // a cell of a line that is in the set as a whole
		line, _ = source.Locate(line)
	}
	halves := slices.DeleteFunc(Lines{{l[at].first, line - 1}, {line + 1, l[at].last}}, func(r lineRange) bool { return r.first > r.last })
	return slices.Concat(l[:at], halves, l[at+1:])
}

// String spells the lines of the file, leaving out rows added by hand.
func (l Lines) String() string {
	var items []string
	for _, r := range l {
		switch {
		case r.first >= firstAdded:
		case r.first == r.last:
			items = append(items, LineName(r.first))
		default:
			items = append(items, LineName(r.first)+"-"+LineName(r.last))
		}
	}
	return strings.Join(items, ",")
}

// Tally counts some rows and remembers the first few of their lines.
type Tally struct {
	Count int
	Lines []int
}

const tallyLines = 10

// Add counts one more row.
func (t *Tally) Add(line int) { t.Merge(Tally{1, []int{line}}) }

// Merge counts the later rows of other.
func (t *Tally) Merge(other Tally) {
	t.Count += other.Count
	t.Lines = append(t.Lines, other.Lines[:min(len(other.Lines), tallyLines-len(t.Lines))]...)
}

// String reads like "line 5" or "lines 5, 9 and 20 more".
func (t Tally) String() string {
	names := make([]string, len(t.Lines))
	for i, line := range t.Lines {
		names[i] = LineName(line)
	}
	switch list := strings.Join(names, ", "); {
	case t.Count == 1:
		return "line " + list
	case t.Count > len(names):
		return fmt.Sprintf("lines %s and %d more", list, t.Count-len(names))
	default:
		return "lines " + list
	}
}
