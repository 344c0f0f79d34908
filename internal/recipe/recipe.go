// Package recipe holds all that a user chose, and spells it as a command.
package recipe

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// StandardInput is the data argument that reads a pipe.
const StandardInput = "-"

// Recipe is everything that a user chose.
type Recipe struct {
	Source   string // a path, StandardInput or an example
	Table    table.Options
	Spec     dataset.Spec
	Settings Settings
	// Axis and Held choose a line through the inputs; see [dataset.Data.Slice].
	Axis, Held string
	// Log names the chart's log axes: x, y, xy or none. If it is empty, they are chosen to suit.
	Log string
}

// New returns the defaults for a source. An example brings its own.
func New(source string) (Recipe, error) {
	r := Recipe{Source: source, Settings: Settings{Repeat: 1, Level: DefaultLevel}}
	example, err := examples.Find(source)
	if example != nil {
		r.Source = examples.Prefix + example.Name
		r.Spec = dataset.Spec{Formula: example.Formula, Errors: example.Errors}
		r.Settings.Prior, r.Settings.Noise = example.Prior, example.Noise
	}
	return r, err
}

// ReadingSaved returns the recipe for a file that holds its edited rows, and is read with the given options.
func (r Recipe) ReadingSaved(path string, options table.Options) Recipe {
	r.Source, r.Table, r.Spec.Edits = path, options, dataset.Edits{}
	return r
}

// KeepingTo drops the time, the axis and the held values if they name inputs that a model lacks.
func (r Recipe) KeepingTo(m *formula.Model) Recipe {
	var inputs []string
	for _, v := range m.Variables() {
		if v.Input {
			inputs = append(inputs, v.Name)
		}
	}
	lacks := func(name string) bool {
		_, err := text.Find("input", name, inputs)
		return err != nil
	}
	if lacks(r.Spec.Time) {
		r.Spec.Time = ""
	}
	if lacks(r.Axis) {
		r.Axis = ""
	}
	if slices.ContainsFunc(dataset.SplitAssignments(r.Held), func(a dataset.Assignment) bool { return lacks(a.Name) }) {
		r.Held = ""
	}
	return r
}

// OpenSource opens a data argument. The caller closes it.
func OpenSource(argument string, stdin io.Reader) (*source.Source, error) {
	example, err := examples.Find(argument)
	switch {
	case err != nil:
		return nil, err
	case example != nil:
		return source.Bytes(argument, []byte(example.CSV())), nil
	case argument == StandardInput:
		return source.Pipe("standard input", stdin), nil
	default:
		return source.File(argument)
	}
}

// Command returns the shell command that reproduces the recipe with a
// subcommand, or with "" in the dashboard. Extra arguments go last.
func (r Recipe) Command(subcommand string, extra ...string) Command {
	defaults, _ := New(r.Source) // an unknown example has no defaults to leave out
	source := r.Source
	if source != StandardInput && strings.HasPrefix(source, "-") {
		source = "./" + source
	}
	args := append(strings.Fields("credible "+subcommand), source)
	if formula := r.Spec.Formula; strings.HasPrefix(formula, "-") {
		args = append(args, " "+formula)
	} else if formula != "" {
		args = append(args, formula)
	}
	var switches []string
	for _, o := range Options {
		for _, value := range o.Spell(&r) {
			switch {
			case slices.Contains(o.Spell(&defaults), value):
			case o.Placeholder == "":
				switches = append(switches, "--"+o.Name)
			default:
				args = append(args, "--"+o.Name, value)
			}
		}
	}
	return slices.Concat(args, switches, extra)
}

// Command is the words of a command line.
type Command []string

// String quotes the words for a shell.
func (c Command) String() string { return c.Spell(false) }

// Spell quotes the words for a shell, in ASCII if asked.
func (c Command) Spell(ascii bool) string {
	words := make([]string, len(c))
	for i, word := range c {
		// Only a NUL cannot be quoted, and no argument can hold one.
		words[i], _ = syntax.Quote(strings.ReplaceAll(word, "\x00", ""), syntax.LangBash)
		if ascii && text.Escape(word) != word {
			words[i] = "$'" + escapeBytes(word) + "'"
		}
	}
	return strings.Join(words, " ")
}

func escapeBytes(word string) string {
	var b strings.Builder
	for _, c := range []byte(word) {
		if c < ' ' || c > '~' || c == '\'' || c == '\\' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}
