package tui

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
)

const simulatedReadings = 30_000

// simulation draws weights and noisy readings at the probe, to set beside the exact answer.
type simulation struct {
	task   task
	fit    *fit // what was last asked for
	probe  float64
	result simulated
	err    error
}

type simulated struct {
	reading
	place, response string
	readings        []float64
	variance        float64
}

func (sim *simulation) refresh(j *jobs, f *fit, probe float64) {
	if sim.fit == f && sim.probe == probe {
		return
	}
	sim.fit, sim.probe = f, probe
	start(j, &sim.task, glance/2, func(ctx context.Context) (simulated, error) {
		r, ok := f.readAt(probe)
		if !ok {
			return simulated{}, errors.New("the model has no value at " + f.place(probe))
		}
		result := simulated{reading: r, place: f.place(probe), response: f.Data.Design.Response()}
		err := analysis.Sample(ctx, f.Result.Posterior, []regression.Distribution{r.observation}, simulatedReadings, 1,
			func(d analysis.Draws) analysis.Draws { return d },
			func(d analysis.Draws) error {
				for _, values := range d.Values {
					result.readings = append(result.readings, values[0])
				}
				return nil
			})
		result.variance = stat.Variance(result.readings, nil)
		return result, err
	}, func(result simulated, err error) { sim.result, sim.err = result, err })
}

func (sim *simulation) draw(s *chart.Screen, area image.Rectangle) {
	r := sim.result
	if sim.err != nil || r.readings == nil {
		if area = s.Heading(area, "Simulating…"); sim.err != nil {
			s.Paragraph(area, chart.In(chart.Warning, sentence(sim.err.Error())))
		}
		return
	}
	area = s.Heading(area, fmt.Sprintf("%s readings at %s", text.Integer(len(r.readings)), r.place), s.HistogramLegend("simulated", chart.ObservationBand)...)
	latent, observation := r.Latent.SD*r.Latent.SD, r.Observation.SD*r.Observation.SD
	exact := chart.Line{chart.Plain("exact: tails too heavy to have a variance")}
	if !math.IsNaN(observation) {
		exact = chart.Line{
			chart.Plain("exact "), chart.Bold(text.Number(observation)), chart.Plain(" = "),
			chart.In(chart.Latent, "latent "+text.Number(latent)), chart.Plain(" + noise " + text.Number(observation-latent)),
		}
	}
	s.Print(area, chart.Plain("variance: simulated "), chart.Bold(text.Number(r.variance)))
	s.Print(chart.Row(area, 1), exact...)
	_, area = chart.SplitTop(area, 2)
	s.Histogram(area, r.response, chart.ObservationBand, r.readings, plotdata.Span(r.Centre-4*r.observationSD, r.Centre+4*r.observationSD).Pad(0), r.observation.Density)
}
