package chart

import (
	"regexp"
	"slices"
	"strings"
)

var wordOfName = regexp.MustCompile(`[\pL\pN\pM_.]+`)

// Abbreviator fits names to a width while keeping what tells them apart.
type Abbreviator struct {
	screen *Screen
	names  []string
	words  []string // of all the names, found when first needed
}

// Abbreviator returns one for names that must not be confused.
func (s *Screen) Abbreviator(names []string) *Abbreviator {
	return &Abbreviator{screen: s, names: names}
}

// Fit cuts the words of a name, longest first, and each only so far that it could be no other word of the names.
// A level in brackets is spared more than its column. If that is not enough, the middle is cut out.
func (a *Abbreviator) Fit(name Span, width int) Span {
	s := a.screen
	if s.Width(name) <= width {
		return name
	}
	if a.words == nil {
		a.words = wordOfName.FindAllString(s.theme.Spell(strings.Join(a.names, " ")), -1)
		slices.Sort(a.words)
		a.words = slices.Compact(a.words)
	}
	whole := s.theme.Spell(name.Text)
	places := wordOfName.FindAllStringIndex(whole, -1)
	short := name
	for most := width; most >= 2 && s.Width(short) > width; most-- {
		short.Text = whole
		for _, place := range slices.Backward(places) {
			room := most
			if strings.LastIndex(whole[:place[0]], "[") > strings.LastIndex(whole[:place[0]], "]") {
				room *= 2
			}
			short.Text = whole[:place[0]] + a.cut(whole[place[0]:place[1]], room) + short.Text[place[1]:]
		}
	}
	if s.Width(short) > width && len(places) > 1 && len([]rune(short.Text)) > 2*width { // too little of each word would be left
		short = name
	}
	return s.Shorten(short, width)
}

// cut returns a word in at most room characters, or else in as few as tell it from the others.
func (a *Abbreviator) cut(word string, room int) string {
	letters, gap := []rune(word), string(a.screen.pick('…', '~'))
	unique := func(matches func(string) bool) bool {
		return !slices.ContainsFunc(a.words, func(other string) bool { return other != word && matches(other) })
	}
	for kept := room - 1; kept+1 < len(letters); kept++ {
		if head := string(letters[:kept]); unique(func(other string) bool { return strings.HasPrefix(other, head) }) {
			return head + gap
		}
		for start := min(kept/3, kept-1); start >= 0; start-- {
			head, tail := string(letters[:start]), string(letters[len(letters)-kept+start:])
			if unique(func(other string) bool { return strings.HasPrefix(other, head) && strings.HasSuffix(other, tail) }) {
				return head + gap + tail
			}
		}
		if from := max(a.sharedStart(word)-kept/3, 1); kept > 3 && from+kept <= len(letters) {
			if middle := string(letters[from : from+kept-1]); unique(func(other string) bool { return strings.Contains(other, middle) }) {
				return gap + middle + gap
			}
		}
	}
	return word
}

// sharedStart returns the most characters with which both a word and another begin.
func (a *Abbreviator) sharedStart(word string) (most int) {
	letters := []rune(word)
	for _, other := range a.words {
		for other != word && most < len(letters) && strings.HasPrefix(other, string(letters[:most+1])) {
			most++
		}
	}
	return most
}
