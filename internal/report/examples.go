package report

import "github.com/credible/credible/internal/examples"

// Examples lists the built-in examples.
func (p *Printer) Examples() error {
	all := examples.All()
	p.list("examples", len(all), func(i int) (fields, cells []field) {
		e := all[i]
		cells = []field{label("data", examples.Prefix+e.Name), label("formula", e.Formula), label("about", e.About)}
		return append([]field{word("name", e.Name)}, cells...), cells
	})
	return p.conclude(map[string]int{"count": len(all)}, nil)
}
