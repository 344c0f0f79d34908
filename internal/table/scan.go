package table

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/parallel"
)

// A Request says what a scan reads.
type Request struct {
	Fields []Field
	// Last promises that the source is not read again, so a pipe need not be kept.
	Last bool
	// Forgive, if set, says on which lines a cell that cannot be read is missing rather than an error.
	Forgive func(line int) bool
	// Progress, if set, is called after each merge with bytes of the source. The total is 0 if unknown.
	Progress func(done, total int64)
	Sift     *Sift // nil to keep every row

	surveys bool // sentinels are being judged, so they are left as they are
	forgets bool // a pipe is not kept
}

// Workers returns how many goroutines a scan uses at most. The cap keeps memory small.
func Workers() int { return min(runtime.GOMAXPROCS(0), 8) }

// Scan parses batches on all cores and calls work on each from the goroutine
// that parsed it, numbered 0 to Workers()-1. Work may modify the batch, whose
// Lines and Values are reused once it returns. Merge gets the results in file
// order, in the calling goroutine.
//
// The first error in file order ends the scan, and a panic in work counts as
// one. No call of work outlasts Scan.
func Scan[T any](ctx context.Context, t *Table, r Request, work func(worker int, b *Batch) (T, error), merge func(T) error) error {
	if r.Sift != nil {
		r.Fields = slices.Concat(r.Fields, r.Sift.Fields)
	}
	mayForget, err := t.validate(r)
	if err != nil {
		return err
	}
	r.forgets = mayForget && t.origin.Piped()
	workers := Workers()
	if t.source.Seekable() {
		workers = int(min(int64(workers), t.source.Size()/blockBytes+1))
	}
	s := &scan[T]{
		table:   t,
		request: r,
		work:    work,
		chunks:  t.newChunker(mayForget, len(r.Fields)),
		queue:   make(chan chan outcome[T], 4*workers),
	}
	s.chunks.pages.narrow(t, r.Fields)
	var running sync.WaitGroup
	defer running.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	if s.chunks.stream != nil {
		s.chunks.stream.InflateAhead(ctx)
	}
	for worker := range workers {
		running.Go(func() { s.run(ctx, worker) })
	}
	return s.mergeAll(ctx, merge)
}

// validate validates a request and reports whether a pipe may be read without
// keeping it. It may not if settling a convention could need a second reading.
func (t *Table) validate(r Request) (mayForget bool, err error) {
	mayForget = r.Last && !t.emptyIsFinal // a table that fits in its head costs nothing to keep
	for _, f := range r.Fields {
		if f.Column < 0 || f.Column >= len(t.columns) {
			return false, fmt.Errorf("%s has no column %d", t.Name(), f.Column)
		}
		if c := t.columns[f.Column]; c.Kind != Text && c.convention == cell.Unsettled && c.searchable {
			mayForget = false
		}
	}
	return mayForget, t.checkTyped(r)
}

type scan[T any] struct {
	table   *Table
	request Request
	work    func(worker int, b *Batch) (T, error)
	chunks  *chunker

	turn  sync.Mutex           // keeps the queue in the order of the tickets
	queue chan chan outcome[T] // its capacity bounds the results that await merging
	last  place                // of the latest ticket
}

type outcome[T any] struct {
	result T
	err    error
	read   int64
	last   bool
}

func (s *scan[T]) run(ctx context.Context, worker int) {
	var b block
	parser := s.table.newBatcher(s.request)
	for ctx.Err() == nil {
		reply := make(chan outcome[T], 1)
		t, at, ok := s.enqueue(ctx, &b, reply)
		if !ok {
			return
		}
		out := outcome[T]{read: t.read, last: t.last}
		out.result, out.err = s.process(ctx, worker, parser, t, at, &b)
		reply <- out
		if out.err != nil {
			return
		}
	}
}

// process parses a ticket's block and works on its batch.
func (s *scan[T]) process(ctx context.Context, worker int, parser *batcher, t ticket, at place, b *block) (result T, err error) {
	defer parallel.Recover(&err)
	c, err := s.chunks.cut(ctx, t, b)
	var batch *Batch
	if err == nil {
		batch, err = parser.parse(ctx, c, t.index)
	}
	if err != nil && ctx.Err() == nil {
		err = cmp.Or(s.table.source.Verify(), err) // two versions of a file may meet in a faulty row
	}
	if err != nil {
		return result, explain(ctx, s.table.Name(), err)
	}
	if s.request.Sift != nil {
		if err := s.sift(ctx, worker, parser, batch, at); err != nil {
			return result, err
		}
	}
	return s.work(worker, batch)
}

// enqueue takes the next ticket and reserves its place in the order of merging.
func (s *scan[T]) enqueue(ctx context.Context, b *block, reply chan outcome[T]) (ticket, place, bool) {
	s.turn.Lock()
	defer s.turn.Unlock()
	t, ok := s.chunks.take(ctx, b)
	if !ok {
		return t, place{}, false
	}
	s.last = place{ready: s.last.done, done: make(chan struct{})}
	select {
	case s.queue <- reply:
		return t, s.last, true
	case <-ctx.Done():
		return t, place{}, false
	}
}

func (s *scan[T]) mergeAll(ctx context.Context, merge func(T) error) error {
	for {
		reply, err := receive(ctx, s.queue)
		if err != nil {
			return err
		}
		out, err := receive(ctx, reply)
		if err := cmp.Or(err, out.err); err != nil {
			return err
		}
		if err := merge(out.result); err != nil {
			return err
		}
		if s.request.Progress != nil {
			s.request.Progress(out.read, s.table.source.Size())
		}
		if out.last {
			return nil
		}
	}
}

// receive waits for a value, unless ctx is done.
func receive[T any](ctx context.Context, from <-chan T) (value T, err error) {
	select {
	case value = <-from:
	case <-ctx.Done():
	}
	return value, ctx.Err()
}
