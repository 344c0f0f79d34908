package views

import (
	"errors"
	"image"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// prompt edits a line of text, and shows why it was refused.
type prompt struct {
	request   *session.Prompt
	input     textinput.Model
	untouched bool // typing then replaces the text, unless it plainly continues it
	fault     error
}

func newPrompt(request *session.Prompt) *prompt {
	p := &prompt{request: request, input: textinput.New(), untouched: request.Initial != ""}
	p.input.CharLimit = 20_000
	p.input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program; the terminal's own paste works
	p.input.Cursor.SetMode(cursor.CursorStatic)
	p.input.Focus()
	p.input.SetValue(request.Initial)
	return p
}

func (p *prompt) Press(key tea.KeyMsg) session.Intent {
	if p.untouched && key.Type == tea.KeyRunes && len(key.Runes) > 0 && !strings.ContainsRune(" +*:,", key.Runes[0]) {
		p.input.Reset()
	}
	p.untouched = false
	p.fault = nil
	switch {
	case key.Type == tea.KeyEsc, key.Type == tea.KeyEnter && strings.TrimSpace(p.input.Value()) == "":
		return dismiss
	case key.Type == tea.KeyEnter:
		return p.submit
	case key.Type == tea.KeyTab:
		p.complete()
	default:
		p.input, _ = p.input.Update(key) // its commands only blink the cursor
	}
	return nil
}

func (p *prompt) submit(s *session.Session) {
	dismiss(s)
	p.fault = p.request.Submit(p.input.Value())
	if p.fault != nil {
		s.Dialog = p.request
	}
	if from, _, ok := p.faultPlace(); ok {
		p.input.SetCursor(from)
	}
}

// complete extends the word before the cursor to the first known word that starts so.
func (p *prompt) complete() {
	runes := []rune(p.input.Value())
	before, after := string(runes[:p.input.Position()]), string(runes[p.input.Position():])
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.`", r) }
	rest := strings.TrimRightFunc(before, inWord)
	stem := strings.ToLower(strings.Trim(before[len(rest):], "`"))
	for _, word := range p.request.Words {
		if stem != "" && strings.HasPrefix(strings.ToLower(strings.Trim(word, "`")), stem) {
			p.input.SetValue(rest + word + after)
			p.input.SetCursor(utf8.RuneCountInString(rest + word))
			return
		}
	}
}

// faultPlace returns the runes that an error in a formula points at.
func (p *prompt) faultPlace() (from, to int, ok bool) {
	var fault *formula.Error
	if !errors.As(p.fault, &fault) || fault.Formula != p.input.Value() {
		return 0, 0, false
	}
	return utf8.RuneCountInString(fault.Formula[:fault.From]), utf8.RuneCountInString(fault.Formula[:fault.To]), true
}

// Draw paints the field itself, since textinput does not say how far it has scrolled, which the marks under a fault need.
func (p *prompt) Draw(s *chart.Screen, _, foot image.Rectangle) {
	if p.fault != nil {
		foot.Min.Y -= 2 // room to point at the place and to explain
	}
	s.Clear(foot)
	label := chart.Span{Text: p.request.Title + " ▸ ", Style: chart.Style{Fore: chart.Accent, Bold: true}}
	field := s.Print(foot, label)
	runes, at := []rune(p.input.Value()+" "), p.input.Position()
	first := max(0, at-field.Dx()) // scrolls to keep the cursor in sight
	for first < at && s.Width(chart.Plain(string(runes[first:at+1]))) > field.Dx()-1 {
		first++
	}
	s.Print(field, chart.Span{Text: string(runes[first:at]), Style: chart.Style{Reverse: p.untouched}},
		chart.Span{Text: string(runes[at]), Style: chart.Style{Reverse: true}}, chart.Plain(string(runes[at+1:])))

	_, below := chart.SplitTop(foot, 1)
	if p.fault == nil {
		s.Paragraph(below, muted(p.request.Hint))
		return
	}
	if from, to, ok := p.faultPlace(); ok && from >= first {
		_, marks := chart.SplitLeft(below, s.Width(label, chart.Plain(string(runes[first:from]))))
		s.Print(marks, chart.In(chart.Warning, strings.Repeat("^", max(1, s.Width(chart.Plain(string(runes[from:to])))))))
		_, below = chart.SplitTop(below, 1)
	}
	drawFault(s, below, p.fault)
}
