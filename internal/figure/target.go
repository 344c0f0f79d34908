package figure

import (
	"math"

	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

// mostSpelled is how many targets are answered in words.
const mostSpelled = 6

// Target is a value of the response, solved for the axis.
type Target struct{ inverse.Solution }

// crossings returns those to draw, of which the first is the one that is put in words.
func (t Target) crossings(s *scene.Scene) []inverse.Crossing {
	if !t.Timed {
		return t.ForReading(s.Axis)
	}
	next := t.Next(t.Last)
	if t.Arrival != nil {
		return []inverse.Crossing{inverse.Nearest(t.InOrder(), s.Axis, t.Arrival.At), next}
	}
	if math.IsNaN(next.At) && len(t.Crossings) > 0 {
		return []inverse.Crossing{inverse.Nearest(t.InOrder(), s.Axis, t.Last), next}
	}
	return []inverse.Crossing{next}
}

func (p *panel) addTargets(targets []Target) {
	for _, t := range targets {
		at := func(x float64) plotdata.Point { return plotdata.Point{X: x, Y: t.Value} }
		bar := func(style draw.LineStyle, r inverse.Range) []drawable {
			if !(r.From < p.X.Max && r.To > p.X.Min) {
				return nil
			}
			return curve(style, at(max(r.From, p.X.Min)), at(min(r.To, p.X.Max)))
		}
		guide := pen(targetLine, 0.5, 3, 2)
		p.add("target", curve(guide, at(p.X.Min), at(p.X.Max))...)
		if len(targets) <= 2*mostSpelled {
			p.addText(t.name(), at(p.X.Min), targetLine)
		}
		for _, c := range t.crossings(p.scene) {
			p.add("", curve(guide, at(c.At), plotdata.Point{X: c.At, Y: p.Y.Min})...)
			p.add("observation range", bar(pen(targetLine, 1.2), c.Observation)...)
			p.add("latent range", bar(pen(targetLine, 2.8), c.Latent)...)
			p.add("", p.marks(draw.GlyphStyle{Color: ink, Radius: 3, Shape: draw.RingGlyph{}}, at(c.At))...)
		}
	}
}

func (t Target) name() string {
	if t.Label != "" {
		return t.Label
	}
	return text.Digits(t.Value, 6)
}

// answers spells where each target is met, as solve does.
func (c Chart) answers() (answers []paragraph) {
	s := c.Scene
	for i, t := range c.Targets {
		if i == mostSpelled {
			return append(answers, prose("and "+text.Integer(len(c.Targets)-i)+" more, which solve lists"))
		}
		line := t.Lines(s.Axis)[0]
		answer := s.Data.Design.Reading() + " = " + text.Digits(t.Value, 6)
		if t.Label != "" {
			answer = t.Label + ", " + answer
		}
		if math.IsNaN(t.crossings(s)[0].At) {
			answer += ": " + line.Crossing
		} else if s.Axis.IsMoment() {
			answer += " at " + line.Crossing
		} else {
			answer += " at " + s.Axis.Name + " " + line.Crossing
		}
		if line.Observation != text.Undefined {
			answer += " (" + text.Level(s.Result.Settings.Level) + ": observation " + line.Observation
			if line.Latent != text.Undefined {
				answer += "; latent " + line.Latent
			}
			answer += ")"
		}
		if line.Remark != "" {
			answer += ", " + line.Remark
		}
		answers = append(answers, prose(answer))
	}
	return answers
}
