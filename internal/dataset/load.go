package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Spec says what to read from a table.
type Spec struct {
	Formula string // "" for the obvious one
	Errors  string // the column or expression that gives each row's error, if there is one
	Time    string // the input that is the time, if the user named one
	By      string // the column that names each row's group, if there is one
	Group   string // the group that [Load] returns; "" for the first
	Whole   bool   // whether a table is split only if By says so
	Filter  Filter
	Edits   Edits
	// Required holds more columns that a row must have a value in.
	Required []formula.Variable
}

// Equal reports whether two specs read the same rows in the same way.
func (s Spec) Equal(other Spec) bool {
	return s.Formula == other.Formula && s.Errors == other.Errors && s.Time == other.Time &&
		s.By == other.By && s.Group == other.Group && s.Whole == other.Whole && s.Filter == other.Filter &&
		s.Edits.Equal(other.Edits) && slices.Equal(s.Required, other.Required)
}

// Reading says how a load goes about its work. It does not affect any answer.
type Reading struct {
	// Once promises that the table is not read again, so a pipe need not be kept.
	Once bool
	// Noise says whether sampled data are read again for their strata.
	Noise NoiseWanted
	// NothingHeld promises that no input is held at its typical value, which spares a big table the search for medians.
	NothingHeld bool
	Progress    func(done, total int64)
	// Splits, unless nil, serves a spec that names its column of groups and one of their Names.
	Splits *Splits
}

// ErrNoRows is wrapped by the error for a table that leaves no row to fit.
var ErrNoRows = source.ErrNoRows

// loader holds what every pass shares.
type loader struct {
	table   *table.Table
	spec    Spec
	reading Reading
	model   *formula.Model
	errors  *Errors
	// fields are the model's variables, then those that only the errors
	// use, and then any other required columns.
	fields []formula.Variable
	choice *choice // nil without a filter
	memory *arena
	group  *group // unless nil, its rows are read in place of the table's
}

func (l *loader) isRowNumber(v formula.Variable) bool { return v.Column == l.table.Width() }

// OneLine returns a formula as it is parsed and shown: on one line, and with
// control characters replaced as they are in the names of columns.
func OneLine(typed string) string {
	return text.Sanitize(strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(strings.TrimSpace(typed)))
}

// Bind matches a formula, or the obvious one for "", to a table's columns.
func Bind(t *table.Table, s Spec) (*formula.Model, error) {
	return bind(t, s, Columns(t, s.Errors))
}

// WithLateColumns returns the table with the kinds of the columns that start beyond its head, if they could matter to s.
func WithLateColumns(ctx context.Context, t *table.Table, s Spec) (*table.Table, error) {
	if !t.MayStartLate() {
		return t, nil
	}
	columns, late := Columns(t, s.Errors), map[int]bool{}
	lateErrors := false
	for i, c := range t.Columns() {
		if c.Kind == table.Empty {
			late[i], columns[i].Reserved = true, false
			lateErrors = lateErrors || strings.Contains(strings.ToLower(s.Errors), strings.ToLower(c.Name)) ||
				strings.EqualFold(c.Name, s.By) || s.Filter.mayRead(c.Name)
		}
	}
	model, err := bind(t, s, columns)
	isLate := func(v formula.Variable) bool { return late[v.Column] }
	if err == nil && !lateErrors && !slices.ContainsFunc(slices.Concat(model.Variables(), s.Required), isLate) {
		return t, nil
	}
	return t.WithLateColumns(ctx)
}

func bind(t *table.Table, s Spec, columns []formula.Column) (*formula.Model, error) {
	for i, c := range columns {
		columns[i].Reserved = c.Reserved || strings.EqualFold(c.Name, s.By)
	}
	var err error
	if s.Formula == "" {
		freeInput(t, columns, s.Errors)
		if s.Formula, err = defaultFormula(t, columns); err != nil {
			return nil, err
		}
	}
	var model *formula.Model
	parsed, err := formula.Parse(OneLine(s.Formula))
	if err == nil {
		model, err = parsed.Bind(columns)
	}
	return model, suggestBackticks(err, columns)
}

// suggestBackticks rewrites a fault that lies inside a column's name.
func suggestBackticks(err error, columns []formula.Column) error {
	if fault := new(formula.Error); errors.As(err, &fault) {
		for _, c := range columns {
			at, quoted := strings.Index(fault.Formula, c.Name), formula.Quote(c.Name)
			within := at >= 0 && at <= fault.From && fault.From < at+len(c.Name)
			if within && quoted != c.Name && !strings.Contains(fault.Formula+fault.Message, quoted) {
				fault.From, fault.To, fault.Message = at, at+len(c.Name), "put backticks around this name: "+quoted
			}
		}
	}
	return err
}

// Load reads a table, or one group of it if [Split] finds groups. Memory does not grow
// with the number of rows, and the result does not depend on the number of cores.
func Load(ctx context.Context, t *table.Table, s Spec, r Reading) (*Data, error) {
	t, err := WithLateColumns(ctx, t, s)
	if err != nil {
		return nil, err
	}
	if r.Splits != nil {
		return r.Splits.load(ctx, t, s, r)
	}
	groups, err := Split(ctx, t, s, r)
	if err != nil {
		return nil, err
	}
	if groups != nil {
		defer func() { _ = groups.Close() }() // its file is only scratch
		return groups.LoadChosen(ctx)
	}
	l, err := newLoader(t, s, r)
	if err != nil {
		return nil, err
	}
	if err := l.choose(ctx); err != nil {
		return nil, err
	}
	return l.load(ctx)
}

func (l *loader) load(ctx context.Context) (*Data, error) {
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
			if err := l.finish(data, p); err != nil {
				return nil, err
			}
			if err := l.findStrata(ctx, data, p); err != nil {
				return nil, err
			}
			return data, l.findMedians(ctx, data)
		}
		if l.model.HasSpline() {
			if data.Design, err = l.placeKnots(ctx, data); err != nil {
				return nil, err
			}
		}
		p = l.newPass(data, p.sample.threshold.Load())
	}
}

func newLoader(t *table.Table, s Spec, r Reading) (*loader, error) {
	model, err := Bind(t, s)
	if err != nil {
		return nil, err
	}
	s.Formula = model.Text()
	l := &loader{table: t, spec: s, reading: r, model: model, fields: slices.Clone(model.Variables()), memory: new(arena)}
	if err := l.addErrors(); err != nil {
		return nil, err
	}
	for _, v := range s.Required {
		if !slices.ContainsFunc(l.fields, func(f formula.Variable) bool { return f.Column == v.Column }) {
			l.fields = append(l.fields, v)
		}
	}
	return l, nil
}

// checkExcluded reports the first range of excluded lines that is not among those that matched a row.
func (l *loader) checkExcluded(matched []int) error {
	slices.Sort(matched) // whole lines and single cells match in turn
	for i, r := range l.spec.Edits.Excluded {
		if _, found := slices.BinarySearch(matched, i); !found && r.first < firstAdded {
			const message = "there is no row here to exclude; lines count from the top of the file, header included"
			return &source.Error{File: l.table.Name(), Line: r.first, Message: message}
		}
	}
	return nil
}

// finish evaluates the design at the rows that were kept, and builds the solver.
func (l *loader) finish(d *Data, p *pass) error {
	if l.group == nil { // otherwise the split has checked every group's lines
		if err := cmp.Or(l.checkExcluded(p.matched), d.checkLevels()); err != nil {
			return err
		}
	}
	d.Errors = l.errors
	if d.Sampled() {
		d.Timeline = p.history.result(d.Timeline)
	}
	evaluator := d.Design.NewEvaluator()
	if d.Sampled() {
		d.Suspects = p.suspects.rowsOutside(d.Rows)
	}
	if err := cmp.Or(l.evaluateMany(evaluator, d), l.evaluateRows(evaluator, d.Suspects)); err != nil {
		return err
	}
	if len(d.Excluded) > 0 {
		y, _ := evaluator.Response(ByVariable(d.Excluded), len(d.Excluded)) // a bad value may be why it was excluded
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
	if err == nil && d.Sampled() {
		d.showWildest()
	}
	return NameColumn(err, d.Design)
}

// evaluateMany is evaluateRows for the data's own, on all cores if they are many and wide.
func (l *loader) evaluateMany(evaluator *formula.Evaluator, d *Data) error {
	const stretch = 1024
	if len(d.Rows) <= 2*stretch || len(d.Weights) < 16 {
		return l.evaluateRows(evaluator, d.Rows)
	}
	if d.Sampled() && len(d.Weights) > 64 {
		runtime.GC() // so that the designs take the place of the pass's buffers, which lowers the peak by a fifth
	}
	parts := slices.Collect(slices.Chunk(d.Rows, stretch))
	faults := make([]error, len(parts))
	err := parallel.Each(context.Background(), len(parts), 1, func(i int) error {
		own := *l
		own.memory = new(arena) // a group's is for one goroutine
		faults[i] = own.evaluateRows(d.Design.NewEvaluator(), parts[i])
		return nil
	})
	return cmp.Or(err, cmp.Or(faults...))
}

// evaluateRows fills in the Design and Y of some rows.
func (l *loader) evaluateRows(evaluator *formula.Evaluator, rows []Row) error {
	var design []float64
	for part := range slices.Chunk(rows, cachedRows) {
		values := byVariable(part, l.memory)
		columns, designFault := evaluator.Columns(values, len(part))
		width := len(columns)
		if design == nil {
			design = l.memory.floats.take(width * len(rows))
		}
		for j, column := range columns {
			for i, x := range column {
				design[i*width+j] = x
			}
		}
		y, fault := evaluator.Response(values, len(part))
		if fault == nil || (designFault != nil && designFault.Row < fault.Row) {
			fault = designFault
		}
		if fault != nil {
			return l.rowError(part[fault.Row].Line, fault)
		}
		for i := range part {
			part[i].Design, design = design[:width:width], design[width:]
			part[i].Y = y[i]
		}
	}
	return nil
}

func (l *loader) rowError(line int, fault *formula.RowError) error {
	if line >= firstAdded {
		return fault
	}
	message := fmt.Sprintf("%v; change the formula, or leave the row out with --exclude %s", fault, LineName(line))
	return &source.Error{File: l.table.Name(), Line: line, Message: message}
}

// NameColumn rewrites an error about a numbered column to use its name.
func NameColumn(err error, design *formula.Design) error {
	fault, found := errors.AsType[*regression.ColumnError](err)
	if !found {
		return err
	}
	return fmt.Errorf("%s %w", append(design.Weights(), design.Response())[fault.Column], fault.Err)
}
