package formula

import "github.com/credible/credible/internal/text"

// Calculation is arithmetic on columns of numbers, such as sqrt(conc), outside any formula.
type Calculation struct {
	variables []Variable
	root      *expr
}

// NewCalculation reads a calculation. A column's name, however odd, means that column. Its error is an [*Error].
func NewCalculation(typed string, columns []Column) (c *Calculation, err error) {
	if len(typed) > maxLength {
		return nil, &Error{Message: "the expression is longer than 20,000 bytes"}
	}
	defer catch(typed, &err)
	b := newBinder(columns)
	root := &expr{span: span{0, len(typed)}, kind: reference, name: typed}
	if _, unknown := text.Find("column", typed, b.names); unknown != nil {
		p := parser{tokens: joinNames(typed, b.names)}
		root = p.expression()
		if p.peek().kind != endToken {
			p.unexpected("expected an operator, as in 0.02*conc + 0.1")
		}
	}
	root = b.arithmetic(root)
	root.checkCalendar()
	for _, v := range b.variables {
		if v.Kind != Number {
			root.fail("%s holds a %s, but numbers are needed here", v.Name, v.Kind)
		}
	}
	return &Calculation{b.variables, root}, nil
}

// Variables returns the columns that c reads.
func (c *Calculation) Variables() []Variable { return c.variables }

// IsColumn reports whether c is just its one variable.
func (c *Calculation) IsColumn() bool { return c.root.bare().kind == reference }

// Evaluate computes c from the values of each variable. The result must not be modified.
func (c *Calculation) Evaluate(variable func(int) []float64, rows int) []float64 {
	return c.root.evaluate(variable, func() []float64 { return make([]float64, rows) })
}
