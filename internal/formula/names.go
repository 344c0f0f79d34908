package formula

import (
	"slices"
	"strings"

	"github.com/credible/credible/internal/text"
)

// joinNames returns the tokens of a formula with each run that spells a column's name, such as
// peak-area, made into one. It fails if such a run also makes sense as it stands.
func joinNames(formula string, names []string) (joined []token) {
	odd, longest := map[string]string{}, 0 // by their lower case
	for _, name := range names {
		if Quote(name) != name && !strings.ContainsAny(name, "`~") {
			odd[strings.ToLower(name)] = name
			longest = max(longest, 2*len(name)) // another case may take more bytes
		}
	}
	tokens := lex(formula)
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		followsOperand := i > 0 && (tokens[i-1].kind != symbolToken || tokens[i-1].text == ")")
		last, name := i, ""
		for j := i + 1; !followsOperand && j < len(tokens)-1 && tokens[j].to-t.from <= longest; j++ {
			if match, ok := odd[strings.ToLower(formula[t.from:tokens[j].to])]; ok {
				last, name = j, match
			}
		}
		if last > i {
			t = token{span: span{t.from, tokens[last].to}, kind: nameToken, text: formula[t.from:tokens[last].to]}
			if run := tokens[i : last+1]; namesOnlyColumns(run, names) {
				t.fail("%s could be one column or a calculation; write %s for the column, or else %s",
					t.text, Quote(name), apart(formula, run))
			}
		}
		joined, i = append(joined, t), last
	}
	return joined
}

func isCall(run []token, i int) bool { return i+1 < len(run) && run[i+1].text == "(" }

// namesOnlyColumns reports whether every name in a run of tokens is a column, a function or pi.
func namesOnlyColumns(run []token, names []string) bool {
	for i, t := range run {
		if t.kind != nameToken {
			continue
		}
		known := slices.Contains(functionNames(), t.text)
		if !isCall(run, i) {
			_, err := text.Find("column", t.text, names)
			known = err == nil || t.text == "pi"
		}
		if !known {
			return false
		}
	}
	return true
}

// apart spells a run of tokens so that it cannot be taken for one name.
func apart(formula string, run []token) string {
	var parts []string
	for i, t := range run {
		part := formula[t.from:t.to]
		if t.kind == nameToken && !isCall(run, i) {
			part = "`" + part + "`"
		}
		parts = append(parts, part)
	}
	if spelled := strings.Join(parts, ""); strings.Contains(spelled, "`") {
		return spelled
	}
	return strings.Join(parts, " ")
}
