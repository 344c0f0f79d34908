package tui

import (
	"fmt"

	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
)

// tour walks through the lesson. Every key keeps working while it runs.
type tour struct {
	offered  bool // whether it has been started before
	step     int  // counted from 1; 0 when it is not running
	lesson   *fit // the fit that the step started from
	answered bool
	words    string
}

// tourStep poses a question, waits for the fit that answers it, and explains that fit.
type tourStep struct {
	question string
	answers  func(*fit) bool
	explain  func(now reading, c change) string
}

func tourSteps() []tourStep {
	return []tourStep{{
		"There are two bands. Which one suits a new reading? Guess, then press m to simulate readings.",
		func(f *fit) bool { return f.state.simulated },
		func(now reading, _ change) string {
			latent, observation := now.latentSD*now.latentSD, now.observationSD*now.observationSD
			return fmt.Sprintf("The observation band. A reading carries doubt about the line (variance %s) plus its own noise (%s), which makes %s. Variances add; sds do not.",
				text.Number(latent), text.Number(observation-latent), text.Number(observation))
		},
	}, {
		"Suppose that each point was measured twice, with the same result. Which band shrinks more? Press r.",
		func(f *fit) bool { return f.Result.Settings.Repeat > 1 },
		func(_ reading, c change) string {
			return fmt.Sprintf("The latent one: %s, but %s. More data pin down the line, but can never remove the noise of the next reading.", c.latent(), c.observation())
		},
	}, {
		"What does the model believe before it sees any data? Press p.",
		func(f *fit) bool { return f.Result.Settings.PriorOnly },
		func(now reading, c change) string {
			return fmt.Sprintf("Only its prior: each weight is 0 ± %s, so the mean is %s and %s. The bands flare because the slope is unknown too.",
				text.Number(c.after.Result.Model.Prior.Scale()), text.Number(now.Centre), c.latent())
		},
	}, {
		"A stronger prior narrows the bands. Does that make a better model? Press ← four times.",
		func(f *fit) bool { return f.Result.Model.Prior.Scale() <= 0.5 },
		func(_ reading, c change) string {
			evidence, _ := c.evidence()
			return fmt.Sprintf("No. The slope is dragged towards zero (%s) and the line misses the points: %s, but %s. It is confidently wrong.",
				fromTo(c.before.Result.Posterior.Weight(1).Centre(), c.after.Result.Posterior.Weight(1).Centre()), c.latent(), evidence)
		},
	}, {
		"What if the inputs are off centre, at 0, 1 and 2? Press e and choose example:shifted.",
		func(f *fit) bool { return f.state.Source == examples.Prefix+"shifted" },
		func(_ reading, c change) string {
			return fmt.Sprintf("The waist of the bands follows the data. A steeper line now needs a lower intercept, so the two have correlation %.2f. Press 2 to see the tilt.",
				c.after.Result.Posterior.Weight(0).Correlation(c.after.Result.Posterior.Weight(1)))
		},
	}}
}

func (t *tour) active() bool     { return t.step > 0 }
func (t *tour) explaining() bool { return t.active() && t.answered }

// advanceTour starts the next step from the plain lesson.
func (m *model) advanceTour(int) {
	next, steps := m.tour.step+1, tourSteps()
	if m.tour = (tour{offered: true}); next > len(steps) {
		m.say("That is the tour. Press ? for every key, or run credible on a file of your own.")
		return
	}
	m.tour.step, m.tour.words = next, fmt.Sprintf("Tour %d/%d. %s", next, len(steps), steps[next-1].question)
	m.current = 0
	lesson, _ := recipe.New(examples.Lesson) // it is built in
	m.openState(state{Recipe: lesson})
}

// observe checks whether a new fit answers the question.
func (t *tour) observe(m *model) {
	f := m.fit
	switch {
	case !t.active():
	case t.answered: // the explanation was of the fit before this one
		t.words = m.message.Text + " Enter goes on with the tour."
	case t.lesson == nil:
		if f.state.Source == examples.Lesson {
			t.lesson = f
		}
	case len(f.Data.Weights) > 1 && tourSteps()[t.step-1].answers(f):
		c := change{t.lesson, f, &m.camera}
		_, now := c.readings()
		t.answered, t.words = true, tourSteps()[t.step-1].explain(now, c)+" Enter goes on."
	}
}
