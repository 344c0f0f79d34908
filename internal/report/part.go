package report

import (
	"encoding/json"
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
func (p *Printer) For(part *Part) *Printer {
	return &Printer{Format: p.Format, ASCII: p.ASCII, part: part}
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
	return part.file(text.SanitizeJSON(b.String()))
}

// file sorts the members of the JSON object that the group would have written alone.
func (part *Part) file(object string) error {
	group := appendQuoted([]byte(`"group": `), part.Name)
	d := json.NewDecoder(strings.NewReader(object))
	if _, err := d.Token(); err != nil {
		return err
	}
	for d.More() {
		token, err := d.Token()
		if err != nil {
			return err
		}
		name, _ := token.(string) // a member starts with its name
		var value json.RawMessage
		err = d.Decode(&value)
		switch {
		case err != nil:
			return err
		case slices.Contains(omittedMembers, name):
		case slices.Contains(flatMembers, name):
			err = part.fileRecords(name, group, value)
		case slices.Contains(sharedMembers, name) && (name != "formula" || part.array != "models"): // each group has its own best
			part.shared = appendMember(part.shared, ",\n  ", name, value)
		default:
			part.own = appendMember(part.own, ", ", name, value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// fileRecords keeps the objects of an array, with the group as the first member of each.
func (part *Part) fileRecords(name string, group, array []byte) error {
	var objects []json.RawMessage
	if err := json.Unmarshal(array, &objects); err != nil {
		return err
	}
	var records []byte
	for _, record := range objects {
		records = append(append(append(append(records, ",\n    {"...), group...), ", "...), record[1:]...)
	}
	if part.flat == nil {
		part.flat = map[string][]byte{}
	}
	part.flat[name] = records
	return nil
}

func appendMember(b []byte, separator, name string, value []byte) []byte {
	return append(append(appendQuoted(append(b, separator...), name), ": "...), value...)
}
