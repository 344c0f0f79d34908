package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Spec says what to read from a table.
type Spec struct {
	Formula string // "" for the obvious one
	Errors  string // the column of each row's error, if there is one
	Edits   Edits
	// Required holds more columns that a row must have a value in.
	Required []formula.Variable
}

// Equal reports whether two specs read the same rows in the same way.
func (s Spec) Equal(other Spec) bool {
	return s.Formula == other.Formula && s.Errors == other.Errors && s.Edits.Equal(other.Edits) && slices.Equal(s.Required, other.Required)
}

// Reading says how a load goes about its work. It does not affect the result.
type Reading struct {
	// Once promises that the table is not read again, so a pipe need not be kept.
	Once     bool
	Progress func(done, total int64)
}

// ErrNoRows is wrapped by the error for a table that leaves no row to fit.
var ErrNoRows = source.ErrNoRows

// loader holds what every pass shares.
type loader struct {
	table   *table.Table
	spec    Spec
	reading Reading
	model   *formula.Model
	// fields are the model's variables, then the column of errors if there is
	// one, and then any other required columns.
	fields []formula.Variable
}

// OneLine returns a formula as it is parsed and shown: on one line, and with
// control characters replaced as they are in the names of columns.
func OneLine(typed string) string {
	return text.Sanitize(strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(strings.TrimSpace(typed)))
}

// Bind matches a formula, or the obvious one for "", to a table's columns.
func Bind(t *table.Table, s Spec) (*formula.Model, error) {
	columns := Columns(t, s.Errors)
	var err error
	if s.Formula == "" {
		if s.Formula, err = defaultFormula(t, columns); err != nil {
			return nil, err
		}
	}
	var model *formula.Model
	parsed, err := formula.Parse(OneLine(s.Formula))
	if err == nil {
		model, err = parsed.Bind(columns)
	}
	if fault := new(formula.Error); errors.As(err, &fault) {
		for _, c := range columns { // a fault inside a column's name means that the name needs quoting
			at, quoted := strings.Index(fault.Formula, c.Name), formula.Quote(c.Name)
			if at >= 0 && at <= fault.From && fault.From < at+len(c.Name) && !strings.Contains(fault.Formula, quoted) {
				fault.From, fault.To, fault.Message = at, at+len(c.Name), "put backticks around this name: "+quoted
			}
		}
	}
	return model, err
}

// Load reads a table. Memory does not grow with the number of rows, and the
// result does not depend on the number of cores.
func Load(ctx context.Context, t *table.Table, s Spec, r Reading) (*Data, error) {
	l, err := newLoader(t, s, r)
	if err != nil {
		return nil, err
	}
	p := l.newPass(nil, math.MaxUint64)
	for {
		if err := p.run(ctx); err != nil {
			return nil, err
		}
		data, err := p.describe()
		if err != nil {
			return nil, err
		}
		if p.complete && (!data.Sampled() || data.Design == p.design) {
			return data, l.finish(data, p)
		}
		p = l.newPass(data.Design, p.sample.threshold.Load())
	}
}

func newLoader(t *table.Table, s Spec, r Reading) (*loader, error) {
	var extras []formula.Variable
	if s.Errors != "" {
		columns := Columns(t, s.Errors)
		at, err := text.Find("column", s.Errors, columnNames(columns))
		if err != nil {
			return nil, fmt.Errorf("%s: --errors: %w", t.Name(), err)
		}
		s.Errors = columns[at].Name
		if columns[at].Kind != formula.Number {
			const message = "errors must be numbers; name another column with --errors"
			return nil, &source.Error{File: t.Name(), Column: s.Errors, Message: message}
		}
		extras = append(extras, formula.Variable{Column: at, Name: s.Errors})
	}
	model, err := Bind(t, s)
	if err != nil {
		return nil, err
	}
	s.Formula = model.Text()
	l := &loader{t, s, r, model, slices.Concat(model.Variables(), extras)}
	for _, v := range s.Required {
		if !slices.ContainsFunc(l.fields, func(f formula.Variable) bool { return f.Column == v.Column }) {
			l.fields = append(l.fields, v)
		}
	}
	return l, nil
}

// finish evaluates the design at the rows that were kept, and builds the solver.
func (l *loader) finish(d *Data, p *pass) error {
	for i, r := range l.spec.Edits.Excluded {
		if _, matched := slices.BinarySearch(p.matched, i); !matched && r.first < firstAdded {
			const message = "there is no row here to exclude; lines count from the top of the file, header included"
			return &source.Error{File: d.Name, Line: r.first, Message: message}
		}
	}
	evaluator := d.Design.NewEvaluator()
	points := pointsOf(d.Rows)
	design, designFault := DesignRows(evaluator, points)
	y, fault := evaluator.Response(transpose(points), len(points))
	if fault == nil || (designFault != nil && designFault.Row < fault.Row) {
		fault = designFault
	}
	if fault != nil {
		return l.rowError(d.Rows[fault.Row].Line, fault)
	}
	for i := range d.Rows {
		d.Rows[i].Design, d.Rows[i].Y = design[i], y[i]
	}
	if len(d.Excluded) > 0 {
		y, _ = evaluator.Response(transpose(pointsOf(d.Excluded)), len(d.Excluded)) // a bad value may be why it was excluded
		for i := range d.Excluded {
			d.Excluded[i].Y = y[i]
		}
	}

	var sums *regression.Sums
	var err error
	if d.Sampled() {
		sums = p.sums.total
	} else {
		sums, err = Sum(d.Rows, len(d.Weights))
	}
	if err == nil {
		d.Solver, err = regression.NewSolver(sums, d.Design.Shears())
	}
	return NameColumn(err, d.Design)
}

func pointsOf(rows []Row) []Point {
	points := make([]Point, len(rows))
	for i, r := range rows {
		points[i] = r.Point
	}
	return points
}

func (l *loader) rowError(line int, fault *formula.RowError) error {
	if line >= firstAdded {
		return fault
	}
	message := fmt.Sprintf("%v; change the formula, or leave the row out with --exclude %d", fault, line)
	return &source.Error{File: l.table.Name(), Line: line, Message: message}
}

// NameColumn rewrites an error about a numbered column to use its name.
func NameColumn(err error, design *formula.Design) error {
	var fault *regression.ColumnError
	if !errors.As(err, &fault) {
		return err
	}
	return fmt.Errorf("%s %w", append(design.Weights(), design.Response())[fault.Column], fault.Err)
}
