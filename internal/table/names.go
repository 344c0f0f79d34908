package table

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/text"
)

// joinedNames regroups a header that has more words than the table has columns. It splits at wide
// gaps, or else joins the two words above a date and time. It returns nil if neither gives the right width.
func (p profile) joinedNames(r, data headRow) *headRow {
	if p.delimiter != whitespace {
		return nil
	}
	names := strings.Split(strings.ReplaceAll(string(r.whole()), "\t", "  "), "  ")
	names = slices.DeleteFunc(names, func(name string) bool { return strings.TrimSpace(name) == "" })
	if len(names) != p.width {
		names = strings.Fields(string(r.whole()))
		for i := 0; i < min(p.width, len(names)-1) && len(names) > p.width; i++ {
			if content := data.cell(i); bytes.ContainsRune(content, ' ') && cell.IsDate(content) {
				names = slices.Replace(names, i, i+2, names[i]+" "+names[i+1])
			}
		}
	}
	r = dialect{delimiter: '\t'}.splitLine([]byte(strings.Join(names, "\t")+"\n"), r.line)
	if r.width() != p.width {
		return nil
	}
	return &r
}

// withPhrases joins the two words of df's last heading, which would otherwise shift the names.
func (p profile) withPhrases(r headRow) *headRow {
	if last := r.width() - 1; p.delimiter == whitespace && last > 0 && string(r.cell(last-1)) == "Mounted" && string(r.cell(last)) == "on" {
		r = newHeadRow(&row{r.text, slices.Delete(slices.Clone(r.marks), last, last+1)}, r.line, r.nextLine)
	}
	return &r
}

// lacksRowNames reports whether each row starts with a name that the header
// has no cell for, as R writes them.
func (d dialect) lacksRowNames(top heading) bool {
	width := top.names.width() + 1
	fills := func(r headRow) bool { return r.extent == width }
	if top.data[0].width() < width || commonest(top.data, headRow.width) != width || !slices.ContainsFunc(top.data, fills) {
		return false
	}
	names := appendPresent(nil, top.data, 0)
	if d.delimiter == whitespace && cell.IsDate(top.data[0].cell(0)) && string(top.names.cell(0)) == "Filesystem" {
		return true // a script put the date before each line of df
	}
	if distinct(names) < len(top.data) {
		return false
	}
	// Bare numbers may be data instead: under a title, or cut at a decimal comma.
	isQuoted := bytes.HasPrefix(cell.Trim(top.data[0].raw(0)), quote)
	isCounted := string(names[0]) == "1" || string(names[0]) == "0" || isYear(names[0])
	return isQuoted || width > 2 && (!cell.IsValue(names[0]) || isCounted && (d.delimiter == whitespace || d.delimiter == '\t'))
}

// nameColumns creates the columns, leaving out those at the edges that have neither name nor data.
func (l *layout) nameColumns(top heading) {
	names := l.headerNames(top)
	isUnused := func(i int) bool {
		return names[i] == "" && !slices.ContainsFunc(top.data, func(r headRow) bool { return len(r.cell(i)) > 0 })
	}
	start, end := 0, len(names)
	for end > 1 && isUnused(end-1) {
		end--
	}
	for start < end-1 && isUnused(start) {
		start++
	}
	for i, name := range uniqueNames(names[start:end], top.names != nil) {
		l.columns = append(l.columns, &column{Column: Column{Name: name}, position: start + i})
	}
}

// headerNames returns a name, perhaps empty, for each position in a row.
func (l *layout) headerNames(top heading) []string {
	if top.names == nil {
		return make([]string, commonest(top.data, headRow.width))
	}
	var names []string
	if l.lacksRowNames(top) {
		names = append(names, "")
	}
	for i := range top.names.width() {
		content := top.names.cell(i)
		l.header = append(l.header, bytes.Clone(content))
		if g := top.groups; len(content) == 0 && g != nil && g.filled > 1 && g.nextLine == top.names.line {
			content = g.cell(i)
		}
		names = append(names, cleanName(content))
	}
	return names
}

// cleanName joins a name that is wrapped over lines, and makes it safe to print.
func cleanName(content []byte) string {
	lines := strings.FieldsFunc(string(content), func(r rune) bool { return r == '\n' || r == '\r' })
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return text.Sanitize(norm.NFC.String(unguarded(strings.Join(lines, " "))))
}

// uniqueNames fills in the empty names and numbers the repeated ones.
func uniqueNames(names []string, hasHeader bool) []string {
	if !hasHeader && len(names) <= 2 {
		return []string{"x", "y"}[2-len(names):]
	}
	written := map[string]bool{}
	for _, name := range names {
		written[name] = true
	}
	uses := map[string]int{}
	unique := make([]string, len(names))
	for i, name := range names {
		base := name
		if name == "" && i == 0 && hasHeader {
			base = "row"
		} else if name == "" {
			base = "c" + strconv.Itoa(i+1)
		}
		for unique[i] = base; uses[unique[i]] > 0 || unique[i] != name && written[unique[i]]; {
			uses[base] = max(uses[base], 1) + 1
			unique[i] = base + "_" + strconv.Itoa(uses[base])
		}
		uses[unique[i]]++
	}
	return unique
}

// levelName is the printable name of a level. Composed and decomposed accents give the same name.
func levelName(written string) string {
	return text.SanitizeDistinct(norm.NFC.String(unguarded(written)))
}

// FormulaStarts holds the characters with which a spreadsheet formula can begin.
const FormulaStarts = "=+-@"

// unguarded drops the apostrophe that was put before text to keep a spreadsheet from running it.
func unguarded(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte(FormulaStarts, text[1]) >= 0 {
		return text[1:]
	}
	return text
}
