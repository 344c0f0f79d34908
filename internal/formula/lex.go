package formula

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Limits on a formula.
const (
	maxLength = 20_000 // bytes
	maxDepth  = 32     // of brackets, signs and powers
	maxDegree = 30
)

// Error is a fault at a place in a formula.
type Error struct {
	Formula  string
	From, To int // the bytes at fault
	Message  string
}

func (e *Error) Error() string { return e.Message }

// span is a range of bytes in the formula.
type span struct{ from, to int }

// fail panics with an [*Error], which catch returns at the edge of the package.
func (s span) fail(format string, args ...any) {
	panic(&Error{From: s.from, To: s.to, Message: fmt.Sprintf(format, args...)})
}

// catch, when deferred, stores the error of a call to fail in *err.
func catch(formula string, err *error) {
	switch r := recover().(type) {
	case nil:
	case *Error:
		r.Formula, *err = formula, r
	default:
		panic(r)
	}
}

type tokenKind int

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	symbolToken
	quotedToken
)

type token struct {
	span
	kind   tokenKind
	text   string
	number float64
}

// nestedIn is the operator that nests the terms on its left within those on its right.
const nestedIn = "%in%"

// longSymbols maps each symbol of several characters to its meaning. None is the start of another.
var longSymbols = map[string]string{"**": "^", nestedIn: nestedIn, "==": "==", "!=": "!=", "<=": "<=", ">=": ">=", "&&": "&", "||": "|"}

const namePattern = `(?:[\pL_]|\.[\pL_])[\pL\pM\pN_.]*`

var (
	plainName    = regexp.MustCompile(`^` + namePattern)
	numberPrefix = regexp.MustCompile(`^(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)
	quotedText   = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')`)
	escaped      = regexp.MustCompile(`\\(["'\\])`)
	quotedName   = regexp.MustCompile("^`(?:[^`]|``)+`")
)

// Quote spells a column name as a formula must.
func Quote(name string) string {
	if name != "" && plainName.FindString(name) == name {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func lex(text string) []token {
	var tokens []token
	for at := 0; ; {
		rest := strings.TrimLeft(text[at:], " \t\r\n\u00a0")
		at = len(text) - len(rest)
		if rest == "" {
			return append(tokens, token{span: span{at, at}})
		}
		t := nextToken(rest, at)
		tokens, at = append(tokens, t), t.to
	}
}

func nextToken(rest string, at int) token {
	if match := plainName.FindString(rest); match != "" {
		return token{span: span{at, at + len(match)}, kind: nameToken, text: match}
	}
	if match := quotedName.FindString(rest); match != "" {
		name := strings.ReplaceAll(match[1:len(match)-1], "``", "`")
		return token{span: span{at, at + len(match)}, kind: nameToken, text: name}
	}
	if match := numberPrefix.FindString(rest); match != "" {
		t := token{span: span{at, at + len(match)}, kind: numberToken, text: match}
		var err error
		if t.number, err = strconv.ParseFloat(match, 64); err != nil {
			t.fail("the number %s is too large", match)
		}
		return t
	}
	if match := quotedText.FindString(rest); match != "" {
		return token{span: span{at, at + len(match)}, kind: quotedToken, text: match}
	}
	for typed, meant := range longSymbols {
		if strings.HasPrefix(rest, typed) {
			return token{span: span{at, at + len(typed)}, kind: symbolToken, text: meant}
		}
	}
	symbol, size := utf8.DecodeRuneInString(rest)
	t := token{span: span{at, at + size}, kind: symbolToken, text: string(symbol)}
	switch {
	case symbol == '`':
		t.fail("this backtick is not closed, or holds no name")
	case symbol == '"' || symbol == '\'':
		t.fail("this quote is not closed")
	case strings.ContainsRune("“”‘’", symbol):
		t.fail(`write straight quotes, as in "north", or backticks around a name with odd characters`)
	case !strings.ContainsRune("~+-*/:^(),.=<>&|!", symbol):
		t.fail("unexpected %q; put backticks around a name with odd characters, as in `Temp (°C)`", symbol)
	}
	return t
}
