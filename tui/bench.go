package tui

import (
	"context"
	"errors"
	"reflect"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/scene"
)

// fit is a state with its answer. It is immutable.
type fit struct {
	Scene   *scene.Scene
	Result  *analysis.Result
	Data    *dataset.Data
	state   state
	loaded  loaded
	history history
	version int
}

// recipe returns the recipe with its formula spelled out.
func (f *fit) recipe() recipe.Recipe {
	r := f.state.Recipe
	r.Spec, r.Settings = f.Data.Spec, f.Result.Settings
	return r
}

// loaded is data with the request that it answers.
type loaded struct {
	prepared *analysis.Prepared
	source   string
	spec     dataset.Spec
}

func (l loaded) answers(s state) bool { return l.source == s.Source && l.spec.Equal(s.Spec) }

// benchListener hears of outcomes, always from within Update.
type benchListener interface {
	fitted(*fit)
	checked(*fit, *analysis.Checks)
	// failed is told whether more rows may yet put the fault right.
	failed(err error, live bool)
}

// bench works towards a fit of the present state. It runs one load and one fit
// at a time, and each starts from the newest state, so keys never queue. If a
// state has no fit, the history goes back to the last that had.
type bench struct {
	jobs     *jobs
	listener benchListener
	inputs   map[string]*input // by source

	history history
	version int // counts changes to the history
	loaded  loaded
	loading loaded // the request in progress
	shown   *fit

	arrived arrival // of the latest load
	grown   bool    // whether more rows have come since
	fault   error   // in the rows that came

	load, fitting, checking, waiting task
	progress                         *atomic.Int64 // of the load, in thousandths
	ticking                          bool
}

func (b *bench) present() state { return b.history.present }

// set moves to another history and works towards it.
func (b *bench) set(h history) {
	b.history, b.version = h, b.version+1
	if b.loading.source != h.present.Source || b.loading.spec.Formula != h.present.Spec.Formula {
		b.load.stop()
	}
	b.advance()
}

// changing reports whether the screen is waiting for other data to be read.
func (b *bench) changing() bool { return b.load.running() && !b.loaded.answers(b.present()) }

// abandon goes back to the fit on screen.
func (b *bench) abandon() {
	b.load.stop()
	b.fitting.stop()
	b.history, b.version, b.loaded = b.shown.history, b.shown.version, b.shown.loaded
	b.awaitRows(0)
}

func (b *bench) advance() {
	if !b.load.running() && (b.grown || !b.loaded.answers(b.present())) {
		b.startLoad()
		return // it advances when it ends
	}
	current := b.shown != nil && b.shown.version == b.version && b.shown.Result.Prepared == b.loaded.prepared
	if !current && !b.fitting.running() && b.loaded.answers(b.present()) {
		b.startFit()
	}
}

// wait is how long to wait for work; the first frame can afford more than a key.
func (b *bench) wait() time.Duration {
	if b.shown == nil {
		return 4 * glance
	}
	return glance
}

func (b *bench) startLoad() {
	request, began := loaded{source: b.present().Source, spec: b.present().Spec}, time.Now()
	in, progress := b.inputs[request.source], new(atomic.Int64)
	b.loading, b.progress, b.grown = request, progress, false
	reading := dataset.Reading{Progress: func(done, total int64) { progress.Store(1000 * done / max(total, done, 1)) }}
	type outcome struct {
		arrival
		data *dataset.Data
	}
	start(b.jobs, &b.load, b.wait(), func(ctx context.Context) (o outcome, err error) {
		if o.arrival, err = in.open(ctx); err == nil {
			o.data, err = dataset.Load(ctx, o.table, request.spec, reading)
		}
		return o, err
	}, func(o outcome, err error) {
		b.arrived = o.arrival
		b.awaitRows(time.Since(began))
		if b.fault = nil; err != nil {
			if b.shown == nil || b.loaded.answers(b.present()) {
				b.fault = err
			}
			b.fail(err)
			return
		}
		request.prepared = analysis.Prepare(o.data)
		b.loaded = request
		b.advance()
	})
	b.tick()
}

// tick redraws now and then while a load runs, so that its progress shows.
func (b *bench) tick() {
	if b.ticking || !b.load.running() {
		return
	}
	b.ticking = true
	b.jobs.send(tea.Tick(100*time.Millisecond, func(time.Time) tea.Msg {
		return finished(func() {
			b.ticking = false
			b.tick()
		})
	}))
}

// awaitRows reloads when a live input has grown. It first rests as long as the
// last load took, so that rereading never takes more than half the time.
func (b *bench) awaitRows(rest time.Duration) {
	if !b.arrived.live || b.waiting.running() {
		return
	}
	source, size := b.inputs[b.loading.source].source, b.arrived.size
	if b.shown != nil {
		rest = max(rest, 50*time.Millisecond)
	}
	start(b.jobs, &b.waiting, 0, func(ctx context.Context) (struct{}, error) {
		time.Sleep(rest)
		return struct{}{}, source.Wait(ctx, size)
	}, func(struct{}, error) { // the load reports any fault
		b.grown = true
		b.advance()
	})
}

func (b *bench) fail(err error) {
	if b.shown != nil {
		b.abandon()
	}
	b.listener.failed(err, b.arrived.live)
}

// inputFault returns what stopped the input from being read to its end, if anything did.
func (b *bench) inputFault() error {
	var noFormula *dataset.NoFormulaError
	if errors.As(b.fault, &noFormula) || (b.arrived.live && errors.Is(b.fault, dataset.ErrNoRows)) {
		return nil
	}
	return b.fault
}

func (b *bench) startFit() {
	next, previous := &fit{state: b.present(), loaded: b.loaded, history: b.history, version: b.version}, b.shown
	start(b.jobs, &b.fitting, b.wait(), func(context.Context) (*fit, error) { return next, next.solve(previous) }, func(f *fit, err error) {
		if err != nil {
			b.fail(err)
			return
		}
		unchanged := b.shown != nil && b.shown.Result == f.Result
		b.shown = f
		b.listener.fitted(f)
		if !unchanged {
			b.startChecks(f)
		}
		b.advance()
	})
}

func (f *fit) solve(previous *fit) error {
	prepared := f.loaded.prepared
	slice, err := prepared.Data.Slice(f.state.Axis, f.state.Held)
	if err != nil {
		return err
	}
	var result *analysis.Result
	var before *scene.Scene
	if previous != nil {
		result, before = previous.Result, previous.Scene
	}
	settings := f.state.Settings
	if previous != nil { // a prior waits, unused, while the formula lacks its weight
		settings = settings.For(prepared.Data.Weights)
	}
	if result == nil || result.Prepared != prepared || !reflect.DeepEqual(result.Settings, settings) {
		if result, err = prepared.Fit(settings); err != nil {
			return err
		}
	}
	f.Scene = scene.New(result, slice, before)
	f.Result, f.Data = result, result.Data
	f.readAt(f.Scene.Extent().At(0.5)) // the first prediction does work that should not wait for a frame
	return nil
}

func (b *bench) startChecks(f *fit) {
	const few = 100 // rows that can be checked in the same frame
	wait, delay := glance/2, time.Duration(0)
	if len(f.Result.Shown) > few && !b.jobs.patient {
		wait, delay = 0, 4*glance // the frame has the cores first
	}
	start(b.jobs, &b.checking, wait, func(ctx context.Context) (*analysis.Checks, error) {
		time.Sleep(delay)
		return f.Result.Check(ctx)
	}, func(checks *analysis.Checks, err error) {
		if err != nil {
			b.listener.failed(err, true)
			return
		}
		b.listener.checked(f, checks)
	})
}
