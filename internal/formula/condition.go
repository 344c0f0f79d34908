package formula

// Condition is an expression that is true of some rows, matched to columns. All its dates count in days from one origin.
type Condition struct {
	text      string
	variables []Variable
	root      *expr
}

// NewCondition reads a condition such as `site == "north" & x > 3`. Its error is an [*Error].
func NewCondition(text string, columns []Column) (c *Condition, err error) {
	if len(text) > maxLength {
		return nil, &Error{Message: "the condition is longer than 20,000 bytes"}
	}
	defer catch(text, &err)
	b := newBinder(columns)
	b.choosing = true
	p := parser{tokens: joinNames(text, b.names)}
	typed := p.expression()
	if p.peek().kind != endToken {
		p.unexpected("expected & or | between comparisons")
	}
	root := b.statement(typed)
	if !root.isLogical() {
		typed.fail("this is a number, but a condition must be true or false, as in x > 3")
	}
	root.checkCalendar()
	return &Condition{text, b.variables, root}, nil
}

// Variables returns the columns that the condition reads.
func (c *Condition) Variables() []Variable { return c.variables }

// CheckLevels reports a level that the condition names and that is not among those of its variable. Its error is an [*Error].
func (c *Condition) CheckLevels(levels [][]string) (err error) {
	defer catch(c.text, &err)
	c.root.checkLevels(levels)
	return nil
}

// Names reports whether the condition compares anything with a level.
func (c *Condition) Names(level string) bool { return c.root.has(namesLevel(level)) }

// Tester applies a condition to batches of rows. Each goroutine needs its own.
type Tester struct {
	root      *expr
	evaluator *Evaluator
}

// NewTester returns a tester for c.
func (c *Condition) NewTester() *Tester {
	design := &Design{Model: &Model{variables: c.variables}, epochs: make([]float64, len(c.variables))}
	return &Tester{c.root, design.NewEvaluator()}
}

// Test returns 1 for each row of which the condition is true, 0 if it is false, and NaN if a missing value leaves that open.
// Values and levels are by variable. The result lasts until the next call.
func (t *Tester) Test(values [][]float64, levels [][]string, rows int) []float64 {
	e := t.evaluator
	e.start(values, rows)
	return t.root.settled(levels, e.design.epochs).evaluate(e.variable, e.allocate)
}
