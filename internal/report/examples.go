package report

import "github.com/credible/credible/internal/examples"

// Examples lists the built-in examples.
func (p *Printer) Examples() error {
	list := Batch{heading: []string{leftAligned + "data", leftAligned + "formula", leftAligned + "about"}}
	all := examples.All()
	for _, e := range all {
		list.add(p.Format, []field{word("name", e.Name), word("data", examples.Prefix+e.Name), word("formula", e.Formula), word("about", e.About)})
		list.cells = append(list.cells, []string{leftAligned + examples.Prefix + e.Name, leftAligned + e.Formula, leftAligned + e.About})
	}
	if err := p.stream("examples", list); err != nil {
		return err
	}
	return p.conclude(map[string]int{"count": len(all)}, nil)
}
