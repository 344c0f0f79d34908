package columnar

import (
	"errors"
	"io"

	"github.com/parquet-go/parquet-go"
)

// A pageReader unpacks the pages of one column, through all row groups.
type pageReader struct {
	leaf   int
	groups []parquet.RowGroup // those not yet begun
	pages  parquet.Pages

	early   bool             // whether each page is unpacked while the one before is in use
	pending chan pageOutcome // nil unless that is under way
}

type pageOutcome struct {
	page parquet.Page
	err  error
}

// next returns a page, which the caller releases. The library can read ahead too, but its panics would then end the program.
func (r *pageReader) next() (parquet.Page, error) {
	var out pageOutcome
	if r.pending == nil {
		out = r.unpack()
	} else {
		out = <-r.pending
	}
	r.pending = nil
	if r.early && out.err == nil {
		pending := make(chan pageOutcome, 1)
		r.pending = pending
		go func() { pending <- r.unpack() }()
	}
	return out.page, out.err
}

func (r *pageReader) unpack() (out pageOutcome) {
	defer catch(&out.err)
	for {
		if r.pages == nil {
			if len(r.groups) == 0 {
				return pageOutcome{err: io.ErrUnexpectedEOF}
			}
			r.pages, r.groups = r.groups[0].ColumnChunks()[r.leaf].Pages(), r.groups[1:]
		}
		page, err := r.pages.ReadPage()
		if !errors.Is(err, io.EOF) {
			return pageOutcome{page, err}
		}
		if err := r.pages.Close(); err != nil {
			return pageOutcome{err: err}
		}
		r.pages = nil
	}
}
