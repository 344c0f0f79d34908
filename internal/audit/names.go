package audit

import (
	"regexp"
	"slices"
	"strings"
)

// heading is what a column of draws is called, apart from the way that ArviZ wraps it.
type heading struct {
	name    string // as beta[0]; empty if the column is not of the posterior
	element string // as beta[x], if the element has a label; else the name
}

var (
	tuple     = regexp.MustCompile(`^\(['"].*,.*\)$`)
	tuplePart = regexp.MustCompile(`'([^']*)'|"([^"]*)"|(-?\d+(?:\.\d+)?)(?:[,)]|$)`)
	group     = regexp.MustCompile(`^(warmup_|unconstrained_)?(posterior|prior|sample_stats|log_likelihood|log_prior|predictions)(_.+)?$`)
	labelled  = regexp.MustCompile(`^[^\[]+\[(.+)\]$`)
)

// parseHeading reads ArviZ's tuples, such as ('posterior', 'beta[0]', 'x'), of which the group and the label are optional.
func parseHeading(column string) heading {
	if !tuple.MatchString(column) {
		return heading{column, column}
	}
	var parts []string
	for _, part := range tuplePart.FindAllStringSubmatch(column, -1) {
		parts = append(parts, part[1]+part[2]+part[3])
	}
	if len(parts) > 1 && parts[0] == "posterior" {
		parts = parts[1:]
	} else if len(parts) == 0 || group.MatchString(parts[0]) {
		return heading{}
	}
	if len(parts) == 1 {
		return heading{parts[0], parts[0]}
	}
	stem, _, indexed := strings.Cut(parts[0], "[")
	element := stem + "[" + strings.Join(parts[1:], ",") + "]"
	if !indexed {
		return heading{element, element}
	}
	return heading{parts[0], element}
}

// brmsSpelling drops and respells punctuation as brms does. Names from any source are compared in this form.
var brmsSpelling = strings.NewReplacer(
	" ", "", "(", "", ")", "", "[", "", "]", "", ",", "", `"`, "", "'", "", "`", "", "?", "",
	"+", "P", "-", "M", "*", "MU", "/", "D", "^", "E", "=", "EQ", "$", "USD",
)

// spellings returns what R and Python may call one factor of a weight.
func spellings(factor string) []string {
	all := []string{factor}
	if name, level, isLevel := strings.Cut(factor, "["); isLevel {
		for _, wrapper := range []string{"", "factor", "as.factor", "C"} {
			all = append(all, wrapper+factor, wrapper+name+"[T."+level)
		}
	} else if strings.ContainsAny(factor, "+-*/^") {
		all = append(all, "I"+factor, "I"+strings.ReplaceAll(factor, "^", "**"))
	}
	if factor == "intercept" {
		all = append(all, "Intercept", "X.Intercept.")
	}
	for i := range all {
		all[i] = brmsSpelling.Replace(all[i])
	}
	return all
}

// rawPower matches a column of R's poly(x, 2, raw = TRUE), in brms's spelling. Orthogonal powers are other weights.
var rawPower = regexp.MustCompile(`^poly(.+?)(?:degreeEQ)?\drawEQT(?:RUE)?(\d)$`)

// factors splits a column's name for [isWeight].
func factors(name string) []string {
	all := strings.Split(brmsSpelling.Replace(name), ":")
	for i, factor := range all {
		if parts := rawPower.FindStringSubmatch(factor); parts != nil {
			all[i] = strings.TrimSuffix(parts[1]+"E"+parts[2], "E1")
		}
	}
	return all
}

// isWeight returns a test of whether a column's factors are those of a weight, in any order.
func isWeight(weight string) func(factors []string) bool {
	var wanted [][]string
	for factor := range strings.SplitSeq(weight, ":") {
		wanted = append(wanted, spellings(factor))
	}
	return func(factors []string) bool {
		return len(factors) == len(wanted) && !slices.ContainsFunc(wanted, func(names []string) bool {
			return !slices.ContainsFunc(factors, func(factor string) bool { return slices.Contains(names, factor) })
		})
	}
}

// namings lists the ways that a column may name a weight, best first. Each returns the weight's part of the heading.
var namings = []func(heading) string{
	// brms also saves an Intercept, which is that of the centred inputs.
	func(h heading) string {
		if name, found := strings.CutPrefix(h.name, "b_"); found {
			return name
		}
		return ""
	},
	func(h heading) string { return h.element },
	func(h heading) string {
		if parts := labelled.FindStringSubmatch(h.element); parts != nil {
			return parts[1]
		}
		return ""
	},
}
