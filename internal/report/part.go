package report

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/text"
)

// Part is one group's share of an answer. Parts are made side by side, and then written by [Groups].
type Part struct {
	Name string
	// Err says why the group has no answer, if it has none.
	Err error

	follows bool   // whether an earlier part has given the preface, the header and the shared members
	array   string // what the batches are called in JSON
	batches []Batch
	preface []string // the assumptions, in prose
	summary []field  // the group's row in a table of groups
	notes   []diagnose.Note
	// The members of the JSON, each after a comma, by where they go: once at the top, in the group's entry, or in a flat array.
	shared, own []byte
	flat        map[string][]byte
}

// For returns a printer that writes nothing, and keeps its answer in a part.
// It may be called from any goroutine.
func (g *Groups) For(part *Part) *Printer {
	part.follows = g.begun.Load()
	return &Printer{Format: g.printer.Format, ASCII: g.printer.ASCII, part: part}
}

// Grouped reports whether the printer's answer is one group's among many.
func (p *Printer) Grouped() bool { return p.part != nil }

// mark says where in a batch some records end, and how they rank among those of every group.
type mark struct {
	rank          float64
	encoded, rows int
}

// rank ranks the records that were added since the last call. The least come first, and ties stay in the order of the groups.
func (p *Printer) rank(b *Batch, rank float64) {
	if p.part != nil {
		b.marks = append(b.marks, mark{rank, len(b.encoded), len(b.rows)})
	}
}

// summarise adds cells to the group's row in the table of groups.
func (p *Printer) summarise(cells ...field) {
	if p.part != nil {
		p.part.summary = append(p.part.summary, cells...)
	}
}

// describe keeps the assumptions that every group shares.
func (part *Part) describe(r *analysis.Result) {
	if part.follows {
		return
	}
	prior := r.DescribePrior()
	if r.Settings.Tune {
		prior = "a normal scale, tuned in each group"
	}
	part.preface = []string{"prior  " + prior, "noise  " + r.DescribeNoise()}
}

var (
	sharedMembers = []string{
		"formula", "data", "response", "by", "repeat", "prior_only", "level", "above", "input", "replicates", "count", "seed",
	}
	flatMembers    = []string{"weights", "steps", "spikes"}
	omittedMembers = []string{"command", "group"}
)

func (part *Part) conclude(format Format, summary any, notes []diagnose.Note) error {
	part.notes = notes
	if format != JSON {
		return nil
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(summary); err != nil {
		return err
	}
	part.file(text.SanitizeJSON(b.String()))
	return nil
}

// file sorts the members of the JSON object that the group would have written alone.
func (part *Part) file(object string) {
	part.own = make([]byte, 0, len(object))
	for member := range items(strings.TrimSpace(object)) {
		name, value, _ := strings.Cut(member[1:], `":`) // the names are our own, and need no escapes
		switch {
		case slices.Contains(omittedMembers, name):
		case slices.Contains(flatMembers, name):
			part.fileRecords(name, value)
		case !slices.Contains(sharedMembers, name) || (name == "formula" && part.array == "models"): // each group has its own best
			part.own = appendMember(part.own, ", ", name, value)
		case !part.follows:
			part.shared = appendMember(part.shared, ",\n  ", name, value)
		}
	}
}

// fileRecords keeps the objects of an array, with the group as the first member of each.
func (part *Part) fileRecords(name, array string) {
	var records []byte
	for record := range items(array) {
		records = append(append(appendQuoted(append(records, ",\n    {\"group\": "...), part.Name), ", "...), record[1:]...)
	}
	if part.flat == nil {
		part.flat = map[string][]byte{}
	}
	part.flat[name] = records
}

// items yields the members of an object or the elements of an array, in JSON that is valid and compact, and nothing for null.
// A json.Decoder would take longer over it than a small group takes to fit.
func items(compact string) iter.Seq[string] {
	return func(yield func(string) bool) {
		depth, from, quoted := 0, 1, false
		for i := 0; i < len(compact); i++ {
			switch c := compact[i]; {
			case c == '\\':
				i++
			case c == '"':
				quoted = !quoted
			case quoted:
			case c == '{' || c == '[':
				depth++
			case depth == 1 && (c == ',' || c == '}' || c == ']'):
				if i > from && !yield(compact[from:i]) {
					return
				}
				from = i + 1
			case c == '}' || c == ']':
				depth--
			}
		}
	}
}

func appendMember[V string | []byte](b []byte, separator, name string, value V) []byte {
	return append(append(appendQuoted(append(b, separator...), name), ": "...), value...)
}
