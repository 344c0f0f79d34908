package records

import (
	"bytes"

	"github.com/credible/credible/internal/ascii"
)

// A shape is the text of an item of JSON without its values. Items mostly differ in nothing else, and comparing one
// with the shape of another takes a quarter of the time of decoding it. The library reads every item that does not match,
// and so it alone judges structure and words errors.
type shape struct {
	between [][]byte // the text before each value, and that after the last; none if there is no shape
	values  [][]byte // of the latest match
	text    []byte
	misses  int
}

// relearnEvery is how many items may fail to match before the shape is replaced. It keeps irregular items cheap.
const relearnEvery = 16

// due counts an item that did not match, and reports whether to learn it.
func (s *shape) due() bool {
	s.misses++
	return s.misses%relearnEvery == 1
}

func (s *shape) forget() { s.between, s.values = s.between[:0], s.values[:0] }

// learn takes the shape of an object or an array that the library has accepted, with any separators around it.
func (s *shape) learn(item []byte) {
	s.forget()
	s.text = append(s.text[:0], item...)
	from := 0
	for at := 0; at < len(s.text); {
		if bytes.IndexByte([]byte("{}[],:"+space), s.text[at]) >= 0 {
			at++
			continue
		}
		end := scalarEnd(s.text, at)
		if end < 0 {
			s.forget()
			return
		}
		if isKey := bytes.HasPrefix(bytes.TrimLeft(s.text[end:], space), []byte(":")); !isKey {
			s.between, s.values = append(s.between, s.text[from:at]), append(s.values, nil)
			from = end
		}
		at = end
	}
	s.between = append(s.between, s.text[from:])
	if from == len(s.text) { // nothing would show where a number ends
		s.forget()
	}
}

// match returns the size of the item that starts text and fills in its values, or 0 if it has another shape.
func (s *shape) match(text []byte) int {
	at := 0
	for i, fixed := range s.between {
		if !bytes.HasPrefix(text[at:], fixed) {
			return 0
		}
		at += len(fixed)
		if i == len(s.values) {
			break
		}
		end := scalarEnd(text, at)
		if end < 0 {
			return 0
		}
		s.values[i] = text[at:end]
		at = end
	}
	return at
}

// scalarEnd returns the end of a number, a literal or a string without escapes, or -1 if none starts here.
func scalarEnd(text []byte, at int) int {
	if at == len(text) {
		return -1
	}
	switch text[at] {
	case '"':
		for at++; at < len(text) && text[at] >= ' ' && text[at] != '\\'; at++ {
			if text[at] == '"' {
				return at + 1
			}
		}
		return -1
	case 'n', 't', 'f':
		for _, word := range [...]string{"null", "true", "false"} {
			if bytes.HasPrefix(text[at:], []byte(word)) {
				return at + len(word)
			}
		}
		return -1
	}
	return numberEnd(text, at)
}

func numberEnd(text []byte, at int) int {
	if text[at] == '-' {
		at++
	}
	end := digitsEnd(text, at)
	if end < 0 || text[at] == '0' && end > at+1 {
		return -1
	}
	if end < len(text) && text[end] == '.' {
		end = digitsEnd(text, end+1)
	}
	if end < 0 || end+1 >= len(text) || text[end] != 'e' && text[end] != 'E' {
		return end
	}
	if text[end+1] == '+' || text[end+1] == '-' {
		end++
	}
	return digitsEnd(text, end+1)
}

// digitsEnd returns the end of a run of digits, or -1 if there are none.
func digitsEnd(text []byte, at int) int {
	end := at
	for ; end+8 <= len(text); end += 8 {
		if others := ascii.NonDigits(ascii.WordAt(text, end) ^ ascii.Zeros); others != 0 {
			end += ascii.FirstMarked(others)
			break
		}
	}
	for end < len(text) && ascii.IsDigit(text[end]) {
		end++
	}
	if end == at {
		return -1
	}
	return end
}
