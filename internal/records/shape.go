package records

import (
	"bytes"
	"slices"
	"strings"
)

// A shape is the text of an item of JSON without its values. Items mostly differ in nothing else, and comparing one
// with the shape of another takes a third of the time of decoding it. The library reads every item that does not match,
// and so it alone judges structure and words errors.
type shape struct {
	between [][]byte // the text before each value, and that after the last
	values  [][]byte // of the latest match
	slots   []int    // for a record: by column, its place among the values, or -1
}

// shapes are the last few that were learned.
type shapes struct {
	known         []*shape
	tries, misses int // in the current trial
	resting       int // how many more items go straight to the library
}

const (
	maxShapes  = 8
	learnEvery = 8 // items that do not match
	// If over a third of a trial's items do not match, trying costs more than it saves, and a rest follows.
	trialItems = 512
	restItems  = 16 * trialItems
)

// match returns the shape and the size of the item that starts text, or nil.
func (all *shapes) match(text []byte) (*shape, int) {
	if all.tries == trialItems {
		if 3*all.misses > all.tries {
			all.resting = restItems
		}
		all.tries, all.misses = 0, 0
	}
	if all.resting > 0 {
		all.resting--
		return nil, 0
	}
	all.tries++
	for i, s := range all.known {
		if size := s.match(text); size > 0 {
			if i > 0 {
				all.known[0], all.known[i] = s, all.known[0]
			}
			return s, size
		}
	}
	return nil, 0
}

// learn is shown each item that the library had to read, with any separators around it. Adopt may be nil, or refuse a shape.
func (all *shapes) learn(item []byte, adopt func(*shape) bool) {
	if all.resting > 0 {
		return
	}
	all.misses++
	if all.misses%learnEvery != 1 {
		return
	}
	if s := shapeOf(item); s != nil && (adopt == nil || adopt(s)) {
		all.known = slices.Insert(all.known[:min(len(all.known), maxShapes-1)], 0, s)
	}
}

// shapeOf takes valid JSON. It returns nil unless that is an object or an array, and valueEnd knows all its values.
func shapeOf(item []byte) *shape {
	item = bytes.Clone(item)
	open := len(item) - len(bytes.TrimLeft(item, ","+space))
	if item[open] != '{' && item[open] != '[' {
		return nil
	}
	s, from := &shape{}, 0
	for at := open + 1; at < len(item); {
		if strings.IndexByte("{}],:"+space, item[at]) >= 0 {
			at++
			continue
		}
		end := valueEnd(item, at)
		if end < 0 {
			return nil
		}
		if isKey := bytes.HasPrefix(bytes.TrimLeft(item[end:], space), []byte(":")); !isKey {
			s.between, s.values = append(s.between, item[from:at]), append(s.values, nil)
			from = end
		}
		at = end
	}
	s.between = append(s.between, item[from:])
	return s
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
		end := valueEnd(text, at)
		if end < 0 {
			return 0
		}
		s.values[i] = text[at:end]
		at = end
	}
	return at
}
