package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/text"
)

// Format is a way of writing answers.
type Format string

// The formats.
const (
	Table Format = "table"
	JSON  Format = "json"
	CSV   Format = "csv"
)

// Printer writes one answer. After a write fails it writes no more.
type Printer struct {
	Format Format
	ASCII  bool
	// Terminal puts the answer of a table first, and its assumptions last.
	Terminal bool
	// Out takes the answer. Aside takes notes, and the prose that CSV has no place for.
	Out, Aside io.Writer

	err     error
	started bool             // whether a batch has been written
	widths  []int            // of the columns of a table so far
	footing *analysis.Result // whose assumptions are still to be stated
	part    *Part            // takes the answer in place of Out and Aside, unless it is nil
}

func (p *Printer) write(b []byte) {
	if p.ASCII && bytes.ContainsFunc(b, func(r rune) bool { return r > '~' }) {
		b = []byte(text.Escape(string(b)))
	}
	if p.err == nil {
		_, p.err = p.Out.Write(b)
	}
}

func (p *Printer) spell(s string) string {
	if p.ASCII {
		return text.ASCII(text.Sanitize(s))
	}
	return text.Sanitize(s)
}

// say writes a line of prose: with a table, aside from CSV, and not at all with JSON.
func (p *Printer) say(format string, args ...any) {
	if p.part != nil {
		return
	}
	line := p.spell(fmt.Sprintf(format, args...)) + "\n"
	switch {
	case p.Format == Table:
		p.write([]byte(line))
	case p.Format == CSV && format != "":
		_, _ = io.WriteString(p.Aside, line) // the answer does not depend on it
	}
}

// Notes writes each note once, aside, whatever the format.
func (p *Printer) Notes(notes []diagnose.Note) {
	given := map[string]bool{}
	for _, n := range notes {
		line := fmt.Sprintf("note (%s): %s\n", n.Code, p.spell(n.Message()))
		if !given[line] {
			_, _ = io.WriteString(p.Aside, line) // the answer does not depend on it
		}
		given[line] = true
	}
}

// object writes a value as indented JSON. If a streamed array came first, it joins that object.
func (p *Printer) object(v any) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil && p.err == nil {
		p.err = err
	}
	if p.started {
		p.write([]byte("\n  ],"))
		b.Next(1)
	}
	p.write([]byte(text.SanitizeJSON(b.String())))
}
