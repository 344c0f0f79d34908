package source

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/credible/credible/internal/text"
)

// ErrNoRows means that a source is empty or has only a header.
// A later snapshot of a live pipe may have rows.
var ErrNoRows = errors.New("no data rows")

// Error is a fault in the input. Line and Column are zero where they do not apply.
type Error struct {
	File    string
	Line    int
	Column  string
	Message string
	// NeedsFlag marks a cell that is sound but has two meanings, which is no fault of its line.
	NeedsFlag bool
	// Record marks a Line that counts the records of JSON or Parquet.
	Record bool

	cause error
}

func (e *Error) Error() string {
	var b strings.Builder
	b.WriteString(e.File)
	line, column := Locate(e.Line)
	if line > 0 && e.Record {
		fmt.Fprintf(&b, ", record %d", line)
	} else if line > 0 {
		fmt.Fprintf(&b, ", line %d", line)
	}
	if e.Column != "" {
		fmt.Fprintf(&b, `, column "%s"`, e.Column)
	} else if column > 0 {
		fmt.Fprintf(&b, ", column %d", column)
	}
	return text.Sanitize(b.String() + ": " + e.Message)
}

// OfOneLine reports whether leaving out the line would put the fault right.
func (e *Error) OfOneLine() bool { return e.Line > 0 && !e.NeedsFlag }

// Unwrap returns the underlying error, if there is one.
func (e *Error) Unwrap() error { return e.cause }

// Errorf describes a fault at a line, or in the whole input if line is 0. [InFile] adds the file.
func Errorf(line int, format string, args ...any) *Error {
	return &Error{Line: line, Message: fmt.Sprintf(format, args...)}
}

// NoRows returns an error that matches [ErrNoRows].
func NoRows(message string) *Error { return &Error{Message: message, cause: ErrNoRows} }

// InFile returns err as an *Error that names the file, or nil if err is nil.
func InFile(name string, err error) error {
	if err == nil {
		return nil
	}
	named := Error{Message: err.Error(), cause: err}
	if fault, ok := errors.AsType[*Error](err); ok {
		named = *fault
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Path == name {
		named.Message = failed.Err.Error()
	}
	named.File = name
	return &named
}
