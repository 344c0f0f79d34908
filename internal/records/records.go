// Package records rewrites JSON as rows of comma-separated text: an array of objects, alone or under
// a key; JSON lines; or the reply to a Prometheus query.
//
// The text has no header. Its line N is line N of JSON lines, and otherwise record N. A key that
// appears late adds a cell at the end, so earlier rows may be short.
package records

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// A Column is a key. That of a nested object follows its parent's and a dot.
type Column struct {
	Name             string
	Numbers, Strings bool // whether some value is a JSON number, and whether some is anything else but null
	Label            bool // of a Prometheus series, and so text even if it looks like a number
	Incidental       bool // a label other than the one that tells the series apart
}

// A Summary describes the rows that were written.
type Summary struct {
	Columns []Column
	ByLine  bool            // whether rows are numbered by line, and not by record
	Faults  []*source.Error // of JSON lines that could not be read, whose rows have no values
}

// An Input is JSON that can be read again.
type Input struct {
	Open       func() io.Reader
	Key        string // of the array to read, or "" if there should be only one
	MaxColumns int
	Partial    bool // more will follow, so a lone object may be the first of JSON lines
}

const (
	byteOrderMark = "\ufeff"
	space         = " \t\r\n"
	blockBytes    = 256 << 10
)

// Starts reports whether text starts as JSON records do.
func Starts(text []byte) bool {
	text = bytes.TrimLeft(text, byteOrderMark+space)
	if len(text) == 0 {
		return false
	}
	rest := bytes.TrimLeft(text[1:], space)
	if len(rest) == 0 {
		return text[0] == '{' || text[0] == '['
	}
	return text[0] == '{' && (rest[0] == '"' || rest[0] == '}') || text[0] == '[' && (rest[0] == '{' || rest[0] == ']')
}

func (in Input) reader() *bufio.Reader {
	r := bufio.NewReaderSize(in.Open(), blockBytes)
	if start, _ := r.Peek(len(byteOrderMark)); string(start) == byteOrderMark { // a failure recurs at the next read
		_, _ = r.Discard(len(start))
	}
	return r
}

// tolerant leaves repeated keys and invalid UTF-8 to be judged with the cells.
var tolerant = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// Write writes the rows. If the JSON ends too soon, the error matches [io.ErrUnexpectedEOF].
func Write(w io.Writer, in Input) (Summary, error) {
	r := in.reader()
	start, _ := r.Peek(blockBytes) // a failure recurs at the next read
	start = bytes.TrimLeft(start, space)
	first, rest, _ := bytes.Cut(start, []byte("\n"))
	switch {
	case bytes.HasPrefix(start, []byte("[")):
		return writeArray(w, newDecoder(r), in, nil)
	case len(bytes.Trim(rest, space)) > 0 && (jsontext.Value(first).IsValid(tolerant...) || isBrokenLine(first, rest)):
		return writeLines(w, r, in.MaxColumns)
	}
	o := outline{arrays: map[string][]string{}, texts: map[string]string{}}
	d := newDecoder(r)
	if err := o.survey(d, nil); err != nil {
		return Summary{}, explain(err, "")
	}
	_, err := d.ReadToken()
	alone := errors.Is(err, io.EOF)
	d = newDecoder(in.reader())
	keys := slices.Sorted(maps.Keys(o.arrays))
	switch {
	case !alone || in.Partial && len(keys) == 0 || !o.hasArray && o.texts["status"] != "error":
		f := newFlattener(in.MaxColumns)
		err := f.writeEach(w, d)
		return Summary{Columns: f.columns}, errors.Join(err, checkEnd(d, err))
	case o.texts["status"] == "error" && len(keys) == 0:
		return Summary{}, fmt.Errorf("this is a server's report of an error, not data: %s", o.texts["error"])
	case o.texts["data.resultType"] == "matrix" || o.texts["data.resultType"] == "vector":
		return writeSeries(w, in)
	case len(keys) == 0:
		return Summary{}, errors.New(`the JSON has no records; write them as an array of objects, like [{"x": 1, "y": 2}, …]`)
	case in.Key == "" && len(keys) == 1:
		return writeArray(w, d, in, o.arrays[keys[0]])
	case o.arrays[in.Key] == nil:
		return Summary{}, fmt.Errorf("say which array of the JSON holds the records with --sheet: %s", text.List(keys, 30))
	}
	return writeArray(w, d, in, o.arrays[in.Key])
}

// isBrokenLine reports whether JSON lines start with a faulty one. In a document, no object could follow it.
func isBrokenLine(first, rest []byte) bool {
	first = bytes.TrimRight(first, space)
	return bytes.HasPrefix(rest, []byte(`{"`)) && strings.IndexByte("[,:", first[len(first)-1]) < 0
}

// An outline is what a document holds outside its arrays.
type outline struct {
	arrays   map[string][]string // the paths to arrays of objects, by their dotted names
	texts    map[string]string   // the strings that mark a Prometheus reply
	hasArray bool
}

func (o *outline) survey(d *decoder, path []string) error {
	name := strings.Join(path, ".")
	token, err := d.ReadToken()
	if err != nil {
		return err
	}
	switch token.Kind() {
	case '{':
		for err == nil && d.PeekKind() != '}' {
			if token, err = d.ReadToken(); err == nil {
				err = o.survey(d, append(path, token.String()))
			}
		}
	case '[':
		o.hasArray = true
		if d.PeekKind() == '{' {
			o.arrays[name] = slices.Clone(path)
		}
		item := d.skipWhole
		if name == "data.result" {
			item = d.skipSeries
		}
		err = d.eachItem(itemReader{closer: '}', decode: item})
	default:
		if name == "status" || name == "error" || name == "data.resultType" {
			o.texts[name] = token.String()
		}
		return nil
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

// enter reads up to the first item of the array at a path.
func enter(d *decoder, path []string) error {
	_, err := d.ReadToken()
	for err == nil && len(path) > 0 {
		var key jsontext.Token
		if key, err = d.ReadToken(); err != nil {
			break
		}
		if key.String() == path[0] {
			return enter(d, path[1:])
		}
		err = d.SkipValue()
	}
	return explain(err, "")
}

func writeArray(w io.Writer, d *decoder, in Input, path []string) (Summary, error) {
	f := newFlattener(in.MaxColumns)
	for {
		if err := enter(d, path); err != nil {
			return Summary{}, err
		}
		if err := f.writeEach(w, d); err != nil {
			return Summary{}, err
		}
		if _, err := d.ReadToken(); err != nil {
			return Summary{}, explain(err, fmt.Sprintf("after record %d, ", f.rows))
		}
		if path != nil {
			return Summary{Columns: f.columns}, nil
		}
		if d.PeekKind() != '[' { // pages of a reply may follow one another
			return Summary{Columns: f.columns}, checkEnd(d, nil)
		}
	}
}

// checkEnd refuses anything after the records, unless there was an earlier error.
func checkEnd(d *decoder, earlier error) error {
	_, err := d.ReadToken()
	switch {
	case earlier != nil || errors.Is(err, io.EOF):
		return nil
	case err == nil:
		return errors.New("more JSON follows the array of records; remove it")
	}
	return explain(err, "after the last record, ")
}

// explain words an error of syntax, after a phrase that says where it is. Other errors pass through.
func explain(err error, where string) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err
	}
	if key := syntax.JSONPointer.LastToken(); strings.Trim(key, "0123456789") != "" {
		where += fmt.Sprintf("at the field %q, ", key)
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%sthe JSON is cut short (%w); complete or remove it", where, io.ErrUnexpectedEOF)
	}
	return fmt.Errorf("%sthe JSON is not valid: %w; correct it, and write a missing value as null", where, syntax.Err)
}
