package formula

import "slices"

// Logged reports whether a term takes the logarithm of a variable as it stands.
func (d *Design) Logged(variable int) bool {
	return slices.ContainsFunc(d.atoms, func(a atom) bool { return a.source.logs(variable) })
}

func (e *expr) logs(variable int) bool {
	if e.kind == call && transforms[e.name].Logarithmic() {
		if inner := e.args[0].bare(); inner.kind == reference && inner.variable == variable {
			return true
		}
	}
	return slices.ContainsFunc(e.args, func(arg *expr) bool { return arg.logs(variable) })
}
