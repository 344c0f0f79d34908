package table

import (
	"context"
	"slices"
)

// A Sift takes rows out of each batch before it is worked on, and may change its fields.
type Sift struct {
	// Fields are read after those of the request.
	Fields []Field
	// Needed lists the fields, of both kinds, by which rows are judged. In any other,
	// a cell that cannot be read is an error only if its row stays.
	Needed []int
	// Start is called side by side, as work is. What it returns is called in file order.
	Start func(worker int, b *Batch) (finish func())
}

// A lineFault is a cell that could not be read, in a row that may yet be taken out.
type lineFault struct {
	line int
	err  error
}

// A place is one batch's place in file order.
type place struct {
	ready <-chan struct{} // closed once the batch before is sifted; nil for the first
	done  chan struct{}
}

// sift applies the request's sift to a batch. It returns the first fault in a row that stays.
func (s *scan[T]) sift(ctx context.Context, worker int, parser *batcher, b *Batch, at place) error {
	finish := s.request.Sift.Start(worker, b)
	if at.ready != nil {
		if _, err := receive(ctx, at.ready); err != nil {
			return err
		}
	}
	finish()
	close(at.done)
	var first lineFault
	for i := range parser.fields {
		for _, fault := range parser.fields[i].deferred {
			if _, stays := slices.BinarySearch(b.Lines, fault.line); stays && (first.err == nil || fault.line < first.line) {
				first = fault
			}
		}
	}
	return explain(ctx, s.table.Name(), first.err)
}
