package views

import (
	"errors"
	"image"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// simulation is noisy readings at the probe, to set beside the exact answer.
type simulation struct {
	place, response string
	added           string // what a reading has beyond the curve
	readings        []float64
	variance        float64
	interval        string // of the readings, which stands for their variance under a transform
	exact           analysis.Prediction
	x               plotdata.Range
	density         func(float64) float64
}

func (k probeKey) simulate(w session.Worker) (simulation, error) {
	sim := simulation{place: k.fit.Place(k.probe), response: k.fit.Response(), added: "noise"}
	if series := k.fit.Series; series != nil && len(series.Found.Steps)+len(series.Found.Spikes) > 0 {
		sim.added = "noise, jumps"
	}
	r, ok := w.Read(k.fit, k.probe)
	if !ok {
		return sim, errors.New("the model has no value at " + sim.place)
	}
	sim.exact = r.Prediction
	sim.x = plotdata.Span(sim.exact.Centre-4*r.ObservationSD, sim.exact.Centre+4*r.ObservationSD).Pad(0)
	sim.density = tabulate(r.Observation.Density, sim.x, k.size.X)
	result := w.Scene(k.fit).Result
	sampler := analysis.QuantitySampler(result.Posterior, r.Observation.Fitted).InUnits(result)
	err := analysis.Sample(w.Context, sampler, session.SimulatedReadings, 1,
		func(d analysis.Draws) []float64 { return slices.Concat(d.Values...) },
		func(readings []float64) error {
			sim.readings = append(sim.readings, readings...)
			return nil
		})
	if result.Transformed() && err == nil {
		sorted, tail := slices.Sorted(slices.Values(sim.readings)), (1-k.fit.Settings.Level)/2
		sim.interval = text.Interval(stat.Quantile(tail, stat.Empirical, sorted, nil), stat.Quantile(1-tail, stat.Empirical, sorted, nil))
	}
	sim.variance = stat.Variance(sim.readings, nil)
	return sim, err
}

func (v *Fit) drawSimulation(s *chart.Screen, area image.Rectangle) {
	sim := v.simulation.Value
	if v.simulation.Err != nil || sim.readings == nil {
		drawFault(s, s.Heading(area, "Simulating…"), v.simulation.Err)
		return
	}
	title := text.Integer(len(sim.readings)) + " readings at " + sim.place
	area = s.Heading(area, title, s.HistogramLegend("simulated", chart.ObservationBand)...)
	latent, observation := sim.exact.Latent.SD*sim.exact.Latent.SD, sim.exact.Observation.SD*sim.exact.Observation.SD
	exact := chart.Line{chart.Plain("exact: tails too heavy to have a variance")}
	if !math.IsNaN(observation) {
		exact = chart.Line{
			chart.Plain("exact "), chart.Bold(text.Number(observation)), chart.Plain(" = "),
			chart.In(chart.Latent, "latent "+text.Number(latent)), chart.Plain(" + " + sim.added + " " + text.Number(observation-latent)),
		}
	}
	simulated := chart.Line{chart.Plain("variance: simulated "), chart.Bold(text.Number(sim.variance))}
	if sim.interval != "" {
		simulated = chart.Line{chart.Plain(text.Level(v.state.Fit.Settings.Level) + ": simulated "), chart.Bold(sim.interval)}
		exact = chart.Line{chart.Plain("exact "), chart.Bold(text.Interval(sim.exact.Observation.Lower, sim.exact.Observation.Upper))}
	}
	s.Print(area, simulated...)
	s.Print(chart.Row(area, 1), exact...)
	_, area = chart.SplitTop(area, 2)
	s.Histogram(area, sim.response, chart.ObservationBand, sim.readings, sim.x, sim.density)
}
