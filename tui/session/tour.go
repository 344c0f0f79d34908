package session

import (
	"fmt"

	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
)

// Tour walks through the lesson. Every key keeps working while it runs.
type Tour struct {
	Offered  bool // whether it has been started before
	Answered bool // whether the step's question has been answered
	Words    string
	step     int  // counted from 1; 0 when it is not running
	lesson   *Fit // the fit that the step started from
}

// tourSteps each pose a question, wait for the fit that answers it, and explain that fit. Show edits the step's
// opening state as the question asks.
var tourSteps = []struct {
	source, question string
	show             func(*State)
	answers          func(*Fit) bool
	explain          func(change, shift) string
}{{
	examples.Lesson,
	"There are two bands. Which one suits a new reading? Guess, then press m to simulate readings.",
	func(s *State) { s.Simulated = true },
	func(f *Fit) bool { return f.State.Simulated },
	func(_ change, at shift) string {
		latent, observation := at.after.LatentSD*at.after.LatentSD, at.after.ObservationSD*at.after.ObservationSD
		return fmt.Sprintf("The observation band. A reading carries doubt about the line (variance %s) plus its own noise (%s), "+
			"which makes %s. Variances add; sds do not.", text.Number(latent), text.Number(observation-latent), text.Number(observation))
	},
}, {
	examples.Lesson,
	"Suppose that each point was measured twice, with the same result. Which band shrinks more? Press r.",
	func(s *State) { s.Recipe.Settings.Repeat = 2 },
	func(f *Fit) bool { return f.Settings.Repeat > 1 },
	func(_ change, at shift) string {
		return fmt.Sprintf("The latent one: %s, but %s. More data pin down the line, but can never remove the noise of the next reading.",
			at.latent, at.observation)
	},
}, {
	examples.Lesson,
	"What does the model believe before it sees any data? Press p.",
	func(s *State) { s.Recipe.Settings.PriorOnly = true },
	func(f *Fit) bool { return f.Settings.PriorOnly },
	func(c change, at shift) string {
		return fmt.Sprintf("Only its prior: each weight is 0 ± %s, so the mean is %s and %s. "+
			"The bands flare because the slope is unknown too.",
			text.Number(c.after.Prior.Scale()), text.Number(at.after.Prediction.Centre), at.latent)
	},
}, {
	examples.Lesson,
	"A stronger prior narrows the bands. Does that make a better model? Press ← four times.",
	func(s *State) { s.Recipe.Settings.Prior = s.Recipe.Settings.Prior.WithScale(0.5) },
	func(f *Fit) bool { return f.Prior.Scale() <= 0.5 },
	func(c change, at shift) string {
		return fmt.Sprintf("No. The slope is dragged towards zero (%s) and the line misses the points: %s, but %s. "+
			"It is confidently wrong.",
			fromTo(c.before.result.Posterior.Weight(1).Centre(), c.after.result.Posterior.Weight(1).Centre()), at.latent, c.evidence())
	},
}, {
	examples.Lesson,
	"What if the inputs are off centre, at 0, 1 and 2? Press e and choose example:shifted.",
	func(s *State) { s.Recipe, _ = recipe.New(examples.Prefix + "shifted") },
	func(f *Fit) bool { return f.State.Recipe.Source == examples.Prefix+"shifted" },
	func(c change, _ shift) string {
		p := c.after.result.Posterior
		return fmt.Sprintf("The waist of the bands follows the data. A steeper line now needs a lower intercept, "+
			"so the two have correlation %.2f. Press 2 to see the tilt.", p.Weight(0).Correlation(p.Weight(1)))
	},
}, {
	examples.Series,
	"Readings over time wander, so these bands fan out ahead. What would a plain line, with independent noise, claim? Press i.",
	func(s *State) { s.Recipe.Settings.Series = recipe.Series{Plain: true} },
	func(f *Fit) bool { return f.Settings.Series.Plain && f.State.Recipe.Source == examples.Series },
	func(c change, _ shift) string {
		place, series, plain := c.forecasts()
		return fmt.Sprintf("That a reading at %s will be %s, where the series says %s. "+
			"It takes the season, the cleanup and the drift for noise. Press , to test either on hidden rows.",
			place, spellRange(plain), spellRange(series))
	},
}}

// Active reports whether the tour is running.
func (t *Tour) Active() bool { return t.step > 0 }

// AdvanceTour starts the next step from its example, as that comes.
func AdvanceTour(s *Session) {
	step := s.View.Tour.step + 1
	if step > len(tourSteps) {
		s.View.Tour = Tour{Offered: true}
		s.View.Say("That is the tour. Press ? for every key, or run credible on a file of your own.")
		return
	}
	words := fmt.Sprintf("Tour %d/%d. %s Enter does it for you.", step, len(tourSteps), tourSteps[step-1].question)
	s.View.Tour = Tour{Offered: true, step: step, Words: words}
	s.Tab = 0
	lesson, _ := recipe.New(tourSteps[step-1].source) // it is built in
	open(s, State{Recipe: lesson})
}

// ContinueTour does what the step's question asks, or goes on to the next step once that is done.
func ContinueTour(s *Session) {
	t := s.View.Tour
	if t.Answered || t.lesson == nil {
		AdvanceTour(s)
		return
	}
	next := t.lesson.State
	tourSteps[t.step-1].show(&next)
	s.Tab = 0
	if next.Recipe.Source == s.Present().Recipe.Source {
		s.moveTo(s.fitter.history.then(next), summarising("Now "))
	} else {
		open(s, next)
	}
}

// observe checks whether a new fit answers the question.
func (t *Tour) observe(v *ViewState) {
	switch f := v.Fit; {
	case !t.Active():
	case t.Answered: // the explanation was of the fit before this one
		t.Words = v.Message.Text + " Enter goes on with the tour."
	case t.lesson == nil:
		if f.State.Recipe.Source == tourSteps[t.step-1].source {
			t.lesson = f
		}
	case len(f.Data.Weights) > 1 && tourSteps[t.step-1].answers(f):
		c := change{t.lesson, f, v}
		t.Answered = true
		t.Words = tourSteps[t.step-1].explain(c, c.atProbe()) + " Enter goes on."
	}
}
