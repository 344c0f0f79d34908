package tui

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
)

// prompt asks for a line of text, and stays open until it is accepted or given up.
type prompt struct {
	title, hint string
	input       textinput.Model
	untouched   bool // typing then replaces the text, unless it plainly continues it
	words       []string
	submit      func(string) error
	fault       error
}

func (m *model) ask(title, initial, hint string, submit func(string) error) *prompt {
	p := &prompt{title: title, hint: hint, input: textinput.New(), untouched: initial != "", submit: submit}
	p.input.CharLimit = 20_000
	p.input.KeyMap.Paste.SetEnabled(false) // it would run a clipboard program; the terminal's own paste works
	p.input.Cursor.SetMode(cursor.CursorStatic)
	p.input.Focus()
	p.input.SetValue(initial)
	m.overlay = p
	return p
}

func (p *prompt) press(m *model, key tea.KeyMsg) {
	replace := p.untouched && key.Type == tea.KeyRunes && len(key.Runes) > 0 && !strings.ContainsRune(" +*:,", key.Runes[0])
	p.untouched, p.fault = false, nil
	switch {
	case key.Type == tea.KeyEsc, key.Type == tea.KeyEnter && strings.TrimSpace(p.input.Value()) == "":
		m.overlay = nil
	case key.Type == tea.KeyEnter:
		m.overlay = nil
		if p.fault = p.submit(p.input.Value()); p.fault != nil {
			m.overlay = p
			if from, _, ok := p.faultPlace(); ok {
				p.input.SetCursor(from)
			}
		}
	case key.Type == tea.KeyTab:
		p.complete()
	default:
		if replace {
			p.input.Reset()
		}
		p.input, _ = p.input.Update(key) // its commands only blink the cursor
	}
}

// complete extends the word before the cursor to the first known word that starts so.
func (p *prompt) complete() {
	runes := []rune(p.input.Value())
	before, after := string(runes[:p.input.Position()]), string(runes[p.input.Position():])
	rest := strings.TrimRightFunc(before, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_.`", r) })
	stem := strings.ToLower(strings.Trim(before[len(rest):], "`"))
	for _, word := range p.words {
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

func (p *prompt) draw(s *chart.Screen, _, foot image.Rectangle) {
	s.Clear(foot)
	label := chart.Span{Text: p.title + " ▸ ", Style: chart.Style{Fore: chart.Accent, Bold: true}}
	field := s.Print(foot, label)
	runes, at := []rune(p.input.Value()+" "), p.input.Position()
	first := max(0, at-field.Dx()) // scrolls to keep the cursor in sight
	for first < at && s.Width(chart.Plain(string(runes[first:at+1]))) > field.Dx()-1 {
		first++
	}
	style := chart.Style{Reverse: p.untouched}
	s.Print(field, chart.Span{Text: string(runes[first:at]), Style: style},
		chart.Span{Text: string(runes[at]), Style: chart.Style{Reverse: true}}, chart.Plain(string(runes[at+1:])))

	_, below := chart.SplitTop(foot, 1)
	if p.fault == nil {
		s.Paragraph(below, chart.In(chart.Muted, p.hint))
		return
	}
	if from, to, ok := p.faultPlace(); ok && from >= first {
		_, marks := chart.SplitLeft(below, s.Width(label, chart.Plain(string(runes[first:from]))))
		s.Print(marks, chart.In(chart.Warning, strings.Repeat("^", max(1, s.Width(chart.Plain(string(runes[from:to])))))))
		_, below = chart.SplitTop(below, 1)
	}
	s.Paragraph(below, chart.In(chart.Warning, sentence(p.fault.Error())))
}

// confirmation asks a question that only y answers with yes.
type confirmation struct {
	question, keys string
	yes            func()
}

func (c *confirmation) press(m *model, key tea.KeyMsg) {
	m.overlay = nil
	switch key.String() {
	case "y", "Y":
		c.yes()
	case "w":
		m.save(0)
	}
}

func (c *confirmation) draw(s *chart.Screen, _, foot image.Rectangle) {
	s.Clear(foot)
	above, last := chart.SplitBottom(foot, 1)
	s.Paragraph(above, chart.Span{Text: c.question, Style: chart.Style{Fore: chart.Warning, Bold: true}})
	s.Print(last, chart.Plain(c.keys))
}
