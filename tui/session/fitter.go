package session

import (
	"errors"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
)

// loaded is data with the request that it answers.
type loaded struct {
	prepared   *analysis.Prepared
	input      string // see [State.inputName]
	spec       dataset.Spec
	stratified bool  // whether the shape of the noise can be learned, even if the rows give no hint of one
	size       int64 // of the input, when it was read
	passedOver passedOver
}

// listener hears of a fitter's outcomes, always from within Update.
type listener interface {
	fitted(*Fit)
	checked(*Checks)
	// failed is told whether more rows may yet put the fault right.
	failed(err error, live bool)
}

// fitter works towards a fit of the present state. It runs one load and one fit at a time, and each starts from the newest
// state, skipping any between. If a state has no fit, the history goes back to the last that had.
type fitter struct {
	jobs     *Jobs
	listener listener
	inputs   map[string]*input // by name

	history  history
	version  int // counts changes to the history
	loaded   loaded
	loading  loaded // the request in progress
	latest   *Fit
	examined *analysis.Prepared // the data whose residuals were last examined
	trials   []Trial
	putOff   bool // whether the checks of the latest fit were stopped to make way for another

	arrived arrival // of the latest load
	grown   bool    // whether more rows have come since
	fault   error   // in the rows that came

	load, fitting, checking, waiting task
	progress                         *atomic.Int64 // of the load, in thousandths
	ticking                          bool
	slow                             bool // whether a load for another state has lasted until a tick
}

// Status describes the reading of the data.
type Status struct {
	Changing bool  // whether the screen is waiting for other data
	Progress int   // of that load, in thousandths
	Live     bool  // whether more rows may come
	Fault    error // what stopped the input from being read to its end
}

func (r *fitter) status() Status {
	status := Status{r.changing(), int(r.progress.Load()), r.arrived.live, r.fault}
	var noFormula *dataset.NoFormulaError
	if errors.As(r.fault, &noFormula) || (r.arrived.live && errors.Is(r.fault, dataset.ErrNoRows)) {
		status.Fault = nil
	}
	return status
}

// set moves to another history and works towards it.
func (r *fitter) set(h history) {
	r.history = h
	r.version++
	if r.loading.input != h.present.inputName() || r.loading.spec.Formula != h.present.Recipe.Spec.Formula {
		r.load.stop()
		r.slow = false
	}
	r.advance()
}

// hasData reports whether the data in hand are those of the present state.
func (r *fitter) hasData() bool {
	present := r.history.present
	enough := r.loaded.stratified || present.Recipe.Settings.Uneven != recipe.Learn
	return enough && r.loaded.input == present.inputName() && r.loaded.spec.Equal(present.Recipe.Spec)
}

func (r *fitter) changing() bool { return r.load.running() && !r.hasData() }

// abandon goes back to the latest fit.
func (r *fitter) abandon() {
	r.load.stop()
	r.fitting.stop()
	r.slow = false
	r.history, r.version, r.loaded = r.latest.history, r.latest.version, r.latest.loaded
	r.awaitRows(0)
	if r.putOff {
		r.startChecks(r.latest)
	}
}

func (r *fitter) advance() {
	if !r.load.running() && (r.grown || !r.hasData()) {
		r.startLoad()
		return // it advances when it ends
	}
	current := r.latest != nil && r.latest.version == r.version && r.latest.loaded.prepared == r.loaded.prepared
	if !current && !r.fitting.running() && r.hasData() {
		r.startFit()
	}
}

// wait is how long to wait for work; the first frame can afford more than a key.
func (r *fitter) wait() time.Duration {
	if r.latest == nil {
		return 4 * glance
	}
	return glance
}

func (r *fitter) startLoad() {
	request := loaded{input: r.history.present.inputName(), spec: r.history.present.Recipe.Spec}
	in, progress, began := r.inputs[request.input], new(atomic.Int64), time.Now()
	r.loading, r.progress = request, progress
	r.grown = false
	reading := dataset.Reading{Progress: func(done, total int64) { progress.Store(1000 * done / max(total, done, 1)) }}
	if r.history.present.Recipe.Settings.Uneven == recipe.Learn {
		reading.Noise = dataset.NoiseUneven
	}
	newFormula := r.latest != nil && r.loaded.spec.Formula != request.spec.Formula
	var arrived arrival
	var bad passedOver
	start(r.jobs, &r.load, r.wait(), func(w Worker) (data *dataset.Data, err error) {
		if arrived, err = in.open(w.Context); err != nil {
			return nil, err
		}
		data, bad, err = in.load(w.Context, arrived.table, request.spec, reading, newFormula)
		return data, err
	}, func(data *dataset.Data, err error) {
		r.arrived = arrived
		r.slow = false
		r.awaitRows(time.Since(began))
		r.fault = nil
		if err != nil {
			if r.latest == nil || r.hasData() {
				r.fault = err
			}
			r.fail(err)
			return
		}
		request.prepared = analysis.Prepare(data)
		request.size, request.passedOver = arrived.size, bad
		request.stratified = reading.Noise == dataset.NoiseUneven || !data.Sampled() || data.Strata != nil
		r.loaded = request
		r.advance()
	})
	r.tick()
}

// tick redraws now and then while a load runs, so that its progress shows.
func (r *fitter) tick() {
	if r.ticking || !r.load.running() {
		return
	}
	r.ticking = true
	number := r.load.number
	r.jobs.Send(tea.Tick(r.jobs.Tick, func(time.Time) tea.Msg {
		return Finished(func() {
			r.ticking = false
			r.slow = r.changing() && r.load.number == number
			r.tick()
		})
	}))
}

// awaitRows reloads when a live input has grown. It first rests as long as the
// last load took, so that rereading never takes more than half the time.
func (r *fitter) awaitRows(rest time.Duration) {
	if !r.arrived.live || r.waiting.running() {
		return
	}
	source, size := r.inputs[r.loading.input].source, r.arrived.size
	if r.latest != nil {
		rest = max(rest, 50*time.Millisecond)
	}
	start(r.jobs, &r.waiting, 0, func(w Worker) (struct{}, error) {
		time.Sleep(rest)
		return struct{}{}, source.Wait(w.Context, size)
	}, func(struct{}, error) { // the load reports any fault
		r.grown = true
		r.advance()
	})
}

func (r *fitter) fail(err error) {
	if r.latest != nil {
		r.abandon()
	}
	r.listener.failed(err, r.arrived.live)
}

func (r *fitter) startFit() {
	next := &Fit{State: r.history.present, loaded: r.loaded, history: r.history, version: r.version}
	previous, examined := r.latest, r.examined == r.loaded.prepared
	in := r.inputs[r.loaded.input]
	r.putOffChecks()
	solve := func(Worker) (*Fit, error) {
		err := next.solve(previous, examined)
		next.outdated = in.source.Outdated()
		if count := next.loaded.passedOver.count; count > 0 {
			next.Rows += " (" + text.Count(count, "bad line") + ")"
		}
		return next, err
	}
	start(r.jobs, &r.fitting, r.wait(), solve, func(f *Fit, err error) {
		if err != nil {
			r.fail(err)
			return
		}
		r.latest = f
		r.listener.fitted(f)
		if previous == nil || previous.result != f.result || r.putOff {
			r.startChecks(f)
		}
		r.advance()
	})
}

// putOffChecks frees the cores for a fit that is to come. The checks start again when it ends.
func (r *fitter) putOffChecks() {
	r.putOff = r.putOff || r.checking.running()
	r.checking.stop()
}

func (r *fitter) startChecks(f *Fit) {
	const few = 100 // rows that can be checked in the same frame
	slow := (f.Series != nil || f.Uneven != nil || len(f.result.Shown) > few) && !r.jobs.Patient
	wait, trials := glance/2, r.trials
	if slow {
		wait = 0
	}
	r.putOff = false
	start(r.jobs, &r.checking, wait, func(w Worker) (*Checks, error) {
		if slow && !w.awaitPause() { // the frame has the cores first
			return nil, w.Context.Err()
		}
		return check(parallel.Sparing(w.Context), f, trials)
	}, func(checks *Checks, err error) {
		if err != nil {
			r.listener.failed(err, true)
			return
		}
		if f.Fitted == f.Data.Count {
			r.examined = f.loaded.prepared
		}
		r.trials = checks.trials
		r.listener.checked(checks)
	})
}
