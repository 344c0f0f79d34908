package report

import (
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Answer is a result with the command that reproduces it and its notes.
type Answer struct {
	Result  *analysis.Result
	Command recipe.Command
	Notes   []diagnose.Note
}

// assumptions is the part of the JSON that every answer shares.
type assumptions struct {
	Formula   string   `json:"formula"`
	Data      string   `json:"data"`
	Response  string   `json:"response"`
	Reading   string   `json:"reading,omitempty"`
	By        string   `json:"by,omitempty"`
	Group     string   `json:"group,omitempty"`
	Rows      int      `json:"rows"`
	Dropped   int      `json:"dropped"`
	Excluded  int      `json:"excluded"`
	Filtered  int      `json:"filtered"`
	Filter    string   `json:"filter,omitempty"`
	Repeat    int      `json:"repeat"`
	PriorOnly bool     `json:"prior_only"`
	Level     float64  `json:"level"`
	Ranges    []extent `json:"ranges"`
	Prior     prior    `json:"prior"`
	Noise     noise    `json:"noise"`
	seriesFields
	Command string `json:"command"`
	Notes   []note `json:"notes"`
}

// extent is the range of a number or a date, or the levels of a category.
type extent struct {
	Name   string   `json:"name"`
	Kind   string   `json:"kind"`
	Min    field    `json:"min,omitzero"`
	Max    field    `json:"max,omitzero"`
	Levels []string `json:"levels,omitzero"`
}

type prior struct {
	Kind        string     `json:"kind"`
	Scale       Number     `json:"scale"`
	Tuned       bool       `json:"tuned"`
	Weights     []ownPrior `json:"weights"`
	Description string     `json:"description"`
}

type ownPrior struct {
	Name string  `json:"name"`
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
}

type noise struct {
	Known       bool    `json:"known"`
	Mean        Number  `json:"mean"`
	Lower       Number  `json:"lower"`
	Upper       Number  `json:"upper"`
	Prior       string  `json:"prior"`
	Errors      string  `json:"errors,omitempty"`
	Uneven      *uneven `json:"uneven,omitempty"`
	Description string  `json:"description"`
}

type uneven struct {
	Bottom       float64 `json:"bottom"`
	Top          float64 `json:"top"`
	Proportional float64 `json:"proportional"`
	Root         float64 `json:"root"`
	Reversed     bool    `json:"reversed,omitempty"`
}

type note struct {
	Code    diagnose.Code `json:"code"`
	Message string        `json:"message"`
}

var priorKinds = map[regression.PriorKind]string{
	regression.AutoPrior: "auto", regression.ScalePrior: "scale", regression.FlatPrior: "flat",
}

func (a Answer) assumptions() assumptions {
	r := a.Result
	s, data, sigma := r.Settings, r.Data, r.Posterior.Noise()
	lower, upper := sigma.Interval(s.Level)
	out := assumptions{
		Formula: data.Spec.Formula, Data: data.Name, Response: data.Design.Response(), By: data.Spec.By, Group: data.Spec.Group,
		Rows: data.Count, Dropped: data.Dropped.Count, Excluded: data.ExcludedCount,
		Filtered: data.Filtered, Filter: data.Spec.Filter.String(),
		Repeat: s.Repeat, PriorOnly: s.PriorOnly, Level: s.Level, Ranges: []extent{},
		Prior: prior{priorKinds[r.Model.Prior.Kind()], Number(r.Model.Prior.Scale()), s.Tune, []ownPrior{}, r.DescribePrior()},
		Noise: noise{
			Known: sigma.Known(), Mean: Number(sigma.Mean()), Lower: Number(lower), Upper: Number(upper),
			Prior: recipe.SpellNoise(sigma.Prior().Noise), Errors: data.Spec.Errors, Description: r.DescribeNoise(),
		},
		seriesFields: newSeriesFields(r), Command: a.Command.String(), Notes: []note{},
	}
	if r.Transformed() {
		out.Reading = data.Design.Reading()
	}
	if g := r.Posterior.NoiseGrowth(); g != nil {
		out.Noise.Uneven = &uneven{g.Bottom, g.Top, g.Proportional, g.Root, g.Signal.Reversed()}
	}
	for _, own := range s.Own {
		out.Prior.Weights = append(out.Prior.Weights, ownPrior{own.Weight, own.Mean, own.SD})
	}
	for _, n := range a.Notes {
		out.Notes = append(out.Notes, note{n.Code, n.Message()})
	}
	for _, v := range data.Variables {
		e := extent{Name: v.Name, Kind: v.Kind.String()}
		if v.Kind == formula.Category {
			e.Levels = append([]string{}, v.Levels...)
		} else {
			e.Min, e.Max = value("min", v, v.Min), value("max", v, v.Max)
		}
		out.Ranges = append(out.Ranges, e)
	}
	return out
}

// Preface states the model, the data and the assumptions in prose. JSON and a terminal get them last instead.
func (p *Printer) Preface(r *analysis.Result) {
	if p.leads() {
		p.footing = r
		return
	}
	p.say("model  %s", r.Data.Spec.Formula)
	p.prefaceData(r)
}

func (p *Printer) prefaceData(r *analysis.Result) {
	if p.Format == JSON {
		return
	}
	if p.part != nil {
		p.part.describe(r)
		return
	}
	var ranges []string
	for _, v := range r.Data.Variables {
		switch v.Kind {
		case formula.Category:
			ranges = append(ranges, v.Name+": "+text.List(v.Levels, 4))
		case formula.Date:
			ranges = append(ranges, v.Name+" from "+v.Format(v.Min)+" (day 0; slopes are per day) to "+v.Format(v.Max))
		case formula.Number:
			span := v.Name + " from " + v.Format(v.Min) + " to " + v.Format(v.Max)
			if v.IsUnixTime() {
				span += " (a Unix time; slopes are per unit of it)"
			}
			ranges = append(ranges, span)
		}
	}
	name := dataName(r.Data.Table())
	if spec := r.Data.Spec; spec.By != "" {
		name += ", " + spec.By + " " + spec.Group
	}
	p.say("data   %s: %s", name, r.DescribeRows())
	p.sayFilter(r)
	for i, line := range ranges {
		p.say("%s%s", []string{"range  ", strings.Repeat(" ", 7)}[min(i, 1)], line)
	}
	p.sayBeliefs(r)
	if r.Series != nil {
		p.say("now    %s", describeNow(r))
	}
	p.say("")
}

func (p *Printer) sayFilter(r *analysis.Result) {
	if filter := r.Data.Spec.Filter.String(); filter != "" {
		p.say("filter %s", filter)
	}
}

func (p *Printer) sayBeliefs(r *analysis.Result) {
	p.say("prior  %s", r.DescribePrior())
	p.say("noise  %s", r.DescribeNoise())
	if r.Series != nil {
		p.say("series %s", r.DescribeSeries())
	}
}

func dataName(t *table.Table) string {
	if t.Sheet() == "" {
		return t.Name()
	}
	return t.Name() + ", sheet " + t.Sheet()
}

// conclude ends an answer: with the JSON object, if that is the format, and the notes.
func (p *Printer) conclude(summary any, notes []diagnose.Note) error {
	if p.part != nil {
		return p.part.conclude(p.Format, summary, notes)
	}
	if p.Format == JSON {
		p.object(summary)
	}
	if p.footing != nil {
		p.sayFooting(p.footing)
	}
	p.Notes(notes)
	return p.err
}

// score is how well readings that the fit had not seen were predicted.
type score struct {
	Rows       int    `json:"rows"`
	LogDensity Number `json:"log_density"`
	Coverage   Number `json:"coverage"`
}

func newScore(s analysis.Score) score {
	return score{s.Rows, Number(s.LogDensity), Number(s.Coverage())}
}

func describeScore(s analysis.Score, level float64) string {
	return "log density " + text.Within(s.LogDensity, 1) + " over " + text.Count(s.Rows, "row") +
		"; " + text.Percent(s.Coverage()) + " inside their " + text.Level(level) + " interval"
}
