package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
)

// GroupFailed is the code of a note on a group that has no answer.
const GroupFailed diagnose.Code = "group-failed"

// Groups writes the parts of an answer as one. Records stream, unless they are ranked or must line up in a table.
type Groups struct {
	printer *Printer
	data    *dataset.Groups
	first   *Part         // of those answered
	begun   atomic.Bool   // whether later parts need no preface or header
	out     *bufio.Writer // the printer's Out

	runs      []run
	heading   []tableCell
	summaries [][]field
	entries   []byte            // of the JSON array of groups
	flat      map[string][]byte // the other arrays
	remarks   []*remark
}

// run is some records of a batch that rank together.
type run struct {
	rank    float64
	encoded []byte
	rows    [][]tableCell
}

// remark is the notes of one code, of which only the first few are spelled out.
type remark struct {
	code   diagnose.Code
	notes  []diagnose.Note
	others []string // the groups that have such a note too
}

// Groups starts the answer for some groups.
func (p *Printer) Groups(data *dataset.Groups) *Groups {
	buffered, out := *p, bufio.NewWriterSize(p.Out, 1<<16)
	buffered.Out = out
	return &Groups{printer: &buffered, out: out, data: data, flat: map[string][]byte{}}
}

// Answered reports whether any part has had an answer.
func (g *Groups) Answered() bool { return g.first != nil }

// Add takes the next parts.
func (g *Groups) Add(parts []*Part) error {
	for _, part := range parts {
		if err := g.add(part); err != nil {
			return err
		}
	}
	g.begun.Store(g.printer.started || g.runs != nil || (g.Answered() && g.printer.Format == JSON))
	return g.out.Flush()
}

func (g *Groups) add(part *Part) error {
	p := g.printer
	if part.Err != nil {
		g.remark(part.Name, diagnose.Note{Code: GroupFailed, Finding: "No answer: " + part.Err.Error() + "."})
		part.own = appendQuoted([]byte(`, "error": `), part.Err.Error())
	}
	if p.Format == JSON {
		g.entries = append(append(appendQuoted(append(g.entries, ",\n    {\"group\": "...), part.Name), part.own...), '}')
	}
	if part.Err != nil {
		return nil
	}
	if g.first == nil {
		g.first = part
		g.preface()
	}
	for _, n := range part.notes {
		g.remark(part.Name, n)
	}
	for name, records := range part.flat {
		g.flat[name] = append(g.flat[name], records...)
	}
	if p.Format == Table && part.summary != nil {
		g.summaries = append(g.summaries, append([]field{label(g.data.Spec.By, part.Name)}, part.summary...))
	}
	for _, b := range part.batches {
		if p.Format == Table || b.marks != nil {
			g.hold(b)
		} else if err := p.stream(part.array, b); err != nil {
			return err
		}
	}
	return p.err
}

func (g *Groups) preface() {
	p, spec := g.printer, g.data.Spec
	if g.first.array != "models" {
		p.say("model  %s", spec.Formula)
	}
	p.say("data   %s: %s in %s by %s", dataName(g.data.Table()), text.Count(g.data.Rows(), "row"),
		text.Count(len(g.data.Names), "group"), spec.By)
	if filter := spec.Filter.String(); filter != "" {
		p.say("filter %s: %s filtered out", filter, text.Count(g.data.Filtered(), "row"))
	}
	if g.data.HasDate() {
		p.say("dates  day 0 is each group's first; slopes are per day")
	}
	for _, line := range g.first.preface {
		p.say("%s", line)
	}
	p.say("")
}

// hold keeps a batch's records until all are known.
func (g *Groups) hold(b Batch) {
	if len(b.rows) > 0 {
		g.mergeHeading(b.rows[0])
	}
	from := mark{rows: min(1, len(b.rows))}
	for _, to := range append(b.marks, mark{0, len(b.encoded), len(b.rows)}) {
		if to.encoded > from.encoded || to.rows > from.rows {
			g.runs = append(g.runs, run{to.rank, b.encoded[from.encoded:to.encoded], b.rows[from.rows:to.rows]})
			from = to
		}
	}
}

// mergeHeading names a column for all that the groups put in it, such as a mean or a median.
func (g *Groups) mergeHeading(heading []tableCell) {
	for j, c := range heading {
		switch {
		case j == len(g.heading):
			g.heading = append(g.heading, c)
		case j == 0:
		case !strings.Contains(g.heading[j].text, c.text):
			g.heading[j] = g.printer.tableRow([]field{word(strings.TrimPrefix(g.heading[j].text+"/"+c.text, "/"), "")}, true)[0]
		}
	}
}

func (g *Groups) remark(group string, n diagnose.Note) {
	const spelled = 3
	at := slices.IndexFunc(g.remarks, func(r *remark) bool { return r.code == n.Code })
	if at < 0 {
		at = len(g.remarks)
		if n.Code == GroupFailed {
			at = 0
		}
		g.remarks = slices.Insert(g.remarks, at, &remark{code: n.Code})
	}
	switch r := g.remarks[at]; {
	case len(r.notes) < spelled:
		n.Finding = fmt.Sprintf("%s %s: %s", g.data.Spec.By, group, n.Finding)
		if len(r.notes) > 0 && n.Remedy == r.notes[0].Remedy {
			n.Remedy = ""
		}
		r.notes = append(r.notes, n)
	case len(r.others) == 0 || r.others[len(r.others)-1] != group:
		r.others = append(r.others, group)
	}
}

// Conclude ends an answer that has at least one answered part, with notes on the file as a whole.
func (g *Groups) Conclude(command recipe.Command, notes []diagnose.Note) error {
	p := g.printer
	g.writeHeld()
	if g.summaries != nil {
		p.say("")
		g.writeSummaries()
	}
	for _, r := range g.remarks {
		notes = append(notes, r.notes...)
		if r.others != nil {
			finding := fmt.Sprintf("Likewise in %s: %s.", text.Count(len(r.others), "more group"), text.List(r.others, 8))
			const remedy = "See one with --group NAME, or all with --format json."
			notes = append(notes, diagnose.Note{Code: r.code, Finding: finding, Remedy: remedy})
		}
	}
	if p.Format == JSON {
		g.writeJSON(command, notes)
	}
	err := cmp.Or(p.err, g.out.Flush())
	p.Notes(notes)
	return err
}

func (g *Groups) writeHeld() {
	if g.runs == nil {
		return
	}
	slices.SortStableFunc(g.runs, func(a, b run) int { return cmp.Compare(a.rank, b.rank) })
	all := Batch{header: g.first.batches[0].header}
	if g.printer.Format == Table {
		g.heading[0] = g.printer.tableRow([]field{label(g.data.Spec.By, "")}, true)[0]
		all.rows = append(all.rows, g.heading)
	}
	for _, r := range g.runs {
		all.encoded, all.rows = append(all.encoded, r.encoded...), append(all.rows, r.rows...)
	}
	_ = g.printer.stream(g.first.array, all) // Conclude returns the error
}

func (g *Groups) writeSummaries() {
	p := g.printer
	widest := slices.MaxFunc(g.summaries, func(a, b []field) int { return len(a) - len(b) })
	rows := [][]tableCell{p.tableRow(widest, true)}
	for _, cells := range g.summaries {
		rows = append(rows, p.tableRow(cells, false))
	}
	p.widths = nil
	p.table(rows)
}

func (g *Groups) writeJSON(command recipe.Command, notes []diagnose.Note) {
	p, separator := g.printer, "{\n  "
	if p.started {
		separator = "\n  ],\n  "
	}
	array := func(name string, records []byte) {
		p.write(appendMember(nil, separator, name, "["))
		p.write(records[min(1, len(records)):]) // no comma comes before the first record
		p.write([]byte("\n  ]"))
		separator = ",\n  "
	}
	for _, name := range flatMembers {
		if records, found := g.flat[name]; found {
			array(name, records)
		}
	}
	array("groups", g.entries)
	p.write(appendMember(g.first.shared, separator, "command", appendQuoted(nil, command.String())))
	var remarks Batch
	for _, n := range notes {
		p.add(&remarks, []field{word("code", string(n.Code)), word("message", n.Message())})
	}
	array("notes", remarks.encoded)
	p.write([]byte("\n}\n"))
}
